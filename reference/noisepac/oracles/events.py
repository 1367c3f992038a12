"""Every oracle call is an event. A watcher sees it before the learner does, and can make it wait."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass

import numpy as np

from noisepac.concepts import Hypothesis
from noisepac.predicates.predicate import Predicate


@dataclass(frozen=True, slots=True, eq=False)
class Drawn:
    """ex.draw() or ex.draw(m). Bits are uint8 here, and `flipped` marks the labels that noise changed."""

    X: np.ndarray
    y: np.ndarray
    flipped: np.ndarray


@dataclass(frozen=True, slots=True, eq=False)
class Tallied:
    X: np.ndarray
    y: np.ndarray
    flipped: np.ndarray
    counts: np.ndarray


@dataclass(frozen=True, slots=True, eq=False)
class Counted:
    predicates: tuple[Predicate, ...]
    m: int
    counts: tuple[int, ...]


@dataclass(frozen=True, slots=True, eq=False)
class DrawnUnlabeled:
    X: np.ndarray


@dataclass(frozen=True, slots=True, eq=False)
class Queried:
    predicate: Predicate
    tau: float
    answer: float
    truth: float

    @property
    def legal(self) -> bool:
        return is_legal(self.answer, self.truth, self.tau)


@dataclass(frozen=True, slots=True, eq=False)
class Shown:
    hypothesis: Hypothesis | None
    note: str


Event = Drawn | Tallied | Counted | DrawnUnlabeled | Queried | Shown
Watcher = Callable[[Event], None]

watcher: ContextVar[Watcher | None] = ContextVar("watcher", default=None)


def is_legal(answer: float, truth: float, tau: float) -> bool:
    """Whether STAT may give this answer, with room for rounding."""
    return abs(answer - truth) <= tau * (1 + 1e-9) + 1e-15


@contextmanager
def watching(callback: Watcher | None) -> Iterator[None]:
    """Send every event in this thread to `callback`, or to nobody."""
    token = watcher.set(callback)
    try:
        yield
    finally:
        watcher.reset(token)


@contextmanager
def recording() -> Iterator[list[Event]]:
    """Collect the events in a list."""
    events: list[Event] = []
    with watching(events.append):
        yield events


def show(hypothesis: Hypothesis | None = None, note: str = "") -> None:
    """Put a working hypothesis or a remark in the TUI. It does nothing when nobody watches."""
    if watch := watcher.get():
        watch(Shown(hypothesis, note))
