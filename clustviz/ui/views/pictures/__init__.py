"""What the window shows of a photo, and of rows that are pictures, under any algorithm."""
