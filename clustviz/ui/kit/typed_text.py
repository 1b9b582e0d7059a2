"""A value that was typed without Enter counts as soon as any command runs."""

from PySide6.QtWidgets import QAbstractSpinBox, QLineEdit, QWidget

KEEPS_KEYS = "keeps_keys"  # a property of widgets that decide alone which keys are shortcuts


def apply_typed_text(widget: QWidget) -> None:
    """Finish the edit in whichever field of this widget's window has the focus."""
    match widget.window().focusWidget():
        case QAbstractSpinBox() as box if any(
            line.isModified() for line in box.findChildren(QLineEdit)
        ):
            box.interpretText()
        case QLineEdit() as line if line.isModified():
            line.editingFinished.emit()
