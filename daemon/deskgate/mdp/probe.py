"""Whether a server would take a connection, found out without registering."""

import asyncio
from contextlib import suppress

from deskgate.catalog import Auth
from deskgate.mdp import failures
from deskgate.mdp.client import transport_for
from deskgate.mdp.dialer import Dialer

_CLOSE_SECONDS = 1


async def probe(dialer: Dialer, auth: Auth | None, seconds: float) -> None:
    """Raises `ConnectionFailed`. It claims no id, so it evicts nobody and no agent sees it."""
    transport = transport_for(dialer)
    try:
        async with asyncio.timeout(seconds):
            await transport.connect(auth)
    except Exception as error:
        raise failures.of_error(error) from None
    finally:
        with suppress(Exception):  # the answer is already known
            async with asyncio.timeout(_CLOSE_SECONDS):
                await transport.close()
