"""The plugin that docs/plugins.md shows, and a place to install plugins in."""

import re
import sys
from pathlib import Path

import pytest

PAGE = Path(__file__).parents[2].joinpath("docs", "plugins.md").read_text(encoding="utf-8")
PROJECT, SOURCE, CONFIG = re.findall(r"```\w+\n(.*?)```", PAGE, re.DOTALL)


@pytest.fixture(name="site")
def site_fixture(tmp_path, monkeypatch):
    folder = tmp_path / "site"
    folder.mkdir()
    monkeypatch.syspath_prepend(folder)
    yield folder
    for module in folder.glob("*.py"):
        sys.modules.pop(module.stem, None)


def install(site, name, source, package=None):
    """Lays the files out as pip would."""
    package = package or f"deskgate_{name}"
    (site / f"{package}.py").write_text(source, encoding="utf-8")
    info = site / f"{package}-1.0.dist-info"
    info.mkdir(exist_ok=True)
    (info / "METADATA").write_text(f"Metadata-Version: 2.1\nName: {package}\nVersion: 1.0\n")
    (info / "entry_points.txt").write_text(f"[deskgate.capabilities]\n{name} = {package}:dice\n")
