"""Be the learner: the user calls the real oracles, and names a hypothesis."""

from dataclasses import replace
from typing import NamedTuple

import noisepac
from noisepac import Conjunction, ExampleOracle, StatOracle
from noisepac.algorithms import estimated_stat
from noisepac.oracles.events import Drawn, Queried
from noisepac.parameters import whole
from noisepac_tui.drawing.numbers import is_within
from noisepac_tui.recording.steps import Sample
from noisepac_tui.setups.instances import RANDOM
from noisepac_tui.setups.notation import read_conjunction, read_query
from noisepac_tui.setups.settings import Settings, read_number
from noisepac_tui.setups.setup import NOISY, Setup

MOST_EXAMPLES = 500


class Named(NamedTuple):
    h: Conjunction
    error: float


Move = Sample | Queried | Named


class LearnerGame(Setup):
    """Each move raises ParameterError, and changes nothing, if its text cannot be read."""

    name = "be-the-learner"
    defaults = Settings(eta=0.15, target=RANDOM, epsilon=0.05)
    uses = ("n", "epsilon", "delta", "eta", "tau", "distribution", "stat", "target", "seed")
    secrets = ()
    most_variables = 40

    def __init__(self, settings: Settings) -> None:
        super().__init__(settings)
        settings = self.settings
        self.ex = ExampleOracle(self.instance, settings.eta, settings.seed)
        if settings.stat == NOISY:
            self.stat = estimated_stat(
                ExampleOracle(self.instance, settings.eta, settings.seed + 1), settings.delta
            )
        else:
            self.stat = StatOracle(self.instance, settings.stat, settings.seed)
        self.moves: list[Move] = []
        self.revealed = False

    def relevant_settings(self) -> tuple[str, ...]:
        return "n", "epsilon", "eta", "tau", "distribution", "seed"

    def next_round(self) -> "LearnerGame":
        return LearnerGame(replace(self.settings.with_next_seed(), target=RANDOM))

    def draw(self, text: str) -> None:
        with noisepac.recording() as events:
            self.ex.draw(whole("m", read_number(int, text), 1, MOST_EXAMPLES))
        self.moves += [Sample.of(event) for event in events if isinstance(event, Drawn)]

    def ask(self, text: str) -> None:
        with noisepac.recording() as events:
            self.stat(read_query(text, self.settings.n), self.settings.tau)
        self.moves += [event for event in events if isinstance(event, Queried)]

    def name_hypothesis(self, text: str) -> None:
        h = read_conjunction("hypothesis", text, self.settings.n)
        self.moves.append(Named(h, error := self.instance.error(h)))
        self.revealed |= is_within(error, self.settings.epsilon)
