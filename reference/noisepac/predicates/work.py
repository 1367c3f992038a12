"""Bounds on the time and the memory that diagrams take.

Work is counted in steps, not seconds, and a remembered result costs the steps that it cost the first time.
So whether something is refused depends neither on the machine nor on what the caches hold.
"""

import gc
import math
import threading
from collections.abc import Callable
from functools import lru_cache, wraps
from typing import Any, NoReturn, ParamSpec, TypeVar

MAX_NODES = 100_000
MAX_STEPS = 1_200_000  # a step takes a microsecond or less
STEPS_PER_NODE = 6

P = ParamSpec("P")
K = TypeVar("K")
T = TypeVar("T")


class TooComplex(ValueError):
    """One operation needs more than MAX_NODES nodes, or a whole job more than MAX_STEPS steps."""


class _Meter(threading.local):
    spent = 0
    limit = math.inf


_meter = _Meter()
_caches: list[Any] = []
_generation = 0


def charge(steps: int) -> None:
    _meter.spent = spent = _meter.spent + steps
    if spent > _meter.limit:
        raise TooComplex(f"it takes more than {MAX_STEPS:,} steps to work out exactly")


def too_many_nodes() -> NoReturn:
    _meter.spent += MAX_STEPS  # the job ends even if a predicate catches the error
    raise TooComplex(f"it needs a decision diagram of more than {MAX_NODES:,} nodes")


def limited(function: Callable[P, T]) -> Callable[P, T]:
    """Each call is a job with MAX_STEPS to spend, or a part of the job that is under way."""

    @wraps(function)
    def job(*arguments: P.args, **options: P.kwargs) -> T:
        if _meter.limit < math.inf:
            return function(*arguments, **options)
        _meter.limit = _meter.spent + MAX_STEPS
        collecting = gc.isenabled()
        gc.disable()  # nodes form no cycles, and searching them for some takes longer than making them
        try:
            return function(*arguments, **options)
        finally:
            _meter.limit = math.inf
            if collecting:
                gc.enable()

    return job


def at_a_discount(function: Callable[..., T], *arguments: Any) -> T:
    """For a call that repeats the one before it on the same diagrams: it walks nodes, but makes none."""
    before, limit = _meter.spent, _meter.limit
    _meter.limit = limit + MAX_STEPS
    try:
        result = function(*arguments)
    finally:
        _meter.limit = limit
    price, _meter.spent = _meter.spent - before, before
    charge(price // STEPS_PER_NODE)
    return result


def cached(size: int) -> Callable[[Callable[..., T]], Callable[..., T]]:
    """A cache that holds diagrams, for a function that charges nothing."""

    def decorate(function: Callable[..., T]) -> Callable[..., T]:
        cache = lru_cache(size, typed=True)(function)
        _caches.append(cache)
        return cache

    return decorate


def remembered(size: int) -> Callable[[Callable[..., T]], Callable[..., T]]:
    """A cache that holds diagrams, and charges again whatever the function charged."""

    def decorate(function: Callable[..., T]) -> Callable[..., T]:
        @cached(size)
        def priced(*arguments: Any) -> tuple[T, int]:
            before = _meter.spent
            result = function(*arguments)
            price, _meter.spent = _meter.spent - before, before
            return result, price

        @wraps(function)
        def recall(*arguments: Any) -> T:
            result, price = priced(*arguments)
            if price:
                charge(price)
            return result

        return recall

    return decorate


def clear_caches() -> None:
    global _generation
    _generation += 1
    for cache in _caches:
        cache.cache_clear()


class Memo(dict[K, T]):
    """An object's own cache. It is emptied after the shared ones, and a copy of it starts empty."""

    generation = -1

    def make_room(self, size: int) -> None:
        if len(self) >= size or self.generation != _generation:
            self.clear()
            self.generation = _generation

    def __reduce__(self) -> tuple[Any, ...]:
        return Memo, ()
