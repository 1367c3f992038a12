"""The cursor. Stepping back only moves it; stepping forward may have to wait for the learner."""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Sequence

from noisepac_tui.recording.run import Run
from noisepac_tui.recording.scene import Scene, View

SPEEDS = (1, 2, 5, 10, 30, 100, 500, 3000, 20_000)
# The learner may run this far ahead of the cursor, so that the timeline of a usual run is whole at once.
LOOKAHEAD = 15_000


class Player:
    def __init__(self, scene: Scene, revealed: bool = True) -> None:
        self.scene, self.trace, self.run = scene, scene.trace, Run(scene)
        self.revealed = revealed
        self.position = 0
        self.playing = False
        self.speed = scene.speed
        self._owed = 0.0  # the part of a step that playing has earned
        self._goal: Callable[[], float] | None = None

    @property
    def view(self) -> View:
        return View(self.trace[self.position], self.revealed)

    @property
    def last(self) -> int:
        return len(self.trace) - 1

    @property
    def at_end(self) -> bool:
        return self.run.finished and self.position == self.last

    @property
    def seeking(self) -> bool:
        return self._goal is not None

    @property
    def at_rest(self) -> bool:
        return not (self.playing or self.seeking or self.run.busy)

    def go(self, number: float) -> None:
        """To a step; infinity is the end."""
        self._seek(lambda: max(0, number))

    def step(self, count: int) -> None:
        self.go(self.position + count)

    def next_of(self, marks: Sequence[int]) -> None:
        """To the next of these steps, or to the end if there is none."""
        start = self.position
        self._seek(lambda: marks[i] if (i := bisect_right(marks, start)) < len(marks) else math.inf)

    def previous_of(self, marks: Sequence[int]) -> None:
        i = bisect_left(marks, self.position)
        self.go(marks[i - 1] if i else 0)

    def toggle_play(self) -> None:
        if self.seeking or self.playing:
            self.go(self.position)
        else:
            self.go(0 if self.at_end else self.position)
            self.playing, self._owed = True, 1.0

    def change_speed(self, notches: int) -> None:
        self.speed = SPEEDS[min(max(SPEEDS.index(self.speed) + notches, 0), len(SPEEDS) - 1)]

    def advance(self, seconds: float) -> None:
        """Let time pass: play on, and follow the learner towards a step that was not there yet."""
        finished, last = self.run.finished, self.last  # in this order, or the final steps could be missed
        if self._goal:
            goal = self._goal()
            self.position = int(min(goal, last))
            if goal <= last or finished:
                self._goal = None
        elif self.playing:
            steps, self._owed = divmod(self._owed + seconds * self.speed, 1)
            self.position = min(self.position + int(steps), last)
            self.playing = not self.at_end
        # Topping up in large helpings keeps the learner's thread out of the way of most key presses.
        if self._goal:
            self.run.want(self._goal() + LOOKAHEAD)
        elif self.run.busy or last - self.position < LOOKAHEAD // 2:
            self.run.want(self.position + LOOKAHEAD)

    def _seek(self, goal: Callable[[], float]) -> None:
        self.playing, self._goal = False, goal
        self.advance(0)
