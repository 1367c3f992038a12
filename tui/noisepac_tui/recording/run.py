"""Runs a scene in a thread. The learner waits inside an oracle call until more steps are wanted."""

import threading

from noisepac_tui.drawing.numbers import amount
from noisepac_tui.recording.scene import Scene
from noisepac_tui.recording.steps import Ended


class Abandoned(BaseException):
    """Unwinds a learner. It is no Exception, so that a learner cannot catch it by accident."""


class Run:
    def __init__(self, scene: Scene) -> None:
        self.scene = scene
        self.finished = False
        self._wanted: float = 0
        self._stopped = False
        self._changed = threading.Condition()
        self._thread = threading.Thread(target=self._work, daemon=True)

    @property
    def busy(self) -> bool:
        return not self.finished and len(self.scene.trace) <= self._wanted

    def want(self, number: float) -> None:
        """Let the learner go on until this step is recorded."""
        with self._changed:
            self._wanted = number
            self._changed.notify_all()
        if self._thread.ident is None:
            self._thread.start()

    def wait(self, seconds: float) -> bool:
        """Block until the wanted steps are there; False if the time ran out."""
        with self._changed:
            return self._changed.wait_for(lambda: not self.busy, seconds)

    def stop(self) -> None:
        with self._changed:
            self._stopped = True
            self._changed.notify_all()
        self.scene.interrupt()

    def _work(self) -> None:
        trace = self.scene.trace
        try:
            self.scene.perform(self._pause)
        except Abandoned:
            limit = f"The recording is full after {amount(len(trace))} steps, so the run was stopped here."
            trace.add(Ended(problem=limit if trace.is_full else "The run was stopped."))
        except Exception as error:
            trace.add(Ended(problem=f"The run could not go on. {type(error).__name__}: {error}"))
        with self._changed:
            self.finished = True
            self._changed.notify_all()

    def _pause(self) -> None:
        trace = self.scene.trace
        if len(trace) > self._wanted:
            with self._changed:
                self._changed.notify_all()
                self._changed.wait_for(lambda: self._stopped or len(trace) <= self._wanted)
        if self._stopped or trace.is_full:
            raise Abandoned
