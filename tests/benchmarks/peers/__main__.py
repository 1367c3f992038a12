"""noisepac beside nbgrader and Otter on the same notebooks: python -m tests.benchmarks.peers"""

import ctypes
import statistics
import tempfile
import time
from pathlib import Path

import click
from tests.benchmarks.clock import children_cpu
from tests.benchmarks.peers import tools
from tests.benchmarks.peers.notebooks import ONE_DRAW, SINGLE_DRAWS, answers, expected_marks

# name: notebooks, how they draw, the clock, the peers, the factor to reach
ROWS = {
    "one": (1, ONE_DRAW, "CPU", ("nbgrader", "otter"), 5),
    "ten": (10, ONE_DRAW, "CPU", ("nbgrader", "otter"), 5),
    "two-hundred": (200, ONE_DRAW, "wall", ("nbgrader",), 10),
    "single-draws": (10, SINGLE_DRAWS, "CPU", ("nbgrader", "otter"), 2),
}
_PR_SET_CHILD_SUBREAPER = 36


def measure(tool, programs, count, draw, clock):
    with tempfile.TemporaryDirectory() as folder:
        work = Path(folder)
        command, read_marks = getattr(tools, tool)(programs, work, answers(count, draw))
        now = children_cpu if clock == "CPU" else time.perf_counter
        start = now()
        output = tools.run(programs, work, *command)
        seconds = now() - start
        if (marks := read_marks(output)) != expected_marks(count):
            raise click.ClickException(f"{tool} gave other marks: {marks}")
    return seconds


@click.command()
@click.argument("rows", nargs=-1, type=click.Choice(list(ROWS)))
@click.option("--repeats", default=3, help="The median of this many runs; the longest row runs once.")
@click.option("--environments", default=".benchmarks", type=click.Path(resolve_path=True, path_type=Path))
def main(rows, repeats, environments):
    ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, ctypes.c_ulong(1))
    programs = {name: tools.install(name, environments) for name in tools.REQUIREMENTS}
    programs["bare"] = programs["noisepac"]
    for row in rows or ROWS:
        count, draw, clock, peers, target = ROWS[row]
        times = {tool: [] for tool in ("bare", *peers, "noisepac")}
        for _ in range(repeats if count < 100 else 1):
            for tool, seconds in times.items():
                seconds.append(measure(tool, programs[tool], count, draw, clock))
        medians = {tool: statistics.median(seconds) for tool, seconds in times.items()}
        factor = min(medians[peer] for peer in peers) / medians["noisepac"]
        figures = ", ".join(f"{tool} {seconds:.2f}" for tool, seconds in medians.items())
        click.echo(f"{row} ({clock} s): {figures}; {factor:.1f}x the faster peer (target {target}x)")


main()
