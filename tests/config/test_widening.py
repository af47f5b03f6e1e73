import pytest

from deskgate.config.load import parse
from deskgate.config.widening import widening_notice, widenings

A = '[folders.a]\npath = "~/a"\n'
INNER = '[folders.inner]\npath = "~/a/inner"\n'
MOUNT = '[mounts.m]\ncommand = "server"\n'
RULE = '[[rules]]\naction = "processes.run"\ncommand = ["git", "push"]\ndecision = '


def config(text):
    return parse(f"version = 1\n{text}")


@pytest.mark.parametrize(
    ("narrow", "wide", "words"),
    [
        ("", A, "is exposed (read: allow, write: ask)"),
        (A, A + 'write = "allow"', "folders.a.write went from ask to allow"),
        (A + 'hide = ["*.db"]', A, "a no longer hides *.db"),
        (A, A + 'hide = ["!.env"]', "a no longer hides .env"),
        (A + INNER + 'read = "deny"\nwrite = "deny"', A, "inner now has the settings of"),
        ('[processes]\nrun = "deny"', "", "processes.run went from deny to ask"),
        ("", RULE + '"allow"', "a new rule allows processes.run (command: git push)"),
        (RULE + '"deny"', "", "a rule no longer denies processes.run (command: git push)"),
        ("", '[servers.s]\nurl = "wss://example.invalid"', "agents on wss://example.invalid"),
        ("", MOUNT, "mounts.m runs a new command"),
        (MOUNT, MOUNT + 'call = "allow"', "mounts.m.call went from ask to allow"),
        ("", '[hub]\nlisten = "127.0.0.1:9"', "the hub listens on 127.0.0.1:9"),
        ("", '[hub]\norigins = ["http://a.test"]', "pages from http://a.test"),
        ("", '[plugins]\nenabled = ["p"]', "the plugin p is enabled"),
    ],
)
def test_what_widens_is_named_and_its_reverse_is_not(narrow, wide, words):
    [found] = widenings(config(narrow), config(wide))
    assert words in found
    assert widenings(config(wide), config(narrow)) == []


def test_a_new_order_of_patterns_can_reveal():
    old, new = A + 'hide = ["!x.db", "*.db"]', A + 'hide = ["*.db", "!x.db"]'
    assert widenings(config(old), config(new)) == ["a no longer hides x.db"]


def test_a_new_name_widens_nothing():
    assert widening_notice(config(A), config(A.replace("folders.a", "folders.b"))) == ""


def test_a_long_list_is_cut():
    many = "".join(f'[folders.f{number}]\npath = "~/{number}"\n' for number in range(10))
    assert widening_notice(config(""), config(many)).endswith("; and 4 more")
