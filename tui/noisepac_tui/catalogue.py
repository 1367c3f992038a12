"""What can be opened by name. It imports little, so that the picker is on screen at once."""

from collections.abc import Mapping
from importlib import import_module
from typing import TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:
    from textual.screen import Screen

    from noisepac_tui.setups.setup import Setup


class Entry(NamedTuple):
    summary: str
    place: str  # a module of this package, and the class in it
    screen: str = "screens.lesson.LessonScreen"

    def load(self) -> "type[Setup]":
        found: type[Setup] = _imported(self.place)
        return found

    def open(self, options: Mapping[str, str], revealed: bool) -> "Screen[None]":
        """Raises ParameterError if the options do not suit it."""
        screen: Screen[None] = _imported(self.screen)(self.load().from_options(options), revealed)
        return screen


def _imported(place: str) -> Any:
    module, _, name = place.rpartition(".")
    return getattr(import_module(f"noisepac_tui.{module}"), name)


LESSONS = {
    "noise": Entry("One flipped label ruins the elimination algorithm.", "lessons.noise.Noise"),
    "tightest-fit": Entry(
        "The same fault in the plane: the rectangle blows up.", "lessons.tightest_fit.TightestFit"
    ),
    "conjunctions": Entry(
        "Ask for statistics, and no single label matters.", "lessons.conjunctions.Conjunctions"
    ),
    "noisy-query": Entry("Recover a clean probability from noisy labels.", "lessons.noisy_query.NoisyQuery"),
    "simulate-sq": Entry(
        "Noise rate unknown? Try every guess, keep the best.", "lessons.simulate_sq.SimulateSQ"
    ),
    "erm": Entry("Hypotheses race: the fewest disagreements wins.", "lessons.erm.Erm"),
    "vertex-cover": Entry(
        "Why finding that winner is NP-hard.", "lessons.vertex_cover.VertexCover", "screens.graph.GraphScreen"
    ),
}
GAMES = {
    "be-the-oracle": Entry(
        "Choose STAT's answers and try to break the learner.",
        "games.oracle.OracleGame",
        "screens.be_the_oracle.OracleScreen",
    ),
    "be-the-learner": Entry(
        "Find a secret target with your own draws and queries.",
        "games.learner.LearnerGame",
        "screens.be_the_learner.LearnerScreen",
    ),
}
ENTRIES = LESSONS | GAMES
