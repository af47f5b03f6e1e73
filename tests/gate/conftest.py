import pytest

from tests.support.gate import running
from tests.support.ledger import Ledger


@pytest.fixture
def ledger():
    ledger = Ledger()
    yield ledger
    ledger.may_run.set()


@pytest.fixture
async def gate(home, ledger):
    async with running(home / "deskgate", ledger.capabilities) as harness:
        yield harness
