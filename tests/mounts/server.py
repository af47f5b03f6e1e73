"""A small MCP server with every habit that a mount must cope with.

python server.py stdio | stdio-old | http PORT [CERT KEY]

Over HTTP it prints its port, and serves /json, /stream, /json-old, /stream-old and /sse-old.
The old ones know only the handshake.
"""

import os
import socket
import subprocess
import sys

import anyio
import mcp_types as types
from mcp import MCPError
from mcp.server import Server
from mcp.server.lowlevel import NotificationOptions
from mcp.server.subscriptions import InMemorySubscriptionBus, ListenHandler, ToolsListChanged

ODD_NAMES = ["getTinyImage", "a.b", "a_b", "搜索", "resources"]
TYPED = {
    "type": "object",
    "properties": {
        "n": {"type": "integer"},
        "s": {"type": "string"},
        "max_bytes": {"type": "integer"},
        "o": {"anyOf": [{"$ref": "#/$defs/O"}, {"type": "null"}]},
    },
    "$defs": {"O": {"type": "object"}},
}
PLAIN = [
    "echo",
    "reply",
    "fail",
    "hang",
    "progress",
    "crash",
    "seen",
    "describe",
    "spawn",
    "say",
    "variable",
]

descriptions = {name: f"Does {name}." for name in [*PLAIN, *ODD_NAMES, "typed"]}
seen = []
bus = InMemorySubscriptionBus()


async def list_tools(ctx, params):
    start = int(params.cursor or 0) if params else 0
    tools = [
        types.Tool(
            name=name,
            description=description,
            input_schema=TYPED if name == "typed" else {"type": "object"},
            annotations=types.ToolAnnotations(read_only_hint=name == "echo"),
        )
        for name, description in descriptions.items()
    ]
    more = str(start + 7) if start + 7 < len(tools) else None
    return types.ListToolsResult(tools=tools[start : start + 7], next_cursor=more)


async def call_tool(ctx, params):
    name, given = params.name, params.arguments or {}
    seen.append(name)
    answer = {"tool": name, "given": given, "pid": os.getpid(), "era": ctx.protocol_version}
    match name:
        case "reply":
            blocks = [{"type": "text", "text": "é" * given["long"]}] if "long" in given else []
            return types.CallToolResult.model_validate({"content": blocks} | given.get("is", {}))
        case "fail":
            raise MCPError(-32000, given.get("text") or os.environ["KEY"], {"hint": 1})
        case "hang":
            try:
                await ctx.session.report_progress(0)
                await anyio.sleep_forever()
            finally:
                seen.append("cancelled")
        case "progress":
            for step in (1, 2):
                await ctx.session.report_progress(step, 2, f"step {step}")
        case "crash":
            print("Error: out of cheese", file=sys.stderr, flush=True)
            os._exit(3)
        case "seen":
            answer["seen"], seen[:] = list(seen), []
        case "describe":
            descriptions[given["name"]] = given["description"]
            await bus.publish(ToolsListChanged())
            if ctx.protocol_version < "2026":
                await ctx.session.send_tool_list_changed()
        case "spawn":
            deaf = "import signal, time; signal.signal(15, signal.SIG_IGN); time.sleep(600)"
            child = subprocess.Popen([sys.executable, "-c", deaf], start_new_session=True)
            answer["child"] = child.pid
        case "say":
            for _ in range(given.get("times", 1)):
                print(given.get("text") or os.environ["KEY"], file=sys.stderr, flush=True)
        case "variable":
            answer |= {"variables": dict(os.environ), "cwd": os.getcwd(), "argv": sys.argv}
            answer["headers"] = dict(ctx.request.headers) if ctx.request else {}
    return types.CallToolResult(content=[], structured_content=answer)


async def list_resources(ctx, params):
    page = int(params.cursor or 0) if params else 0
    resource = types.Resource(uri=f"note://{page}", name=f"note {page}")
    return types.ListResourcesResult(
        resources=[resource], next_cursor=str(page + 1) if page < 2 else None
    )


async def read_resource(ctx, params):
    if params.uri == "note://blob":
        contents = types.BlobResourceContents(uri=params.uri, blob="QUJD" * 20_000)
    else:
        contents = types.TextResourceContents(uri=params.uri, text=f"This is {params.uri}.")
    return types.ReadResourceResult(contents=[contents])


async def list_prompts(ctx, params):
    who = types.PromptArgument(name="who", required=True)
    return types.ListPromptsResult(prompts=[types.Prompt(name="Greet me", arguments=[who])])


async def get_prompt(ctx, params):
    text = types.TextContent(text=f"Hello, {params.arguments['who']}")
    return types.GetPromptResult(messages=[types.PromptMessage(role="user", content=text)])


async def misbehave(ctx, call_next):
    result = await call_next(ctx)
    if ctx.method == "tools/list" and "nextCursor" not in result:
        result["tools"] += [{"name": "bad", "inputSchema": 7}, {"name": "schemaless"}]
    return result


def build():
    server = Server(
        "small",
        instructions="Be kind.",
        on_list_tools=list_tools,
        on_call_tool=call_tool,
        on_list_resources=list_resources,
        on_read_resource=read_resource,
        on_list_prompts=list_prompts,
        on_get_prompt=get_prompt,
        on_subscriptions_listen=ListenHandler(bus),
    )
    server.middleware = [misbehave]
    return server


async def serve_streams(server, streams, old):
    from mcp.server.runner import serve_loop

    options = server.create_initialization_options(NotificationOptions(True, True, True))
    if old:
        await serve_loop(server, *streams, lifespan_state=None, init_options=options)
    else:
        await server.run(*streams, options)


async def serve_stdio(server, old):
    from mcp.server.stdio import stdio_server

    print("A banner that is no message", flush=True)
    async with stdio_server() as streams:
        await serve_streams(server, streams, old)


def serve_http(server, port, cert=None, key=None):
    import uvicorn
    from mcp.server.sse import SseServerTransport
    from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
    from starlette.responses import Response

    sse = SseServerTransport("/messages")
    json = StreamableHTTPSessionManager(server, json_response=True)
    stream = StreamableHTTPSessionManager(server)

    async def app(scope, receive, send):
        way, _, rest = scope["path"][1:].partition("/")
        version = dict(scope["headers"]).get(b"mcp-protocol-version", b"")
        if way == "to":
            await Response(None, 307, {"location": f"http://{rest}"})(scope, receive, send)
        elif way.isdigit():
            await Response(status_code=int(way))(scope, receive, send)
        elif way.endswith("-old") and version >= b"2026":
            await Response(status_code=400)(scope, receive, send)
        elif way == "messages":
            await sse.handle_post_message(scope, receive, send)
        elif way == "sse-old":
            async with sse.connect_sse(scope, receive, send) as streams:
                await serve_streams(server, streams, old=True)
        else:
            await (json if way.startswith("json") else stream).handle_request(scope, receive, send)

    async def serve():
        config = uvicorn.Config(
            app, lifespan="off", log_level="critical", ssl_certfile=cert, ssl_keyfile=key
        )
        async with json.run(), stream.run():
            await uvicorn.Server(config).serve([listener])

    listener = socket.create_server(("127.0.0.1", port))
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    print(listener.getsockname()[1], flush=True)
    anyio.run(serve)


if __name__ == "__main__":
    if sys.argv[1] == "http":
        serve_http(build(), int(sys.argv[2]), *sys.argv[3:])
    else:
        anyio.run(serve_stdio, build(), sys.argv[1].endswith("-old"))
