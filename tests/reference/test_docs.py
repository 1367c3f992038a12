import re
from pathlib import Path

import noisepac.algorithms

PAGE = Path(__file__).parents[2] / "docs" / "library.md"


def test_the_examples_run_in_order():
    blocks = re.findall(r"```python\n(.*?)```", PAGE.read_text(encoding="utf-8"), re.DOTALL)
    assert blocks
    exec("\n".join(blocks), {})


def test_every_public_name_is_described():
    words = set(re.findall(r"\w+", PAGE.read_text(encoding="utf-8")))
    assert {*noisepac.__all__, *noisepac.algorithms.__all__} <= words
