"""Writing all the files of a handout, once its figures are drawn."""

import os
from contextlib import suppress

from clustviz.core.jobs import progress_between
from clustviz.documents.files import make_folder
from clustviz.handouts.draft import Drawn, Handout
from clustviz.ui.documents.writing import write_document


def write_handout(handout: Handout, drawn: Drawn) -> None:
    """Any thread may call it. If it fails or is cancelled, it leaves no new file behind."""
    new = [path for path in (*handout.drafts, *handout.other_files) if not os.path.lexists(path)]
    total, done = sum(len(draft.parts) for draft in handout.drafts.values()), 0
    new_folder = handout.folder if handout.folder and make_folder(handout.folder) else None
    try:
        for path, draft in handout.drafts.items():
            with progress_between(done / total, (done := done + len(draft.parts)) / total):
                write_document(draft.document(drawn), path)
        for path, write in handout.other_files.items():
            write(path)
    except BaseException:
        for path in new:
            with suppress(OSError):
                path.unlink()
        if new_folder:
            with suppress(OSError):
                new_folder.rmdir()
        raise
