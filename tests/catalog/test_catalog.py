import asyncio
import threading

import pytest

from deskgate import limits
from deskgate.catalog import Auth, Catalog, Invocation
from tests.support.gate import refusal


def get(catalog, path, **fields):
    return catalog.invoke(Invocation("GET", path, **fields))


async def test_the_earliest_literal_wins():
    catalog = Catalog()
    for pattern in ("/:a/:b", "/:a/y", "/x/:b"):
        catalog.expose(pattern, lambda call, pattern=pattern: (pattern, call.params), method="GET")
    assert await get(catalog, "/x/y") == ("/x/:b", {"b": "y"})
    assert await get(catalog, "/w/y") == ("/:a/y", {"a": "w"})
    await refusal(get(catalog, "/x/:b"), "not_found")


async def test_the_wrong_method_names_the_right_one():
    catalog = Catalog().expose("/a", print, method="POST")
    assert "Call it with POST" in (await refusal(get(catalog, "/a"), "not_found")).message


async def test_skills_and_prompts_may_be_text():
    catalog = Catalog().expose("/skill.md", "# A\n\nOne\ntwo.\n\nMore.").expose("/prompt.md", "Hi")
    assert [each.description for each in catalog.describe()] == ["One two.", "Hi"]
    assert (await get(catalog, "/skill.md")).startswith("# A")
    assert await get(catalog, "/prompt.md") == {"messages": [{"role": "user", "content": "Hi"}]}


@pytest.mark.parametrize(
    ("path", "handler", "options"),
    [
        ("/A", print, {"method": "GET"}),
        ("/a", print, {}),
        ("/a", "text", {"method": "GET"}),
        ("/skill.md", "text", {"method": "POST"}),
        ("/a", print, {"method": "GET", "description": 3}),
        ("/a", print, {"method": "GET", "input_schema": {"a": object()}}),
    ],
)
def test_what_a_server_would_reject_cannot_be_exposed(path, handler, options):
    with pytest.raises(ValueError, match=path):
        Catalog().expose(path, handler, **options)


def test_unexpose_takes_one_method_or_all():
    catalog = Catalog()
    for method in ("GET", "PUT", "POST"):
        catalog.expose("/a", print, method=method)
    assert [each.method for each in catalog.unexpose("/a", "PUT").describe()] == ["GET", "POST"]
    assert catalog.unexpose("/a").describe() == []


async def test_an_unlisted_path_answers_and_a_plain_function_runs_off_the_loop():
    catalog = Catalog().expose("/a", lambda _: threading.get_ident(), method="GET", listed=False)
    assert catalog.describe() == []
    assert await get(catalog, "/a") != threading.get_ident()


async def test_middleware_nests_in_order_and_sees_unknown_paths():
    catalog, seen = Catalog().expose("/skill.md", "x"), []
    for name in "ab":

        async def wrap(invocation, call_next, name=name):
            seen.append(invocation.type)
            return f"{name}({await call_next()})"

        catalog.use_invocation_middleware(wrap)
    assert await get(catalog, "/skill.md") == "a(b(x))"
    await refusal(get(catalog, "/absent"), "not_found")
    assert seen == ["skill", "skill", None, None]


async def test_next_runs_once():
    async def twice(invocation, call_next):
        await call_next()
        await call_next()

    calls = []
    catalog = Catalog().expose("/a", calls.append, method="GET").use_invocation_middleware(twice)
    with pytest.raises(RuntimeError, match="twice"):
        await get(catalog, "/a")
    assert len(calls) == 1


async def test_a_busy_caller_does_not_hold_up_another_and_recovers():
    async def hang(_):
        await asyncio.Future()

    catalog = Catalog().expose("/hang", hang, method="GET").expose("/skill.md", "x")
    calls = asyncio.gather(*(get(catalog, "/hang") for _ in range(limits.CALLS_PER_CALLER)))
    await asyncio.sleep(0)
    await refusal(get(catalog, "/skill.md"), "busy")
    assert await get(catalog, "/skill.md", caller="other") == "x"
    calls.cancel()
    await asyncio.gather(calls, return_exceptions=True)
    assert await get(catalog, "/skill.md") == "x"


async def test_the_nesting_limit_is_exact():
    catalog, body = Catalog().expose("/skill.md", "x"), 1
    for _ in range(limits.NESTING_LEVELS):
        body = [body]
    assert await get(catalog, "/skill.md", body=body) == "x"
    await refusal(get(catalog, "/skill.md", body={"a": body}), "too_large")


def test_an_invocation_does_not_print_credentials():
    call = Invocation("GET", "/a", headers={"cookie": "s3cret"}, auth=Auth(token="s3cret"))
    assert "s3cret" not in repr(call)
