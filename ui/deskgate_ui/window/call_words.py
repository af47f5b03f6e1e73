"""A call's record, in words a person reads."""

from deskgate.history.record import CallRecord
from deskgate_ui.widgets.tones import Tone
from deskgate_ui.widgets.words import tr


def what(record: CallRecord) -> str:
    """A call refused before it was planned has no summary, yet its target is the point."""
    target = record.arguments.get("path")
    if not record.summary and isinstance(target, str):
        return f"{record.title} {target}"
    return record.title


def decision(record: CallRecord) -> str:
    if record.decision == "allow":
        return tr("Approved") if record.decided_by == "you" else tr("Allowed")
    return {"deny": tr("Denied"), "ask": tr("Asked")}.get(record.decision, "")


def outcome(record: CallRecord) -> str:
    if record.outcome == "ok":
        return tr("Done")
    if record.outcome == "denied":
        return tr("Not run")
    return tr(record.outcome.replace("_", " ").capitalize())


def decision_tone(record: CallRecord) -> Tone | None:
    tones: dict[str, Tone] = {"deny": "bad", "ask": "warning"}
    return tones.get(record.decision)


def outcome_tone(record: CallRecord) -> Tone:
    tones: dict[str, Tone] = {
        "ok": "good",
        "running": "info",
        "waiting": "warning",
        "approval_pending": "warning",
        "denied": "quiet",
        "cancelled": "quiet",
        "paused": "quiet",
    }
    return tones.get(record.outcome, "bad")


def duration(record: CallRecord) -> str:
    milliseconds = record.duration_ms
    if milliseconds is None:
        return ""
    if milliseconds < 1000:
        return tr("{count} ms").format(count=max(1, round(milliseconds)))
    if milliseconds < 60_000:
        return tr("{count:.1f} s").format(count=milliseconds / 1000)
    return tr("{count:.1f} min").format(count=milliseconds / 60_000)
