"""What students really write still works when confined."""

import pytest
from tests.grader.sandbox.harness import attempt, run

from noisepac_grader.sandbox.refusals import explain_refusal

FILES = {"data/points.csv": b"x,y\n1,2\n3,4\n", "log.txt": b"from my laptop\n"}
PROGRAMS = {
    "threads": """
        from concurrent.futures import ThreadPoolExecutor
        with ThreadPoolExecutor(16) as pool:
            result = sum(pool.map(abs, range(-2, 3))) == 6
    """,
    "asyncio": """
        import asyncio
        result = asyncio.run(asyncio.wait_for(asyncio.to_thread(bool, 1), 5))
    """,
    "temporary files": """
        import pathlib, shutil, tempfile
        for _ in range(1200):
            with tempfile.NamedTemporaryFile() as file:
                file.write(b"x")
        with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile() as file:
            shutil.move("log.txt", folder)
            result = pathlib.Path(folder, "log.txt").read_text() == "from my laptop\\n"
    """,
    "a log opened again and again": """
        for _ in range(1200):
            with open("log.txt", "a") as log:
                log.write("x")
        result = os.path.getsize("log.txt") == 1215
    """,
    "timers and signals": """
        import signal
        seen = set()
        for number in (signal.SIGPROF, signal.SIGUSR1, signal.SIGTERM):
            signal.signal(number, lambda number, _: seen.add(number))
        os.kill(os.getpid(), signal.SIGUSR1)
        signal.raise_signal(signal.SIGTERM)
        signal.setitimer(signal.ITIMER_PROF, 0.001)
        while len(seen) < 3: pass
        result = True
    """,
    "deep recursion": """
        import functools
        sys.setrecursionlimit(10**5)
        depth = lambda n: n and 1 + depth(n - 1)
        cached = functools.cache(lambda n: n and 1 + cached(n - 1))
        through_c = 40_000 if sys.version_info < (3, 12) else 200  # Later Pythons have a limit of their own.
        result = depth(99_000) == 99_000 and cached(through_c) == through_c
    """,
    "the standard library": """
        import ctypes, dataclasses, decimal, hashlib, logging, lzma, random, sqlite3, ssl, statistics, uuid
        Point = dataclasses.make_dataclass("Point", ["x"])
        logging.basicConfig(filename="run.log")
        print("hidden", file=open(os.devnull, "w"))
        result = Point(*sqlite3.connect(":memory:").execute("select 1").fetchone()) == Point(1)
    """,
    "NumPy, SciPy and pandas": """
        import numpy as np, pandas, scipy.linalg
        np.save("saved", scipy.linalg.inv(np.eye(200) @ np.eye(200)))
        trace = np.load("saved.npy", mmap_mode="r").trace()
        result = bool(trace == 200 and pandas.read_csv("data/points.csv").y.sum() == 6)
    """,
    "nearly all of its memory": "result = len(bytes(250 << 20)) > 0",
}


@pytest.mark.parametrize("name", PROGRAMS)
def test_it_works(confined, name):
    with confined.start(FILES, memory_mb=256) as process:
        assert run(process, PROGRAMS[name]) is True


def test_a_worker_survives_running_out_of_memory(landlocked):
    with landlocked.start({}, memory_mb=64) as process:
        outcome, message = attempt(process, "import numpy; numpy.empty(1 << 30, 'u1')")
        assert "MemoryError" in outcome
        assert "far too large" in message
        assert run(process, "result = 1") == 1


def test_multiprocessing_is_named_as_the_cause(landlocked):
    with landlocked.start({}, memory_mb=64) as process:
        assert "multiprocessing" in attempt(process, "import multiprocessing; multiprocessing.Pool(1)")[1]


def test_a_refusal_is_explained_through_a_library_s_own_error():
    wrapped = ValueError("download failed")
    wrapped.__cause__ = PermissionError(1, "Operation not permitted")
    assert "network" in explain_refusal(wrapped)


def test_other_errors_get_no_advice():
    looped = ValueError()
    looped.__cause__ = looped
    errors = [looped, FileNotFoundError(2, "missing"), OSError([], "odd"), RuntimeError("mine")]
    assert [explain_refusal(error) for error in errors] == [""] * 4
