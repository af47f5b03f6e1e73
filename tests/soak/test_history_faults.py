import random
import sqlite3
from contextlib import closing

import pytest

from tests.soak.scale import SEED, bounded, report, sized, slow
from tests.soak.subject import Subject, outcome_of
from tests.support.systems import posix_only

pytestmark = [bounded, posix_only("it replaces files that are open")]


@pytest.fixture
def app(home):
    with Subject(home) as app:
        yield app
        app.check_log_is_clean()


@pytest.mark.parametrize("from_the_start", [False, pytest.param(True, marks=slow)])
def test_a_locked_history_refuses_changes_together_and_loses_no_call(app, from_the_start):
    app.start()
    assert app.append("open/before") == "ok"
    app.history()
    with closing(sqlite3.connect(app.history_file)) as other:
        other.execute("BEGIN EXCLUSIVE")
        if from_the_start:
            app.kill()
            app.start()
        # Were each to wait for the lock in turn, the last would not be answered in time.
        calls = [app.begin_append(f"open/{n}") for n in range(50)]
        assert app.read() == "ok"
        assert {outcome_of(app.finish(call)) for call in reversed(calls)} == {"unavailable"}
        assert "locked" in app.status()["problems"][0]
    assert app.append("open/after") == "ok"
    assert not app.status()["problems"]
    assert len(app.history()) == 53
    assert sorted(each.name for each in (app.home / "open").iterdir()) == [
        "a.txt",
        "after",
        "before",
    ]


def test_a_history_that_is_lost_while_the_app_runs_starts_again(app):
    def delete(path):
        path.unlink()

    def overwrite(path):
        path.write_bytes(b"x" * path.stat().st_size)

    def empty(path):
        path.write_bytes(b"")

    app.start()
    for spoil in (delete, overwrite, empty):
        for suffixes in ([""], ["", "-wal"]):
            assert app.append("open/before") == "ok"
            app.history()
            for suffix in suffixes:
                spoil(app.history_file.with_name(app.history_file.name + suffix))
            name = f"open/after-{spoil.__name__}-{len(suffixes)}"
            assert app.append(name) == "ok"
            assert name in app.changed_paths()


def test_scattered_damage_never_stops_the_app_or_hides_a_change_silently(app):
    choose = random.Random(SEED)
    app.start()
    for n in range(150):
        app.read(f"open/{n}")
    app.process.terminate()
    app.process.wait()
    sound, rounds, moved = app.history_file.read_bytes(), sized(1, 60), 0
    for _ in range(rounds):
        for each in app.locations.data.glob("history.sqlite3*"):
            each.unlink()
        damaged = bytearray(sound)
        for _ in range(choose.choice([3, 30, 300])):
            damaged[choose.randrange(100, len(damaged))] = choose.randrange(256)
        app.history_file.write_bytes(damaged)
        app.start()
        assert app.append("open/after") == "ok"
        shown = app.run("log")
        assert "Traceback" not in shown.stderr
        if "move the file elsewhere" in shown.stderr:
            moved += 1
            app.history_file.rename(app.home / "damaged")
            assert app.append("open/after") == "ok"
            shown = app.run("log")
        assert "open/after" in shown.stdout, shown.stderr
        app.kill()
    report("Damaged history", rounds=rounds, moved_as_the_error_advises=moved)
