"""The Activity page: every call, the changes it made, and the commands that still run."""

from deskgate_ui.window.activity.page import ActivityPage

__all__ = ["ActivityPage"]
