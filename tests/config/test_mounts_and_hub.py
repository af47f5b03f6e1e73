import pytest

from deskgate.config.edit import ConfigEditor
from deskgate.config.file import EditError
from deskgate.config.load import load, parse
from deskgate.config.model import Mount
from deskgate.config.problems import ConfigError
from deskgate.locations import Locations

LOCAL = '[mounts.m]\ncommand = "server"\n'
DENY = '[[rules]]\ndecision = "deny"\naction = "mounts.call"\n'


@pytest.fixture
def locations(tmp_path):
    locations = Locations.under(tmp_path)
    locations.create()
    return locations


def editor_of(locations, text):
    locations.config_file.write_text(text, encoding="utf-8")
    return ConfigEditor(locations)


@pytest.mark.parametrize(
    ("text", "says"),
    [
        ("[mounts.m]", "mounts.m: give either command"),
        (LOCAL + 'url = "https://a.test"', "give either command"),
        (LOCAL + 'headers = {A = "b"}', "line 3, mounts.m.headers: it does not go with command"),
        (LOCAL + 'args = ["--key=${keyring:k}"]', "mounts.m.args: other programs can read this"),
        (LOCAL + "env = {PORT = 80}", "mounts.m.env: expected text in quotes"),
        (LOCAL + 'cwd = "here"', "not an absolute path"),
        ('[mounts.m]\nurl = "http://a.test/mcp"', "not encrypted"),
        ('[mounts.m]\nurl = "ws://127.0.0.1:9"', "write it as https://"),
        ('[mounts.m]\nurl = "https://me:pw@a.test"', "credentials belong in the keyring"),
        ('[mounts.m]\nurl = "https://a.test"\nheaders = {A = "b\\nC: d"}', "one line of ASCII"),
        (LOCAL + DENY + 'mount = "n"', "there is no such mount"),
        (LOCAL + DENY + 'fingerprint = "f"', "would end when the tool changes"),
        (DENY + 'plugin = "p"', "it applies only to plugins.call"),
        ('[hub]\nlisten = "47372"', "write it as HOST:PORT"),
        ('[hub]\nlisten = "127.0.0.1:70000"', "write it as HOST:PORT"),
        ('[hub]\nlisten = "0.0.0.0:9"', "line 2, hub.listen: beyond loopback the hub needs TLS"),
        ('[hub]\ntls_key = "~/k.pem"', "needs both"),
        ('[hub]\norigins = ["*"]', "is not an origin"),
        ('[hub]\norigins = ["null"]', "is not an origin"),
        ('[hub]\norigins = ["https://a.test/app"]', "is not an origin"),
    ],
)
def test_mistakes_are_named(text, says):
    with pytest.raises(ConfigError) as caught:
        parse(text)
    assert says in str(caught.value)


def test_origins_come_out_as_browsers_send_them():
    written = '["HTTPS://App.test:443/", "http://[::1]:5173", "https://bücher.test"]'
    assert parse(f'[hub]\nlisten = "[::1]:9"\norigins = {written}').hub.origins == (
        "https://app.test",
        "http://[::1]:5173",
        "https://xn--bcher-kva.test",
    )


def test_adding_then_removing_a_mount_restores_the_file(locations):
    original = '# mine\n[clipboard]\nread = "deny"\n'
    editor = editor_of(locations, original)
    mount = Mount(command="npx", args=("-y", "a b"), env={"KEY": "${keyring:k}", "a.b": "搜"})
    editor.add_mounts({"my.mount": mount})
    assert load(locations.config_file).mounts == {"my.mount": mount}
    editor.update_mount("my.mount", direct=True)
    assert load(locations.config_file).mounts["my.mount"].direct
    editor.remove_mount("my.mount")
    assert locations.config_file.read_text(encoding="utf-8") == original


def test_a_mount_goes_with_its_own_tables_and_rules(locations):
    text = LOCAL + '[mounts.m.env]\nA = "b"\n[mounts.n]\ncommand = "x"\n' + DENY + 'mount = "m"\n'
    editor_of(locations, text).remove_mount("m")
    config = load(locations.config_file)
    assert (list(config.mounts), config.rules) == (["n"], ())


def test_mounts_are_added_all_or_none(locations):
    with pytest.raises(EditError, match="not encrypted"):
        editor_of(locations, LOCAL).add_mounts(
            {"good": Mount(command="x"), "bad": Mount(url="http://a.test")}
        )
    assert locations.config_file.read_text(encoding="utf-8") == LOCAL


def test_the_hub_and_plugins_are_switched(locations):
    editor = editor_of(locations, "version = 1\n")
    editor.update_hub(listen="127.0.0.1:9", origins=["http://a.test"], tls_key=None)
    editor.enable_plugin("p", True)
    config = load(locations.config_file)
    assert (config.hub.listen, config.plugins.enabled) == ("127.0.0.1:9", ("p",))
    editor.update_hub(listen=None)
    editor.enable_plugin("p", False)
    config = load(locations.config_file)
    assert (config.hub.listen, config.plugins.enabled) == (None, ())
    assert config.hub.origins == ("http://a.test",)
