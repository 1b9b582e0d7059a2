"""Solutions, exercises and reports in the window."""
