import pytest

from tests.benchmarks.__main__ import SECTIONS, section_named
from tests.benchmarks.cases import CASES, uncovered
from tests.benchmarks.timing import contender, race
from tests.endpoints_page import everything
from tests.support.gate import running
from tests.support.systems import linux_only


@linux_only("the benchmarks are")
@pytest.mark.parametrize("name", SECTIONS)
def test_a_section_imports(name):
    section = section_named(name)
    assert section.TITLE and section.ABOUT and section.COLUMNS and callable(section.rows)


async def test_the_cases_cover_the_catalog(home):
    config = f"[folders.projects]\npath = '{home / 'projects'}'"
    async with running(home / "deskgate", everything, config) as harness:
        endpoints = [each for each in harness.service.catalog.describe() if each.type == "endpoint"]
    assert uncovered(each.path for each in endpoints) == []
    assert {(each.method, each.path) for each in CASES} <= {
        (it.method, it.path) for it in endpoints
    }


def test_answers_that_disagree_end_a_race():
    contenders = {"ours": contender(lambda: "a", str), "theirs": contender(lambda: "b", str)}
    with pytest.raises(AssertionError, match="theirs and ours disagree"):
        race(contenders, rounds=1, turn_seconds=0)
