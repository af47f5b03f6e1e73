import json

import pytest

from deskgate_installers import autostart


@pytest.fixture
def config(home):
    (home / ".cursor").mkdir()
    return "version = 1"


def test_one_page_leads_from_nothing_to_a_first_call(gui, home):
    page = gui.window.first_run
    assert page.isVisible() and not gui.window.tabs.isVisible()
    assert not page.try_it.isEnabled()
    (gui.projects / "notes.md").touch()
    page.add(str(gui.projects))
    gui.until(page.try_it.isEnabled)

    assert list(gui.until(lambda: page.hosts.cards)) == ["cursor"]
    gui.click(page.hosts.cards["cursor"].switch)
    gui.until(page.hosts.is_any_connected)
    assert "deskgate" in json.loads((home / ".cursor/mcp.json").read_text())["mcpServers"]

    page.login.click()
    gui.until(autostart.is_on)

    gui.click(page.try_it)
    gui.until(lambda: "notes.md" in page.outcome.view.shown_text())
    [call] = gui.result(gui.runner.submit(gui.service.latest_calls(9)))
    assert (call.path, call.decided_by) == ("/files/list", "folders.projects.read")
    assert all(step.is_done for step in page.steps)

    gui.click(page.done)
    assert gui.window.activity.isVisible() and not page.isVisible()
    gui.until(gui.window.login.isChecked)
    gui.window.login.click()
    gui.until(lambda: not autostart.is_on())


def test_try_it_meets_the_gate_like_any_call(gui):
    page = gui.window.first_run
    gui.configure('[folders.projects]\npath = "~/Projects"\nread = "deny"')
    gui.click(page.try_it)
    gui.until(lambda: "settings deny this" in page.outcome.view.shown_text())
    assert not page.steps[3].is_done


def test_a_host_whose_settings_are_broken_says_so_and_is_left_alone(gui, home):
    settings = home / ".cursor/mcp.json"
    card = gui.until(lambda: gui.page("agents").hosts.cards.get("cursor"))
    settings.write_text("{ oops")
    gui.click(card.switch)
    gui.until(lambda: "mcp.json" in card.problem.shown_text())
    assert settings.read_text() == "{ oops"
