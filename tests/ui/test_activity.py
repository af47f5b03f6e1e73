import asyncio

from PySide6.QtCore import QTimer

from deskgate.catalog import Invocation
from deskgate_ui.bridge import MOST_CALLS
from deskgate_ui.window.call_list import CALLER, DECISION, OUTCOME, WHAT

WRITES_ALLOWED = '[folders.projects]\npath = "~/Projects"\nwrite = "allow"\n'


def top_row(gui):
    return gui.until(lambda: gui.window.activity.calls.topLevelItem(0))


def flood(gui, count):
    async def calls():
        for _ in range(count):
            await gui.service.catalog.invoke(Invocation("GET", "/files/folders", caller="cli"))
            await asyncio.sleep(0)
        await gui.service.catalog.invoke(Invocation("GET", "/skill.md", caller="mcp:last"))

    gui.result(gui.runner.submit(calls()))


def written_and_selected(gui):
    gui.configure(WRITES_ALLOWED)
    gui.result(gui.call("POST", "/files/write", path="projects/a.txt", text="secret"))
    gui.window.activity.calls.setCurrentItem(top_row(gui))
    gui.until(gui.window.activity.detail.undo.isVisible)
    return gui.window.activity.detail


def test_a_call_appears_as_it_starts_and_updates_in_place(gui):
    assert gui.window.activity.empty.isVisible()
    gui.write()
    row = top_row(gui)
    gui.until(lambda: row.text(OUTCOME) == "Waiting")
    assert row.text(CALLER) == "claude-code"
    assert "projects/a.txt" in row.text(WHAT)
    gui.allow()
    gui.until(lambda: row.text(OUTCOME) == "Done")
    assert row.text(DECISION) == "Approved"
    assert gui.window.activity.calls.topLevelItemCount() == 1


def test_a_refused_call_shows_its_target_with_hidden_characters_visible(gui):
    gui.call("GET", "/files/read", path="/elsewhere/\u202egnp")
    gui.until(lambda: top_row(gui).text(OUTCOME) == "Not exposed")
    assert top_row(gui).text(WHAT).endswith(r"/elsewhere/\u202egnp")


def test_detail_and_undo(gui):
    detail = written_and_selected(gui)
    facts = detail.facts.shown_text()
    assert "Allowed by folders.projects.write" in facts
    assert "6 bytes" in facts
    assert "secret" not in facts
    gui.click(detail.undo)
    gui.until(lambda: detail.undo_outcome.view.shown_text() == "Undone.")
    assert not (gui.projects / "a.txt").exists()


def test_an_undo_that_fails_says_why(gui):
    detail = written_and_selected(gui)
    gui.click(gui.window.pause)
    gui.click(detail.undo)
    gui.until(lambda: "paused" in detail.undo_outcome.view.shown_text())
    assert detail.undo.isEnabled()
    assert (gui.projects / "a.txt").exists()


def test_the_list_is_bounded_and_keeps_the_selected_call(gui):
    written_and_selected(gui)
    flood(gui, MOST_CALLS + 100)
    calls = gui.window.activity.calls
    gui.until(lambda: top_row(gui).text(CALLER) == "last")
    assert calls.topLevelItemCount() == MOST_CALLS
    assert calls.selected_record().path == "/files/write"


def test_new_calls_do_not_move_what_the_person_scrolled_to(gui):
    flood(gui, 100)
    calls = gui.window.activity.calls
    gui.until(lambda: calls.verticalScrollBar().maximum() > 50)
    gui.until(lambda: calls.topLevelItemCount() == 101)
    calls.verticalScrollBar().setValue(30)
    reading = calls.itemAt(5, 5)
    flood(gui, 10)
    gui.until(lambda: calls.topLevelItemCount() == 112)
    assert calls.itemAt(5, 5) is reading


def test_a_hidden_window_hears_of_no_call_and_catches_up_when_shown(gui):
    gui.window.hide()
    gui.settle()
    heard = []
    gui.bridge._has_news.connect(lambda: heard.append("news"))
    flood(gui, 20)
    gui.qtbot.wait(250)
    assert not heard
    parts = (gui.window, gui.prompt, gui.app.tray)
    assert not [timer for part in parts for timer in part.findChildren(QTimer) if timer.isActive()]
    gui.app.raise_window()
    gui.until(lambda: gui.window.activity.calls.topLevelItemCount() == 21)
