"""The command that tests the checks."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from noisepac_grader.cli import options
from noisepac_grader.text import plain

if TYPE_CHECKING:
    from noisepac_grader.validation.answers import KnownAnswer
    from noisepac_grader.validation.verdicts import Finding

_KINDS = ("solution", "variant", "starter", "mistake")


@click.command()
@options.course
@options.only
@click.option("--seeds", type=click.IntRange(min=1), default=1, metavar="N", help="Try N sets of trials.")
@click.option("--kind", "kinds", multiple=True, type=click.Choice(_KINDS), help="Just these answers.")
@click.option("--name", "names", multiple=True, metavar="NAME", help="Just the answers with this name.")
@click.option(
    "--staff",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="A checkout's assignments folder.",
)
@click.option(
    "--write",
    type=click.Path(file_okay=False, path_type=Path),
    help="Save the answers here as .py files instead.",
)
def validate(
    course_file: Path | None,
    only: tuple[str, ...],
    seeds: int,
    kinds: tuple[str, ...],
    names: tuple[str, ...],
    staff: Path | None,
    write: Path | None,
) -> None:
    """Staff: confirm that right answers pass, starters earn nothing and known mistakes are caught."""
    from noisepac_grader import pool
    from noisepac_grader.checks.seeds import Seeds
    from noisepac_grader.course import load_course
    from noisepac_grader.grading import Grader
    from noisepac_grader.validation.answers import known_answers
    from noisepac_grader.validation.verdicts import Finding, try_answer

    course = load_course(course_file, only)
    answers = [
        answer
        for exercise in course.exercises
        for answer in known_answers(exercise, staff)
        if answer.kind in (kinds or _KINDS) and answer.name in (names or [answer.name])
    ]
    if not answers:
        raise click.UsageError("no known answer has that kind and name")
    if write:
        return _write(answers, write)
    tasks = [(answer, str(number or "")) for answer in answers for number in range(seeds)]
    tried = pool.run(
        lambda: Grader(course, Seeds.practice()),
        lambda grader, task: try_answer(grader, *task),
        tasks,
        pool.available_cores(),
    )
    findings: dict[KnownAnswer, dict[str, Finding]] = {answer: {} for answer in answers}
    for (answer, seed), found in options.progress(tried, len(tasks), "Validating"):
        findings[answer][seed] = Finding(found.reason) if isinstance(found, pool.Lost) else found
    sys.exit(_print_table(findings))


def _print_table(findings: dict["KnownAnswer", dict[str, "Finding"]]) -> int:
    click.secho(f"  {'exercise':<16}{'kind':<10}{'answer':<30}{'seeds':>7}  result", bold=True)
    bad = hinted = 0
    for answer, by_seed in findings.items():
        problems = {seed: found.problem for seed, found in by_seed.items() if found.problem}
        first = next(iter(by_seed.values()))
        result = "full marks" if answer.is_right else first.caught_by + first.hinted * ", with a hint"
        for seed, problem in list(problems.items())[:1]:
            result = f"with --seed {seed!r}, {plain(problem)}"
        sign = click.style("✗", fg="red") if problems else click.style("✓", fg="green")
        share = f"{len(by_seed) - len(problems)}/{len(by_seed)}"
        click.echo(f"{sign} {answer.exercise.id:<16}{answer.kind:<10}{answer.name:<30}{share:>7}  {result}")
        bad, hinted = bad + bool(problems), hinted + first.hinted
    right = sum(answer.is_right for answer in findings)
    mistakes = sum(answer.kind == "mistake" for answer in findings)
    click.secho(
        f"\n{right} right answers, {mistakes} mistakes ({hinted} with a hint): {bad} problems.", bold=True
    )
    return int(bad > 0)


def _write(answers: list["KnownAnswer"], folder: Path) -> None:
    for answer in answers:
        file = folder / answer.exercise.id / answer.kind / f"{answer.name}.py"
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(answer.source, encoding="utf-8")
    click.echo(f"Wrote {len(answers)} answers in {folder}.")
