import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from deskgate_installers.hosts import json_edit, json_scan

KEYS = ("servers", "deskgate")
ENTRY = {"command": "x"}
COMMENT = re.compile(r"/[/*] note")

gaps = st.sampled_from(
    ["", "", " ", "\n", "\n  ", "\r\n\t", '// note, "}\n', " /* note {,\n */", "\n  // note\n  "]
)
names = st.sampled_from(["servers", "a", "//", "/*", "}", 'é"', ""])
scalars = st.none() | st.booleans() | st.integers() | names
values = st.recursive(
    scalars, lambda inner: st.lists(inner, max_size=2) | st.dictionaries(names, inner, max_size=3)
)
servers = st.dictionaries(names, values, max_size=2)


def written(draw, value):
    """As JSON, with gaps and trailing commas wherever they may stand."""
    if isinstance(value, dict):
        parts = [f"{written(draw, key)}:{written(draw, each)}" for key, each in value.items()]
    elif isinstance(value, list):
        parts = [written(draw, each) for each in value]
    else:
        return draw(gaps) + json.dumps(value) + draw(gaps)
    inside = ",".join(parts) + ("," if parts and draw(st.booleans()) else "") + draw(gaps)
    return draw(gaps) + ("{%s}" if isinstance(value, dict) else "[%s]") % inside + draw(gaps)


@given(st.data(), values)
def test_any_value_is_read_through_comments_and_trailing_commas(data, value):
    assert json_scan.parse(written(data.draw, value)) == value


@given(st.data(), servers, servers)
def test_putting_only_inserts_and_deleting_undoes_it(data, rest, others):
    value = rest | {"servers": others}
    text = written(data.draw, value)
    added = json_edit.put(text, KEYS, ENTRY)
    assert json_scan.parse(added) == rest | {"servers": others | {"deskgate": ENTRY}}
    remaining = iter(added)
    assert all(character in remaining for character in text)
    assert "".join(json_edit.delete(added, KEYS).split()) == "".join(text.split())


@given(st.data(), servers)
def test_deleting_from_any_position_keeps_the_other_members_and_every_comment(data, others):
    members = data.draw(st.permutations([*others.items(), ("deskgate", "@")]))
    text = written(data.draw, {"servers": dict(members)})
    text = re.sub(r'"deskgate".*?"@"', '"deskgate": {"a": [1]}', text, flags=re.DOTALL)
    deleted = json_edit.delete(text, KEYS)
    assert json_scan.parse(deleted) == {"servers": others}
    assert COMMENT.findall(deleted) == COMMENT.findall(text)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ('{"servers":{"a":1}}', '{"servers":{"a":1, "deskgate": {"command": "x"}}}'),
        (
            '{\n\t"servers": {}\n}',
            '{\n\t"servers": {\n\t\t"deskgate": {\n\t\t\t"command": "x"\n\t\t}\n\t}\n}',
        ),
        (
            '{\r\n "servers": {\r\n  "a": 1 // why\r\n }\r\n}',
            '{\r\n "servers": {\r\n  "a": 1, // why\r\n'
            '  "deskgate": {\r\n   "command": "x"\r\n  }\r\n }\r\n}',
        ),
        (
            '{\n "servers": {\n  "a": 1,\n }\n}',
            '{\n "servers": {\n  "a": 1,\n  "deskgate": {\n   "command": "x"\n  },\n }\n}',
        ),
    ],
)
def test_the_entry_is_laid_out_like_its_neighbours(before, after):
    assert json_edit.put(before, KEYS, ENTRY) == after
    assert json_edit.delete(after, KEYS) == before


@pytest.mark.parametrize(
    "text", ["{", "{,}", '{"a" 1}', '{"a": 1 "b": 2}', "{a: 1}", "{} {}", "{} /* x", '{"a": [1,,]}']
)
def test_broken_text_is_refused_with_its_position(text):
    with pytest.raises(json.JSONDecodeError, match="line 1 column"):
        json_scan.parse(text)
