"""Documents drawn with Qt. The screen and the PDF share one layout."""
