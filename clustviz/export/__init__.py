"""Writing results as files and scripts. Nothing here needs a window."""
