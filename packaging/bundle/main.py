"""Where the installed program starts."""

import os
import runpy
import sys
from pathlib import Path

# A browser opened from here must not load our libraries, and the warm-up finds them for itself.
os.environ["PYINSTALLER_RESET_ENVIRONMENT"] = "1"
os.environ["LD_LIBRARY_PATH"] = os.environ.get("LD_LIBRARY_PATH_ORIG", "")
if sys.stderr is None:  # a Windows program without a console
    sys.stdout = sys.stderr = Path(os.devnull).open("w", encoding="utf-8")  # noqa: SIM115

match sys.argv[1:]:
    case ["--self-test"]:
        import self_test

        self_test.main()
    case ["--add-to-path" | "--remove-from-path" as change]:
        import user_path

        user_path.include(str(Path(sys.executable).parent), change == "--add-to-path")
    case ["-m", module, *arguments]:  # how clustviz starts its other processes
        sys.argv[1:] = arguments
        runpy.run_module(module, run_name="__main__")
    case _:
        from clustviz.cli import main

        sys.exit(main())
