import pytest
from PySide6.QtCore import Qt

from deskgate.config.model import Rule
from deskgate_ui.widgets.pages import MOST_ROWS
from deskgate_ui.window.rule_words import what_it_covers

FOLDER = '[folders.projects]\npath = "~/Projects"\n'
WRITING = '[[rules]]\ndecision = "allow"\naction = "files.write"\nfolder = "projects"\n'
NO_PUSH = '[[rules]]\ndecision = "deny"\naction = "processes.run"\ncommand = ["git", "push"]\n'


def cards(gui, rows, count):
    gui.until(lambda: len(rows.by_key) == count)
    return list(rows.by_key.values())


def test_a_level_is_an_edit_of_the_config(gui):
    choice = gui.page("permissions").levels["clipboard.read"]
    gui.until(lambda: choice.currentText() == "Ask")
    gui.pick_level(choice, "Deny")
    gui.until(lambda: choice.currentText() == "Deny")
    assert '[clipboard]\nread = "deny"' in gui.locations.config_file.read_text()


@pytest.mark.parametrize("key", ["Up", "PageUp", "Home", "A"])
def test_a_stray_key_changes_no_level(gui, key):
    choice = gui.page("permissions").levels["processes.unconfined"]
    gui.until(lambda: choice.currentText() == "Ask")
    gui.qtbot.keyClick(choice, getattr(Qt.Key, f"Key_{key}"))
    choice.hidePopup()
    gui.finish_edits()
    assert gui.service.config.processes.unconfined == "ask"


def test_space_twice_revokes_one_rule(gui):
    gui.configure(FOLDER + WRITING + WRITING.replace("write", "read"))
    page = gui.page("permissions")
    cards(gui, page.rules, 2)[0].revoke.setFocus()
    for _ in range(2):
        gui.qtbot.keyClick(gui.window.focusWidget(), Qt.Key.Key_Space)
        gui.finish_edits()
        cards(gui, page.rules, len(gui.service.config.rules))
    assert [rule.action for rule in gui.service.config.rules] == ["files.read"]


def test_the_second_half_of_a_double_click_revokes_nothing(gui):
    gui.configure(FOLDER + WRITING)
    [card] = cards(gui, gui.page("permissions").rules, 1)
    gui.end_double_click(card.revoke)
    gui.finish_edits()
    assert gui.service.config.rules


def test_a_rule_is_put_in_words_with_its_last_use_and_revoked(gui):
    gui.configure(FOLDER + WRITING + 'caller = "mcp:claude-code"')
    page = gui.page("permissions")
    [card] = cards(gui, page.rules, 1)
    assert card.what.shown_text() == "Change files in projects"
    assert card.detail.text() == "only claude-code  ·  not used yet"
    gui.result(gui.call("POST", "/files/write", path="projects/a.txt", text="hi"))
    gui.until(lambda: "last used" in card.detail.text())
    gui.click(card.revoke)
    gui.until(page.rules_note.isVisible)
    assert gui.service.config.rules == ()


def test_a_deny_rule_needs_a_second_yes(gui):
    gui.configure(NO_PUSH)
    [card] = cards(gui, gui.page("permissions").rules, 1)
    gui.click(card.revoke)
    assert "git push" in gui.question().text()
    assert gui.service.config.rules
    gui.choose("Stop denying")
    gui.until(lambda: not gui.service.config.rules)


def test_a_grant_appears_and_asks_again_once_revoked(gui):
    page = gui.page("permissions")
    page._again.setInterval(600_000)
    call = gui.write()
    gui.prompt.reach.durations["15 minutes"].click()
    gui.allow()
    gui.result(call)
    [card] = cards(gui, page.grants, 1)
    assert "min left" in card.detail.text()
    gui.click(card.revoke)
    cards(gui, page.grants, 0)
    gui.write(mode="overwrite")
    assert gui.prompt.isVisible()


def test_a_filter_reaches_rules_beyond_those_listed(gui):
    rules = [f'{WRITING}caller = "mcp:agent-{number}"\n' for number in range(MOST_ROWS + 2)]
    gui.configure(FOLDER + "".join(rules) + NO_PUSH)
    page = gui.page("permissions")
    cards(gui, page.rules, MOST_ROWS)
    assert page.rules_note.text().startswith("3 more")
    page.filter.setText("PUSH")
    assert "git push" in cards(gui, page.rules, 1)[0].what.shown_text()


def test_rules_for_mounts_clients_and_plugins_name_every_key():
    rules = {
        Rule("deny", "mounts.call"): "Call anything of any mount",
        Rule("deny", "mounts.call", tool="rm"): "Call “rm” of any mount",
        Rule("allow", "plugins.call", plugin="dice"): "Call anything of the plugin dice",
        Rule("allow", "hub.call", client="tab", tool="GET /a", fingerprint="0123456789"): (
            "Call “GET /a” of the hub's client tab, until its description changes (01234567)"
        ),
    }
    assert {rule: what_it_covers(rule) for rule in rules} == rules
