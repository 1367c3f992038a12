"""Be the oracle. After each choice the real learner is run again from the start on the answers so far."""

from contextlib import suppress
from typing import Any

from noisepac import StatOracle
from noisepac.algorithms import learn_conjunction
from noisepac.predicates.predicate import Predicate
from noisepac_tui.drawing.numbers import chance, is_within
from noisepac_tui.lessons.conjunctions import Conjunctions
from noisepac_tui.recording.scene import View
from noisepac_tui.recording.steps import Ended
from noisepac_tui.setups.settings import Settings
from noisepac_tui.setups.setup import Setup

NOTCHES = 4  # on each side of the truth


class _Unanswered(BaseException):
    pass


class _Interrogation(Conjunctions):
    def __init__(self, settings: Settings, notches: list[int], looseness: int) -> None:
        super().__init__(settings)
        self._notches, self._looseness = iter(notches), looseness
        with suppress(_Unanswered):
            self.perform(lambda: None)

    def _answer(self, chi: Predicate, tau: float, truth: float) -> float:
        if (notch := next(self._notches, None)) is None:
            raise _Unanswered
        return truth + tau * notch / NOTCHES

    def demonstrate(self) -> Any:
        oracle = StatOracle(self.instance, self._answer)
        stat = lambda chi, tau: oracle(chi, self._looseness * tau)
        return learn_conjunction(stat, self.settings.n, self.settings.epsilon)


class OracleGame(Setup):
    """The careless learner doubles its tolerance, which then equals its threshold, as in the chapter."""

    name = "be-the-oracle"
    defaults = Settings(n=3, distribution="skewed", target="x0 & x2")
    uses = ("n", "epsilon", "distribution", "target", "seed")
    most_variables = 40

    def __init__(self, settings: Settings) -> None:
        super().__init__(settings)
        self.careless = True
        self.queries = 4 * settings.n
        self.given: list[int] = []
        self.aim(0)

    @property
    def over(self) -> bool:
        return len(self.given) == self.queries

    @property
    def view(self) -> View:
        """The query being answered, as it would turn out; or the end."""
        return View(self.scene.trace[len(self.given) + 1], revealed=True)

    def aim(self, notch: int) -> None:
        self.notch = min(max(notch, -NOTCHES), NOTCHES)
        self.scene = _Interrogation(self.settings, [*self.given, self.notch], 2 if self.careless else 1)

    def answer(self, count: int = 1) -> None:
        self.given = [*self.given, *[self.notch] * count][: self.queries]
        self.aim(0)

    def undo(self) -> None:
        self.aim(self.given.pop())

    def switch_learner(self) -> None:
        self.careless, self.given = not self.careless, []
        self.aim(0)

    @property
    def error(self) -> float:
        ending = self.view.step.event
        assert isinstance(ending, Ended)
        return self.scene.score(ending.returned)

    @property
    def won(self) -> bool:
        return self.over and not is_within(self.error, self.settings.epsilon)

    def challenge(self) -> str:
        rule = "You are STAT. The learner keeps a literal z if p0 ≥ θ and p01 < θ."
        if self.careless:
            return f"{rule} This one is careless: it lets you be off by τ = θ. Push its error above ε."
        return f"{rule} This one lets you be off by only τ = θ/2. How near ε can you push its error?"

    def outcome(self) -> str:
        error = f"The error is {chance(self.error)}"
        if self.won:
            return (
                f"You broke it with legal answers. {error}, above ε. "
                "Press v to meet the learner with τ = θ/2."
            )
        if self.careless:
            return (
                f"It survived. {error}. A literal of the target has p01 = 0: "
                "what is the most that you may answer?"
            )
        return f"It survived, as it must. {error}, and no legal answers can push it past 3ε/4."
