"""Work that goes on in a thread while a screen draws what it has found so far."""

import threading
from abc import ABC, abstractmethod

import noisepac
from noisepac_tui.recording.run import Abandoned


class Experiment(ABC):
    def __init__(self) -> None:
        self.problem = ""
        self.finished = threading.Event()
        self._stopped = False

    @abstractmethod
    def _work(self) -> None: ...

    def start(self) -> None:
        threading.Thread(target=self.run, daemon=True).start()

    def run(self) -> None:
        try:
            with noisepac.watching(self._check):
                self._work()
        except Abandoned:
            pass
        except Exception as error:
            self.problem = f"Stopped early. {type(error).__name__}: {error}"
        self.finished.set()

    def stop(self) -> None:
        self._stopped = True

    def _check(self, event: object = None) -> None:
        """Called at every oracle call, so that even a long run ends soon after `stop`."""
        if self._stopped:
            raise Abandoned
