"""The parts that read text: masking, terminal output, and the words that deny rules see."""

import shlex

import pytest
from hypothesis import given
from hypothesis import strategies as st

from deskgate_capabilities.processes.masking import masked, masked_command, up_to_a_secret
from deskgate_capabilities.processes.output import Output, plain
from deskgate_capabilities.processes.words import mentions

CARRIERS = [
    "app --password {}", "app --api-key={}", "app -Ddb.password={}", "env GITHUB_TOKEN={} app",
    "env AWS_SECRET_ACCESS_KEY={} app", "psql postgres://me:{}@db/x", "curl -u me:{} url",
    "curl -H 'Authorization: Basic {}'", "curl -H 'X-Api-Key: {}'", "curl 'http://h/?token={}&a=b'",
    "mysql -u me -p{}", "sshpass -p {} ssh", "redis-cli -a {}", "sh -c 'app --token {}'",
    """app '{{"password":"{}"}}'""", "app ghp_{}0123456789abcdef",
]  # fmt: skip
secrets = st.text("abcXYZ0189_", min_size=4, max_size=30).map("Zq{}".format)


@given(st.sampled_from(CARRIERS), secrets)
def test_secrets_are_masked(carrier, secret):
    line = carrier.format(secret)
    argv = tuple(shlex.split(line))
    assert secret not in masked(line) + masked_command(argv) + repr(up_to_a_secret(argv))


@pytest.mark.parametrize(
    "line",
    [
        "git commit -m 'fix token parsing' --author=me",
        "mkdir -p a/b",
        "ssh -p 22 me@host",
        "docker run -u 1000:1000 image",
        "psql --no-password db",
        "node server.js --port=3000 http://localhost:3000/a",
        "llm --max-tokens=5",
    ],
)
def test_ordinary_commands_are_left_alone(line):
    argv = tuple(shlex.split(line))
    assert masked_command(argv) == line and up_to_a_secret(argv) == argv


@pytest.mark.parametrize(
    ("raw", "text"),
    [
        ("\x1b[1;31ma\x1b[0m\r\n", "a\n"),
        ("\x1b]0;title\x07a\x1b]8;;url\x1b\\b", "ab"),
        ("\x1b[?2004h\x1b(B\x1b=$ ", "$ "),
        ("10%\r99%\r\r\n", "99%\n"),
        ("ab\b \bc\a\td", "ac\td"),
    ],
)
def test_terminal_text_is_made_plain(raw, text):
    assert plain(raw) == text


@given(st.text(st.sampled_from("\x1b[]\\;0m\a\b\r\n\x9ba")))
def test_no_control_character_survives(raw):
    assert plain(raw).replace("\n", "").isprintable()


PIECES = ["a", "é", "界", "🙂", "\r\n", "\x1b[1;31m", "\x1b]0;title\x07", "\x1b]8;;u\x1b\\"]


@given(st.lists(st.sampled_from(PIECES)), st.integers(1, 7), st.booleans())
def test_where_a_read_falls_does_not_change_the_text(pieces, size, terminal):
    whole, output, text = "".join(pieces), Output(terminal), ""
    content = whole.encode()
    for start in range(0, len(content), size):
        output.add(content[start : start + size])
        text += output.take(final=False)[0]
    text += output.take(final=True)[0]
    assert text == (plain(whole) if terminal else whole)


@given(st.lists(st.text("abc-./", min_size=1), min_size=1), st.integers(1, 3))
def test_a_command_is_seen_through_any_depth_of_quoting(words, depth):
    argv = words
    for _ in range(depth):
        argv = ["sh", "-c", shlex.join(argv)]
    assert any(list(line[-len(words) :]) == words for line in mentions(argv))


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        ("a;b&c|d(e)f`g{h}i\rj\nk", [(each,) for each in "abcdefghijk"]),
        ("a<b>c,d[e]f\tg\u3000记\udcff", [(*"abcdefg", "记\udcff")]),
        ("r^m $'-r'\"f\" $x", [("rm", "-rf", "$x")]),
        ("r\\\nm a\\b", [("rm", "ab"), ("r/",), ("m", "a/b")]),
        ("ls\n\nls \n", [("ls",)]),
    ],
)
def test_text_is_split_as_any_shell_might(text, lines):
    assert list(mentions((), [text])) == lines
