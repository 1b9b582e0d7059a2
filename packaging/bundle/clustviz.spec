# The PyInstaller bundle, for every system. Its argument is the folder of parts made beforehand.

import platform
import sys
from fnmatch import fnmatch
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files

import clustviz

PACKAGE, PARTS = Path(clustviz.__file__).parent, Path(sys.argv[1]).absolute()

TYPESETTING = "ziamath", "ziafont", "latex2mathml"  # these read fonts and tables of their own
UNUSED_MODULES = [
    *("ssl", "_ssl", "_hashlib", "PySide6.QtNetwork"),
    *("curses", "readline", "sqlite3", "_sqlite3", "tkinter", "pip", "setuptools", "pkg_resources"),
    *("PIL._avif", "PIL._imagingcms", "PIL._imagingft", "PIL._imagingtk", "PIL._webp"),
    *("PySide6.QtDataVisualization", "PySide6.QtTest", "PySide6.QtUiTools", "PySide6.QtDBus"),
    *("numba.np.ufunc.omppool", "numba.np.ufunc.tbbpool", "pyqtgraph.opengl"),
    *(f"scipy.{name}" for name in ("integrate", "interpolate", "ndimage", "optimize", "stats")),
]
FOR_OWN_ALGORITHMS = [  # what a user's file is likely to import, and we may not
    *("bisect", "collections", "dataclasses", "enum", "fractions", "functools", "heapq"),
    *("itertools", "math", "random", "statistics", "scipy.spatial.distance"),
]
UNUSED_FILES = [
    *("*/egldeviceintegrations/*", "*/generic/*", "*/networkinformation/*", "*/tls/*"),
    *("*qeglfs*", "*qlinuxfb*", "*qminimal*", "*qvkkhr*", "*qvnc*", "*qdirect2d*", "*qgtk3*"),
    *("*virtualkeyboard*", "*/imageformats/*", "*qt6eglfs*", "*qt6network*", "*qt6pdf*"),
    *("*qt6qml*", "*qt6quick*", "*opengl32sw*", "*/translations/*", "qtawesome/fonts/*"),
    *("ucrtbase.dll", "api-ms-win-*", "bcryptprimitives.dll", "icu*.dll"),  # Windows has its own
]
STILL_USED = [
    *("*/imageformats/*qsvg*", "*/imageformats/*qico*"),
    *("*/translations/qtbase_ko*", "qtawesome/fonts/materialdesignicons6-*"),
]
# On Linux, other libraries are the system's own, to match its drivers, fonts and themes.
PYTHON_LIBRARIES = ["libpython*", "libbz2*", "libexpat*", "libffi*", "liblzma*", "libmpdec*"]


def is_used(entry):
    name = Path(entry[0]).as_posix().lower()
    unused = any(fnmatch(name, pattern) for pattern in UNUSED_FILES)
    return not unused or any(fnmatch(name, pattern) for pattern in STILL_USED)


# Algorithms, charts and commands are found at run time, so no import names them.
sources = [file.relative_to(PACKAGE.parent).with_suffix("") for file in PACKAGE.rglob("*.py")]
modules = [".".join(source.parts).removesuffix(".__init__") for source in sources]
(kernels,) = PARTS.glob("cache/kernels/*")

analysis = Analysis(
    ["main.py"],
    pathex=[str(PACKAGE.parent)],
    hiddenimports=[*modules, "ziamath.fonts", "ziafont.fonts", *FOR_OWN_ALGORITHMS],
    excludes=UNUSED_MODULES,
    datas=[
        (str(PACKAGE / "resources"), "clustviz/resources"),
        (str(PACKAGE.parent / "docs"), "clustviz/resources/manual"),
        (str(PARTS / "licences.txt"), "clustviz/resources"),
        (str(kernels), "clustviz/resources/kernels"),
        *(file for name in TYPESETTING for file in collect_data_files(name)),
    ],
    module_collection_mode={"clustviz": "pyz+py"},  # compiled kernels are named after their source
)
if sys.platform == "linux":
    analysis.exclude_system_libraries(PYTHON_LIBRARIES)
code = PYZ(analysis.pure)


def program(name, console):
    return EXE(
        code,
        analysis.scripts,
        exclude_binaries=True,
        name=name,
        console=console,
        icon=str(PARTS / "clustviz.ico") if sys.platform == "win32" else None,
        contents_directory="clustviz-files",
        upx=False,
    )


programs = [program("clustviz", console=sys.platform != "darwin")]
if sys.platform == "win32":  # there, a program either always has a console or never does
    programs.append(program("clustviz-window", console=False))
files = filter(is_used, analysis.binaries + analysis.datas)
folder = COLLECT(*programs, list(files), name="clustviz", upx=False)

if sys.platform == "darwin":
    BUNDLE(
        folder,
        name="clustviz.app",
        icon=str(PARTS / "clustviz.icns"),
        bundle_identifier="app.clustviz",
        version=clustviz.__version__,
        info_plist={
            # pip picks wheels for the builder's own release, which may run on nothing older.
            "LSMinimumSystemVersion": platform.mac_ver()[0].split(".")[0] + ".0",
            "CFBundleLocalizations": ["en", "ko"],
            "CFBundleDocumentTypes": [
                {
                    "CFBundleTypeName": "clustviz scene",
                    "CFBundleTypeRole": "Editor",
                    "LSHandlerRank": "Owner",
                    "LSItemContentTypes": ["app.clustviz.scene"],
                }
            ],
            "UTExportedTypeDeclarations": [
                {
                    "UTTypeIdentifier": "app.clustviz.scene",
                    "UTTypeDescription": "clustviz scene",
                    "UTTypeConformsTo": ["public.data"],
                    "UTTypeTagSpecification": {"public.filename-extension": ["clustviz"]},
                }
            ],
        },
    )
