import pytest
from tests.grader.submission.handing_in import GOOD, loaded, notebook, result


def test_an_unused_import_is_not_even_tried():
    cell = f"import matplotlib, absent\nfrom google.colab import drive\ndrive.mount('/')\n{GOOD}"
    found = loaded({"hw.ipynb": notebook(cell)})
    assert (found.notes, found.functions["answer"](21)) == ([], 42)


@pytest.mark.parametrize(
    "body",
    [
        "import matplotlib.pyplot as plt; fig, (a, b) = plt.subplots(1, 2); a.plot(x); return 2 * x",
        "from tqdm.auto import tqdm; return sum(x for _ in tqdm(range(2), desc='trials'))",
        "import tqdm; return sum(x for _ in tqdm.trange(2))",
        "from tqdm import tqdm\n    with tqdm(total=2) as bar: bar.update(1); bar.n += 1\n    return 2 * x",
        "from rich import print; print(x); return 2 * x",
        "from termcolor import colored; print('a' + colored('b', 'red') + f'{colored(1):>9}'); return 2 * x",
        "from numba import njit, prange; return njit(cache=True)(njit(lambda: x * len(prange(2))))()",
        "import absent_library.part; return 2 * x",
        "try: import absent_library\n    except ImportError: return 2 * x",
        "try: import google.colab\n    except ImportError: return 2 * x",
    ],
)
def test_a_library_that_does_not_affect_the_result_is_not_missed(body):
    assert result({"hw.py": f"def answer(x):\n    {body}"}) == 42


@pytest.mark.parametrize(
    "use",
    [
        "absent.shuffle(x)",
        "absent.K * x",
        "1 if absent.FLAG else 0",
        "absent.K == 1",
        "list(plt.hist(x))",
        "plt.k() < 1",
    ],
)
def test_a_stand_in_never_makes_up_a_value(use):
    found = loaded(f"import absent, matplotlib.pyplot as plt\ndef answer(x): return {use}")
    with pytest.raises(ModuleNotFoundError, match=r"does not provide (absent|matplotlib)"):
        found.functions["answer"](1)
    assert len(found.notes) == 1
