from deskgate.locations import Locations
from deskgate_capabilities.builtin import builtin_capabilities
from tests.endpoints_page import COMMAND, PAGE, render


async def test_the_page_is_current():
    assert PAGE.read_text(encoding="utf-8") == await render(), f"Regenerate it: {COMMAND}"


async def test_it_has_the_endpoints_that_cannot_work_here_too(home):
    page = await render()
    capabilities = builtin_capabilities(Locations.under(home), None)
    endpoints = [each for capability in capabilities for each in capability.endpoints]
    assert not all(each.available for each in endpoints)
    for endpoint in endpoints:
        section = page.partition(f"### {endpoint.method} {endpoint.path}\n")[2].partition("###")[0]
        assert "MCP tool" in section
        assert all(f"| `{name}` |" in section for name in endpoint.input_schema["properties"])
