"""A client on the official Python SDK: `sdk_client.py URL`, with the token on stdin.

Each further line of stdin is a path to add to its catalog.
"""

import asyncio
import sys

from modeldriveprotocol import AuthContext, ClientInfo, MdpClient


def echo(request, _context):
    return {"body": request.body, "query": request.queries, "params": request.params}


def fail(_request, _context):
    raise ValueError("as asked")


async def main():
    auth = AuthContext(scheme="Bearer", token=sys.stdin.readline().strip())
    client = MdpClient(sys.argv[1], ClientInfo(id="sdk", name="Python SDK"), auth=auth)
    client.expose_endpoint("/echo/:id", "POST", echo).expose_endpoint("/fail", "GET", fail)
    client.expose_skill("/how/skill.md", "# How").expose_prompt("/ask/prompt.md", "Why?")
    await client.connect()
    await client.register()
    while path := (await asyncio.to_thread(sys.stdin.readline)).strip():
        client.expose_endpoint(path, "GET", echo)
        await client.sync_catalog()
    await client.disconnect()


asyncio.run(main())
