import re
from contextlib import suppress
from urllib.parse import urlsplit

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from deskgate.errors import CallError
from deskgate_capabilities.desktop.addresses import web_address


@pytest.mark.parametrize(
    ("text", "url"),
    [
        ("HTTPS://Example.TEST", "https://example.test/"),
        ("http://localhost:3000/a?b=1&c=%2F#/d?e", "http://localhost:3000/a?b=1&c=%2F#/d?e"),
        ("http://[::1]:80/", "http://[::1]/"),
        ("https://a.test/é `x` \"y\" 'z'", "https://a.test/%C3%A9%20%60x%60%20%22y%22%20%27z%27"),
        ("https://\u0430pple.test/", "https://xn--pple-43d.test/"),
        ("https://straße.test/", "https://xn--strae-oqa.test/"),
    ],
)
def test_an_address_is_spelt_in_plain_ascii(text, url):
    assert web_address(text).url == url


@pytest.mark.parametrize(
    "text",
    [
        *("", "example.test", "--help", "/etc/passwd", " https://a.test", "https:a.test"),
        *("file:///a.txt", "javascript:alert(1)", "data:text/html,a", "ms-msdt:/id", "smb://a/b"),
        *("https://", "https:///a", "https://bank.test@a.test", "https://a.test\\@b.test"),
        *("https://a.test/\n", "https://a.test/\u202e", "https://a b.test", "https://a.test:99999"),
        *("https://%61.test", "https://-a", "https://[::1"),
    ],
)
def test_anything_else_is_refused(text):
    with pytest.raises(CallError) as refused:
        web_address(text)
    assert refused.value.reason == "invalid"


pieces = st.sampled_from([*"/?#@:.[]%\\ '\"`$;-aé", "a.test", "80", "::1", "xn--", "%2e"])


@settings(max_examples=500)
@given(st.lists(pieces | st.text(max_size=2), max_size=8).map("".join))
def test_what_passes_is_one_word_that_leads_to_the_site_shown(rest):
    with suppress(CallError):
        address = web_address(f"https://{rest}")
        assert re.fullmatch(r"https://[!#-&(-;=?-\[\]_a-z~]+", address.url)
        assert urlsplit(address.url).netloc == address.site
        assert "@" not in address.site
