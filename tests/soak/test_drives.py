from collections import Counter

import psutil

from tests.files.interrupt import fill
from tests.soak.drives import hung, in_own_mounts, small_drive
from tests.soak.scale import bounded, report, sized, slow
from tests.soak.subject import FOLDERS, Subject, outcome_of
from tests.support.systems import linux_only
from tests.support.waiting import wait_until

pytestmark = [bounded, linux_only("it mounts drives")]

FAR = FOLDERS + '[folders.far]\npath = "~/far"\nwrite = "allow"\n'
CLOSE_OPEN = '[[rules]]\ndecision = "deny"\naction = "files.write"\nfolder = "open"\n'


@in_own_mounts
def test_on_a_full_disk_changes_are_whole_or_refused_and_resume_with_space(home):
    disk = small_drive(home / "disk", 24)
    with Subject(disk, bench=home) as app:
        app.start()
        outcomes, line = {}, "x" * 3000 + "\n"
        for free_pages in range(0, 160, sized(16, 1)):
            fill(disk, leaving=free_pages * 4096)
            for name in (f"open/{free_pages}", f"asks/yes-{free_pages}", "open/shared"):
                outcomes[name, free_pages] = app.append(name, line)
            assert app.read() == "ok"
        (disk / "filler").unlink()
        assert app.append("open/after") == "ok"
        assert not app.status()["problems"], app.status()

        made = Counter(name for (name, _), outcome in outcomes.items() if outcome == "ok")
        assert 0 < made.total() < len(outcomes), outcomes
        assert Counter(app.changed_paths()) == made + Counter(["open/after"])
        found = {
            str(path.relative_to(disk)): path.read_text()
            for path in (*(disk / "open").iterdir(), *(disk / "asks").iterdir())
            if path.name not in ("a.txt", "after")
        }
        assert found == {name: line * times for name, times in made.items()}, found.keys()
        for _ in range(made.total() + 1):
            answer = app.call("POST", "/files/undo")
            assert answer["ok"], answer
        assert [each.name for each in disk.glob("[oa]*/*")] == ["a.txt", "a.txt"]
        app.check_log_is_clean()
        report("Full disk", **Counter(outcomes.values()))


@slow
@in_own_mounts
def test_the_app_starts_on_a_full_disk_and_pauses(home):
    disk = small_drive(home / "disk", 24)
    with Subject(disk, bench=home) as app:
        app.start()
        assert app.append("open/before") == "ok"
        assert app.changed_paths() == ["open/before"]
        app.kill()
        fill(disk, leaving=0)
        app.start()
        assert app.read() == "ok"
        assert app.ask("pause", paused=True)["ok"]
        assert app.read() == "paused"
        assert app.ask("pause", paused=False)["ok"]
        (disk / "filler").unlink()
        assert app.append("open/after") == "ok"
        assert app.changed_paths() == ["open/before", "open/after"]


@in_own_mounts
def test_a_hung_folder_is_offline_and_holds_up_nothing_else(home):
    (home / "far").mkdir()
    with Subject(home, FAR) as app:
        with hung(home / "far"):
            app.start()
            calls = [app.begin_append(f"far/{n}") for n in range(sized(20, 200))]
            assert app.append("open/b") == "ok"
            assert [each["online"] for each in app.status()["folders"]] == [True, True, False]
            app.save_config(FAR + CLOSE_OPEN)
            wait_until(lambda: app.append("open/b") == "denied", "the new config")
            assert {outcome_of(app.finish(call)) for call in calls} == {"offline"}
        wait_until(lambda: app.append("far/back") == "ok", "the folder's return")
        assert [each.name for each in (home / "far").iterdir()] == ["back"]
        with hung(home / "far"):
            app.begin_append("far/never").close()
            app.process.terminate()
            assert app.process.wait(15) == 0
        app.check_log_is_clean()


@slow
@in_own_mounts
def test_a_deny_rule_on_a_hung_folder_does_not_hold_up_the_config(home):
    (home / "far").mkdir()
    config = FAR + '[[rules]]\ndecision = "deny"\naction = "files.read"\npath = "far/secret"\n'
    with Subject(home, config) as app, hung(home / "far"):
        app.start()
        app.save_config(config + CLOSE_OPEN)
        wait_until(lambda: app.append("open/b") == "denied", "the new config")


@slow
@in_own_mounts
def test_calls_given_up_on_a_hung_drive_inside_a_folder_do_not_use_up_the_workers(home):
    with Subject(home) as app:
        (home / "open/share").mkdir()
        app.start()
        with hung(home / "open/share"):
            for batch in range(12):
                paths = [f"open/share/{batch}/{n}" for n in range(100)]
                calls = [app.begin_call("GET", "/files/read", path=path) for path in paths]
                assert app.read() == "ok"
                for call in calls:
                    call.close()
            assert app.append("open/b") == "ok"
            assert app.read("open/share/a") == "offline"
            for walk in ({"path": "open", "glob": "*"}, {"path": "open"}):
                found = app.call("GET", "/files/find" if "glob" in walk else "/files/list", **walk)
                assert found["data"]["skipped"]["offline"]["examples"] == ["share"], found
            report("Hung drive", threads=psutil.Process(app.process.pid).num_threads())
        wait_until(lambda: app.append("open/share/back") == "ok", "the drive's return")
