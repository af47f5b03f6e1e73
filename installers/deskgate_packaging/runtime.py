"""A Python that runs from any folder, made from conda-forge's."""

import json
import os
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from deskgate_packaging.workshop import keep_only, remove, remove_matching, run, write

_VERSION = "3.11"  # the one that the tests run on
_WINDOWS = sys.platform == "win32"

_UNUSED_PACKAGES = """_openmp_mutex ca-certificates ld_impl_linux-64 ld_impl_linux-aarch64 libgcc
    libgcc-ng libgomp libnsl libxcrypt ncurses packaging pip readline setuptools tk tzdata wheel
    zstd"""
_UNUSED_IN_LIBRARY = """config-* curses distutils ensurepip idlelib lib2to3 pydoc_data test tkinter
    turtle* venv site-packages/*"""
_UNUSED_EXTENSIONS = "_crypt.* _curses* _test* _tkinter* _xx* nis.* readline.* xx*"


@dataclass(frozen=True)
class Runtime:
    root: Path

    @property
    def python(self) -> Path:
        return self.root / ("python.exe" if _WINDOWS else "bin/python")

    @property
    def programs(self) -> Path:
        return self.root / ("Scripts" if _WINDOWS else "bin")

    @property
    def library(self) -> Path:
        return self.root / ("Lib" if _WINDOWS else f"lib/python{_VERSION}")

    @property
    def extensions(self) -> Path:
        return self.root / "DLLs" if _WINDOWS else self.library / "lib-dynload"

    @property
    def site_packages(self) -> Path:
        return self.library / "site-packages"


def create(root: Path) -> Runtime:
    # OpenSSL takes its settings and trusted certificates from a fixed PREFIX/ssl. That has to be
    # the system's, and never a build folder that someone else could create.
    prefix = [] if _WINDOWS else ["--relocate-prefix", "/etc"]
    channel = ["--override-channels", "--channel", "conda-forge"]
    options = ["--quiet", "--yes", "--always-copy", "--no-pyc", "--prefix", str(root)]
    run("micromamba", "create", *options, *channel, *prefix, f"python={_VERSION}")
    runtime = Runtime(root)
    for record, package in packages(runtime).items():
        if package["name"] in _UNUSED_PACKAGES.split():
            remove(record, *(root / file for file in package["files"]))
    remove_matching(runtime.library, _UNUSED_IN_LIBRARY)
    remove_matching(runtime.extensions, _UNUSED_EXTENSIONS)
    return runtime


def packages(runtime: Runtime) -> dict[Path, dict[str, Any]]:
    """What conda recorded of each package, by the file that has the record."""
    return {file: json.loads(file.read_bytes()) for file in runtime.root.glob("conda-meta/*.json")}


def drop_build_tools(runtime: Runtime) -> None:
    if _WINDOWS:
        keep_only(runtime.root, "*.dll python.exe pythonw.exe DLLs Lib Library licenses")
        keep_only(runtime.root / "Library", "bin")
        keep_only(runtime.root / "Library/bin", "*.dll")
        return
    runtime.python.resolve().replace(runtime.python)
    keep_only(runtime.root, "bin lib licenses")
    keep_only(runtime.programs, runtime.python.name)
    keep_only(runtime.root / "lib", f"{runtime.library.name} *.so.* *.dylib")
    remove_matching(runtime.root / "lib", "libpython*")  # the program has its own copy
    if sys.platform == "linux":
        run("strip", runtime.python, *runtime.extensions.glob("*.so"))


def isolate(runtime: Runtime) -> None:
    """Fix the import path in a file: no variable has to set it, and none can change it.

    The person's PYTHONPATH cannot break the app, and programs it starts inherit nothing of ours.
    """
    folders = (runtime.library, runtime.extensions, runtime.site_packages)
    lines = [os.path.relpath(folder, runtime.python.parent) for folder in folders]
    name = "python"
    if _WINDOWS:
        name += _VERSION.replace(".", "")  # named for the DLL, it holds for pythonw too
        lines.append("import site")  # pywin32 sets itself up from a .pth file
    write(runtime.python.with_name(f"{name}._pth"), "\n".join(lines) + "\n")
