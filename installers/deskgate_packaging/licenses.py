"""Gathers the licence of everything in a bundle into its `licenses` folder."""

import re
import shutil
from collections.abc import Iterator
from importlib.metadata import Distribution, distributions
from pathlib import Path

from deskgate_packaging import runtime
from deskgate_packaging.runtime import Runtime
from deskgate_packaging.workshop import RECIPES, recipe, write

_LICENSE_FILE = re.compile(r"\.dist-info/.*(licen[sc]e|copying|notice)", re.IGNORECASE)


def collect(bundle: Runtime) -> None:
    folder = bundle.root / "licenses"
    shutil.copytree(RECIPES / "licenses", folder / "Qt")  # its wheels leave the texts out
    parts = [*_runtime_parts(bundle, folder), *_python_parts(bundle, folder)]
    listing = "".join(f"{part}\n" for part in sorted(parts, key=str.lower))
    write(folder / "README.txt", f"{recipe('licenses.txt')}\n{listing}")


def _runtime_parts(bundle: Runtime, folder: Path) -> Iterator[str]:
    for package in runtime.packages(bundle).values():
        texts = Path(package["extracted_package_dir"], "info", "licenses")
        if texts.exists():
            shutil.copytree(texts, folder / package["name"], copy_function=shutil.copyfile)
        yield f"{package['name']} {package['version']}: {package['license']}"


def _python_parts(bundle: Runtime, folder: Path) -> Iterator[str]:
    for package in distributions(path=[str(bundle.site_packages)]):
        for file in package.files or ():
            if _LICENSE_FILE.search(file.as_posix()):
                within = [part for part in file.parts[1:] if part != "licenses"]
                write(folder.joinpath(package.name, *within), file.read_binary())
        yield f"{package.name} {package.version}: {_license_name(package)}"


def _license_name(package: Distribution) -> str:
    names = [
        *package.metadata.get_all("License-Expression", []),
        *(text for text in package.metadata.get_all("License", []) if "\n" not in text),
    ]
    return str(names[0]) if names else "see its folder"
