"""Minimising disagreements is NP-hard: the reduction from vertex cover."""

import random
from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations
from typing import Any

import numpy as np

from noisepac import Conjunction, ExampleOracle, Instance, show
from noisepac.algorithms import best_conjunction, conjunction_to_cover, cover_to_conjunction, graph_to_sample
from noisepac.algorithms.exact_erm import MAX_VARIABLES
from noisepac_tui.drawing.numbers import counted
from noisepac_tui.drawing.spans import Line, Span, arranged, bad, beside, good, learned, line, muted, strong
from noisepac_tui.lessons.base import Lesson
from noisepac_tui.pictures.facts import labelled
from noisepac_tui.pictures.graph import graph
from noisepac_tui.pictures.narration import point
from noisepac_tui.recording.scene import View
from noisepac_tui.setups.instances import RANDOM
from noisepac_tui.setups.notation import read_edges
from noisepac_tui.setups.settings import Settings

_VERTEX_ROWS, _EDGE_ROWS, _EVERY_VERTEX, _BEST = 1, 2, 3, 4  # the steps of `smallest_cover`


def smallest_cover(n: int, edges: Sequence[tuple[int, int]]) -> set[int]:
    """If the best conjunction could be found quickly, so could this."""
    X, y = graph_to_sample(n, edges)
    show(note="one positive example for each vertex")
    show(note="n + 1 copies of a negative example for each edge")
    show(cover_to_conjunction(range(n)), "every vertex")
    h = best_conjunction(X, y, monotone=True)
    show(h, "the conjunction with the fewest disagreements")
    return conjunction_to_cover(h)


class VertexCover(Lesson):
    name = "vertex-cover"
    picture_title = "A graph, and the sample made from it"
    idea = (
        "A vertex cover is a set of vertices that touches every edge, and finding the smallest is NP-hard. "
        "Turn the graph into a sample, and a set T of vertices into the AND of their variables. It then has "
        "|T| + (n + 1) × (edges missed) disagreements, so the best conjunction is a smallest cover. Such "
        "samples are worst cases: noisy examples are not like them, and Simulate-SQ is polynomial."
    )
    defaults = Settings(n=6, edges="0-1 0-2 0-4 1-2 2-3 3-4 4-5", target="true")
    uses = ("n", "edges", "seed")
    functions = (smallest_cover, graph_to_sample)
    most_variables = MAX_VARIABLES
    repeatable = False
    speed = 1

    def __init__(self, settings: Settings) -> None:
        super().__init__(replace(settings, target="true"))
        n = settings.n
        if settings.edges.lower() == RANDOM:
            pairs = list(combinations(range(n), 2))
            self.edges = sorted(random.Random(settings.seed).sample(pairs, min(len(pairs), n * 4 // 3)))
        else:
            self.edges = read_edges(settings.edges, n)
        self._X, self._y = graph_to_sample(n, self.edges)
        self._distinct = [*range(n), *range(n, len(self._y), n + 1)]
        self._own: tuple[int, frozenset[int]] | None = None  # the step at which the user chose, and what
        self.cursor: int | None = None

    def learn(self, ex: ExampleOracle, seed: int) -> set[int]:
        return smallest_cover(self.settings.n, self.edges)

    def problem(self, number: int) -> tuple[Instance | None, float | None]:
        return None, None

    def chosen(self, view: View) -> frozenset[int]:
        """The user's vertices, which stand until the walk-through shows a conjunction of its own."""
        if self._own and self._is_own(view):
            return self._own[1]
        h = view.step.hypothesis
        return frozenset(conjunction_to_cover(h) if isinstance(h, Conjunction) else ())

    def _is_own(self, view: View) -> bool:
        now = view.step.number
        return self._own is not None and (self._own[0] == now or max(self._own[0], now) < _EVERY_VERTEX)

    def toggle(self, vertex: int, view: View) -> None:
        self._own = view.step.number, self.chosen(view) ^ {vertex}

    def _wrong(self, view: View) -> np.ndarray:
        return np.asarray(cover_to_conjunction(self.chosen(view)).predict(self._X) != self._y)

    def _missed(self, view: View) -> int:
        chosen = self.chosen(view)
        return sum(chosen.isdisjoint(edge) for edge in self.edges)

    def introduction(self, revealed: bool) -> str:
        return (
            "Find the fewest vertices that touch every edge: click them, or type their numbers. Your set T "
            "is also a conjunction, scored on the sample."
        )

    def headline(self, view: View) -> Line:
        return line(strong("your own choice")) if self._is_own(view) else super().headline(view)

    def sentence(self, view: View) -> str:
        if not self._is_own(view):
            return super().sentence(view)
        if missed := self._missed(view):
            cost = self.settings.n + 1
            return (
                f"T misses {counted(missed, 'edge')} (✗). Each costs {cost} disagreements, "
                "and a vertex only 1."
            )
        size = len(self.chosen(view))
        best = self.trace.hypothesis_at(_BEST) if len(self.trace) > _BEST else None
        if isinstance(best, Conjunction) and len(best) == size:
            return f"T is a cover of size {size}, and none is smaller. No conjunction disagrees less."
        return f"T is a cover, so it has just |T| = {size} disagreements. Can you do with fewer?"

    def comment(self, view: View) -> str:
        n = self.settings.n
        return {
            _VERTEX_ROWS: "Vertex i gives all ones but bit i, labelled 1. With x_i in it, h rejects that "
            "example, so each vertex in T costs 1.",
            _EDGE_ROWS: "Edge i-j gives all ones but bits i and j, labelled 0. Only x_i or x_j makes h "
            f"reject it, so missing the edge costs {n + 1}.",
            _EVERY_VERTEX: f"Taking every vertex costs {n}, less than one missed edge. "
            "So the best T is a cover.",
            _BEST: "Among covers the score is the size, so the best conjunction is a smallest cover.",
        }[view.step.number]

    def conclusion(self, view: View, returned: Any) -> str:
        return (
            f"A smallest cover has {counted(len(returned), 'vertex', 'vertices')}. A fast way to minimise "
            "disagreements would solve vertex cover, so there is none unless P = NP."
        )

    def facts(self, view: View, width: int) -> list[Line]:
        chosen, missed = self.chosen(view), self._missed(view)
        status = bad(f"✗ misses {counted(missed, 'edge')}") if missed else good("✓ a cover")
        score = (
            f"{self._wrong(view).sum()} disagreements = {len(chosen)} in T + "
            f"{self.settings.n + 1} × {missed} missed"
        )
        return [
            labelled("hypothesis", learned(f"h = {cover_to_conjunction(chosen)}"), status, width),
            labelled("score", strong(score), Span(""), width),
        ]

    def picture(self, view: View, width: int, height: int) -> list[Line]:
        return arranged(
            lambda w, h: graph(self.settings.n, self.edges, self.chosen(view), self.cursor, w, h),
            lambda w, h: self._sample(view, w, h),
            width,
            height,
            0.6 if height >= 20 else 0.42,
        )

    def _sample(self, view: View, width: int, height: int) -> list[Line]:
        n, wrong = self.settings.n, self._wrong(view)
        names = [*map(str, range(n)), *(f"{i}-{j}" for i, j in self.edges)]
        rows = [
            line(
                Span(
                    f"{name:>{max(map(len, names)) if i >= n else 2}} {point(self._X[i])} ",
                    "",
                    f"toggle_vertex({i})" * (i < n),
                ),
                bad(f"✗ {1 if i < n else n + 1}") if wrong[i] else good("✓"),
            )
            for name, i in zip(names, self._distinct, strict=True)
        ]
        columns = []
        for step, title, part in (
            (_VERTEX_ROWS, "vertices: label 1", rows[:n]),
            (_EDGE_ROWS, f"edges: label 0, ×{n + 1}", rows[n:]),
        ):
            if len(part) > height - 2:
                part = [
                    *sorted(part, key=lambda row: row[-1].role != "bad")[: height - 3],
                    line(muted("  …")),
                ]
            columns.append([[Span(title, "strong marked" if view.step.number == step else "strong")], *part])
        legend = line(good("✓ h agrees"), bad("  ✗ h disagrees, and the cost"))
        return [*beside(columns[0], max(20, n + 10), columns[1]), legend]
