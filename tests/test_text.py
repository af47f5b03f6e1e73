import unicodedata

from hypothesis import given
from hypothesis import strategies as st

from deskgate.text import visible


def test_controls_and_direction_marks_are_spelled_out():
    assert visible("a\u202etxt.exe\x1b[2J\n") == r"a\u202etxt.exe\x1b[2J\n"
    assert visible("界 é\n\tb\r", multiline=True) == "界 é\n\tb\\r"


@given(st.text(st.characters()))
def test_nothing_invisible_is_left(text):
    categories = {unicodedata.category(character) for character in visible(text)}
    assert not categories & {"Cc", "Cf", "Cs", "Zl", "Zp"}
