import pytest
from hypothesis import given
from hypothesis import strategies as st

from deskgate.catalog import paths
from deskgate.catalog.descriptor import type_of
from tests.support.mdp_grammar import check_descriptor

names = st.builds(str.__add__, st.sampled_from("az09"), st.text("az09_-", max_size=4))
pieces = st.sampled_from([*"////.:-_aZ0é?\n ", "skill.md", "PROMPT.md", "Skill.md", "/a", "/:b"])


def passes(check, value):
    try:
        check(value)
    except (ValueError, AssertionError):
        return False
    return True


@given(st.lists(pieces, max_size=5).map("".join), st.sampled_from(["", "/", "/a", "/a/"]))
def test_a_pattern_is_accepted_exactly_when_a_server_accepts_it(rest, start):
    path = start + rest
    descriptor = {"type": type_of(path), "path": path, "method": "GET"}
    assert passes(paths.check_pattern, path) == passes(check_descriptor, descriptor)


@given(st.lists(st.tuples(names, st.booleans()), min_size=1, max_size=5))
def test_a_pattern_yields_the_values_put_into_it(segments):
    numbered = list(enumerate(segments))
    pattern = "".join(f"/:p{at}" if free else f"/{name}" for at, (name, free) in numbered)
    path = "".join(f"/{name}" for name, _ in segments)
    paths.check_pattern(pattern)
    assert paths.match(pattern, path) == {f"p{at}": name for at, (name, free) in numbered if free}
    assert paths.match(pattern, f"{path}/more") is None


@pytest.mark.parametrize("value", ["", "..", "A", "a.txt", ":id", "a\n", "skill.md", "-a"])
def test_a_parameter_takes_only_a_plain_segment(value):
    assert paths.match("/users/:id", f"/users/{value}") is None
