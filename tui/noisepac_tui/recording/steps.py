"""What one step of a run holds."""

from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from noisepac import Hypothesis
from noisepac.algorithms.noisy_query import counted_regions
from noisepac.oracles import events
from noisepac.oracles.events import Counted, Drawn, DrawnUnlabeled, Queried, Shown, Tallied
from noisepac.predicates.diagram import TooComplex
from noisepac.predicates.predicate import Predicate


class Sample(NamedTuple):
    """Any way of drawing rows. Of a very large draw only the first rows are kept."""

    X: np.ndarray
    y: np.ndarray | None
    flipped: np.ndarray | None
    counts: np.ndarray | None
    m: int
    ones: int
    flips: int
    rows: int  # before any were dropped

    @classmethod
    def of(cls, event: Drawn | Tallied | DrawnUnlabeled) -> "Sample":
        rows = len(event.X)
        if isinstance(event, DrawnUnlabeled):
            return cls(event.X, None, None, None, rows, 0, 0, rows)
        X, y, flipped = event.X, event.y, event.flipped
        if isinstance(event, Tallied):
            counts = event.counts
            return cls(X, y, flipped, counts, int(counts.sum()), int(counts @ y), int(counts @ flipped), rows)
        if rows == 1:
            return cls(X, y, flipped, None, 1, y.item(), flipped.item(), 1)
        return cls(X, y, flipped, None, rows, int(y.sum()), int(flipped.sum()), rows)

    @property
    def is_single(self) -> bool:
        return self.m == 1 and self.y is not None


@dataclass(frozen=True)
class Started:
    pass


@dataclass(frozen=True)
class Entered:
    """The grader calls a function of the user's."""

    call: str


@dataclass(frozen=True, slots=True)
class Output:
    text: str


@dataclass(frozen=True)
class Ended:
    returned: object = None
    problem: str = ""  # why the run could not finish


Event = Sample | Counted | Queried | Shown | Started | Entered | Output | Ended


class Frame(NamedTuple):
    source: str  # a key of Scene.sources
    line: int
    marked: bool = True


Stack = tuple[Frame, ...]  # the outermost call first


class Step(NamedTuple):
    number: int
    event: Event
    stack: Stack
    hypothesis: Hypothesis | None
    before: Hypothesis | None  # the hypothesis one step earlier
    examples: float
    queries: int


def recorded(event: events.Event) -> Event:
    return Sample.of(event) if isinstance(event, Drawn | Tallied | DrawnUnlabeled) else event


def is_split(event: Event) -> bool:
    """Whether it counts X1, chi in X1 and chi in X2, which is how Equation 5.2 answers a query."""
    return isinstance(event, Counted) and len(event.predicates) == 3 and _are_regions(event.predicates)


@lru_cache(maxsize=1 << 12)
def _are_regions(predicates: tuple[Predicate, ...]) -> bool:
    try:
        regions = counted_regions(predicates[1] | predicates[2])
    except TooComplex:
        return False
    return all((a.if_0, a.if_1) == (b.if_0, b.if_1) for a, b in zip(regions, predicates, strict=True))
