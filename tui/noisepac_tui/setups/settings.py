"""The settings of a lesson. The command line and the settings dialog both give them as text."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

MAX_SEED = 10**18


@dataclass(frozen=True)
class Settings:
    n: int = 4
    epsilon: float = 0.1
    delta: float = 0.1
    eta: float = 0.2
    eta0: float = 0.3
    distribution: str = "uniform"
    stat: str = "random"
    seed: int = 0
    target: str = "x0 & ~x3"
    query: str = "~x0 & b"
    tau: float = 0.02
    edges: str = "random"

    def changed(self, texts: Mapping[str, str]) -> "Settings":
        """Text that is no number stays text, and the range checks then refuse it by name."""
        return replace(
            self, **{name: read_number(FIELDS[name].kind, text.strip()) for name, text in texts.items()}
        )

    def with_next_seed(self, by: int = 1) -> "Settings":
        return replace(self, seed=(self.seed + by) % (MAX_SEED + 1))


class Field(NamedTuple):
    kind: Callable[[str], object]
    symbol: str
    meaning: str


FIELDS = {
    "n": Field(int, "n", "variables, axes or vertices"),
    "epsilon": Field(float, "ε", "the error allowed"),
    "delta": Field(float, "δ", "the chance of failure allowed"),
    "eta": Field(float, "η", "how often a label is flipped"),
    "eta0": Field(float, "η₀", "the learner's bound on η"),
    "tau": Field(float, "τ", "the tolerance of the query"),
    "distribution": Field(str, "D", "uniform, skewed, clusters, ..."),
    "stat": Field(str, "STAT", "exact, plus, minus, random, ..."),
    "target": Field(str, "c", "the concept to learn, or random"),
    "query": Field(str, "χ", "a formula in x0, x1, ... and b"),
    "edges": Field(str, "edges", "like 0-1 1-2 2-0, or random"),
    "seed": Field(int, "seed", "the same seed gives the same run"),
}


def read_number(kind: Callable[[str], object], text: str) -> Any:
    try:
        return kind(text)
    except ValueError:
        return text
