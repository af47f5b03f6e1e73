import pytest

from deskgate_ui.window.activity.call_list import CALLER
from deskgate_ui.window.activity.undo_since import STATE, UndoSince

FOLDER = '[folders.projects]\npath = "~/Projects"\n'


@pytest.fixture
def page(gui):
    gui.configure(FOLDER + 'write = "allow"\n')
    return gui.page("activity")


def change(gui, endpoint, name, **arguments):
    call = gui.call("POST", f"/files/{endpoint}", path=f"projects/{name}", **arguments)
    return gui.result(call)["change"]


def write(gui, name, text, mode="overwrite", **details):
    return change(gui, "write", name, text=text, mode=mode, **details)


def select(gui, page, change_id):
    def find():
        for at in range(len(page.calls.ids)):
            page.calls.setCurrentItem(page.calls.topLevelItem(at))
            if page.calls.selected_record().change == change_id:
                return True
        return False

    gui.until(find)
    gui.until(lambda: page.detail.change.standing)
    return page.detail


def preview(gui, page, change_id):
    gui.click(select(gui, page, change_id).undo_since)
    dialog = page.findChild(UndoSince)
    gui.until(dialog.go.isVisible)
    return dialog


def states(dialog):
    rows = range(dialog.changes.topLevelItemCount())
    return [dialog.changes.topLevelItem(at).text(STATE) for at in rows]


def contents(gui):
    return {each.name: each.read_text() for each in gui.projects.iterdir()}


def test_undo_needs_no_prompt_works_while_paused_and_is_logged(gui, page):
    detail = select(gui, page, write(gui, "a.txt", "secret"))
    facts = detail.facts.shown_text()
    assert "Allowed by the setting folders.projects.write" in facts
    assert "6 bytes" in facts
    assert "secret" not in facts
    gui.configure(FOLDER)
    gui.bridge.set_paused(True)
    gui.click(detail.undo)
    gui.until(lambda: detail.standing.text() == "Undone")
    assert contents(gui) == {}
    assert not detail.undo.isEnabled()
    gui.until(lambda: page.calls.topLevelItem(0).text(CALLER) == "You (window)")


def test_an_undo_into_a_file_that_runs_by_itself_still_asks(gui, page):
    hook = gui.projects / ".git/hooks/pre-commit"
    hook.parent.mkdir(parents=True)
    hook.write_text("harmless")
    move = gui.asking("POST", "/files/move", path=str(hook), to="projects/a")
    gui.allow()
    detail = select(gui, page, gui.result(move)["change"])
    write(gui, "a", "harmful")
    gui.bridge.set_paused(True)
    gui.click(detail.undo)
    gui.until(lambda: "needs a prompt" in detail.failure.view.shown_text())
    gui.bridge.set_paused(False)
    gui.until(detail.undo.isEnabled)
    gui.click(detail.undo)
    (prompt,) = gui.until(lambda: gui.bridge.prompts)
    assert "runs by itself" in prompt.question.warnings[0]
    assert not hook.exists()


def test_a_double_click_on_a_row_does_not_press_the_undo_that_appears_there(gui, page):
    detail = select(gui, page, write(gui, "a.txt", "kept"))
    gui.end_double_click(detail.undo)
    assert detail.undo.isEnabled()
    gui.settle()
    assert contents(gui) == {"a.txt": "kept"}


def test_an_undo_that_fails_says_why(gui, page):
    detail = select(gui, page, write(gui, "a.txt", "agent"))
    (gui.projects / "a.txt").write_text("mine")
    gui.click(detail.undo)
    gui.until(lambda: "has changed since" in detail.failure.view.shown_text())
    assert detail.undo.isEnabled()
    assert contents(gui) == {"a.txt": "mine"}


def test_each_diff_is_that_of_its_own_change(gui, page):
    expected = {
        write(gui, "a", "one\n"): ["+one"],
        write(gui, "a", "two\n"): ["-one", "+two"],
        write(gui, "a", "more\n", "append"): ["+more"],
        change(gui, "move", "a", to="projects/b"): ["~/Projects/a", "~/Projects/b"],
        change(gui, "delete", "b"): ["-two", "-more"],
    }
    for change_id, lines in expected.items():
        assert select(gui, page, change_id).change.shown_text().split("\n")[-len(lines) :] == lines


def test_what_cannot_be_compared_says_why(gui, page):
    expected = {
        write(gui, "a", "agent\n"): "changed since",
        write(gui, "b", "\0"): "not text",
        change(gui, "mkdir", "c"): "no text to compare",
        change(gui, "delete", "c"): "no text to compare",
    }
    (gui.projects / "a").write_text("later\n")
    for change_id, reason in expected.items():
        assert reason in select(gui, page, change_id).change.shown_text()


def test_undo_since_takes_back_one_callers_changes_newest_first(gui, page):
    write(gui, "a", "before")
    first = write(gui, "a", "one")
    write(gui, "other", "kept", caller="mcp:other")
    write(gui, "a", "two")
    gui.result(gui.call("POST", "/files/undo", change=write(gui, "regretted", "x")))
    change(gui, "move", "a", to="projects/b")
    gui.configure(FOLDER)
    gui.bridge.set_paused(True)
    dialog = preview(gui, page, first)
    assert states(dialog) == ["", "", ""]
    assert contents(gui) == {"b": "two", "other": "kept"}
    gui.click(dialog.go)
    gui.until(lambda: states(dialog) == ["Undone"] * 3)
    assert contents(gui) == {"a": "before", "other": "kept"}


def test_undo_since_stops_at_a_conflict_and_can_skip_it(gui, page):
    first, *_ = [write(gui, name, "agent") for name in "abc"]
    (gui.projects / "b").write_text("mine")
    dialog = preview(gui, page, first)
    gui.click(dialog.go)
    gui.until(dialog.skip.isVisible)
    assert states(dialog) == ["Undone", "Stopped here", ""]
    assert "projects/b has changed since" in dialog.progress.view.shown_text()
    assert contents(gui) == {"a": "agent", "b": "mine"}
    gui.click(dialog.skip)
    gui.until(lambda: states(dialog) == ["Undone", "Skipped", "Undone"])
    assert contents(gui) == {"b": "mine"}
