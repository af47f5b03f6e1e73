"""The client for the conformance suite: Deskgate's logins, made whenever it says one is needed."""

import asyncio
import json
import os
import sys
import tempfile
from pathlib import Path

import httpx2
from mcp import Client
from mcp.client.streamable_http import streamable_http_client

from deskgate.locations import Locations
from deskgate.tokens import Tokens
from deskgate_capabilities.mounts.login import OwnClient, login
from deskgate_capabilities.mounts.oauth import LoginNeeded, background_auth
from tests.support.oauth_server import visit

MOST_LOGINS = 3  # in Deskgate the person starts each, and this one then gives up


async def use(url, locations, tokens):
    auth = await background_auth("peer", url, locations, tokens)
    async with (
        httpx2.AsyncClient(auth=auth, trust_env=False) as http,
        Client(streamable_http_client(url, http_client=http)) as client,
    ):
        for tool in (await client.list_tools()).tools:
            await client.call_tool(tool.name, {})


async def main(url, locations):
    tokens, given = Tokens(locations), json.loads(os.environ.get("MCP_CONFORMANCE_CONTEXT", "{}"))
    client = OwnClient(given["client_id"], given["client_secret"]) if "client_id" in given else None
    for logins in range(MOST_LOGINS + 1):
        try:
            await use(url, locations, tokens)
            break
        except* LoginNeeded:
            if logins < MOST_LOGINS:
                await login("peer", url, locations, tokens, visit, client=client)
    else:
        sys.exit("The server keeps asking for a login.")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        asyncio.run(main(sys.argv[-1], Locations.under(Path(folder))))
