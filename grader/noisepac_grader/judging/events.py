"""What a watcher of a student's trial sees, besides the library's events."""

from collections.abc import Callable
from dataclasses import dataclass

from noisepac import Instance
from noisepac.oracles.events import Event


@dataclass(frozen=True, eq=False)
class Called:
    function: str
    arguments: dict[str, object]
    instance: Instance | None
    eta: float | None


@dataclass(frozen=True)
class At:
    """The student's line that causes the next event."""

    file: str
    line: int


@dataclass(frozen=True)
class Printed:
    text: str


TrialWatcher = Callable[[Event | Called | At | Printed], None]
