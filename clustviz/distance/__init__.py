"""What "near" means: the measures, and a space that gives distances between prepared points."""
