"""What the canvas and the charts share: axes, zooming, the pointer and drawing."""
