"""What is worked out from a run, such as its working, its stability and clusters for new rows."""
