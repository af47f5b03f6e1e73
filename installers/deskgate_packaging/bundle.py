"""One folder that holds all that Deskgate needs, and that every package wraps.

It is a plain Python with site-packages, not a frozen program: the app starts parts of itself
through `sys.executable`, and the relay has to start in milliseconds.
"""

import os
import sys
from pathlib import Path

from deskgate_packaging import launchers, licenses, qt, runtime
from deskgate_packaging.runtime import Runtime
from deskgate_packaging.workshop import BUILD, ROOT, remove, remove_matching, run


def build(root: Path) -> Runtime:
    os.umask(0o022)  # every user of the machine has to be able to read it
    print("Fetching Python", flush=True)
    bundle = runtime.create(root)
    print("Installing Deskgate into it", flush=True)
    _install_deskgate(bundle)
    qt.trim(bundle.site_packages)
    licenses.collect(bundle)
    runtime.drop_build_tools(bundle)
    runtime.isolate(bundle)
    launchers.write_all(bundle.programs)
    _compile(bundle)
    print("Compressing", flush=True)
    return bundle


def _install_deskgate(bundle: Runtime) -> None:
    uv = (sys.executable, "-m", "uv", "--quiet")
    run(*uv, "build", "--wheel", "--out-dir", BUILD, ROOT)
    options = ("--link-mode=copy", "--only-binary=:all:", "--constraints=constraints.txt")
    run(*uv, "pip", "install", *options, "--python", bundle.python, *BUILD.glob("*.whl"))
    remove_matching(bundle.site_packages, "*.dist-info/direct_url.json *.dist-info/uv_*.json")


def _compile(bundle: Runtime) -> None:
    """Installed, the folder is read-only and its files' times have changed."""
    remove(*bundle.library.rglob("__pycache__"))
    run(
        *(bundle.python, "-B", "-m", "compileall", "-q", "-s", bundle.root),
        *("--invalidation-mode", "unchecked-hash", bundle.library),
    )
