import sys

import pytest
from tests.grader.sandbox.harness import IS_ROOT, NO_LANDLOCK, open_sandbox


@pytest.fixture(scope="session")
def landlocked(tmp_path_factory):
    if sys.platform != "linux":
        pytest.skip("confinement needs Linux")
    with open_sandbox(tmp_path_factory.mktemp("entry")) as sandbox:
        if sandbox.confinement != "landlock+seccomp":
            pytest.skip("this kernel has no Landlock")
        yield sandbox


@pytest.fixture(scope="session")
def jailed(tmp_path_factory):
    if not IS_ROOT:
        pytest.skip("needs root")
    with open_sandbox(tmp_path_factory.mktemp("entry"), NO_LANDLOCK) as sandbox:
        assert sandbox.confinement == "chroot+seccomp"
        yield sandbox


@pytest.fixture
def plain(tmp_path):
    with open_sandbox(tmp_path, plain=True) as sandbox:
        assert sandbox.confinement == "none"
        yield sandbox


@pytest.fixture(params=["landlocked", "jailed"])
def confined(request):
    return request.getfixturevalue(request.param)


@pytest.fixture(params=["landlocked", "plain"])
def either(request):
    """Each of the two ways in which the grader talks to a worker."""
    return request.getfixturevalue(request.param)
