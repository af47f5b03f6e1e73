"""The installed app on a real desktop, with real keys and clicks."""

import signal
import threading
import time
from contextlib import contextmanager

import pytest
from jeepney import HeaderFields, MessageType, message_bus, new_method_return
from jeepney.io.blocking import open_dbus_connection

from tests.support.app import App
from tests.support.desktop import PROMPT, Desktop
from tests.support.waiting import wait_until

WINDOW = "^Deskgate$"
PAST_THE_INERT_TIME = 1.2


@pytest.fixture
def desktop(home):
    with Desktop(home) as desktop:
        yield desktop


@pytest.fixture
def app(home, notes, desktop):
    with App(home, desktop.env) as app:
        app.configure('[folders.notes]\npath = "~/notes"\n')
        yield app


def shown(desktop, title):
    return wait_until(lambda: desktop.windows(title), title)[0]


def focused(desktop):
    return desktop.run("xdotool", "getwindowfocus").stdout.strip()


def begin_write(app):
    return app.begin_call("POST", "/files/write", path="notes/new.txt", text="hi")


def allow_by_keyboard(desktop, app, call):
    prompt = shown(desktop, PROMPT)
    wait_until(lambda: desktop.press(prompt, "alt+a") or not app.status()["pending"], "the answer")
    assert app.finish(call)["ok"]


@contextmanager
def dbus_tray(desktop):
    """The bus side of a StatusNotifier tray. Yields the icons that register with it."""
    icons, closing = [], threading.Event()

    def serve(bus):
        while not closing.is_set():
            try:
                call = bus.receive(timeout=0.05)
            except TimeoutError:
                continue
            if call.header.message_type is MessageType.method_call:
                member = call.header.fields[HeaderFields.member]
                if member == "RegisterStatusNotifierItem":
                    icons.append(call.body[0])
                answers = {"Get": ("v", (("b", True),)), "Introspect": ("s", ("<node/>",))}
                bus.send(new_method_return(call, *answers.get(member, ())))

    with open_dbus_connection(desktop.env["DBUS_SESSION_BUS_ADDRESS"]) as bus:
        bus.send_and_get_reply(message_bus.RequestName("org.kde.StatusNotifierWatcher"))
        server = threading.Thread(target=serve, args=(bus,))
        server.start()
        try:
            yield icons
        finally:
            closing.set()
            server.join()


def test_a_prompt_takes_neither_the_keyboard_nor_stray_keys(desktop, app, notes):
    app.start()
    window = shown(desktop, WINDOW)  # with no tray it stands in
    wait_until(lambda: focused(desktop) == window, "the window's focus")
    call = begin_write(app)
    prompt = shown(desktop, PROMPT)
    desktop.run("xdotool", "key", "space", "Return")
    time.sleep(PAST_THE_INERT_TIME)
    assert focused(desktop) == window
    assert "_NET_WM_STATE_ABOVE" in desktop.run("xprop", "-id", prompt, "_NET_WM_STATE").stdout
    desktop.press(prompt, "space", "Return", "KP_Enter", "shift+Tab", "space", "Return")
    assert app.status()["pending"] == 1
    assert not (notes / "new.txt").exists()
    allow_by_keyboard(desktop, app, call)
    assert (notes / "new.txt").read_text() == "hi"

    call = app.begin_call("POST", "/files/delete", path="notes/new.txt")
    wait_until(lambda: app.status()["pending"], "the second request")
    prompt = shown(desktop, PROMPT)
    assert focused(desktop) != prompt
    desktop.press(prompt, "Escape")
    assert app.finish(call)["error"]["details"]["reason"] == "denied"


def test_a_late_tray_gets_the_icon_and_a_lost_one_gives_way_to_the_window(desktop, app):
    app.start()
    window = shown(desktop, WINDOW)
    tray = desktop.start_tray()
    wait_until(desktop.docked_icon, "the icon")
    desktop.press(window, "ctrl+w")
    wait_until(lambda: not desktop.windows(WINDOW), "the window to close")
    desktop.stop(tray)
    shown(desktop, WINDOW)
    allow_by_keyboard(desktop, app, begin_write(app))
    desktop.start_tray()
    wait_until(desktop.docked_icon, "the icon again")


def test_at_login_the_window_stands_in_only_if_no_tray_comes(desktop, app):
    app.start("--at-login")
    allow_by_keyboard(desktop, app, begin_write(app))
    assert shown(desktop, WINDOW)


def test_a_late_dbus_tray_gets_the_icon(desktop, app):
    app.start()
    shown(desktop, WINDOW)
    with dbus_tray(desktop) as icons:
        wait_until(lambda: icons, "the icon")
    with dbus_tray(desktop) as icons:
        wait_until(lambda: icons, "the icon after the panel restarts")


def test_a_second_launch_or_a_click_on_the_icon_opens_the_window(desktop, app):
    desktop.start_tray()
    first = app.start()
    icon = wait_until(desktop.docked_icon, "the icon")
    assert not desktop.windows(WINDOW)
    assert app.run().returncode == 0
    desktop.press(shown(desktop, WINDOW), "ctrl+w")
    wait_until(lambda: not desktop.windows(WINDOW), "the window to close")
    desktop.run("xdotool", "mousemove", "--window", icon, "8", "8", "click", "1")
    desktop.press(shown(desktop, WINDOW), "ctrl+q")
    assert first.wait(15) == 0


def test_with_no_folder_the_window_opens_unless_a_relay_started_the_app(desktop, app):
    desktop.start_tray()
    app.configure("version = 1")
    quiet = app.start("--from-relay")
    wait_until(desktop.docked_icon, "the icon")
    assert not desktop.windows(WINDOW)
    quiet.terminate()
    quiet.wait(15)
    app.start()
    assert shown(desktop, WINDOW)


@pytest.mark.parametrize(("name", "by_person"), [("SIGINT", True), ("SIGHUP", False)])
def test_a_signal_stops_the_app_cleanly(desktop, app, name, by_person):
    process = app.start()
    call = begin_write(app)
    shown(desktop, PROMPT)
    process.send_signal(getattr(signal, name))
    assert process.wait(15) == 0
    assert not app.finish(call)["ok"]
    again = app.spawn("--from-relay")
    if by_person:
        assert again.wait(15) == 0
    else:
        wait_until(lambda: app.status()["running"], "the relay's launch")


def test_notifications_need_no_tray(desktop, app):
    desktop.start("dunst")
    wait_until(lambda: desktop.bus_has("org.freedesktop.Notifications"), "the notifier")
    app.start()
    desktop.run("xdotool", "windowminimize", "--sync", shown(desktop, WINDOW))

    def was_told(words):
        desktop.run("dunstctl", "close-all")
        return words in desktop.run("dunstctl", "history").stdout

    begin_write(app)
    shown(desktop, PROMPT)
    app.configure("[folders")
    wait_until(lambda: was_told("config.toml, line 1"), "news of the broken config")
    app.configure('[folders.notes]\npath = "~/notes"\n[clipboard]\nread = "allow"')
    wait_until(lambda: was_told("clipboard.read went from ask to allow"), "news of the widening")
    wait_until(lambda: was_told("wants to write notes/new.txt"), "news of the prompt")
