"""The limits that staff set on Gradescope, which the autograder must stay inside."""

from typing import Literal

from msgspec import Struct

CONTAINER_FILE = "container.json"


class Container(Struct, frozen=True):
    seconds: float
    memory_mb: int
    format: Literal[1] = 1
