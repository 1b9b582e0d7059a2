"""A module here that declares `KIND` adds a kind of exercise."""
