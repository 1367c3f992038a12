"""What can be opened by name. It imports little, so that the picker is on screen at once."""

from importlib import import_module
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from noisepac_tui.lessons.base import Lesson


class Entry(NamedTuple):
    summary: str
    lesson: str  # the module in `lessons`, and the class in it

    def load(self) -> "type[Lesson]":
        module, name = self.lesson.split(".")
        found: type[Lesson] = getattr(import_module(f"noisepac_tui.lessons.{module}"), name)
        return found


LESSONS = {
    "noise": Entry("One flipped label ruins the elimination algorithm.", "noise.Noise"),
    "tightest-fit": Entry("The same fault in the plane: the rectangle blows up.", "tightest_fit.TightestFit"),
    "conjunctions": Entry("Ask for statistics, and no single label matters.", "conjunctions.Conjunctions"),
    "noisy-query": Entry("Recover a clean probability from noisy labels.", "noisy_query.NoisyQuery"),
    "simulate-sq": Entry("Noise rate unknown? Try every guess, keep the best.", "simulate_sq.SimulateSQ"),
    "erm": Entry("Hypotheses race: the fewest disagreements wins.", "erm.Erm"),
    "vertex-cover": Entry("Why finding that winner is NP-hard.", "vertex_cover.VertexCover"),
}
BE_THE_ORACLE, BE_THE_LEARNER = "be-the-oracle", "be-the-learner"
GAMES = {
    BE_THE_ORACLE: Entry("Choose STAT's answers and try to break the learner.", "conjunctions.Conjunctions"),
    BE_THE_LEARNER: Entry("Find a secret target with your own draws and queries.", "hidden.HiddenTarget"),
}
ENTRIES = LESSONS | GAMES
