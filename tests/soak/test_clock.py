import pytest

from tests.soak.scale import bounded, slow
from tests.soak.subject import FOLDERS, Subject, outcome_of
from tests.support.systems import posix_only
from tests.support.waiting import wait_until

pytestmark = [bounded, posix_only("the app is ended with a signal")]

HOUR = 3600


def test_a_night_of_sleep_ends_prompts_and_grants_and_keeps_history_and_undo(home):
    with Subject(home) as app:
        app.start()
        waiting = app.begin_call("GET", "/processes/list")
        assert app.append("asks/grant-1") == "ok"
        assert app.append("asks/no-1") == "ok"  # by the grant, so nobody is asked
        wait_until(lambda: app.status()["pending"] == 1)
        app.set_clock_ahead(8 * HOUR)
        assert app.append("asks/no-2") == "denied"
        assert app.append("asks/grant-2") == "ok"
        assert outcome_of(app.finish(waiting)) == "expired"
        app.set_clock_ahead(-HOUR)
        assert app.append("open/b") == "ok"
        app.set_clock_ahead(-HOUR + 16 * 60)
        assert app.append("asks/no-3") == "denied"
        assert app.changed_paths() == ["asks/grant-1", "asks/no-1", "asks/grant-2", "open/b"]
        assert app.call("POST", "/files/undo")["ok"]
        assert not (home / "open/b").exists()
        app.check_log_is_clean()


@slow
@pytest.mark.parametrize(("seconds", "jump"), [(300, HOUR), (2, -HOUR)])
def test_a_prompt_expires_on_time_with_nothing_else_going_on(home, seconds, jump):
    with Subject(home, f"{FOLDERS}[approvals]\nexpire_seconds = {seconds}\n") as app:
        app.start()
        waiting = app.begin_append("asks/never")
        wait_until(lambda: app.status()["pending"] == 1)
        app.set_clock_ahead(jump)
        assert outcome_of(app.finish(waiting)) == "expired"
