"""What building and testing the installers of every system share."""

import json
import os
import runpy
import shutil
import subprocess
import sys
import tomllib
from collections.abc import Callable
from pathlib import Path
from typing import Any

from launch import BIN, ROOT, install_system_packages, prepare

BUILD, DIST, RECIPES = ROOT / "build", ROOT / "dist", ROOT / "packaging" / "recipes"
VERSION: str = runpy.run_path(str(ROOT / "clustviz" / "__init__.py"))["__version__"]
SUMMARY = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["description"]
AWKWARD_NAME = Path("학생", "바탕 화면")

_LARGEST_DOWNLOAD = 150e6

Command = list[str | Path]


def run_chosen(usage: str, **tasks: Callable[[], None]) -> None:
    if len(sys.argv) != 2 or sys.argv[1] not in tasks:
        sys.exit(usage)
    try:
        tasks[sys.argv[1]]()
    except subprocess.SubprocessError as failure:
        sys.exit(str(failure))


def run(*command: str | Path, env: dict[str, str] | None = None, **options: Any) -> Any:
    """`env` adds to the environment."""
    options.setdefault("cwd", ROOT)
    options.setdefault("check", True)
    return subprocess.run(command, env=os.environ | (env or {}), **options)


def output(*command: str | Path, **options: Any) -> str:
    return str(run(*command, stdout=subprocess.PIPE, encoding="utf-8", **options).stdout.strip())


def require(condition: object, complaint: str) -> None:
    if not condition:
        sys.exit(complaint)


def need(packages: dict[str, str]) -> None:
    """Programs, each with the Debian package that has it."""
    install_system_packages([packages[name] for name in packages if not shutil.which(name)])
    missing = [name for name in packages if not shutil.which(name)]
    require(not missing, f"Install these programs first: {', '.join(missing)}.")


def emptied(folder: Path) -> Path:
    if folder.exists():
        shutil.rmtree(folder)
    folder.mkdir(parents=True)
    return folder


def own_python(work: Path) -> Command:
    """An environment with no development packages, which could otherwise slip into the bundle."""
    prepare("bundle", work / "python")
    return [work / "python" / BIN / "python"]


def bundle(python: Command, work: Path) -> Path:
    """Run PyInstaller, and return the folder that it wrote to."""
    parts = emptied(work / "parts")
    print("Compiling the kernels for any processor", flush=True)
    portable = {"CLUSTVIZ_HOME": str(parts), "NUMBA_CPU_NAME": "generic"}
    run(*python, "-m", "clustviz", "warm-up", env=portable)
    run(*python, "packaging/bundle/parts.py", parts)
    print("Bundling", flush=True)
    options: Command = ["--noconfirm", "--log-level=WARN", "--workpath", emptied(work / "analysis")]
    options += ["--distpath", work / "bundle", "packaging/bundle/clustviz.spec", "--", parts]
    run(*python, "-m", "PyInstaller", *options)
    return work / "bundle"


def announce(download: Path) -> None:
    size = download.stat().st_size
    print(f"{download.relative_to(ROOT)}: {size / 1e6:.0f} MB", flush=True)
    require(size <= _LARGEST_DOWNLOAD, f"That is over {_LARGEST_DOWNLOAD / 1e6:.0f} MB.")


def built(download: Path) -> Path:
    require(download.exists(), f"There is no {download}. Run packaging/build.py first.")
    return download


def exercise(program: Command, folder: Path) -> None:
    """Use an installed clustviz in `folder`: first its command line, then its window."""

    def clustviz(*arguments: str) -> str:
        return output(*program, *arguments, cwd=folder, env={"CLUSTVIZ_HOME": "home"}, timeout=900)

    require(clustviz("--version") == VERSION, "Another version is installed.")
    (folder / "표.csv").write_text("키,몸무게\n150,50\n152,52\n180,80\n183,82\n", "cp949")
    arguments = "run", "표.csv", "kmeans", "n_clusters=2", "--json", "--save", "표.clustviz"
    result = json.loads(clustviz(*arguments))
    require(result["columns"] == ["키", "몸무게"], "The Korean column names were misread.")
    require(sorted(result["centers"]) == [[151, 51], [181.5, 81]], "K-means went wrong.")
    for suffix, start in {"png": b"\x89PNG", "svg": b"<?xml", "gif": b"GIF89a"}.items():
        clustviz("render", "표.clustviz", f"render.{suffix}")
        require((folder / f"render.{suffix}").read_bytes().startswith(start), f"No {suffix} came.")
    clustviz("exercises", "kmeans", "문제", "--count", "1")
    require(any(folder.glob("문제/*.pdf")), "No exercise sheet came.")
    print(clustviz("--self-test"), flush=True)
    compiled = [file.name for file in folder.glob("home/cache/kernels/*/*")]
    require(not compiled, f"The warm-up missed these kernels or argument types: {compiled}")
