"""Stands in for the sandbox: the "worker" is a function that makes up each message."""

from noisepac_grader.checks.seeds import Seeds
from noisepac_grader.judging.running import run_trial
from noisepac_grader.judging.session import Session
from noisepac_grader.loading.program import Program
from noisepac_grader.submission import Submission
from noisepac_grader.worker import messages


class ScriptedWorker:
    def __init__(self, speak):
        """`speak(worker)` gives the next message, or its bytes."""
        self._speak = speak
        self.heard, self.arguments, self.spoken = None, [], 0

    def start(self, files, memory_mb):
        return self

    def send(self, frame):
        self.heard = messages.from_grader(frame)
        if isinstance(self.heard, messages.Call) and isinstance(self.heard.function, str):
            self.arguments = self.heard.arguments

    def receive(self):
        if isinstance(self.heard, messages.Load):
            return messages.encode(messages.Ready({}))
        self.spoken += 1
        message = self._speak(self)
        return message if isinstance(message, bytes) else messages.encode(message)

    def output(self):
        return ""

    def allow(self, cpu_seconds):
        pass

    def close(self):
        pass


def play(exercise, speak, check=0, case=0):
    """One trial. An exception here is what a grading reports as a fault of the grader."""
    session = Session(ScriptedWorker(speak), Submission({"a.py": b""}), Program("a.py", {}), exercise)
    chosen = exercise.checks[check % len(exercise.checks)]
    trial_id = Seeds.practice().trial(exercise.id, chosen.name, case % len(chosen.cases), 0)
    return run_trial(session, exercise, chosen, trial_id)
