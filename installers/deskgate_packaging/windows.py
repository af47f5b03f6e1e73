"""An installer for one user, which needs no administrator."""

import shutil
from collections.abc import Iterator
from pathlib import Path

from deskgate import __version__
from deskgate_packaging.icon import save_icon
from deskgate_packaging.runtime import Runtime
from deskgate_packaging.workshop import DIST, RECIPES, run


def package(bundle: Runtime) -> Iterator[Path]:
    save_icon(bundle.root / "deskgate.ico", 256)
    shutil.copy(RECIPES / "setup_steps.py", bundle.root)
    file = DIST / f"deskgate-{__version__}-windows-setup.exe"
    values = {"VERSION": __version__, "BUNDLE": bundle.root, "OUTPUT": file}
    defines = (f"-D{name}={value}" for name, value in values.items())
    run("makensis", "-V2", "-WX", *defines, RECIPES / "deskgate.nsi")
    yield file
