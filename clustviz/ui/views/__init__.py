"""One folder for each algorithm, with everything that the window shows for it.

Three file names are found automatically: `overlay.py` declares `OVERLAYS`, `pages.py` declares
`PAGES`, and `quiz.py` declares `QUESTIONS`.
"""
