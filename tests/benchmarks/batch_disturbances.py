"""Disturbed batches must end as a calm one does: python -m tests.benchmarks.batch_disturbances [NAME]..."""

import resource
import subprocess
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path

from tests.grader.batch.classroom import COURSE, RIGHT, Classroom, varied_class

from noisepac_grader.pool import available_cores

SIZE = 120
# Uses 60% of its CPU limit, so a limit on wall time would fail it on a busy machine.
SLOW = """import time
def double(x):
    end = time.process_time() + 0.6 * (x >= 1000)
    while time.process_time() < end:
        pass
    return 2 * x
"""
SPIN = "import time\nend = time.monotonic() + 180\nwhile time.monotonic() < end: pass"


def finish(room, **options):
    with room.start(**options) as process:
        return process.communicate(timeout=600)[0], process.returncode


def kills(room):
    return f"{room.kill_at_random(30, longest_wait=0.08)} of 30 runs killed, {room.saved()} results saved"


def full_disk(room):
    """A limit on file size makes writes fail part-way, at a later stage each time."""
    stopped = []
    for size in (50, 1_000, 5_000, 20_000):
        limit = lambda size=size: resource.setrlimit(resource.RLIMIT_FSIZE, (size, resource.RLIM_INFINITY))
        output, status = finish(room, preexec_fn=limit)
        assert status in (1, 2) and "Traceback" not in output, output
        stopped.append(room.saved())
    return f"stopped with {stopped} results saved"


def rivals(room):
    processes = [room.start() for _ in range(3)]
    outputs = [process.communicate(timeout=600)[0] for process in processes]
    return f"{sum('another batch is running' in output for output in outputs)} of 3 batches refused"


def busy_cores(room):
    with ExitStack() as stack:
        for _ in range(2 * available_cores()):
            stack.callback(stack.enter_context(subprocess.Popen([sys.executable, "-c", SPIN])).kill)
        assert finish(room)[1] == 0
    return "two spinning processes for each core"


def main(names):
    with tempfile.TemporaryDirectory() as scratch:
        room = Classroom(Path(scratch))
        room.course.write_text(COURSE + "[limits]\ncpu_seconds = 1\n")
        room.hand_in(
            varied_class(SIZE) | {"slow.py": RIGHT + SLOW, "z-endless.py": SLOW.replace("0.6", "60")}
        )
        assert finish(room)[1] == 0 and room.totals()["slow"] == "10"
        calm = room.outputs()
        for disturb in (kills, full_disk, rivals, busy_cores):
            if not names or disturb.__name__ in names:
                room.out = room.root / disturb.__name__
                what = disturb(room)
                assert finish(room)[1] == 0
                assert room.outputs() == calm
                print(
                    f"{disturb.__name__}: {what}; grades.csv and all pages equal the calm run's", flush=True
                )


if __name__ == "__main__":
    main(sys.argv[1:])
