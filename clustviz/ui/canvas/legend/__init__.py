"""The legend below the canvas."""
