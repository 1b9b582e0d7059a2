"""The pages beside the canvas that suit any algorithm. A module that declares `PAGES` is found."""
