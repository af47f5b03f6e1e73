"""What the page asks of the service. All of it runs on the service's loop, through the bridge."""

from collections.abc import Awaitable, Callable
from typing import NamedTuple, TypeVar

from deskgate.catalog import Invocation
from deskgate.history import reader
from deskgate.history.database import history_file
from deskgate.history.record import CallRecord
from deskgate.service import Service
from deskgate.workers import in_worker
from deskgate_capabilities.files.changes import Changes, ChangeView, Standing
from deskgate_capabilities.processes.overview import JobsOverview, JobView

T = TypeVar("T")
Request = Callable[[Service], Awaitable[T]]

_LATER_CHANGES_SEARCHED = 2000


class PastChange(NamedTuple):
    record: CallRecord
    standing: Standing


def history(question: Callable[[reader.Reader], T]) -> Request[T]:
    async def request(service: Service) -> T:
        await service.flush_history()
        return await reader.read(history_file(service.locations.data), question)

    return request


def change_view(record: CallRecord) -> Request[ChangeView]:
    async def request(service: Service) -> ChangeView:
        following = history(lambda it: it.changes(record.id + 1, count=_LATER_CHANGES_SEARCHED))
        later = [str(each.change) for each in await following(service)]
        return await in_worker(_overview(service, Changes).view, str(record.change), later)

    return request


def changes_since(record: CallRecord) -> Request[list[PastChange]]:
    """What the call's caller changed from that call on, in the order to undo it."""

    async def request(service: Service) -> list[PastChange]:
        changes = _overview(service, Changes)

        def question(it: reader.Reader) -> list[PastChange]:
            calls = {str(each.change): each for each in it.changes(record.id, record.caller)}
            return [PastChange(calls[at], standing) for at, standing in changes.to_take_back(calls)]

        return await history(question)(service)

    return request


def undo(record: CallRecord) -> Request[object]:
    """Only for a click on a change that is on show: the gate takes it as the person's yes."""
    body = {"change": record.change}
    invocation = Invocation("POST", "/files/undo", body=body, caller="cli", by_person=True)
    return lambda service: service.catalog.invoke(invocation)


def jobs(watched_id: str | None) -> Request[list[JobView]]:
    async def request(service: Service) -> list[JobView]:
        return _overview(service, JobsOverview).look(watched_id)

    return request


def stop_job(job_id: str) -> Request[None]:
    async def request(service: Service) -> None:
        _overview(service, JobsOverview).stop(job_id)

    return request


def _overview(service: Service, kind: type[T]) -> T:
    return next(each.overview for each in service.capabilities if isinstance(each.overview, kind))
