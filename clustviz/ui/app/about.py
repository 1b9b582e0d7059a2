"""The About box, with the notices of what clustviz is built from."""

import platform
import re
from contextlib import suppress
from typing import TYPE_CHECKING

from PySide6.QtCore import QSize, qVersion
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QLabel, QPlainTextEdit, QWidget

from clustviz import __version__
from clustviz.core.messages import RESOURCES, msg
from clustviz.data.samples import SAMPLES
from clustviz.ui.kit.dialogs import Dialog, push_button
from clustviz.ui.kit.theme import theme
from clustviz.ui.kit.widgets import column, label, named, row

if TYPE_CHECKING:  # slow to import, and this module is loaded before the window appears
    from importlib.metadata import Distribution

_ICON_SIDE = 72


def show_about(parent: QWidget) -> None:
    dialog = Dialog(parent, msg("About clustviz"), 680, 540)
    picture, side = QLabel(), theme().pixels(_ICON_SIDE)
    icon = QIcon(str(RESOURCES / "icons" / "clustviz.svg"))
    picture.setPixmap(icon.pixmap(QSize(side, side), parent.devicePixelRatio()))
    heading = column(
        label(f"clustviz {__version__}", "sentence"),
        label(msg("Step through clustering and PCA, with every number explained.")),
        label(msg("It never uses the network: your data stays on this computer."), "note"),
        spacing=2,
    )
    top = row(picture, heading, spacing=16)
    top.setStretch(1, 1)
    shipped = RESOURCES / "licences.txt"  # an installed app adds each licence in full
    text = named(QPlainTextEdit(readOnly=True), "card")
    text.setPlainText(shipped.read_text("utf-8") if shipped.exists() else notices())
    text.setAccessibleName(str(title := msg("Third-party notices")))
    close = push_button(msg("Close"), dialog.accept, primary=True)
    dialog.setLayout(
        column(top, label(title, "heading"), text, row(None, close), spacing=10, margin=18)
    )
    close.setFocus()
    dialog.open()


def notices() -> str:
    """Legal text, and so in English alone."""
    return (
        (RESOURCES / "notices.txt")
        .read_text("utf-8")
        .format(
            qt=qVersion(),
            python=platform.python_version(),
            libraries="\n".join(f"{d.name} {d.version}: {_licence(d)}" for d in libraries()),
            samples="\n".join(f"{s.label.template}: {s.credit.template}" for s in SAMPLES.values()),
        )
    )


def libraries() -> list["Distribution"]:
    """The installed packages that clustviz needs, directly or not."""
    from importlib import metadata

    found: dict[str, Distribution] = {}
    names = ["clustviz"]
    for name in names:
        with suppress(metadata.PackageNotFoundError):  # it is needed only on another system
            library = metadata.distribution(name)
            if found.setdefault(library.name, library) is library:
                needs = [line for line in library.requires or [] if "extra ==" not in line]
                names += [re.split(r"[^\w.-]", line)[0] for line in needs]
    return [found[name] for name in sorted(found, key=str.lower) if name != "clustviz"]


def _licence(library: "Distribution") -> str:
    """Older packages name it in a classifier, and put its whole text in the License field."""
    fields = library.metadata
    classes = [c for c in fields.get_all("Classifier") or [] if c.startswith("License ::")]
    names = (
        fields.get_all("License-Expression")
        or [name for name in fields.get_all("License") or [] if "\n" not in name]
        or [name.split(" :: ")[-1] for name in classes]
    )
    return ", ".join(names)
