import itertools
from collections.abc import Callable, Iterable

import numpy as np
from numpy.random import Generator

from noisepac import Conjunction, Literal
from noisepac_assignments.common.bits import between
from noisepac_grader.checks import check, grid
from noisepac_grader.judging.trial import Trial

ORDER = 3
CPU_SECONDS = 5

Graph = tuple[int, list[tuple[int, int]]]
Family = Callable[[Generator], Graph]


def one_edge(rng: Generator) -> Graph:
    return between(rng, 2, 4), [(0, 1)]


def no_edges(rng: Generator) -> Graph:
    return between(rng, 1, 5), []


def star(rng: Generator) -> Graph:
    """The only minimum cover is the first vertex or the last."""
    n = between(rng, 3, 8)
    centre = int(rng.choice([0, n - 1]))
    return n, [(centre, leaf) for leaf in range(n) if leaf != centre]


def matching(rng: Generator) -> Graph:
    ends = rng.permutation(2 * between(rng, 2, 5)).tolist()
    return len(ends), list(zip(ends[::2], ends[1::2], strict=True))


def complete(rng: Generator) -> Graph:
    return (n := between(rng, 3, 7)), list(itertools.combinations(range(n), 2))


def random_graph(rng: Generator) -> Graph:
    order = rng.permutation(n := between(rng, 5, 10)).tolist()
    return n, [edge for edge in itertools.combinations(order, 2) if rng.random() < 0.35]


GRAPHS = grid(family=[one_edge, star, no_edges, matching, complete, random_graph])


def sample_of(trial: Trial, n: int, edges: list[tuple[int, int]]) -> tuple[np.ndarray, np.ndarray]:
    trial.about(f"edges: {edges}", size=n + len(edges))
    returned = trial.call("graph_to_sample", n, edges)
    try:
        X, y = (np.array(part, np.float64) for part in returned)
    except (TypeError, ValueError):
        trial.wrong_type("graph_to_sample", "a pair (X, y) of arrays or lists", returned)
    if X.size == y.size == 0:
        X, y = np.zeros((0, n)), np.zeros(0)
    if y.ndim != 1 or X.shape != (len(y), n):
        trial.fail(f"X has shape {X.shape} and y has shape {y.shape}; they must be (m, {n}) and (m,).")
    if not np.isin(X, (0, 1)).all() or not np.isin(y, (0, 1)).all():
        trial.fail("X and y may hold only 0 and 1.")
    trial.require("number of examples", len(y), "the limit", 4 * (n + 1) * (n + len(edges)))
    return X, y


def disagreements(X: np.ndarray, y: np.ndarray, sets: np.ndarray) -> np.ndarray:
    """For each row of `sets`, how many labels the AND of those variables gets wrong."""
    rows, counts = np.unique(np.column_stack([X, y]), axis=0, return_counts=True)
    return np.asarray(((sets @ (1 - rows[:, :-1]).T == 0) != rows[:, -1]) @ counts)


def subsets(n: int) -> np.ndarray:
    return (np.arange(2**n)[:, None] >> np.arange(n)) & 1


def cover_number(n: int, edges: list[tuple[int, int]]) -> int:
    sets = subsets(n)
    for u, v in edges:
        sets = sets[sets[:, u] | sets[:, v] == 1]
    return int(sets.sum(axis=1).min())


def conjunction_of(chosen: np.ndarray) -> Conjunction:
    return Conjunction(Literal(v) for v in np.flatnonzero(chosen).tolist())


def flaw(vertices: Iterable[int], edges: list[tuple[int, int]], least: int) -> tuple[str, str] | None:
    """Why the vertices are no minimum cover, and what that says about the sample."""
    chosen = set(vertices)
    if missed := [edge for edge in edges if not chosen & set(edge)]:
        return (
            f"misses the edge {missed[0]}",
            "Leaving an edge uncovered must cost strictly more than covering it.",
        )
    if len(chosen) > least:
        return (
            f"has {len(chosen)} vertices where {least} suffice",
            "Every variable in the conjunction must cost something.",
        )
    return None


def best_conjunctions(trial: Trial, n: int, edges: list[tuple[int, int]]) -> list[Conjunction]:
    """Fails unless all of them are minimum covers, and gives a few."""
    scores = disagreements(*sample_of(trial, n, edges), sets := subsets(n))
    best = sets[scores == scores.min()]
    least = cover_number(n, edges)
    for chosen in best:
        if found := flaw(np.flatnonzero(chosen).tolist(), edges, least):
            seen = f"On your sample {conjunction_of(chosen)} has the fewest disagreements ({scores.min()})"
            trial.fail(f"{seen}, but as a set of vertices it {found[0]}.", found[1])
    return [conjunction_of(chosen) for chosen in trial.rng.permutation(best)[:3]]


@check(1, GRAPHS, trials=8)
def best_conjunctions_are_covers(trial: Trial, family: Family) -> None:
    """The variables of every monotone conjunction with the fewest disagreements form a minimum cover."""
    best_conjunctions(trial, *family(trial.rng))


@check(0.5, GRAPHS, trials=8)
def round_trip(trial: Trial, family: Family) -> None:
    """conjunction_to_cover turns a best conjunction on your sample into a minimum cover."""
    n, edges = family(trial.rng)
    for h in best_conjunctions(trial, n, edges):
        cover = trial.call("conjunction_to_cover", h)
        listed = cover.tolist() if isinstance(cover, np.ndarray) else cover
        if not isinstance(listed, set | list | tuple) or not all(type(v) is int for v in listed):
            trial.wrong_type("conjunction_to_cover", "a set of ints", cover)
        if found := flaw(listed, edges, cover_number(n, edges)):
            trial.fail(f"From {h} you made {cover}, which {found[0]}.", "Variable x_i stands for vertex i.")


@check(0.5, trials=3)
def large_graphs(trial: Trial) -> None:
    """The reduction also works on a graph that is too large to search."""
    n = 3 * between(trial.rng, 11, 12)
    hubs, *leaves = trial.rng.permutation(n).reshape(3, -1).tolist()
    # Each hub has two leaves of its own, so the hubs are the only minimum cover.
    edges = [edge for row in leaves for edge in zip(hubs, row, strict=True)] + list(itertools.pairwise(hubs))
    cover = np.isin(np.arange(n), hubs).astype(np.int64)
    rivals = cover ^ np.eye(n, dtype=np.int64)
    best, *scores = disagreements(*sample_of(trial, n, edges), np.vstack([cover, rivals]))
    if min(scores) <= best:
        vertex = int(np.argmin(scores))
        change = "Removing" if cover[vertex] else "Adding"
        trial.fail(f"{change} vertex {vertex} spoils the only minimum cover, but adds no disagreement.")
