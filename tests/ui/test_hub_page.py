import socket

import pytest
from PySide6.QtGui import QGuiApplication

from deskgate.config.model import Rule
from deskgate.mdp import Auth, ClientInfo, MdpClient
from deskgate_capabilities.clipboard.formats import is_secret


@pytest.fixture
def holder():
    """Keeps a port taken until it is closed."""
    with socket.create_server(("127.0.0.1", 0)) as taken:
        yield taken


@pytest.fixture
def address(holder):
    return f"127.0.0.1:{holder.getsockname()[1]}"


@pytest.fixture
def page(gui):
    page = gui.page("hub").page
    gui.until(page.switch.text)
    yield page
    QGuiApplication.clipboard().clear()


def create_token(gui, page, name, may_call=False):
    gui.click(page.add_token)
    page.new_token.name.setText(name)
    page.new_token.calls.setChecked(may_call)
    gui.click(page.new_token.confirm)
    gui.until(page.new_token.shown.isVisible)
    return page.new_token.shown


def test_the_hub_is_set_up_says_that_its_port_is_taken_and_is_switched(gui, page, holder, address):
    assert page.state.text() == "Off"
    gui.click(page.settings)
    page.form.listen.setText(address)
    page.form.origins.setPlainText("http://localhost:5173/\r\n\nhttps://example.com")
    gui.click(page.form.confirm)
    gui.until(lambda: page.state.text() == "Problem" and "in use" in page.facts.shown_text())
    assert gui.service.config.hub.origins == ("http://localhost:5173", "https://example.com")
    gui.click(page.switch)
    gui.until(lambda: page.state.text() == "Off")
    assert gui.service.config.hub.listen is None
    holder.close()
    gui.click(page.switch)
    gui.until(lambda: page.state.text() == "Listening")
    assert f"http://{address}" in page.facts.shown_text()
    assert "Hub: Listening" in [each.text() for each in gui.app.tray.menu.actions()]


def test_settings_that_are_refused_stay_in_the_form(gui, page, address):
    gui.click(page.settings)
    page.form.listen.setText(address)
    page.form.certificate.setText("~/cert.pem")
    gui.click(page.form.confirm)
    gui.until(lambda: "both" in page.form.failure.view.shown_text())
    assert page.form.isVisible() and gui.service.config.hub.listen is None


def test_a_token_is_shown_once_lets_a_client_in_and_is_revoked(gui, page, holder, address):
    holder.close()
    gui.configure(
        f'[hub]\nlisten = "{address}"\n'
        '[[rules]]\ndecision = "allow"\naction = "clipboard.read"\ncaller = "token:tab"\n'
        '[[rules]]\ndecision = "deny"\naction = "desktop.open"\ncaller = "token:tab"\n'
    )
    gui.until(lambda: page.state.text() == "Listening")
    shown = create_token(gui, page, "tab", may_call=True)
    assert shown.mcp.isVisible() and shown.mcp.text() == f"http://{address}/mcp"
    gui.click(shown.copies[shown.token])
    clipboard = QGuiApplication.clipboard()
    assert is_secret(clipboard.mimeData().formats())
    info, auth = ClientInfo("tab-1", "<b>Shop\u202e"), Auth(token=clipboard.text())
    client = MdpClient(shown.mdp.text(), info, auth=auth)
    client.expose("/cart", lambda _: {}, method="GET")
    shown.reject()
    assert not shown.token.text()
    gui.until(lambda: "tab" in page.tokens.cards)
    assert page.tokens.cards["tab"].scope.text() == "May offer and call"
    gui.result(gui.runner.submit(client.connect()))
    try:
        row = gui.until(lambda: page.clients.topLevelItem(0))
        cells = [row.text(at) for at in range(5)]
        assert cells == ["<b>Shop\\u202e", "tab-1", "tab", "WebSocket", "1"]
        call = {"client": "tab-1", "method": "GET", "path": "/cart"}
        gui.asking("POST", "/hub/call", caller="token:tab", **call)
        request = gui.prompt.request
        assert request.sentence.shown_text() == "Token tab wants to call GET /cart on tab-1"
        assert request.origin.text() == "Whoever holds that token of the hub"
        gui.click(page.tokens.cards["tab"].revoke)
        gui.choose("Revoke")
        gui.until(lambda: not page.tokens.cards and page.clients.isHidden())
        gui.until(lambda: not gui.bridge.prompts)
        kept = Rule("deny", "desktop.open", caller="token:tab")
        gui.until(lambda: gui.service.config.rules == (kept,))
    finally:
        gui.result(gui.runner.submit(client.disconnect()))


def test_a_token_offers_only_by_default_and_its_name_is_not_given_twice(gui, page):
    shown = create_token(gui, page, "tab")
    assert shown.mcp.isHidden() and "once the hub is listening" in shown.how.text()
    shown.reject()
    gui.until(lambda: page.tokens.cards)
    assert page.tokens.cards["tab"].scope.text() == "May only offer"
    gui.click(page.add_token)
    page.new_token.name.setText("tab")
    gui.click(page.new_token.confirm)
    gui.until(lambda: "already" in page.new_token.failure.view.shown_text())
