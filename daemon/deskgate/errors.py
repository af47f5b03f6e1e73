"""Deskgate's errors. Each message names the cause and what to do next."""

from typing import Any, Literal

Reason = Literal[
    "invalid", "too_large", "exists", "conflict", "no_match", "ambiguous", "encoding",
    "not_found",
    "denied", "not_exposed", "no_approver", "unavailable", "failed",
    "approval_pending", "running", "paused", "busy", "offline",
    "expired",
]  # fmt: skip

# MDP has a closed set of codes, so the finer reason travels in the details.
_CODES: dict[Reason, str] = {
    "invalid": "bad_request",
    "too_large": "bad_request",
    "exists": "bad_request",
    "conflict": "bad_request",
    "no_match": "bad_request",
    "ambiguous": "bad_request",
    "encoding": "bad_request",
    "not_found": "not_found",
    "denied": "handler_error",
    "not_exposed": "handler_error",
    "no_approver": "handler_error",
    "unavailable": "handler_error",
    "failed": "handler_error",
    "approval_pending": "not_ready",
    "running": "not_ready",
    "paused": "not_ready",
    "busy": "not_ready",
    "offline": "not_ready",
    "expired": "timeout",
}


class DeskgateError(Exception):
    """The root of every error that Deskgate raises on purpose."""


class CallError(DeskgateError):
    """A call's answer when it does not succeed.

    The history keeps `message`. Contents (a line of a file, say) go in `excerpt` or `details`,
    which reach the caller only.
    """

    def __init__(self, reason: Reason, message: str, *, excerpt: str = "", **details: Any) -> None:
        super().__init__(message)
        self.reason = reason
        self.message = message
        self.excerpt = excerpt
        self.details = details

    @classmethod
    def of(cls, error: Exception) -> "CallError":
        """The answer that stands for any exception."""
        if isinstance(error, CallError):
            return error
        return cls("failed", f"The call failed with {type(error).__name__}.", excerpt=str(error))

    def to_json(self) -> dict[str, Any]:
        return {
            "code": _CODES[self.reason],
            "message": f"{self.message}\n{self.excerpt}" if self.excerpt else self.message,
            "details": {"reason": self.reason, **self.details},
        }
