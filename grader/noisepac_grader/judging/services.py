"""The oracles and learners that one trial lends to the worker, and the serving of requests for them."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import numpy as np

from noisepac import ExampleOracle, Hypothesis, StatOracle, UnlabeledOracle, show
from noisepac.parameters import ParameterError, sample_size
from noisepac.predicates.diagram import TooComplex
from noisepac.predicates.predicate import Predicate
from noisepac_grader.judging.supplied import BadCall, Callback, require_fit, stated
from noisepac_grader.judging.weight import MAX_WEIGHT, weight
from noisepac_grader.worker import messages, values
from noisepac_grader.worker.messages import Arrays, Count, Counts, Drew, Invoke, Query, Reply, Sample, Show
from noisepac_grader.worker.trees import decode_predicate
from noisepac_grader.worker.values import Handle, Value

MAX_CELLS = 1 << 25
MAX_ROWS = 1 << 23  # with few coordinates the labels and counts would outweigh the cells
MAX_COUNTED_TOGETHER = 1 << 14

T = TypeVar("T")


class Malformed(Exception):
    """No stub would have sent this."""


class Services:
    def __init__(self, call_back: Callable[[int, Sequence[Any]], Any]) -> None:
        self._call_back = call_back
        self._lent: dict[int, Any] = {}
        self._last_id = 0  # never reused, so an oracle kept from an earlier trial is recognised

    def clear(self) -> None:
        self._lent.clear()

    def pack(self, value: Any) -> Value:
        return values.pack(value, self._lend)

    def unpack(self, value: Value) -> Any:
        return self._unpack_all([value])[0] if isinstance(value, values.Tagged) else value

    def _unpack_all(self, sent: list[Value]) -> list[Any]:
        try:
            if weight(sent) > MAX_WEIGHT:
                raise ValueError("a value that is far larger than any answer needs")
            return [values.unpack(value, self._resolve) for value in sent]
        except (ValueError, TypeError, RecursionError) as error:
            raise Malformed(error) from None

    def _lend(self, thing: Any) -> Handle:
        self._last_id += 1
        self._lent[self._last_id] = thing
        if isinstance(thing, StatOracle):
            return Handle("stat", self._last_id, thing.n, thing.real)
        if isinstance(thing, UnlabeledOracle):
            thing.max_cells = MAX_CELLS
            return Handle("unlabeled", self._last_id)
        if isinstance(thing, ExampleOracle):
            thing.max_cells = min(MAX_CELLS, MAX_ROWS * thing.n)
            return Handle("ex", self._last_id, thing.n, thing.real)
        if callable(thing):
            return Handle("supplied", self._last_id, methods=list(stated(thing)))
        raise TypeError(f"a check cannot pass a {type(thing).__name__} to the student's function")

    def _resolve(self, handle: Handle) -> Any:
        if handle.kind == "callback":
            return Callback(self._call_back, handle)
        return self._lent.get(handle.id) or values.Unsendable("oracle from an earlier call")

    def _find(self, lent_id: int, kind: type[T]) -> T:
        if not isinstance(thing := self._lent.get(lent_id), kind) or thing is None:
            raise BadCall("this oracle or learner belongs to an earlier call: use the one that you are given")
        return thing

    def serve(self, request: Any) -> messages.FromGrader | None:
        return _HANDLERS[type(request)](self, request)

    def _query(self, request: Query) -> Reply:
        stat = self._find(request.oracle, StatOracle)
        asked = stat.spent.queries
        try:
            return Reply(stat(_predicate(request.tree, stat), request.tau))
        except TooComplex:  # the target decides how much work a query is, so a refusal is not free
            stat.spent.queries = asked
            stat.spent.charge_query(request.tau)
            raise

    def _count(self, request: Count) -> Counts:
        ex = self._find(request.oracle, ExampleOracle)
        if len(request.trees) > MAX_COUNTED_TOGETHER:
            raise ParameterError(f"ex.count takes at most {MAX_COUNTED_TOGETHER:,} predicates at once")
        predicates = tuple([_predicate(tree, ex) for tree in request.trees])
        return Counts(ex.count_together(predicates, sample_size(request.m)))

    def _sample(self, request: Sample) -> Arrays:
        return Arrays([values.pack_array(array) for array in self._sampled(request)])

    def _sampled(self, request: Sample) -> Sequence[np.ndarray]:
        if request.how == "unlabeled":
            return [self._find(request.oracle, UnlabeledOracle)(request.m)]
        ex = self._find(request.oracle, ExampleOracle)
        if request.how == "draw":
            return ex.draw_compact(request.m)
        if request.how == "tally":
            return ex.tally_compact(request.m)
        ahead = ex.upcoming()
        count = int(min(len(ahead.y), ex.spent.single_draws_left))
        if request.how == "one" or count < 1:
            count = 1
            ex.consume(1)
        return ahead.X[:count], ahead.y[:count]

    def _drew(self, request: Drew) -> None:
        try:
            self._find(request.oracle, ExampleOracle).consume(request.count)
        except (BadCall, ParameterError) as error:  # a remark cannot be refused
            raise Malformed(error) from None

    def _invoke(self, request: Invoke) -> Reply:
        supplied = self._find(request.supplied, object)
        is_oracle = isinstance(supplied, StatOracle | ExampleOracle | UnlabeledOracle)
        if is_oracle or request.method not in ("__call__", *stated(supplied)):
            raise Malformed("a call of a method that was not offered")
        method: Any = supplied if request.method == "__call__" else getattr(supplied, request.method)
        given = self._unpack_all([*request.arguments, *request.keywords.values()])
        count = len(request.arguments)
        arguments, keywords = given[:count], dict(zip(request.keywords, given[count:], strict=True))
        require_fit(method, arguments, keywords)
        return Reply(self.pack(method(*arguments, **keywords)))

    def _show(self, request: Show) -> Reply:
        hypothesis = self.unpack(request.hypothesis)
        show(hypothesis if isinstance(hypothesis, Hypothesis) else None, request.note[:2000])
        return Reply(None)


_HANDLERS: dict[type, Callable[[Services, Any], messages.FromGrader | None]] = {
    Query: Services._query,
    Count: Services._count,
    Sample: Services._sample,
    Drew: Services._drew,
    Invoke: Services._invoke,
    Show: Services._show,
}


def _predicate(tree: bytes, oracle: StatOracle | ExampleOracle) -> Predicate:
    try:
        return decode_predicate(tree, oracle.n, oracle.real)
    except ValueError as error:
        raise Malformed(error) from None
