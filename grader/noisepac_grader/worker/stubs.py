"""What a student's function is given: oracles and learners that pass each call on to the grader."""

from collections.abc import Callable, Iterator
from functools import partial
from operator import length_hint
from typing import TYPE_CHECKING, Any

import numpy as np

from noisepac.oracles.examples import Examples, widened
from noisepac.parameters import sample_size, tolerance
from noisepac.predicates.compiler import Chi, compile_predicate
from noisepac.predicates.predicate import Predicate
from noisepac_grader.worker.messages import Count, Drew, Invoke, Query, Sample
from noisepac_grader.worker.trees import encode_predicate
from noisepac_grader.worker.values import Handle, unpack_array

if TYPE_CHECKING:
    from noisepac_grader.worker.link import Link


class Stub:
    def __init__(self, link: "Link", handle: Handle) -> None:
        self._link, self._handle = link, handle

    def __repr__(self) -> str:
        return f"<the grader's {self._handle.kind}>"

    def __deepcopy__(self, memo: object) -> "Stub":
        return self

    def _sample(self, how: Any, m: float = 0) -> list[np.ndarray]:
        reply = self._link.ask(Sample(self._handle.id, how, sample_size(m)))
        return [unpack_array(array) for array in reply.arrays]


class StatStub(Stub):
    def __call__(self, chi: Chi, tau: float) -> Any:
        handle = self._handle
        tree = encode_predicate(compile_predicate(chi, handle.n, handle.real))
        return self._link.ask(Query(handle.id, tree, tolerance(tau))).value


class UnlabeledStub(Stub):
    def __call__(self, m: float) -> np.ndarray:
        return widened(self._sample("unlabeled", m)[0])


class ExamplesStub(Stub, Examples):
    """Single draws come from a block that is fetched ahead; the grader is told later how many were used."""

    def __init__(self, link: "Link", handle: Handle) -> None:
        super().__init__(link, handle)
        self.n, self.real = handle.n, handle.real
        self._ready: Iterator[tuple[np.ndarray, np.int64]] = iter(())
        self._unreported = 0

    def draw(self, m: float | None = None) -> tuple[np.ndarray, Any]:
        return (next(self._ready, None) or self.draw_one()) if m is None else super().draw(m)

    def draw_one(self) -> tuple[np.ndarray, np.int64]:
        with self._link.lock:
            if example := next(self._ready, None):
                return example
            X, y = self._sample("one" if self._link.watched else "upcoming")
            block = list(zip(widened(X), widened(y), strict=True))
            if not self._link.watched:
                self._ready, self._unreported = iter(block[1:]), len(block)
                self._link.borrowers.add(self)
            return block[0]

    def used(self) -> Drew | None:
        left = length_hint(self._ready)
        count, self._unreported = self._unreported - left, left
        return Drew(self._handle.id, count) if count else None

    def draw_compact(self, m: float) -> Any:
        return self._sample("draw", m)

    def tally_compact(self, m: float) -> Any:
        return self._sample("tally", m)

    def count_together(self, predicates: tuple[Predicate, ...], m: int) -> Any:
        return self._link.ask(Count(self._handle.id, [encode_predicate(chi) for chi in predicates], m)).counts


class SuppliedStub(Stub):
    def __init__(self, link: "Link", handle: Handle) -> None:
        super().__init__(link, handle)
        self._stated: dict[object, Any] = {}
        for method in handle.methods:
            setattr(self, method, partial(self._stated_bound, method))

    def __call__(self, *arguments: Any, **keywords: Any) -> Any:
        with self._link.turn:
            return self._invoke("__call__", arguments, keywords)

    def _stated_bound(self, method: str, /, *arguments: Any, **keywords: Any) -> Any:
        key = method, arguments, tuple(keywords.items())
        if key not in self._stated:
            self._stated[key] = self._invoke(method, arguments, keywords)
        return self._stated[key]

    def _invoke(self, method: str, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
        link = self._link
        packed = {name: link.pack(value) for name, value in keywords.items()}
        return link.unpack(
            link.ask(Invoke(self._handle.id, method, [*map(link.pack, arguments)], packed)).value
        )


STUBS: dict[str, Callable[["Link", Handle], Stub]] = {
    "stat": StatStub,
    "ex": ExamplesStub,
    "unlabeled": UnlabeledStub,
    "supplied": SuppliedStub,
}
