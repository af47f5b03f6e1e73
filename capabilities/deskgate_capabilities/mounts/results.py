"""A server's answers, in the shapes of Deskgate's results."""

import base64
from contextlib import suppress

from deskgate.errors import CallError
from deskgate.gate.endpoint import Result
from deskgate.gate.paging import IMAGE_BYTES
from deskgate.workers import in_worker
from deskgate_capabilities.images import fit_image
from deskgate_capabilities.mounts.listing import Json


async def of_tool(answer: Json) -> Result:
    result = await _of_blocks(answer.get("content", []))
    if "structuredContent" in answer:
        result["structured"] = answer["structuredContent"]
    return result


async def of_resource(answer: Json) -> Result:
    return await _of_blocks([_as_block(each) for each in answer["contents"]])


def of_prompt(answer: Json) -> Result:
    """A message's content is its text, or if it is no text, MCP's block."""
    messages = [
        {"role": each["role"], "content": each["content"].get("text", each["content"])}
        for each in answer["messages"]
    ]
    return {"messages": messages} | {k: answer[k] for k in ("description",) if k in answer}


async def _of_blocks(blocks: list[Json]) -> Result:
    """`layout` has what the other fields cannot tell: the order, bounds and notes of the blocks."""
    result: Result = {}
    texts, others, layout = [], [], []
    for block in blocks:
        if block["type"] == "image" and len(block["data"]) > IMAGE_BYTES:
            block = await in_worker(_scaled, block)
        if block["type"] == "text":
            texts.append(block["text"])
            layout.append({"in": "text", "characters": len(block["text"]), **_notes(block)})
        elif block["type"] == "image" and not result and len(block["data"]) <= IMAGE_BYTES:
            result["image"] = {"mime_type": block["mimeType"], "base64": block["data"]}
            layout.append({"in": "image", **_notes(block)})
        else:
            others.append(block)
            layout.append({"in": "content"})
    if texts:
        result["text"] = "\n".join(texts)
    if others:
        result["content"] = others
    places = [each["in"] for each in layout]
    in_order = places == sorted(places, key=["text", "image", "content"].index)
    if len(texts) > 1 or not in_order or any(e.keys() - {"in", "characters"} for e in layout):
        result["layout"] = layout
    return result


def _notes(block: Json) -> Json:
    carried = ("type", "text") if block["type"] == "text" else ("type", "data", "mimeType")
    return {key: value for key, value in block.items() if key not in carried}


def _scaled(block: Json) -> Json:
    with suppress(CallError, ValueError):  # then it is passed on as it is, in pieces
        image = fit_image(base64.b64decode(block["data"]))
        return block | {"data": image["base64"], "mimeType": image["mime_type"], "scaled": True}
    return block


def _as_block(contents: Json) -> Json:
    if "text" in contents:
        return contents | {"type": "text"}
    if contents.get("mimeType") in ("image/png", "image/jpeg", "image/gif", "image/webp"):
        rest = {key: value for key, value in contents.items() if key != "blob"}
        return rest | {"type": "image", "data": contents["blob"]}
    return {"type": "resource", "resource": contents}
