"""What the window shows of the autoencoder."""
