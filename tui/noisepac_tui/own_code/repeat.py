"""Repeat for the user's code: the practice trials of one case, at full speed."""

from noisepac_grader.judging.replay import Replay
from noisepac_grader.loading.program import Program
from noisepac_grader.results import Outcome
from noisepac_tui.drawing.numbers import is_within
from noisepac_tui.experiments.repeat import Attempt, Repeat
from noisepac_tui.own_code.workbench import Choice, Workbench


class CodeRepeat(Repeat):
    def __init__(self, bench: Workbench, choice: Choice, program: Program) -> None:
        super().__init__(self._trial, choice.case.get("delta", 0))
        self._bench, self._choice, self._program = bench, choice, program
        self._running: Replay | None = None

    def stop(self) -> None:
        super().stop()
        if self._running:
            self._running.stop()

    def _trial(self, number: int) -> Attempt:
        self._running = self._bench.replay(self._bench.another(self._choice, number), self._program)
        self._check()
        result = self._bench.run(self._running, None)
        attempt = Attempt(
            result.outcome != Outcome.PASSED, last_straw=result.seen if result.ends_check else ""
        )
        # A trial that failed for another reason must not be drawn among the successes.
        if (measure := result.measure) and is_within(measure.value, measure.limit) != attempt.failed:
            return attempt._replace(
                value=measure.value, limit=measure.limit, measure=measure.name, limit_name=measure.limit_name
            )
        return attempt
