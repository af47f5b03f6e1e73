"""A client whose handler only returns a file's text: mdp_client.py deskgate|sdk URL FILE

The SDK has a Python of its own, so this imports nothing from the tests.
"""

import asyncio
import sys
from pathlib import Path


async def serve(which, url, file):
    result = {"text": Path(file).read_text(encoding="utf-8")}

    async def read(*_):
        return result

    if which == "deskgate":
        from deskgate.mdp import ClientInfo, MdpClient

        client = MdpClient(url, ClientInfo("bare", "Bare"))
        client.expose("/files/read", read, method="GET")
        await client.connect()
    else:
        from modeldriveprotocol import ClientInfo, MdpClient

        client = MdpClient(url, ClientInfo(id="bare", name="Bare"))
        client.expose_endpoint("/files/read", "GET", read)
        await client.connect()
        await client.register()
    await asyncio.Future()


if __name__ == "__main__":
    asyncio.run(serve(*sys.argv[1:]))
