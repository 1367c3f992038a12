import sys

import pytest
from tests.grader.safety.tiny_course import Desk


@pytest.fixture(scope="session")
def desk(tmp_path_factory):
    if sys.platform != "linux":
        pytest.skip("grading with a secret needs confinement")
    desk = Desk(tmp_path_factory.mktemp("course"))
    with desk.grader:
        yield desk
