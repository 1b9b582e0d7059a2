"""Computing a run in the background and playing its frames, on Qt's event loop."""
