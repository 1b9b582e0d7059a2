"""Whether the window may close. Quit, the close button and logging out all ask here."""

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtGui import QGuiApplication, QSessionManager
from PySide6.QtWidgets import QWidget

from clustviz.ui.files.document import Documents
from clustviz.ui.files.exporter import Exporter
from clustviz.ui.lessons.draft import Draft


class Closing(QObject):
    loggingOut = Signal()  # the process may be ended at any moment from now on

    def __init__(
        self, window: QWidget, documents: Documents, exporter: Exporter, draft: Draft
    ) -> None:
        super().__init__(window)
        self._window, self._documents, self._exporter = window, documents, exporter
        self._draft = draft
        self.agreed = False  # the user has saved or discarded everything
        application = QGuiApplication.instance()
        assert isinstance(application, QGuiApplication)
        application.commitDataRequest.connect(self.log_out)

    def confirm(self) -> bool:
        self.agreed = self.agreed or (
            self._exporter.may_close() and self._draft.may_leave() and self._documents.may_leave()
        )
        return self.agreed

    def log_out(self, session: QSessionManager) -> None:
        at_risk = (
            self._documents.has_unsaved_work or self._draft.is_unsaved or self._exporter.writer.busy
        )
        if not (at_risk and self._window.isVisible()):
            return
        self.loggingOut.emit()
        if not session.allowsInteraction():
            return
        if self.confirm():
            session.release()
            QTimer.singleShot(0, self._window, self._window.close)
        else:
            session.cancel()
