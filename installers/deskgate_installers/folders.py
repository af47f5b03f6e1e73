"""The folders in which other programs keep the person's settings."""

import os
import sys
from pathlib import Path


def named_by(variable: str, default: Path) -> Path:
    value = os.environ.get(variable)
    return Path(value).expanduser().absolute() if value else default


def dot_config() -> Path:
    """For programs that use `~/.config` on macOS too."""
    if sys.platform == "win32":
        return named_by("APPDATA", Path.home() / "AppData/Roaming")
    return named_by("XDG_CONFIG_HOME", Path.home() / ".config")


def native_config() -> Path:
    if sys.platform == "darwin":
        return Path.home() / "Library/Application Support"
    return dot_config()


def store_app_configs(package_pattern: str) -> list[Path]:
    """Windows shows an app from its store a private folder in place of `native_config`."""
    if sys.platform != "win32":
        return []
    packages = named_by("LOCALAPPDATA", Path.home() / "AppData/Local") / "Packages"
    return [package / "LocalCache/Roaming" for package in sorted(packages.glob(package_pattern))]
