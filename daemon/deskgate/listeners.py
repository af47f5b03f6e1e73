"""Tells interested parts that something happened."""

import logging
from collections.abc import Callable
from typing import Generic, TypeVar

log = logging.getLogger(__name__)

T = TypeVar("T")


class Listeners(Generic[T]):
    def __init__(self) -> None:
        self._listeners: tuple[Callable[[T], None], ...] = ()

    def add(self, listener: Callable[[T], None]) -> Callable[[], None]:
        """`listener` is called on the service's loop, until the function returned is called."""

        def remove() -> None:
            self._listeners = tuple(each for each in self._listeners if each is not listener)

        self._listeners += (listener,)
        return remove

    def tell(self, news: T) -> None:
        for listener in self._listeners:
            try:
                listener(news)
            except Exception:  # a broken view must not change what a call does
                log.exception("A listener failed")
