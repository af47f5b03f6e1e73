"""What a call can be found by, and a filter over calls."""

from typing import Literal, NamedTuple

from deskgate.history.record import CallRecord
from deskgate.text import visible

Kind = Literal["read", "change", "processes", "clipboard", "desktop", "mounts", "hub", "other"]
Ending = Literal["done", "open", "refused", "failed"]

_KINDS: dict[str, Kind] = {
    "processes": "processes",
    "clipboard": "clipboard",
    "desktop": "desktop",
    "mcp": "mounts",
    "hub": "hub",
}
_ENDINGS: dict[str, Ending] = {
    # The last two, on a call that has ended, mean that it was answered with a ticket.
    **dict.fromkeys(("ok", "running", "approval_pending"), "done"),
    **dict.fromkeys(("denied", "not_exposed", "no_approver", "paused", "expired"), "refused"),
}


def kind_of(record: CallRecord) -> Kind:
    area = record.path[1:].partition("/")[0]
    if area == "files":
        return "read" if record.method == "GET" else "change"
    return _KINDS.get(area, "other")


def ending_of(record: CallRecord) -> Ending:
    return "open" if record.duration_ms is None else _ENDINGS.get(record.outcome, "failed")


def text_of(record: CallRecord) -> str:
    texts = [record.caller, record.path, record.summary, record.message]
    for value in record.arguments.values():
        values = value if isinstance(value, list) else (value,)
        texts += [each for each in values if isinstance(each, str) and each not in record.summary]
    return folded(" ".join(texts))


def folded(text: str) -> str:
    """As text is compared: in any letter case, with hidden characters as they are shown."""
    return (text if text.isprintable() else visible(text)).casefold()


class Word(NamedTuple):
    text: str  # folded, and without spaces
    paths: tuple[str, ...] = ()  # endpoints whose every call counts as holding it


class Filter(NamedTuple):
    """A call must meet every part that is set."""

    words: tuple[Word, ...] = ()
    caller: str | None = None
    kind: Kind | None = None
    ending: Ending | None = None

    def matches(self, record: CallRecord) -> bool:
        """For live calls. `condition` says the same of stored ones."""
        text = text_of(record) if self.words else ""
        return (
            self.caller in (None, record.caller)
            and (self.kind is None or self.kind == kind_of(record))
            and (self.ending is None or self.ending == ending_of(record))
            and all(word.text in text or record.path in word.paths for word in self.words)
        )

    def condition(self) -> tuple[str, list[object]]:
        """SQL and its values, for the calls and their digests alike."""
        exact = {"caller": self.caller, "kind": self.kind, "ending": self.ending}
        tests = [f"{column} = ?" for column, value in exact.items() if value is not None]
        values: list[object] = [value for value in exact.values() if value is not None]
        for word in self.words:
            # GLOB skips ahead several times faster than instr().
            tests.append(f"(path IN ({', '.join('?' * len(word.paths))}) OR text GLOB ?)")
            literal = "".join(f"[{each}]" if each in "*?[" else each for each in word.text)
            values += [*word.paths, f"*{literal}*"]
        return " AND ".join(tests) or "1", values
