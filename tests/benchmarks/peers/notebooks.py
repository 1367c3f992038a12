"""The class that is graded: two of every ten answers are wrong."""

from pathlib import Path

import nbformat
from nbformat import v4

CHECK = Path(__file__).with_name("plain_check.py").read_text()
ONE_DRAW = "X, y = ex.draw(20_000)"
SINGLE_DRAWS = "X, y = map(np.array, zip(*[ex.draw() for _ in range(20_000)]))"
_ANSWER = '''import numpy as np


def learn(ex, n):
    """Answer {number}."""
    {draw}
    clean = (y - {eta}) / (1 - 2 * {eta})
    ones = clean @ X / len(y)
    return [(j, 1) for j in range(n) if clean.mean() - ones[j] < 0.03] + [
        (j, 0) for j in range(n) if ones[j] < 0.03
    ]
'''


def expected_marks(count):
    return {f"s{number:04}": float(number % 5 != 4) for number in range(count)}


def answers(count, draw):
    """A wrong answer does not correct for the noise."""
    marks = expected_marks(count)
    return {name: _ANSWER.format(number=name, draw=draw, eta=0.2 * right) for name, right in marks.items()}


def write_notebook(file, cells):
    file.parent.mkdir(parents=True, exist_ok=True)
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    nbformat.write(v4.new_notebook(cells=cells, metadata={"kernelspec": kernel}), file)


def write_class(folder, sources):
    for name, source in sources.items():
        write_notebook(
            folder / f"{name}.ipynb", [v4.new_markdown_cell("# Homework"), v4.new_code_cell(source)]
        )
    return sorted(folder.iterdir())
