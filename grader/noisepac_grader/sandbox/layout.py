"""What the grader and the template agree on about the sandbox's temporary folder."""

import os
from contextlib import suppress

JAIL = "jail"
WORKSPACES = f"{JAIL}/noisepac-work"
TEMPLATE_LOG = "template.log"
# The time on every staged file and folder. A worker cannot set times, so any other marks its work.
STAGED_AT = 1_000_000_000


def remove_tree(path: str | os.PathLike[str]) -> None:
    import shutil  # Kept out of the template until its last moment, since it slows every fork.

    with suppress(RecursionError):
        shutil.rmtree(path, ignore_errors=True)
