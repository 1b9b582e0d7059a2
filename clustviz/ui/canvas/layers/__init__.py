"""What the canvas and the overlays draw: the colours of the points, and all that is around them."""
