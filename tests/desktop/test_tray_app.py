from tests.support.app import App
from tests.support.desktop import PROMPT
from tests.support.waiting import wait_until


def test_a_prompt_cannot_be_read_through_an_allowed_screenshot(x11_desktop, home):
    with App(home, x11_desktop.env) as app:
        app.configure("[desktop]\nscreenshot = 'allow'")
        app.start()
        assert app.call("GET", "/desktop/screenshot")["data"]["screen"]["width"] == 1600
        read = app.begin_call("GET", "/clipboard/read")
        wait_until(lambda: x11_desktop.windows(PROMPT), "the prompt")
        assert app.call("GET", "/desktop/screenshot")["error"]["details"]["reason"] == "busy"
        read.kill()
        wait_until(lambda: not x11_desktop.windows(PROMPT), "the prompt to go")
        assert app.call("GET", "/desktop/screenshot")["ok"]
