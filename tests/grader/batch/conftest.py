import sys

import pytest
from tests.grader.batch.classroom import Classroom


@pytest.fixture
def room(tmp_path):
    if sys.platform != "linux":
        pytest.skip("a batch needs confinement")
    return Classroom(tmp_path)
