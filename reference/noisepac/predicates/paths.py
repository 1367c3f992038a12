"""Runs a function once for every way its decisions can go."""

from collections.abc import Callable
from contextvars import ContextVar
from itertools import takewhile
from operator import attrgetter
from typing import Any, NoReturn

from noisepac.predicates.diagram import FALSE, TRUE, Node, all_of, any_of, both, choose, follow, negation
from noisepac.predicates.work import charge

CHANGEABLE = (
    "it gives different answers for the same example. "
    "Make random choices before you define it, and keep counters outside it"
)
TOO_MANY_PATHS = (
    "it looks at the actual values of too many coordinates at once. Compare each one first, as in x[i] == 1, "
    "and join the comparisons with and, or, &, |, all(... for i in indices) or np.all(x[indices] == 1); "
    "in a loop, return as soon as the answer is known"
)
_STEPS_PER_DECISION = 12


class Refusal(Exception):
    """A stand-in was asked for something that it cannot do exactly."""


class Decision:
    __slots__ = ("condition", "forced", "if_true", "reads", "side")

    def __init__(self, condition: Node, side: bool, forced: bool, reads: int) -> None:
        self.condition, self.side = condition, side
        self.forced = forced  # earlier decisions left only this side
        self.reads = reads  # the coordinates that the path has tested, up to here
        self.if_true: Outcome | None = None

    def taken(self) -> Node:
        return self.condition if self.side else negation(self.condition)


class Outcome:
    """Where the function is true, past some decision. A run of ANDs or of ORs is joined only at its end."""

    __slots__ = ("join", "parts")

    def __init__(self, node: Node) -> None:
        self.join, self.parts = all_of, [node]

    def node(self) -> Node:
        if len(self.parts) > 1:
            self.parts = [self.join(self.parts)]
        return self.parts[0]

    def extended(self, join: Callable[..., Node], part: Node) -> "Outcome":
        if join is not self.join:
            self.node()
            self.join = join
        self.parts.append(part)
        return self


def _joined(condition: Node, if_true: Outcome, if_false: Outcome) -> Outcome:
    for constant, other in (if_false, if_true), (if_true, if_false):
        if len(constant.parts) == 1 and not (end := constant.parts[0]).children:
            if constant.parts == other.parts:
                return constant
            part = condition if (end is FALSE) == (constant is if_false) else negation(condition)
            return other.extended(all_of if end is FALSE else any_of, part)
    return Outcome(choose(condition, if_true.node(), if_false.node()))


class Explorer:
    """A run replays the decisions in `path`; past its end it takes the true side first."""

    __slots__ = ("path", "position", "refusal", "room", "tested")

    def __init__(self, max_repeats: int) -> None:
        self.room = max_repeats  # meeting a condition anew on path after path is what makes paths multiply
        self.tested: set[Node] = set()
        self.refusal: Refusal | None = None
        self.path: list[Decision] = []
        self.position = 0

    def where(self, run: Callable[[Any, Any], Node], x: Any, b: Any) -> Node:
        """The points on which the function is true; `run` gives its truth on the current path."""
        path = self.path
        self.tested.clear()
        while True:
            self.position = 0
            result = run(x, b)
            if self.refusal:  # the function caught it
                raise self.refusal
            charge(self.position // 2)
            if not path:
                return result
            if self.position < len(path):
                refuse(CHANGEABLE)
            outcome = Outcome(result)
            while path and (path[-1].forced or path[-1].if_true):
                last = path.pop()
                if last.if_true:
                    outcome = _joined(last.condition, last.if_true, outcome)
                else:
                    self.finished(last, outcome)
            if not path:
                return outcome.node()
            path[-1].if_true, path[-1].side = outcome, False

    def finished(self, decision: Decision, outcome: Outcome) -> None:
        """Called when every path through a forced decision has been run."""

    def region(self) -> Node:
        """The points that follow the current path."""
        return all_of([decision.taken() for decision in self.path[: self.position]])

    def decide(self, condition: Node) -> bool:
        if not condition.children:
            return condition is TRUE
        position = self.position
        self.position = position + 1
        if position < len(self.path):
            decision = self.path[position]
            if decision.condition is not condition:
                refuse(CHANGEABLE)
            return decision.side
        return self._decide_anew(condition)

    def _decide_anew(self, condition: Node) -> bool:
        charge(_STEPS_PER_DECISION)
        reads = self.path[-1].reads if self.path else 0
        if reads & condition.reads:
            known = self._known_about(condition.reads)
            if (inside := both(known, condition)) is FALSE or inside is known:
                self.path.append(Decision(condition, inside is known, True, reads))
                return inside is known
        self.room -= condition in self.tested
        self.tested.add(condition)
        if self.room < 0:
            refuse(TOO_MANY_PATHS)
        self.path.append(Decision(condition, True, False, reads | condition.reads))
        return True

    def _known_about(self, reads: int) -> Node:
        """The earlier decisions that bear on these coordinates, directly or through others."""
        recent = list(takewhile(attrgetter("reads"), reversed(self.path)))
        while True:
            charge(len(recent) // 16)
            related = [each for each in recent if each.condition.reads & reads and not each.forced]
            before = reads
            for decision in related:
                reads |= decision.condition.reads
            if reads == before:
                return all_of([decision.taken() for decision in related])


class Follower(Explorer):
    """For runs on a real row. A stand-in that the function has kept in a cache takes its value there."""

    __slots__ = ("row",)
    row: Any

    def decide(self, condition: Node) -> bool:
        return bool(follow(condition, self.row))


class _Nobody(Explorer):
    def decide(self, condition: Node) -> bool:
        raise Refusal("a predicate kept a part of its x, which means nothing once the call is over")


_NOBODY = _Nobody(0)
exploring: ContextVar[Explorer] = ContextVar("exploring", default=_NOBODY)


def refuse(reason: str) -> NoReturn:
    refusal, explorer = Refusal(reason), exploring.get()
    if explorer is not _NOBODY:
        explorer.refusal = explorer.refusal or refusal
    raise refusal
