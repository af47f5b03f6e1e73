from pathlib import PurePosixPath

import pytest
from hypothesis import given
from hypothesis import strategies as st

from deskgate_capabilities.clipboard.formats import is_secret, paths_in, text_of
from tests.support.systems import posix_only

names = st.text(st.characters(codec="utf-8", exclude_characters="/\0"), min_size=1)
paths = st.lists(names, min_size=1, max_size=4).map(lambda parts: PurePosixPath("/", *parts))


@given(st.lists(paths, max_size=5))
@posix_only("its paths are POSIX paths")
def test_every_path_survives_a_uri_list(paths):
    uri_list = "".join(f"{path.as_uri()}\r\n" for path in paths)
    assert paths_in(uri_list) == [str(path) for path in paths]


@given(st.text())
@posix_only("its paths are POSIX paths")
def test_no_line_breaks_the_parser(rest):
    assert paths_in(f"file:{rest}\nfile:///last")[-1] == "/last"


@posix_only("its paths are POSIX paths")
def test_only_files_are_taken_from_a_uri_list():
    listed = "copy\n# note\nhttps://example.test/a\nfile://localhost/a#1?\nfile://nas/b\0"
    assert paths_in(listed) == ["/a#1?", "//nas/b"]


@pytest.mark.parametrize(
    "marker",
    [
        "x-kde-passwordManagerHint",
        "org.nspasteboard.ConcealedType",
        'application/x-qt-windows-mime;value="ExcludeClipboardContentFromMonitorProcessing"',
        'application/x-qt-windows-mime;value="Clipboard Viewer Ignore"',
    ],
)
def test_each_system_s_marker_is_known(marker):
    assert is_secret(["text/plain", marker])
    assert not is_secret(["text/plain", "TARGETS"])


def test_text_is_decoded_as_its_type_or_its_mark_says():
    assert text_of(b"caf\xe9", "STRING") == "café"
    assert text_of("<b>界</b>".encode("utf-16"), "text/html") == "<b>界</b>"
