"""Build the installers for one system into dist/. Needs only Python 3.11 to 3.15.

python packaging/build.py linux     a .deb and a portable tarball, on Debian or Ubuntu
python packaging/build.py windows   a setup.exe, on Windows or under wine on Debian
python packaging/build.py macos     an app in a .dmg, on macOS
"""

import linux
import macos
import windows
from tools import DIST, run_chosen

if __name__ == "__main__":
    DIST.mkdir(exist_ok=True)
    run_chosen(__doc__, linux=linux.build, windows=windows.build, macos=macos.build)
