import codecs

import pytest
from hypothesis import given
from hypothesis import strategies as st

from deskgate.config.load import load, parse
from deskgate.config.model import Config
from deskgate.config.problems import ConfigError

SAMPLE = """\
# a comment
[folders."我的 文档"]
path = "~/My Documents"
hide = [
  "*.pem",
]

[servers.work]
url = "wss://example.test"

[[rules]]
decision = "allow"
action = "files.write"
path = "我的 文档/out"
"""
RULE = '[[rules]]\ndecision = "deny"\naction = "files.read"\n'


def test_paths_come_out_absolute(home):
    config = parse(SAMPLE)
    assert config.folders["我的 文档"].path == str(home / "My Documents")
    assert config.rules[0].path == str(home / "My Documents" / "out")


@pytest.mark.parametrize(
    "content",
    [
        codecs.BOM_UTF8 + SAMPLE.encode(),
        SAMPLE.replace("\n", "\r\n").encode(),
        SAMPLE.replace("\n", "\r\n").encode("utf-16"),
    ],
)
def test_files_as_editors_save_them(tmp_path, content):
    (tmp_path / "config.toml").write_bytes(content)
    assert load(tmp_path / "config.toml") == parse(SAMPLE)


@pytest.mark.parametrize(
    ("text", "says"),
    [
        (
            '[clipboard]\n\nraed = "deny"',
            'line 3, clipboard.raed: unknown key. Did you mean "read"',
        ),
        ('[clipboard]\nread = "dney"', 'line 2, clipboard.read: "dney" is not a choice. Did you'),
        ("[clipbaord]", 'line 1, clipbaord: unknown key. Did you mean "clipboard"?'),
        ("[clipboard]\nread = deny", "line 2, read: this is not valid TOML"),
        ("[clipboard]\nread = \u201cdeny\u201d", "Use straight quotes"),
        ("[clipboard]\nread\u00a0= 'deny'", "U+00A0"),
        ('[folders.a]\npath = "C:\\Users"', "single quotes"),
        ('[folders.a]\npath = "/a\\temp"', "single quotes"),
        ('\n[folders.a]\nread = "ask"', "line 2, folders.a.path: this key is required"),
        ('[folders.a]\npath = "a"', "not an absolute path"),
        ('[folders]\npath = "~"', "line 2, folders.path: expected a table"),
        ('[folders.a]\npath = "~"\nhide = "x"', "line 3, folders.a.hide: expected a list"),
        ('[folders.a]\npath = "~"\nhide = [\n1,\n]', "line 3, folders.a.hide: expected text"),
        ('[folders.a]\npath = "~"\n[folders.b]\npath = "~/"', 'line 4, folders.b.path: "a" has'),
        ('[folders."a/b"]\npath = "~"', "choose a name"),
        ('[servers.a]\nurl = "localhost:1"', "ws://HOST:PORT"),
        ('[servers.a]\nurl = "ws://example.test"', "allow_plaintext"),
        ('[servers.a]\nurl = "wss://u:hunter2@example.test"', "belong in the keyring"),
        ('[servers.a]\nurl = "wss://example.test/?token=hunter2"', "belong in the keyring"),
        ("[approvals]\nexpire_seconds = 0", "line 2, approvals.expire_seconds"),
        ('[servers.a]\nurl = "wss://example.test/?api_key=hunter2"', "belong in the keyring"),
        ('[servers.a]\nurl = "wss://example.test"\ntoken = "hunter2=="', "never the secret"),
        (RULE.replace("files.read", "processes.run") + 'command = ["git push"]', "separately"),
        (RULE.replace("files.read", "processes.run") + "network = true", "processes.network"),
        ("[rules]", "[[rules]]"),
        (RULE + RULE + 'folder = "x"', "line 7, rules[2].folder: there is no such folder"),
        (RULE + 'caller = "claude"', "rules[1].caller"),
        (RULE + 'caller = "mdp:wrok"', "no such server"),
        (RULE + 'path = "~/*.pem"', "not a pattern"),
        (RULE + 'command = ["git"]', "applies only to processes.run"),
        (RULE + 'resolved_path = "/"', "unknown key"),
        ("version = 2\nnovelty = 1", "line 1, version: this Deskgate reads only version = 1"),
        ('version = "1"', "version: expected a whole number"),
        ("version = 1\r[clipboard]\r", "line endings"),
        ("```toml\nversion = 1\n```", "Remove the ``` lines"),
        (" \n", "the file is empty"),
        ("a = " + "[" * 5000, "nests too deeply"),
    ],
)
def test_a_mistake_is_placed_and_explained(text, says):
    with pytest.raises(ConfigError) as caught:
        parse(text)
    assert says in str(caught.value)
    assert "hunter2" not in str(caught.value)


@pytest.mark.parametrize(
    ("content", "says"),
    [(b"\n# caf\xe9", "line 2: this is not UTF-8"), (b"#" * (1 << 21), "over 1 MB")],
    ids=["cp1252", "huge"],
)
def test_unreadable_files(tmp_path, content, says):
    (tmp_path / "config.toml").write_bytes(content)
    with pytest.raises(ConfigError, match=says):
        load(tmp_path / "config.toml")


@pytest.mark.parametrize(
    ("text", "says"),
    [
        ("\n" + "a." * 400_000 + "a = 1", "line 2: a value is too long or nests too deeply"),
        ("hub.call = 0x" + "f" * 5000, "hub.call: the number is too large"),
        (f'client.id = "{"a" * 40_000}"', "client.id: it is over 32,000 characters"),
        ("hub.call = " + "[" * 50 + "]" * 50, "it nests too deeply"),
    ],
    ids=["dotted key", "number", "text", "nesting"],
)
def test_values_past_the_limits(text, says):
    with pytest.raises(ConfigError, match=says):
        parse(text)


@given(st.integers(0, len(SAMPLE)), st.integers(0, 12), st.text('[]"=.\n\\,{}1a~é', max_size=4))
def test_any_slip_of_the_hand_loads_or_is_explained(at, removed, typed):
    text = SAMPLE[:at] + typed + SAMPLE[at + removed :]
    try:
        assert isinstance(parse(text), Config)
    except ConfigError as error:
        assert 1 <= error.line <= text.count("\n") + 1
