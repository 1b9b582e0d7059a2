"""What the window shows of spectral clustering."""
