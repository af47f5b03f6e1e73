"""kill -9 at moments that chance picks, among changes that run side by side.

tests/files/test_crash.py stops one change at each of its system calls. This adds the gate, the
history and the restart of the real app.
"""

import os
import random
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from itertools import count

from tests.soak.scale import SEED, bounded, report, sized
from tests.soak.subject import Subject, outcome_of
from tests.support.systems import posix_only
from tests.support.waiting import wait_until

pytestmark = [bounded, posix_only("it makes hard links and sends signals")]

WRITERS = 4


class Writer:
    """Changes the files of one directory, and knows what they must hold."""

    def __init__(self, app, number):
        self.app, self.name = app, f"open/{number}"
        self.choose = random.Random(f"{SEED} {number}")
        self.serial = count()
        self.folder = app.home / self.name
        self.folder.mkdir()
        self.files = {"linked": "first\n"}
        (self.folder / "linked").write_text("first\n")
        os.link(self.folder / "linked", app.home / f"link-{number}")  # so it is written in place
        self.last = None  # the latest change, and the files before it
        self.if_made = None  # the files, should the call under way take effect
        self.made = 0

    def work_until_cut_off(self):
        while True:
            endpoint, arguments, self.if_made = self._next_change()
            try:
                answer = self.app.call("POST", f"/files/{endpoint}", **arguments)
            except ConnectionError:
                answer = None
            if answer is None:
                return
            assert outcome_of(answer) == "ok", (endpoint, answer)
            self.last = answer["data"]["change"], self.files
            self.files, self.made = self.if_made, self.made + 1

    def check(self):
        """Returns whether the call that was cut off took effect."""
        wait_until(lambda: not list(self.folder.glob(".*")), "the scratch files to go")
        found = {path.name: path.read_text() for path in self.folder.iterdir()}
        assert found in (self.files, self.if_made), f"{self.name} is neither the old nor the new"
        was_made = found != self.files
        if was_made:
            self.files, self.last, self.made = found, None, self.made + 1
        return was_made

    def _next_change(self):
        choose, files = self.choose, self.files
        name, to = choose.choice(sorted(files)), choose.choice("abcd")
        mark = f"<{next(self.serial)}>"
        text = mark + "x" * choose.choice([10, 5000, 400_000]) + "\n"
        path, both = {"path": f"{self.name}/{name}"}, {"to": f"{self.name}/{to}", "overwrite": True}
        rest = {each: content for each, content in files.items() if each != name}
        changes = [
            ("write", path | {"text": text, "mode": "overwrite"}, files | {name: text}),
            ("write", path | {"text": text, "mode": "append"}, files | {name: files[name] + text}),
            ("write", {"path": both["to"], "text": text, "mode": "overwrite"}, files | {to: text}),
        ]
        if files[name].count(old := files[name][:8]) == 1:
            edits = {"edits": [{"old": old, "new": mark}]}
            changes.append(("edit", path | edits, files | {name: mark + files[name][8:]}))
        if name != to and files[name] != files.get(to):
            changes.append(("copy", path | both, files | {to: files[name]}))
        if name not in (to, "linked"):
            changes.append(("move", path | both, rest | {to: files[name]}))
            changes.append(("delete", path, rest))
        if self.last:
            changes.append(("undo", {"change": self.last[0]}, self.last[1]))
        return choose.choice(changes)


def test_no_file_is_torn_or_lost_and_every_change_is_in_the_history(home):
    choose, kills, cut_off = random.Random(SEED), sized(2, 200), Counter()
    with Subject(home) as app, ThreadPoolExecutor(WRITERS) as pool:
        writers = [Writer(app, number) for number in range(WRITERS)]
        app.start()
        for _ in range(kills):
            working = [pool.submit(writer.work_until_cut_off) for writer in writers]
            time.sleep(choose.uniform(0.05, 0.4))
            app.kill()
            for each in working:
                each.result()
            app.start()
            cut_off.update("made" if writer.check() else "not_made" for writer in writers)
        outcomes = Counter(each.outcome for each in app.history() if each.method == "POST")
        made = sum(writer.made for writer in writers)
        assert outcomes.keys() <= {"ok", "interrupted"}
        assert outcomes["ok"] <= made <= outcomes.total()
        app.check_log_is_clean()
    report(
        "kill -9", kills=kills, changes=made, **{f"cut_off_and_{k}": v for k, v in cut_off.items()}
    )
