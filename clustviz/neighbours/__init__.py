"""Finding the points that are near each point, without measuring every pair."""
