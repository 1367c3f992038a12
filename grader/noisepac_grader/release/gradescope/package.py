"""The zip that staff upload to Gradescope."""

from importlib import resources

import msgspec

from noisepac_grader.batch.folder import SECRET
from noisepac_grader.release.archive import Files, zipped
from noisepac_grader.release.gradescope.container import CONTAINER_FILE, Container
from noisepac_grader.release.gradescope.report import nothing_graded

_SCRIPTS = {"setup.sh": "setup.sh", "run_autograder": "run_autograder.sh"}
_FOR_STUDENTS_CODE = ("scipy", "pandas")


def autograder_zip(course: Files, secret: bytes, container: Container, packages: tuple[str, ...]) -> bytes:
    # Read as text, since a checkout on Windows may have given them line ends that Bash refuses.
    scripts = {
        name: resources.files(__package__).joinpath(source).read_text(encoding="utf-8").encode()
        for name, source in _SCRIPTS.items()
    }
    ours = {
        SECRET: secret,
        CONTAINER_FILE: msgspec.json.encode(container),
        "requirements.txt": "\n".join([*_FOR_STUDENTS_CODE, *packages, ""]).encode(),
        "not-started.json": nothing_graded(
            "The autograder could not start, through no fault of this submission."
        ),
    }
    return zipped(scripts | ours | course, executable=scripts)
