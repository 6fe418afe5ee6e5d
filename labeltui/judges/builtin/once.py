"""`functools.cached_property` without the lock that makes it slow before Python 3.12."""

from collections.abc import Callable
from typing import Any, Generic, TypeVar

T = TypeVar("T")


class once(Generic[T]):
    def __init__(self, compute: Callable[[Any], T]) -> None:
        self._compute, self._name = compute, compute.__name__

    def __get__(self, instance: object, _: type | None = None) -> T:
        value = self._compute(instance)
        setattr(instance, self._name, value)
        return value
