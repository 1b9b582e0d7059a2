"""One folder for each algorithm, with everything that the window shows for it.

Four file names are found automatically: `overlay.py` declares `OVERLAYS`, `pages.py` declares
`PAGES`, `quiz.py` declares `QUESTIONS`, and `tool.py` declares `TOOLS`.
"""
