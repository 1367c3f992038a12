"""The CPU time of the commands that a benchmark has run."""

import os
import resource
from contextlib import suppress


def children_cpu():
    with suppress(ChildProcessError):  # a process that a tool left behind counts too
        while True:
            os.wait()
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime
