"""Solutions, exercises and reports: documents to hand out or hand in, drafted without Qt."""
