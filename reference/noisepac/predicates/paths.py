"""Runs a function once for every way its decisions can go."""

from collections.abc import Callable
from contextvars import ContextVar
from functools import lru_cache
from typing import Any, NoReturn

from noisepac.predicates.diagram import FALSE, TRUE, Node, all_of, any_of, both, negation


class Refusal(Exception):
    """A stand-in was asked for something that it cannot do exactly."""


class Explorer:
    """A run replays the decisions in `path`; past its end it takes the true side and saves the other."""

    __slots__ = ("path", "pending", "position", "reads", "refusal", "room")

    def __init__(self, max_paths: int) -> None:
        self.room = max_paths
        self.refusal: Refusal | None = None
        self.path: list[tuple[Node, Node]] = []  # each condition met, and the side of it that was taken
        self.pending: list[tuple[list[tuple[Node, Node]], int]] = []
        self.position = self.reads = 0

    def where(self, run: Callable[[Any, Any], Node], x: Any, b: Any) -> Node:
        """The points on which the function is true; `run` gives its truth on the current path."""
        regions = []
        self.pending = [([], 0)]
        while self.pending:
            self.path, self.reads = self.pending.pop()
            self.position = 0
            result = run(x, b)
            if self.refusal:  # the function caught it
                raise self.refusal
            if result is not FALSE:
                regions.append(both(self.region(), result) if self.path else result)
        return regions[0] if len(regions) == 1 else _union(tuple(regions))

    def region(self) -> Node:
        return self.path[0][1] if len(self.path) == 1 else _region(tuple(self.path))

    def decide(self, condition: Node) -> bool:
        if not condition.children:
            return condition is TRUE
        path, position = self.path, self.position
        self.position += 1
        if position < len(path):
            met, taken = path[position]
            if met.reads != condition.reads:
                refuse(CHANGEABLE)
            return taken is met
        opposite = negation(condition)
        if self.reads & condition.reads:  # earlier decisions may have settled this one
            region = self.region()
            for side, other in (condition, opposite), (opposite, condition):
                if both(region, other) is FALSE:
                    path.append((condition, side))
                    return side is condition
        self.room -= 1
        if self.room < 0:
            refuse(TOO_MANY_PATHS)
        self.reads |= condition.reads
        self.pending.append(([*path, (condition, opposite)], self.reads))
        path.append((condition, condition))
        return True


@lru_cache(maxsize=1 << 8)
def _region(path: tuple[tuple[Node, Node], ...]) -> Node:
    return all_of([taken for _, taken in path])


_union = lru_cache(maxsize=1 << 10)(any_of)

CHANGEABLE = (
    "it gives different answers for the same example. "
    "Make random choices before you define it, and keep counters outside it"
)
TOO_MANY_PATHS = (
    "it looks at the actual values of too many bits at once. Compare each bit first, as in x[i] == 1, "
    "and join the comparisons with and, or, &, |, the built-in all([...]) or np.all(x[indices] == 1)"
)

exploring: ContextVar[Explorer] = ContextVar("exploring")


def refuse(reason: str) -> NoReturn:
    refusal = Refusal(reason)
    if explorer := exploring.get(None):
        explorer.refusal = explorer.refusal or refusal
    raise refusal
