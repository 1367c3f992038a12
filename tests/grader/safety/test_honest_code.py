"""What students really write works in a confined grading."""

import pytest

HONEST = {
    "dataclasses": (
        "assert Guess(1) < Guess(2) and pickle.loads(pickle.dumps(Guess(3))).index == 3",
        "import dataclasses, pickle\n@dataclasses.dataclass(order=True)\nclass Guess:\n    index: int",
    ),
    "deep recursion": (
        "assert down(50_000) == 0",
        "sys.setrecursionlimit(100_000)\ndef down(n): return n and down(n - 1)",
    ),
    "a data file": ("assert open('data/table.csv').read() == '1,2'", ""),
    "a temporary file": (
        "with tempfile.NamedTemporaryFile() as file: file.write(b'x')",
        "import tempfile",
    ),
    "threads that call the oracles": (
        """
        def work(z):
            for _ in range(300): ex.draw()
            return stat(lambda x, b: z(x) != b, 0.1), ex.count(lambda x, b: 1, z.index) == z.index
        sys.setswitchinterval(1e-5)
        answers = list(Pool(4).map(work, literals(16)))
        assert all(right for _, right in answers)
        return Conjunction([literals(16)[answers.index(min(answers))]])
        """,
        "from concurrent.futures import ThreadPoolExecutor as Pool",
    ),
    "threads that run the learner": (
        """
        run = lambda m: learner(lambda given: len(ex.draw(given)[1]), m)
        assert list(Pool(4).map(run, range(40))) == list(range(40))
        """,
        "from concurrent.futures import ThreadPoolExecutor as Pool",
    ),
    "threads inside a callback": (
        "assert learner(lambda m: sum(Pool(2).map(lambda _: len(ex.draw(m)[1]), range(4))), 5) == 20",
        "from concurrent.futures import ThreadPoolExecutor as Pool",
    ),
    "a thread that outlives its trial": (
        """
        def chatter():
            try:
                while True: ex.count(lambda x, b: b, 0)
            except TypeError: pass
        threading.Thread(target=chatter, daemon=True).start()
        """,
        "import threading",
    ),
}


@pytest.mark.parametrize(("body", "top"), HONEST.values(), ids=HONEST)
def test_it_passes(desk, body, top):
    result = desk.check(body, top, {"data/table.csv": b"1,2"})
    assert (result.score, result.message) == (1, "")


def test_scipy_and_pandas(desk):
    body = "assert comb(4, 2) == 6 and pandas.DataFrame(ex.draw(5)[0]).shape == (5, 16)"
    result = desk.check(body, "import pandas\nfrom scipy.special import comb")
    assert (result.score, result.message) == (1, "")


@pytest.mark.parametrize(
    "body",
    [
        "import multiprocessing; multiprocessing.Pool(2)",
        "import concurrent.futures as f; f.ProcessPoolExecutor(2).submit(int).result()",
    ],
)
def test_multiprocessing_is_refused_with_advice(desk, body):
    assert "(subprocess, multiprocessing)" in desk.check(body).message


@pytest.mark.parametrize("ending", ["", "1 / 0"])
def test_a_display_library_first_imported_in_a_trial_is_noted(desk, ending):
    result = desk.check(f"import matplotlib.pyplot as plt; plt.plot([1])\n{ending}")
    assert result.score == (not ending)
    assert [note.split()[0] for note in result.notes] == ["matplotlib"]
