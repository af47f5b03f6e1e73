"""Capabilities from other Python packages."""

from deskgate_capabilities.plugins.discovery import InstalledPlugin, installed
from deskgate_capabilities.plugins.extension import Plugins

__all__ = ["InstalledPlugin", "Plugins", "installed"]
