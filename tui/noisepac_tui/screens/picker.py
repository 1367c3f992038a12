"""The first screen: the lessons and the games, with a line on each."""

from collections.abc import Mapping

from textual.screen import Screen

from noisepac_tui.catalogue import BE_THE_LEARNER, BE_THE_ORACLE, ENTRIES, LESSONS
from noisepac_tui.screens.menu import Item, Menu


def screen_for(name: str, options: Mapping[str, str], revealed: bool) -> Screen[None]:
    """Raises ParameterError if the options do not suit the lesson."""
    lesson = ENTRIES[name].load().from_options(options)
    if name == BE_THE_ORACLE:
        from noisepac_tui.screens.be_the_oracle import OracleScreen

        return OracleScreen(lesson)
    if name == BE_THE_LEARNER:
        from noisepac_tui.screens.be_the_learner import LearnerScreen

        return LearnerScreen(lesson)
    if name == "vertex-cover":
        from noisepac_tui.screens.graph import GraphScreen

        return GraphScreen(lesson, revealed=True)
    from noisepac_tui.screens.lesson import LessonScreen

    return LessonScreen(lesson, revealed)


class Picker(Menu[None]):
    preface = (
        "Can you learn when some of the labels are wrong? Watch real learners run, one oracle call at a "
        "time, and see why noise breaks some of them and statistics save the others."
    )
    postscript = "To step through your own answers to the exercises, run: noisepac-tui PATH"
    explanation = f"{preface}\n\nThe lessons build on each other, so start at the top. {postscript}"
    items = tuple(
        Item(name, entry.summary, "Lessons, best taken in order" if name in LESSONS else "Your turn")
        for name, entry in ENTRIES.items()
    )

    def __init__(self, options: Mapping[str, str], revealed: bool, chosen: str = "") -> None:
        super().__init__()
        self.chosen = list(ENTRIES).index(chosen) if chosen else 0
        self._options, self._revealed = options, revealed

    def open(self, index: int) -> None:
        from noisepac import ParameterError

        try:
            self.app.push_screen(screen_for(self.items[index].name, self._options, self._revealed))
        except ParameterError as error:
            self.notify(str(error), severity="error", markup=False)
