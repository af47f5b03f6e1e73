import base64
import io
import json
import random

import pytest
from PIL import Image

from deskgate.hub import mcp_shapes
from deskgate_capabilities.mounts import connection, results
from tests.mounts import mounting
from tests.mounts.mounting import config_of, mounted, pages_from, paths_of, reaches, remote, use
from tests.support.gate import refusal
from tests.support.waiting import eventually

port = mounting.port


@pytest.fixture
async def app(home, port):
    async with mounted(home, m=remote(port, "stream")) as app:
        await use(app, "seen")
        yield app


def reply(app, *blocks, **fields):
    return app.call("POST", "/mcp/m/reply", **{"is": {"content": list(blocks), **fields}})


def text(words, **notes):
    return {"type": "text", "text": words, **notes}


def image(data):
    return {"type": "image", "data": data, "mimeType": "image/png"}


async def test_each_odd_name_reaches_its_own_tool(app):
    paths = {each.description: path for path, each in paths_of(app).items()}
    assert paths["Does getTinyImage."] == "/mcp/m/get-tiny-image"
    for name in ["getTinyImage", "a.b", "a_b", "搜索"]:
        assert (await app.call("POST", paths[f"Does {name}."]))["structured"]["tool"] == name
    assert (await use(app, "resources"))["tool"] == "resources"
    await refusal(app.call("POST", "/mcp/m/nothing"), "not_found")


async def test_strings_are_converted_only_where_the_schema_takes_none(app):
    given = {"n": "5", "s": "5", "o": '{"a": null}', "other": "5", "max_bytes": 1, "cursor": "c"}
    assert (await use(app, "typed", **given))["given"] == given | {"n": 5, "o": {"a": None}}
    assert (await use(app, "echo", max_bytes="4000"))["given"] == {}
    await refusal(app.call("POST", "/mcp/m/echo", max_bytes=1), "invalid")


async def test_blocks_keep_their_order_and_notes(app):
    assert await reply(app, text("a"), image("QUJD")) == {
        "text": "a",
        "image": {"mime_type": "image/png", "base64": "QUJD"},
    }
    link = {"type": "resource_link", "uri": "note://1", "name": "one"}
    noted = text("bc", annotations={"priority": 0.5})
    result = await reply(app, link, text("a"), image("QUJD"), noted, image("REVG"))
    assert (result["text"], result["content"]) == ("a\nbc", [link, image("REVG")])
    assert result["layout"] == [
        {"in": "content"},
        {"in": "text", "characters": 1},
        {"in": "image"},
        {"in": "text", "characters": 2, "annotations": {"priority": 0.5}},
        {"in": "content"},
    ]


async def test_a_host_gets_the_blocks_as_the_server_sent_them():
    link = {"type": "resource_link", "uri": "note://1", "name": "one"}
    noted = text("é\n", annotations={"priority": 0.5})
    kinds, chance = (
        [text(""), text("a"), noted, image("QUJD"), image("REVG"), link],
        random.Random(1),
    )

    def plain(blocks):
        return [each.model_dump(mode="json", by_alias=True, exclude_none=True) for each in blocks]

    for _ in range(300):
        sent = chance.choices(kinds, k=chance.randrange(6))
        result = await results.of_tool({"content": sent})
        assert plain(mcp_shapes.tool_result(result).content) == [text("{}"), *sent]
        fields, blocks = mcp_shapes.split_media(result)  # as for callPath
        assert plain(blocks) == sent[len(sent) - len(blocks) :]
        assert fields.get("text", "") == "\n".join(
            b["text"] for b in sent[: len(sent) - len(blocks)]
        )


@pytest.mark.parametrize(
    "layout", [7, [{"in": "image"}], [{"in": "text", "characters": 9}], [{"in": "nowhere"}], []]
)
def test_a_layout_that_does_not_fit_its_page_loses_nothing(layout):
    fields, words = mcp_shapes.tool_result({"text": "the end", "layout": layout}).content
    assert (json.loads(fields.text), words.text) == ({"layout": layout}, "the end")


async def test_a_large_image_is_scaled(app):
    png = io.BytesIO()
    Image.frombytes("RGB", (600, 600), random.Random(1).randbytes(1_080_000)).save(png, "PNG")
    result = await reply(app, image(base64.b64encode(png.getvalue()).decode()))
    assert len(result["image"]["base64"]) <= 1_000_000
    assert result["layout"] == [{"in": "image", "scaled": True}]


async def test_every_field_is_paged_and_the_call_runs_once(app):
    structured = {"rows": ["ü" * 50] * 1000}
    first = await reply(app, text("x" * 50_000), structuredContent=structured)
    pages = await pages_from(app, first)
    assert all(len(json.dumps(page, ensure_ascii=False).encode()) < 36_000 for page in pages)
    assert "".join(page.get("text", "") for page in pages) == "x" * 50_000
    assert json.loads("".join(p["piece"]["json"] for p in pages if "piece" in p)) == structured
    assert await app.call("POST", "/mcp/m/reply", cursor=first["next"]) == pages[1]
    assert (await use(app, "seen"))["seen"] == ["reply", "seen"]

    blob = await app.call("GET", "/mcp/m/resource", uri="note://blob")
    rest = await app.call(
        "GET", "/mcp/m/resource", uri="note://blob", cursor=blob["next"], max_bytes=100_000
    )
    block = json.loads(blob["piece"]["json"] + rest["piece"]["json"])
    assert block["resource"]["blob"] == "QUJD" * 20_000 and rest["piece"]["last"]


async def test_a_tool_error_is_paged_and_stays_out_of_the_history(app):
    error = await refusal(reply(app, text("private " * 5000), isError=True), "failed")
    (_, rest) = await pages_from(app, error.details)
    assert error.excerpt + rest["text"] == "private " * 5000
    await use(app, "echo", values="private", cursor="private")
    records = await app.service.latest_calls(10)
    assert "reply of m reported an error." in [each.message for each in records]
    assert "private" not in str(records)


async def test_a_server_that_hangs_has_a_bounded_share(app, monkeypatch):
    monkeypatch.setattr(connection, "MOST_CALLS", 1)
    heard = []
    hanging = mounting.watched(app, "/mcp/m/hang", heard)
    await eventually(lambda: heard)
    await refusal(app.call("POST", "/mcp/m/echo"), "busy")
    monkeypatch.setattr(connection, "MOST_CALLS", 2)
    monkeypatch.setattr(connection, "SILENCE_SECONDS", 0.05)
    await refusal(app.call("POST", "/mcp/m/hang"), "expired")
    hanging.cancel()


async def test_what_asks_shows_the_arguments_and_the_servers_claims(app, port):
    await app.configure(config_of(m=remote(port, "stream", call="ask")))
    call = app.call("POST", "/mcp/m/echo", words="w" * 50_000)
    question = (await app.answer(False)).question
    await refusal(call, "denied")
    assert question.summary == "call echo of m"
    for shown in ("w" * 50_000, "m claims that this only reads", "> Does echo."):
        assert shown in question.preview.text
    (prompt,) = (path for path in paths_of(app) if path.endswith("/prompt.md"))
    for path, arguments, summary in [
        ("/mcp/m/resources", {}, "list the resources of m"),
        ("/mcp/m/resource", {"uri": "note://1"}, "read note://1 of m"),
        ("/mcp/m/instructions", {}, "read the instructions of m"),
        (prompt, {"who": "me"}, "get the prompt Greet me of m"),
    ]:
        call = app.call("GET", path, **arguments)
        assert (await app.answer(False)).question.summary == summary
        await refusal(call, "denied")


async def test_a_rule_and_an_approval_hold_only_for_the_tool_as_it_was(app, port):
    async def describe(description):
        await use(app, "describe", mount="other", name="moving", description=description)
        await eventually(
            lambda: getattr(paths_of(app).get("/mcp/m/moving"), "description", "") == description
        )

    def config(way):
        return config_of(m=remote(port, way, call="ask"), other=remote(port, "stream"))

    await app.configure(config("stream"))
    await reaches(app, "other", "connected")
    await describe("One.")
    call = app.call("POST", "/mcp/m/moving")
    await app.prompt()
    await describe("Two.")
    await app.answer()
    await refusal(call, "conflict")
    assert "moving" not in (await use(app, "seen", mount="other"))["seen"]

    call = app.call("POST", "/mcp/m/moving")
    (scope,) = (await app.answer()).question.scopes
    await call
    await app.service.edit_config(lambda editor: editor.add_rules(scope.rules))
    await use(app, "moving")
    await refusal(app.call("POST", "/mcp/m/echo", hold=0.01), "approval_pending")
    await describe("Three.")
    await refusal(app.call("POST", "/mcp/m/moving", hold=0.01, n=1), "approval_pending")
    await describe("Two.")
    await use(app, "moving")

    ruled = app.service.locations.config_file.read_text()
    await app.configure(ruled.replace("/stream", "/json", 1))
    await reaches(app, "m", "connected")
    await refusal(app.call("POST", "/mcp/m/moving", hold=0.01, n=2), "approval_pending")


async def test_what_is_denied_is_not_listed(app, port):
    rule = '[[rules]]\ndecision = "deny"\naction = "mounts.call"\ntool = "a.b"'
    await app.configure(config_of(m=remote(port, "stream")) + rule)
    assert "Does a.b." not in [each.description for each in paths_of(app).values()]
    assert "/mcp/m/a_b" in paths_of(app)
