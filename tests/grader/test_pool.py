import os
import signal
import subprocess
import sys
import time
from contextlib import contextmanager, nullcontext
from pathlib import Path

import pytest

from noisepac_grader import pool
from noisepac_grader.errors import NoConfinement

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="processes are forked only on Linux")


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except (FileNotFoundError, ProcessLookupError):
        return False


@pytest.fixture
def logged_tool(tmp_path):
    @contextmanager
    def open_tool():
        (tmp_path / f"open-{os.getpid()}").touch(exist_ok=False)
        try:
            yield os.getpid()
        finally:
            (tmp_path / f"open-{os.getpid()}").rename(tmp_path / f"closed-{os.getpid()}")

    return open_tool


@pytest.mark.parametrize("jobs", [1, 3])
def test_each_process_opens_one_tool_and_closes_it(jobs, logged_tool, tmp_path):
    tasks = [lambda number=number: "x" * 100_000 * number for number in range(9)]
    results = dict(pool.run(logged_tool, lambda pid, task: (pid, task()), tasks, jobs))
    assert [len(results[task][1]) for task in tasks] == list(range(0, 900_000, 100_000))
    pids = {pid for pid, _ in results.values()}
    assert len(pids) == jobs and (os.getpid() in pids) == (jobs == 1)
    assert {file.name for file in tmp_path.iterdir()} == {f"closed-{pid}" for pid in pids}


def test_a_dead_process_loses_only_its_own_task():
    def work(_, task):
        return os.kill(os.getpid(), signal.SIGKILL) if task % 3 == 0 else task

    results = dict(pool.run(nullcontext, work, range(7), 2))
    lost = pool.Lost("the grading process was stopped (Killed)")
    assert results == {0: lost, 1: 1, 2: 2, 3: lost, 4: 4, 5: 5, 6: lost}


@pytest.mark.parametrize("jobs", [1, 2])
def test_an_exception_loses_only_its_own_task(jobs, logged_tool):
    results = dict(pool.run(logged_tool, lambda _, task: 6 // task, [3, 0, 2], jobs))
    assert (results[3], results[2]) == (2, 3)
    assert results[0].reason.startswith("ZeroDivisionError")


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_refusal_reaches_the_caller(jobs):
    def refuse():
        raise NoConfinement("use a container")

    with pytest.raises(NoConfinement, match="use a container"):
        list(pool.run(refuse, max, [1, 2, 3], jobs))


def test_leaving_early_closes_the_tools_and_reaps_the_children(logged_tool, tmp_path):
    results = pool.run(logged_tool, lambda pid, seconds: time.sleep(seconds) or pid, [0.1, 30, 30], 2)
    _, pid = next(results)
    results.close()
    assert not Path(f"/proc/{pid}").exists()
    assert not list(tmp_path.glob("open-*"))


SLEEPERS = """
import contextlib, os, time
from noisepac_grader import pool
def work(tool, task):
    os.write(1, b"%d\\n" % os.getpid())
    time.sleep(30)
try:
    list(pool.run(contextlib.nullcontext, work, [1, 2], 2))
except KeyboardInterrupt:
    pass
"""


@pytest.mark.parametrize(("send", "number"), [(os.kill, signal.SIGKILL), (os.killpg, signal.SIGINT)])
def test_children_end_quietly_with_their_parent(send, number):
    with subprocess.Popen(
        [sys.executable, "-c", SLEEPERS],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as parent:
        children = [int(parent.stdout.readline()) for _ in range(2)]
        send(parent.pid, number)
        assert parent.communicate(timeout=20) == (b"", b"")
    deadline = time.monotonic() + 10
    while any(map(is_running, children)) and time.monotonic() < deadline:
        time.sleep(0.01)
    assert not any(map(is_running, children))
