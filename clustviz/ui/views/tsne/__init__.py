"""What the window shows of t-SNE."""
