import asyncio
import json
import time
from contextlib import closing

import pytest
from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QFileDialog

from deskgate.catalog import Invocation
from deskgate.history.database import Database, history_file
from deskgate.history.record import CallRecord
from deskgate_capabilities.processes.overview import JobView
from deskgate_ui.bridge import Latest
from deskgate_ui.window.activity import feed
from deskgate_ui.window.activity.call_list import CALLER, DECISION, OUTCOME, WHAT
from deskgate_ui.window.activity.deeds import deed


@pytest.fixture
def page(gui):
    page = gui.page("activity")
    gui.until(page.empty.isVisible)
    return page


def shown(page, column=WHAT):
    return [page.calls.topLevelItem(at).text(column) for at in range(len(page.calls.ids))]


def flood(gui, count):
    async def calls():
        for _ in range(count):
            await gui.service.catalog.invoke(Invocation("GET", "/skill.md", caller="cli"))
        await gui.service.catalog.invoke(Invocation("GET", "/skill.md", caller="mcp:last"))

    gui.result(gui.runner.submit(calls()))


def store_old_reads(gui, page, count):
    """They read file-0 (the oldest), file-1 and so on."""
    start = time.time() - 1000
    records = [
        CallRecord(
            int(start * 1e6) + at, start, "mdp:old", "GET", "/files/read", {"path": f"file-{at}"},
            outcome="ok", duration_ms=1,
        )
        for at in range(count)
    ]  # fmt: skip
    with closing(Database(history_file(gui.locations.data))) as database:
        database.write(records)
    page.hide()
    page.show()
    gui.until(lambda: page.calls.ids)


def test_a_call_appears_as_it_starts_and_updates_in_place(gui, page):
    gui.write()
    gui.until(lambda: shown(page, OUTCOME) == ["Waiting"])
    row = page.calls.topLevelItem(0)
    assert (row.text(CALLER), row.text(WHAT)) == ("claude-code", "Create a.txt")
    gui.allow()
    gui.until(lambda: row.text(OUTCOME) == "Done")
    assert row.text(DECISION) == "Approved"
    assert shown(page) == ["Created a.txt"]
    gui.until(lambda: page.chart.total.text() == "Calls: 1")


@pytest.mark.parametrize(
    ("path", "arguments", "summary", "expected"),
    [
        ("/files/edit", {"path": "p/notes.md"}, "edit", "Edited notes.md"),
        ("/files/edit", {"path": "p/{to}", "dry_run": True}, "try", "Tried out an edit of {to}"),
        ("/files/write", {"path": "p/log", "mode": "append"}, "append", "Added to log"),
        ("/files/move", {"path": "p/a", "to": "p/old/a"}, "move", "Moved a to p/old/a"),
        ("/processes/run", {}, "run `git status` in p", "Ran “git status”"),
        ("/processes/kill", {"job": "1"}, "end its job `make`", "Stopped “make”"),
        ("/files/read", {"path": {"bytes": 9000}}, "", "POST /files/read"),
        ("/unknown", {}, "do a thing", "do a thing"),
    ],
)
def test_wording(qapp, path, arguments, summary, expected):
    assert deed(CallRecord(1, 0, "cli", "POST", path, arguments, summary, outcome="ok")) == expected


def test_a_refused_call_shows_its_target_with_hidden_characters_visible(gui, page):
    gui.call("GET", "/files/read", path="/elsewhere/\u202egnp")
    gui.until(lambda: shown(page, OUTCOME) == ["Not exposed"])
    assert shown(page)[0].endswith(r"/elsewhere/\u202egnp")


def test_filters_reach_the_oldest_call_and_apply_to_live_ones(gui, page):
    store_old_reads(gui, page, 500)
    gui.qtbot.keyClicks(page.filters.text, "FILE-0")
    gui.until(lambda: shown(page) == ["Read file-0"])
    gui.qtbot.keyClick(page.filters.text, Qt.Key.Key_Return)
    assert page.detail.title.shown_text() == "Read file-0"
    gui.call("GET", "/files/folders")
    gui.call("GET", "/files/read", path="/file-0.txt")
    gui.until(lambda: shown(page, OUTCOME) == ["Not exposed", "Done"])
    for choice, value, outcomes in (
        (page.filters.ending, "refused", ["Not exposed"]),
        (page.filters.caller, "mdp:old", []),
    ):
        choice.setCurrentIndex(choice.findData(value))
        gui.until(lambda outcomes=outcomes: shown(page, OUTCOME) == outcomes)
    gui.click(page.clear_filters)
    gui.qtbot.keyClicks(page.filters.text, "listed")  # a word of the row, not of the history
    gui.until(lambda: shown(page) == ["Listed the exposed folders"])


def test_a_call_that_stops_matching_leaves_the_list(gui, page):
    page.filters.ending.setCurrentIndex(page.filters.ending.findData("open"))
    gui.write()
    gui.until(lambda: shown(page))
    gui.allow()
    gui.until(page.no_match.isVisible)
    assert shown(page) == []


def test_older_calls_load_on_scrolling_and_the_list_stays_bounded(gui, page, monkeypatch):
    monkeypatch.setattr(feed, "MOST_ROWS", 150)
    store_old_reads(gui, page, 300)
    assert len(page.calls.ids) < 150
    gui.until(lambda: page.calls.scrollToBottom() or shown(page)[-1] == "Read file-0")
    assert shown(page) == [f"Read file-{at}" for at in reversed(range(150))]
    gui.click(page.show_newest)
    gui.until(lambda: shown(page)[0] == "Read file-299")


def test_a_flood_is_followed_unless_a_call_is_selected(gui, page):
    flood(gui, 1500)
    gui.until(lambda: shown(page, CALLER)[:1] == ["last"])
    page.calls.setCurrentItem(page.calls.topLevelItem(0))
    selected = page.calls.selected_record()
    flood(gui, 1500)
    gui.until(page.show_newest.isVisible)
    assert page.calls.selected_record() == selected
    gui.qtbot.keyClick(page.calls, Qt.Key.Key_Escape)
    assert not page.detail.isVisible()


def test_new_calls_do_not_move_what_the_person_scrolled_to(gui, page):
    flood(gui, 50)
    calls = page.calls
    gui.until(lambda: len(calls.ids) == 51 and calls.verticalScrollBar().maximum() > 10)
    calls.verticalScrollBar().setValue(10)
    reading = calls.itemAt(5, 5)
    flood(gui, 10)
    gui.until(lambda: len(calls.ids) == 62)
    assert calls.itemAt(5, 5) is reading


def test_a_superseded_request_is_cancelled_and_never_answers(gui):
    latest, events = Latest(gui.bridge), []

    async def endless(_):
        events.append("started")
        try:
            await asyncio.Event().wait()
        finally:
            events.append("cancelled")

    latest.run(endless, events.append)
    gui.until(lambda: events)
    latest.run(lambda _: asyncio.sleep(0, "first"), events.append)
    gui.runner.submit(asyncio.sleep(0.01)).result()  # its reply is on the way
    latest.run(lambda _: asyncio.sleep(0, "second"), events.append)
    gui.until(lambda: not latest.is_pending)
    assert events == ["started", "cancelled", "second"]


def test_export_writes_what_the_filter_finds(gui, page, home):
    store_old_reads(gui, page, 300)
    page.filters.text.setText("file-1")
    gui.click(page.export_button)
    dialog = gui.until(lambda: gui.window.findChild(QFileDialog))
    dialog.fileSelected.emit(str(home / "calls.jsonl"))
    dialog.close()
    gui.until(lambda: page.export.view.shown_text().endswith(": 111"))
    lines = [json.loads(line) for line in (home / "calls.jsonl").read_text().splitlines()]
    assert [line["arguments"]["path"] for line in lines[:2]] == ["file-1", "file-10"]
    assert len(lines) == 111


def test_a_running_job_shows_its_output_and_stops_while_paused(gui, page):
    gui.configure('[folders.projects]\npath = "~/Projects"\nwrite = "allow"\n')
    options = {"cwd": "projects", "unconfined": True, "wait_seconds": 60}
    call = gui.asking("POST", "/processes/run", shell="echo ready; sleep 60", **options)
    gui.allow()
    gui.click(page.show_jobs)
    gui.until(lambda: page.jobs.output.toPlainText() == "ready")
    gui.bridge.set_paused(True)
    gui.click(page.jobs.stop)
    result = gui.result(call)
    assert (result["ended_by"], result["text"]) == ("the person", "ready\n")
    gui.until(lambda: not page.jobs.stop.isEnabled())
    assert page.jobs.output.toPlainText() == "ready"


def test_stop_does_not_pass_to_another_job_when_the_selected_one_goes(gui, page):
    flood(gui, 1)
    gui.until(page.calls.isVisible)
    page.jobs.set_watching(False)
    jobs = [JobView(name, "cli", name, 0, False, None, "") for name in ("build", "test")]
    page.jobs._take(jobs)
    gui.click(page.show_jobs)
    assert page.jobs.stop.isEnabled()
    page.jobs._take(jobs[:1])
    assert not page.jobs.stop.isEnabled()


def test_a_hidden_window_hears_of_no_call_and_catches_up_when_shown(gui, page):
    gui.window.hide()
    gui.settle()
    heard = []
    for news in (gui.bridge.calls_changed, gui.bridge.status_changed):
        news.connect(lambda *_: heard.append("news"))
    flood(gui, 20)
    gui.until(lambda: not gui.bridge._batch)
    gui.settle()
    assert not heard
    parts = (gui.window, gui.prompt, gui.app.tray)
    assert not [timer for part in parts for timer in part.findChildren(QTimer) if timer.isActive()]
    gui.app.raise_window()
    gui.until(lambda: len(page.calls.ids) == 21)
