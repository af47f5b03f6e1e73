"""The mix of calls, and the books that say what they may have done."""

import itertools
import time
from collections import Counter

from tests.soak.doors import Unreachable
from tests.soak.subject import outcome_of

MOUNT_TOOL = "/mcp/crashing/append"
REFUSED = {"denied", "expired", "paused", "busy", "conflict"}
# The connection or the mount went away, or with it the ticket, so the caller cannot know.
UNKNOWN = {"cut off", "given up", "offline", "not_found", "unavailable", "failed"}
# What the person does at a prompt, and what may then come of the call.
PROMPTS = {
    "yes": {"ok", *REFUSED},
    "late": {"ok", *REFUSED},
    "no": REFUSED,
    "never": REFUSED,
}


class Traffic:
    """Every change appends a line to a file of its own, so doing one twice shows."""

    def __init__(self, app):
        self.app = app
        self.outcomes = []  # of every call, as (door, outcome)
        self.changes = {}  # outcomes, by path
        self._serial = itertools.count()
        for folder in ("open", "asks", "mounted"):
            for number in range(100):
                (app.home / folder / str(number)).mkdir(parents=True)

    def keep_calling(self, door, choose, stopped):
        mix = {
            self._read: 55,
            self._list: 5,
            self._mistake: 8,
            self._change: 15,
            self._ask: 8,
            self._call_mount: 8,
            self._give_up: 1,
        }
        while not stopped.is_set():
            try:
                choose.choices(list(mix), list(mix.values()))[0](door, choose)
            except Unreachable:
                time.sleep(0.02)

    def check_books(self):
        """Returns how many changes were made."""
        home, history = self.app.home, self.app.history()
        made = {
            str(path.relative_to(home)): path.read_text()
            for folder in ("open", "asks", "mounted")
            for path in (home / folder).glob("*/*")
        }
        twice = {path: text for path, text in made.items() if text != f"{path}\n"}
        assert not twice, "changes were made twice, or in part"
        allowed = {line.split()[2] for line in (self.app.bench / "approved").open()}
        assert {path for path in made if path.startswith("asks/")} <= allowed, "unapproved changes"
        for path, outcome in self.changes.items():
            assert outcome in UNKNOWN or (path in made) == (outcome == "ok"), (path, outcome)

        by_mount = {path for path in made if path.startswith("mounted/")}
        logged = Counter(each.arguments["path"] for each in history if each.change)
        assert logged == Counter(made.keys() - by_mount), "the history and the disk differ"
        sent = [each for each in history if each.path == MOUNT_TOOL and each.decision == "allow"]
        assert sum(each.outcome == "ok" for each in sent) <= len(by_mount) <= len(sent)
        assert [each for each in history if each.duration_ms is None] == []
        return len(made)

    def _read(self, door, _choose):
        answer = self._call(door, "GET", "/files/read", {"path": "open/a.txt"}, {"ok"})
        assert outcome_of(answer) != "ok" or answer["data"]["text"] == "hello\n"

    def _list(self, door, _choose):
        self._call(door, "GET", "/files/list", {"path": "open"}, {"ok"})

    def _mistake(self, door, choose):
        path, reason = choose.choice(
            [("open/b", "not_found"), ("~/b", "not_exposed"), ("", "invalid")]
        )
        self._call(door, "GET", "/files/read", {"path": path}, {reason})

    def _change(self, door, _choose):
        self._append(door, "/files/write", self._new_file("open", "it"), {"ok", *REFUSED})

    def _ask(self, door, choose):
        self.ask(door, choose.choices(list(PROMPTS), [10, 2, 6, 1])[0])

    def ask(self, door, word):
        self._append(door, "/files/write", self._new_file("asks", word), PROMPTS[word])

    def _call_mount(self, door, _choose, crash=""):
        arguments = self._new_file("mounted", "it") | {"crash": crash}
        del arguments["mode"]
        self._append(door, MOUNT_TOOL, arguments, {"ok", *UNKNOWN})

    def crash_mount(self, door, choose):
        self._call_mount(door, choose, choose.choice(["before", "after", "mid-answer"]))

    def _give_up(self, door, choose):
        folder, word = choose.choice([("open", "it"), ("asks", "yes"), ("asks", "never")])
        arguments = self._new_file(folder, word)
        door.give_up("POST", "/files/write", arguments)
        self.changes[arguments["path"]] = "given up"
        self.outcomes.append((door.name, "given up"))

    def _new_file(self, folder, word):
        number = next(self._serial)
        path = f"{folder}/{number % 100}/{word}-{number}"
        return {"path": path, "text": f"{path}\n", "mode": "append"}

    def _append(self, door, endpoint, arguments, expected):
        answer = self._call(door, "POST", endpoint, arguments, expected)
        self.changes[arguments["path"]] = outcome_of(answer)

    def _call(self, door, method, path, arguments, expected):
        """The final answer, after following any ticket."""
        answer = door.call(method, path, arguments)
        while (outcome := outcome_of(answer)) in ("approval_pending", "running"):
            self.outcomes.append((door.name, outcome))
            ticket = {"ticket": answer["error"]["details"]["ticket"]}
            answer = door.call("POST", "/calls/wait", ticket)
            if outcome_of(answer) == "paused":  # that says nothing of the call itself
                return None
        # Only the MDP servers are killed. Through any other door a call has to get its answer.
        lost = {"cut off", "offline", "not_found"} if door.name.startswith("mdp:") else set()
        assert outcome in {*expected, *lost, "paused"}, (door.name, path, arguments, answer)
        self.outcomes.append((door.name, outcome))
        return answer
