import asyncio
import threading

import pytest

from deskgate.workers import quickly_in_worker


async def test_quick_work_runs_off_the_loop_and_keeps_its_own_errors():
    def time_out():
        raise TimeoutError("its own")

    assert await quickly_in_worker(threading.get_ident) != threading.get_ident()
    with pytest.raises(TimeoutError, match="its own"):
        await quickly_in_worker(time_out)


async def test_work_that_hangs_holds_up_neither_the_loop_nor_other_work():
    drive_is_back = threading.Event()
    hung = [asyncio.create_task(quickly_in_worker(drive_is_back.wait, 60)) for _ in range(100)]
    await asyncio.sleep(0)
    assert await quickly_in_worker(sum, (1, 2)) == 3
    assert not any(each.done() for each in hung)
    drive_is_back.set()
    assert all(await asyncio.gather(*hung))
