"""The heat map of the table, which suits any clustering."""
