"""The first screen: the lessons and the games, with a line on each."""

from collections.abc import Mapping

from noisepac_tui.catalogue import ENTRIES, LESSONS
from noisepac_tui.screens.menu import Item, Menu


class Picker(Menu[None]):
    preface = (
        "Can you learn when some of the labels are wrong? Watch real learners run, one oracle call at a "
        "time, and see why noise breaks some of them and statistics save the others."
    )
    postscript = (
        "In a lesson, r repeats the run hundreds of times and s changes its settings.\n"
        "To step through your own answers to the exercises, run: noisepac-tui PATH"
    )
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
            self.app.push_screen(ENTRIES[self.items[index].name].open(self._options, self._revealed))
        except ParameterError as error:
            self.notify(str(error), severity="error", markup=False)
