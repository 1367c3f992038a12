"""What a batch costs beyond the grading itself: python -m tests.benchmarks.batch_scale [SIZE]..."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tests.grader.batch.classroom import COMMAND, Classroom, varied_class
from tests.grader.lms.builders import write_zip

BARE_LOOP = """
import sys
from pathlib import Path
from noisepac_grader.batch.secret import read_secret
from noisepac_grader.course import load_course
from noisepac_grader.grading import Grader
from noisepac_grader.submission import read_submission

with Grader(load_course(Path(sys.argv[1])), read_secret(Path(sys.argv[2]))) as grader:
    for file in sorted(Path(sys.argv[3]).iterdir()):
        grader.grade(read_submission(file))
"""


def measure(command):
    """CPU seconds with children, wall seconds, and the largest process in MB."""
    start = time.perf_counter()
    process = subprocess.Popen(
        command, stdout=subprocess.DEVNULL, env=os.environ | {"OPENBLAS_NUM_THREADS": "1"}
    )
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    assert process.returncode == 0
    return usage.ru_utime + usage.ru_stime, time.perf_counter() - start, usage.ru_maxrss / 1024


def main(sizes):
    print(f"{'students':>8} {'run':<22} {'CPU s':>7} {'wall s':>7} {'peak MB':>8}")
    for size in sizes:
        with tempfile.TemporaryDirectory() as scratch:
            room, files = Classroom(Path(scratch)), varied_class(size)
            room.hand_in(files)
            bare = [sys.executable, "-c", BARE_LOOP, room.course, room.root / "secret.txt", room.download]
            room.download = write_zip(room.root / "class.zip", files)
            batch = [*COMMAND, *room.arguments()]
            one_core = [*batch, "--jobs", "1", "--out", room.root / "one core"]
            for name, command in (
                ("bare grading loop", bare),
                ("batch, --jobs 1", one_core),
                ("batch", batch),
                ("rerun, nothing changed", batch),
            ):
                cpu, wall, megabytes = measure(command)
                print(f"{size:>8} {name:<22} {cpu:>7.2f} {wall:>7.2f} {megabytes:>8.0f}", flush=True)


if __name__ == "__main__":
    main([int(size) for size in sys.argv[1:]] or [10, 200, 2000])
