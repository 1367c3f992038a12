"""Each check as a pytest test."""

from collections.abc import Iterator
from contextlib import ExitStack
from functools import cached_property
from pathlib import Path
from typing import Any

import pytest

from noisepac_grader.checks.definition import Check
from noisepac_grader.cli.grade import chosen_seeds
from noisepac_grader.course import load_course
from noisepac_grader.errors import NotGraded
from noisepac_grader.exercise import Exercise
from noisepac_grader.grading import Grader
from noisepac_grader.reports.terminal import explanation, replay_command
from noisepac_grader.results import CheckResult, Outcome, total
from noisepac_grader.submission import read_submission
from noisepac_grader.text import plain


class CheckCollection:
    """Collects the course's checks and nothing else: no file of the submission is ever imported here."""

    def __init__(self, config: pytest.Config) -> None:
        option = config.option
        try:
            self.course = load_course(option.noisepac_course)
            self._seeds = chosen_seeds(option.noisepac_seed, option.noisepac_secret)
            self.submission = read_submission(option.submission)
        except NotGraded as error:
            raise pytest.UsageError(plain(str(error))) from None
        self.replay = replay_command(option.submission, option.noisepac_course)
        self._open = ExitStack()
        self._marks: list[dict[str, Any]] = []
        config.add_cleanup(self._open.close)

    @cached_property
    def grader(self) -> Grader:
        return self._open.enter_context(Grader(self.course, self._seeds))

    @pytest.hookimpl(tryfirst=True)
    def pytest_make_collect_report(self, collector: pytest.Collector) -> pytest.CollectReport | None:
        if not isinstance(collector, pytest.Session):
            return None
        nodes: list[Any] = [
            ExerciseNode.from_parent(collector, name=each.id, nodeid=each.id, exercise=each, collection=self)
            for each in self.course.exercises
        ]
        return pytest.CollectReport(collector.nodeid, "passed", None, nodes)

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if report.when == "teardown" and report.user_properties:
            self._marks.append(dict(report.user_properties))

    def pytest_terminal_summary(self, terminalreporter: Any) -> None:
        if self._marks:
            score, maximum = (total([each[key] for each in self._marks]) for key in ("score", "max_score"))
            marks = "no grade" if score is None else f"{score:g} / {maximum:g}"
            count = sum(len(exercise.checks) for exercise in self.course.exercises)
            part = "" if len(self._marks) == count else f", on only {len(self._marks)} of the {count} checks"
            terminalreporter.write_line(f"noisepac: {marks}{part}")


class ExerciseNode(pytest.Collector):
    def __init__(self, *, exercise: Exercise, collection: CheckCollection, **options: Any) -> None:
        super().__init__(**options)
        self.exercise, self.collection = exercise, collection

    def collect(self) -> Iterator[pytest.Item]:
        for check in self.exercise.checks:
            yield CheckItem.from_parent(self, name=check.name, check=check)


class CheckItem(pytest.Item):
    parent: ExerciseNode
    result: CheckResult

    def __init__(self, *, check: Check, **options: Any) -> None:
        super().__init__(**options)
        self.check = check

    def setup(self) -> None:
        """Where there is no mark this raises, so that pytest reports an error and not a failure."""
        collection = self.parent.collection
        try:
            self.result = collection.grader.run_check(collection.submission, self.parent.exercise, self.check)
        except NotGraded as error:
            pytest.exit(plain(str(error)), returncode=2)
        self.user_properties += [("score", self.result.score), ("max_score", self.result.max_score)]
        if self.result.score is None:
            self.runtest()

    def runtest(self) -> None:
        text = explanation(self.result, self.parent.collection.replay)
        if self.result.outcome != Outcome.PASSED:
            pytest.fail(f"{self.result.outcome}\n{text}", pytrace=False)
        if self.result.message:
            self.warn(UserWarning(text))

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, self.nodeid
