"""One model of text, formulas, tables and figures, and its HTML and Markdown forms."""
