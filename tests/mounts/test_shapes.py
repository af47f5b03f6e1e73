import json

from hypothesis import given
from hypothesis import strategies as st

from deskgate.catalog.paths import check_pattern
from deskgate.gate.paging import ForeignResult
from deskgate_capabilities.mounts.listing import MOST_OFFERS, listing_of
from deskgate_capabilities.mounts.names import segments

NAMES = st.lists(st.text("aAbB._- 搜", max_size=4) | st.text(), unique=True, max_size=12)
VALUES = st.recursive(
    st.none() | st.integers(-9, 9) | st.text(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(), inner, max_size=3),
    max_leaves=6,
)


@given(NAMES)
def test_segments_are_valid_distinct_and_independent_of_order(names):
    chosen = segments(names)
    assert chosen == segments(reversed(names))
    assert len(set(chosen.values())) == len(names)
    for segment in chosen.values():
        check_pattern(f"/{segment}")


def test_a_new_tool_cannot_take_the_segment_of_an_odd_name_by_accident():
    alone = segments(["a.b"])["a.b"]
    assert segments(["a.b", "a_b", "a-b", "aB", "a b"])["a.b"] == alone
    assert len(set(segments(["a.b", alone]).values())) == 2


@given(
    st.fixed_dictionaries(
        {}, optional={"text": st.text(), "content": st.lists(VALUES), "structured": VALUES}
    ),
    st.integers(4, 60),
)
def test_pages_join_to_the_whole_result(result, max_bytes):
    paged, joined, start, pieces = ForeignResult(result), {}, 0, ""
    while start is not None:
        before = start
        page, start = paged.page(start, max_bytes)
        assert 0 <= (start or paged.size()) - before <= max_bytes and start != before
        if piece := page.pop("piece", None):
            pieces += piece["json"]
            if piece["last"]:
                value, pieces = json.loads(pieces), ""
                page[piece["of"]] = [value] if piece["of"] == "content" else value
        for field, value in page.items():
            joined[field] = joined[field] + value if field in joined else value
    assert joined == result


def test_a_listing_is_bounded():
    tools = [{"name": str(n), "inputSchema": {}} for n in range(MOST_OFFERS + 1)]
    huge = {"name": "huge", "inputSchema": {}, "description": "x" * 200_000}
    listing = listing_of([huge, *tools], [], False, "", [])
    assert len(listing.offers["tool"]) == MOST_OFFERS
    assert listing.left_out == ("huge (its definition is too large)", "1000 (the list is too long)")
