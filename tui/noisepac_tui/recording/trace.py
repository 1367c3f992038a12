"""Everything that a run has done so far. One thread adds to it while another reads."""

from array import array
from bisect import bisect_right

from noisepac import Hypothesis
from noisepac.oracles.events import Counted, Queried, Shown
from noisepac_tui.recording.steps import Ended, Event, Sample, Stack, Started, Step, is_split
from noisepac_tui.recording.store import EventStore, Interned

MAX_STEPS = 2_000_000
_MAX_BYTES = 150 << 20


class Trace:
    """Step 0 is the moment before the learner starts."""

    def __init__(self) -> None:
        # The numbers of the steps that can be jumped to.
        self.changes, self.flips, self.sections = array("I"), array("I"), array("I")
        self.version = 0
        self._events, self._shared = EventStore(), Interned()
        self._stacks, self._queries, self._examples = array("I"), array("I"), array("d")
        self._hypotheses = array("I")  # one for each change
        self._length = self._queries_spent = self._examples_spent = 0
        self._latest: Hypothesis | None = None
        self._awaits_effect = False
        self.add(Started())

    def __len__(self) -> int:
        return self._length

    def __getitem__(self, number: int) -> Step:
        return Step(
            number,
            self._events[number],
            self._shared.values[self._stacks[number]],
            self.hypothesis_at(number),
            self.hypothesis_at(number - 1),
            self._examples[number],
            self._queries[number],
        )

    @property
    def is_full(self) -> bool:
        return self._length > MAX_STEPS or self._events.bytes_used > _MAX_BYTES

    def hypothesis_at(self, number: int) -> Hypothesis | None:
        change = bisect_right(self.changes, number)
        return self._shared.values[self._hypotheses[change - 1]] if change else None

    def add(self, event: Event, stack: Stack = (), hypothesis: Hypothesis | None = None) -> None:
        """A hypothesis shown right after an oracle call is that call's effect, and joins its step."""
        self.version += 1
        if isinstance(event, Ended) and isinstance(event.returned, Hypothesis):
            hypothesis = event.returned
        elif isinstance(event, Shown):
            hypothesis = event.hypothesis
            if self._awaits_effect and not event.note:
                self._awaits_effect = False
                self._adopt(hypothesis, self._length - 1)
                return
        self._awaits_effect = isinstance(event, Sample | Counted | Queried | Started)
        if isinstance(event, Sample | Counted):
            self._examples_spent += event.m
        if isinstance(event, Queried) or is_split(event):
            self._queries_spent += 1
        self._events.append(event)
        self._stacks.append(self._shared.number(stack))
        self._examples.append(self._examples_spent)
        self._queries.append(self._queries_spent)
        self._adopt(hypothesis, self._length)
        if isinstance(event, Sample) and event.flips:
            self.flips.append(self._length)
        self._length += 1  # last, so that a reader never meets half a step

    def spend(self, examples: int) -> None:
        """Charge examples to the next step."""
        self._examples_spent += examples

    def start_section(self) -> None:
        """The next step begins a stretch that can be stepped over."""
        self.sections.append(self._length)

    def _adopt(self, hypothesis: Hypothesis | None, number: int) -> None:
        if hypothesis is not None and hypothesis != self._latest:
            self._latest = hypothesis
            self._hypotheses.append(self._shared.number(hypothesis))
            self.changes.append(number)
