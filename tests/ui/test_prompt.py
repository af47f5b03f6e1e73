import pytest
from PySide6.QtCore import QBuffer, QEvent, Qt
from PySide6.QtGui import QImage, QKeyEvent, QTextCursor
from PySide6.QtWidgets import QApplication, QPushButton, QScrollBar

from deskgate.errors import CallError
from deskgate.gate.effects import Effect
from deskgate.gate.endpoint import Preview
from deskgate_ui.prompt import prompt_window
from deskgate_ui.widgets.text_view import PART_CHARACTERS

ALT = Qt.KeyboardModifier.AltModifier


@pytest.fixture(autouse=True)
def impatient(monkeypatch):
    monkeypatch.setattr(prompt_window, "INERT_MS", 20)


def refusal(gui, call):
    with pytest.raises(CallError) as caught:
        gui.result(call)
    return caught.value


def still_pending(gui):
    gui.settle()
    return len(gui.bridge.prompts)


def test_says_who_wants_what_and_allows_once(gui):
    call = gui.write()
    request = gui.prompt.request
    assert gui.prompt.isVisible()
    assert gui.prompt.windowTitle().startswith("Deskgate: allow")
    assert request.sentence.shown_text().startswith("claude-code wants to ")
    assert "~/Projects/a.txt" in request.effects.shown_text().replace("\\", "/")
    assert "hi" in request.evidence.shown_text()
    assert "Expires in " in gui.prompt.progress.text()
    gui.allow()
    gui.result(call)
    assert (gui.projects / "a.txt").read_text() == "hi\n"
    gui.until(gui.prompt.isHidden)
    assert not gui.service.config.rules


def test_space_and_enter_never_approve(gui):
    gui.write()
    gui.until(gui.prompt.allow.isEnabled)
    assert not any(each.isDefault() for each in gui.prompt.findChildren(QPushButton))
    for focused in (gui.prompt, gui.prompt.allow, gui.prompt.note):
        focused.setFocus()
        for key in (Qt.Key.Key_Space, Qt.Key.Key_Return, Qt.Key.Key_Enter):
            gui.press(key)
    assert still_pending(gui) == 1


def test_allow_is_inert_at_first_and_deny_is_not(gui):
    gui.prompt._inert.setInterval(600_000)
    call = gui.write()
    gui.click(gui.prompt.allow)
    gui.press(Qt.Key.Key_A, ALT)
    gui.click(gui.prompt.deny)
    assert refusal(gui, call).reason == "denied"


def test_allow_is_inert_again_for_each_request(gui):
    first = gui.write("a.txt")
    gui.write("b.txt")
    gui.until(gui.prompt.allow.isEnabled)
    gui.prompt._inert.setInterval(600_000)
    gui.press(Qt.Key.Key_A, ALT)
    gui.result(first)
    gui.until(lambda: "b.txt" in gui.prompt.request.sentence.shown_text())
    gui.click(gui.prompt.allow)
    gui.press(Qt.Key.Key_A, ALT)
    gui.press(Qt.Key.Key_L, ALT)
    assert still_pending(gui) == 1


def test_a_press_begun_on_a_withdrawn_request_does_not_allow_the_next(gui):
    first = gui.write("a.txt")
    gui.write("b.txt")
    gui.until(gui.prompt.allow.isEnabled)
    gui.qtbot.mousePress(gui.prompt.allow, Qt.MouseButton.LeftButton)
    first.cancel()
    gui.until(lambda: "b.txt" in gui.prompt.request.sentence.shown_text())
    gui.until(gui.prompt.allow.isEnabled)
    gui.qtbot.mouseRelease(gui.prompt.allow, Qt.MouseButton.LeftButton)
    assert still_pending(gui) == 1


def test_alt_a_held_down_does_not_allow(gui):
    gui.write()
    gui.until(gui.prompt.allow.isEnabled)
    gui.press(Qt.Key.Key_Shift)
    repeat = QKeyEvent(QEvent.Type.KeyPress, Qt.Key.Key_A, ALT, "a", autorep=True)
    QApplication.sendEvent(gui.prompt, repeat)
    assert still_pending(gui) == 1


def test_escape_denies_with_the_note(gui):
    call = gui.write()
    gui.prompt.note.setText("use b.txt")
    gui.press(Qt.Key.Key_Escape)
    assert refusal(gui, call).details == {"note": "use b.txt"}
    assert not (gui.projects / "a.txt").exists()


def test_counts_the_queue_and_denies_all(gui):
    calls = [gui.write(f"{number}.txt") for number in range(3)]
    assert gui.prompt.progress.text().startswith("1 of 3")
    gui.click(gui.prompt.deny_all)
    assert [refusal(gui, call).reason for call in calls] == ["denied"] * 3


@pytest.mark.parametrize("duration", ["15 minutes", "until quit", "always"])
def test_a_lasting_answer_settles_what_it_covers(gui, duration):
    covered = [gui.write("a.txt"), gui.write("b.txt")]
    gui.write("c.txt", caller="mcp:other")
    reach = gui.prompt.reach
    reach.durations[duration].click()
    reach.scope.setCurrentIndex(reach.scope.count() - 1)
    gui.allow()
    assert all(gui.result(call)["change"] for call in covered)
    assert still_pending(gui) == 1
    assert bool(gui.service.config.rules) == (duration == "always")
    assert (reach.duration, reach.scope.currentIndex()) == ("once", 0)


def test_always_for_any_caller_by_keyboard(gui):
    call = gui.write()
    gui.prompt.reach.durations["always"].click()
    gui.prompt.reach.callers.setCurrentIndex(1)
    gui.until(gui.prompt.allow.isEnabled)
    gui.press(Qt.Key.Key_L, ALT)
    gui.result(call)
    [rule] = gui.service.config.rules
    assert (rule.caller, rule.path) == (None, str(gui.projects / "a.txt"))


def test_a_risky_request_warns_and_can_be_allowed_only_once(gui):
    gui.stage(effects=(Effect("processes.run", command=("rm", "a b"), risk="no_undo"),))
    assert "cannot be undone" in gui.prompt.request.warnings.view.shown_text()
    assert "rm 'a b'" in gui.prompt.request.effects.shown_text()
    assert not gui.prompt.reach.isVisible()


def test_an_answer_that_cannot_be_saved_keeps_the_prompt(gui):
    call = gui.write()
    gui.configure("[folders")
    gui.prompt.reach.durations["always"].click()
    gui.allow()
    gui.until(gui.prompt.failure.isVisible)
    assert "config.toml, line 1" in gui.prompt.failure.view.shown_text()
    gui.prompt.reach.durations["once"].click()
    gui.allow()
    assert gui.result(call)["change"]


def test_says_when_the_caller_has_stopped_waiting(gui):
    assert refusal(gui, gui.write(hold=0.05)).reason == "approval_pending"
    gui.until(gui.prompt.away.isVisible)


def test_pause_holds_prompts_back(gui):
    gui.write()
    gui.window.pause.menu().actions()[-1].trigger()
    gui.until(lambda: not gui.prompt.isVisible())
    assert still_pending(gui) == 1
    gui.app.tray.menu.resume.trigger()
    gui.until(gui.prompt.isVisible)


def test_closing_puts_off_until_review_or_a_new_request(gui):
    gui.write()
    gui.prompt.close()
    assert still_pending(gui) == 1
    assert not gui.prompt.isVisible()
    gui.click(gui.window.review)
    assert gui.prompt.isVisible()
    gui.prompt.close()
    gui.write("b.txt")
    assert gui.prompt.isVisible()


def test_text_from_a_caller_is_plain_and_visible(gui):
    sly, shown = "<b>a</b>&amp;\u202e\n\x1b", r"<b>a</b>&amp;\u202e\n\x1b"
    effects = (Effect("files.write", "projects", f"/{sly}", sly),)
    gui.stage(sly, effects, Preview("text", sly), sly, caller=f"mcp:{sly}")
    request = gui.prompt.request
    assert request.sentence.shown_text() == f"mcp:{shown} wants to {shown}"
    assert request.warnings.view.shown_text() == shown
    assert request.effects.shown_text().endswith(shown)
    assert request.evidence.shown_text() == shown.replace(r"\n", "\n")
    assert "<b>" not in gui.prompt.reach.scope.itemData(0, Qt.ItemDataRole.ToolTipRole)


@pytest.mark.parametrize("name", ["Deskgate", "desk-gate_app", "cli", "Command-line", "You"])
def test_a_host_cannot_name_itself_after_the_app_or_the_person(gui, name):
    gui.stage(caller=f"mcp:{name}")
    assert gui.prompt.request.sentence.shown_text() == f"mcp:{name} wants to do it"


def test_a_diff_is_coloured_by_line(gui):
    gui.stage(preview=Preview("diff", "--- a\n+++ a\n@@ -1 +1 @@\n-old\n+new\n same\n"))
    document = gui.prompt.request.evidence.editor.document()
    old, new, same = (
        QTextCursor(document.findBlockByNumber(number)).blockFormat().background()
        for number in (3, 4, 5)
    )
    assert old.color().red() > old.color().green()
    assert new.color().green() > new.color().red()
    assert same.style() == Qt.BrushStyle.NoBrush


@pytest.mark.parametrize(("side", "kept"), [(64, 64), (3000, 2000)])
def test_an_image_is_on_show_before_it_can_be_allowed(gui, side, kept):
    png, image = QBuffer(), QImage(side, side, QImage.Format.Format_RGB32)
    image.fill(0)
    image.save(png, "PNG")
    gui.stage(preview=Preview("text", "The screen", bytes(png.data().data())))
    gui.until(gui.prompt.allow.isEnabled)
    assert gui.prompt.request.picture.isVisible()
    assert gui.prompt.request.picture.image.width() == kept
    assert gui.prompt.request.caption.shown_text() == "The screen"


def test_each_request_gets_the_room_that_it_needs(gui):
    for warning, lines in [("", 1), ("Take care.", 5), ("", 2), ("Take care. " * 20, 3)]:
        gui.stage(preview=Preview("text", "\n".join(["some words " * 15] * lines)), warning=warning)
        gui.until(gui.prompt.allow.isEnabled)
        assert not any(bar.isVisible() for bar in gui.prompt.findChildren(QScrollBar))
        gui.click(gui.prompt.deny)
        gui.until(gui.prompt.isHidden)


def badges(gui):
    return [
        each.label.text() for each in gui.prompt.request.risks.badges.values() if each.isVisible()
    ]


def test_risk_has_a_badge_and_routine_has_none(gui):
    (gui.projects / "a.txt").touch()
    requests = [
        (lambda: gui.asking("POST", "/files/delete", path="projects/a.txt"), ["Deletes"]),
        (lambda: gui.write(".bashrc"), ["Runs by itself"]),
        (lambda: gui.stage(effects=(Effect("processes.unconfined"),)), ["No sandbox"]),
        (lambda: gui.stage(effects=(Effect("clipboard.write", risk="no_undo"),)), ["No undo"]),
        (lambda: gui.write("delete me.txt"), []),
    ]
    for ask, expected in requests:
        call = ask()
        assert badges(gui) == expected
        gui.click(gui.prompt.deny)
        assert refusal(gui, call).reason == "denied"


def test_a_scope_that_ends_with_a_job_is_not_offered_for_always(gui):
    gui.stage(effects=(Effect("processes.run", "projects", command=("python",), job="j1"),))
    reach = gui.prompt.reach
    assert reach.scope.currentText() == "all input for this job"
    assert not reach.durations["always"].isEnabled()
    reach.scope.setCurrentIndex(1)
    reach.durations["always"].click()
    assert reach.duration == "always"
    reach.scope.setCurrentIndex(0)
    assert reach.answer().duration == "until quit"


def test_a_long_scope_is_spelled_out(gui):
    name = "a rather long name " * 5 + ".txt"
    gui.write(name)
    gui.prompt.reach.durations["always"].click()
    assert gui.prompt.reach.spelled_out.isVisible()
    assert f"changing projects/{name}" in gui.prompt.reach.spelled_out.shown_text()


def test_screenshots_know_the_prompt_by_its_name_and_not_its_title(gui):
    gui.prompt.setWindowTitle("Anything")
    gui.write()
    assert gui.result(gui.runner.submit(gui.app.toolkit.prompt_last_seen())) == float("inf")


@pytest.mark.parametrize(
    ("piece", "count"),
    [("+a line of the file\n", 10_000), ("x", 16_000_000), ("\U000e0001", 4_000_000)],
    ids=["many lines", "one line", "escapes"],
)
def test_huge_requests_stay_whole_and_leave_the_buttons_on_screen(gui, piece, count):
    path = "/" + "d" * 4000
    effects = (Effect("files.write", "projects", path, path[1:]),)
    gui.stage(f"write {path}", effects, Preview("diff", piece * count + "THE END"), path)
    gui.settle()
    prompt, evidence = gui.prompt, gui.prompt.request.evidence
    assert prompt.screen().availableGeometry().contains(prompt.geometry())
    assert prompt.rect().contains(prompt.allow.geometry())
    assert prompt.request.sentence.shown_text().endswith(path)
    evidence.part.setValue(evidence.part.maximum())
    assert evidence.shown_text().endswith("THE END")


def test_the_parts_of_a_long_text_add_up_to_it(gui):
    text = "".join(f"line {number}\n" for number in range(9000)) + "y" * 2 * PART_CHARACTERS
    gui.stage(preview=Preview("text", text))
    evidence, parts = gui.prompt.request.evidence, []
    for number in range(evidence.part.maximum()):
        evidence.part.setValue(number + 1)
        parts.append(evidence.shown_text())
    assert "".join(parts) == text
