"""A call's record, in words a person reads."""

import json
import time
from typing import Any

from PySide6.QtCore import QDateTime, QLocale

from deskgate.gate.settings import THE_PERSON
from deskgate.history.filters import ending_of
from deskgate.history.record import WINDOW, CallRecord
from deskgate.text import byte_size
from deskgate_ui.widgets.tones import Tone
from deskgate_ui.widgets.words import caller_name, tr


def who(caller: str) -> str:
    """Raw. A host's own name is never shown with a space in it, so none can pass for these."""
    names = {WINDOW: tr("You (window)"), "deskgate": tr("Deskgate itself")}
    return names.get(caller) or caller_name(caller)


def when(started: float) -> str:
    moment = time.localtime(started)
    if moment[:3] == time.localtime()[:3]:
        return time.strftime("%H:%M:%S", moment)
    return day_and_time(started)


def day_and_time(seconds: float) -> str:
    moment = QDateTime.fromSecsSinceEpoch(int(seconds))
    day = QLocale().standaloneMonthName(moment.date().month(), QLocale.FormatType.ShortFormat)
    return tr("{month} {day}, {time}").format(
        month=day, day=moment.date().day(), time=moment.toString("HH:mm")
    )


def decision(record: CallRecord) -> str:
    if record.decision == "allow":
        return tr("Approved") if record.decided_by == THE_PERSON else tr("Allowed")
    return {"deny": tr("Denied"), "ask": tr("Asked")}.get(record.decision, "")


def outcome(record: CallRecord) -> str:
    if record.outcome == "ok":
        return tr("Done")
    return {
        "running": tr("Running") if record.duration_ms is None else tr("Not finished"),
        "waiting": tr("Waiting"),
        "approval_pending": tr("Not finished"),
        "denied": tr("Not run"),
        "not_exposed": tr("Not exposed"),
        "no_approver": tr("Nobody to ask"),
        "paused": tr("Paused"),
        "expired": tr("Expired"),
        "cancelled": tr("Cancelled"),
        "interrupted": tr("Interrupted"),
        "invalid": tr("Invalid"),
        "too_large": tr("Too large"),
        "exists": tr("Already exists"),
        "conflict": tr("Conflict"),
        "no_match": tr("No match"),
        "ambiguous": tr("Ambiguous"),
        "encoding": tr("Not text"),
        "not_found": tr("Not found"),
        "unavailable": tr("Unavailable"),
        "busy": tr("Busy"),
        "offline": tr("Offline"),
    }.get(record.outcome) or tr("Failed")


def decision_tone(record: CallRecord) -> Tone | None:
    tones: dict[str, Tone] = {"deny": "bad", "ask": "warning"}
    return tones.get(record.decision)


def outcome_tone(record: CallRecord) -> Tone:
    tones: dict[str, Tone] = {"ok": "good", "waiting": "warning", "running": "info"}
    is_quiet = record.outcome in ("denied", "cancelled", "paused") or ending_of(record) == "done"
    return tones.get(record.outcome, "quiet" if is_quiet else "bad")


def duration(milliseconds: float | None) -> str:
    if milliseconds is None:
        return ""
    if milliseconds < 1000:
        return tr("{count} ms").format(count=max(1, round(milliseconds)))
    if milliseconds < 60_000:
        return tr("{count:.1f} s").format(count=milliseconds / 1000)
    return tr("{count:.1f} min").format(count=milliseconds / 60_000)


def facts(record: CallRecord) -> list[tuple[str, str]]:
    """Names and raw values."""
    started = time.strftime("%Y-%m-%d %H:%M:%S", time.localtime(record.started))
    ended = ", ".join(filter(None, (outcome(record), duration(record.duration_ms))))
    found = [
        (tr("Caller"), f"{record.caller}, {started}"),
        (tr("Decision"), _reason(record)),
        (tr("Outcome"), ended),
        (tr("Message"), record.message),
        (tr("Request"), record.summary),
        (tr("Call"), f"{record.method} {record.path}".strip()),
        *((f"  {name}", _argument(value)) for name, value in record.arguments.items()),
    ]
    return [(name, value) for name, value in found if value]


def _reason(record: CallRecord) -> str:
    by = record.decided_by
    if not by:
        return decision(record)
    kind, _, number = by.partition(" ")
    other = tr("by rule {number}") if kind == "rule" else tr("by the setting {setting}")
    reason = {
        THE_PERSON: tr("by you"),
        "needs no permission": tr("as it needs no permission"),
        "allowed earlier": tr("as part of an earlier call"),
        "its ticket": tr("as part of an earlier call"),
        "a temporary grant": tr("by a temporary grant"),
        "no answer": tr("as nobody answered"),
        "no exposed folder": tr("as it is in no exposed folder"),
        "no such mount": tr("as the mount has been removed"),
        "runs by itself": tr("as the file runs by itself"),
        "no undo": tr("as it cannot be undone"),
    }.get(by) or other.format(number=number, setting=by)
    return tr("{decision} {reason}").format(decision=decision(record), reason=reason)


def _argument(value: Any) -> str:
    if isinstance(value, dict) and list(value) == ["bytes"] and isinstance(value["bytes"], int):
        return tr("({size}, not kept)").format(size=byte_size(value["bytes"]))
    return json.dumps(value, ensure_ascii=False, default=str)
