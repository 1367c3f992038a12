"""Spreads tasks over forked processes, each with one tool that is costly to open."""

import os
import pickle
import select
import signal
import sys
import traceback
import warnings
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, closing, suppress
from dataclasses import dataclass
from typing import Any, BinaryIO, NoReturn, TypeVar

from noisepac_grader.errors import NotGraded

Tool = TypeVar("Tool")
Task = TypeVar("Task")
R = TypeVar("R")
Job = Callable[[Iterable[int]], Generator[Any, None, None]]

_SECONDS_TO_STOP = 2
_INDEX_BYTES = 8
# A child keeps these alive: collecting one would print the parent's buffered text a second time.
_INHERITED_STREAMS: list[object] = []


@dataclass(frozen=True)
class Lost:
    """Stands for the result of a task whose work raised an exception or whose process died."""

    reason: str


def available_cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def run(
    open_tool: Callable[[], AbstractContextManager[Tool]],
    work: Callable[[Tool, Task], R],
    tasks: Sequence[Task],
    jobs: int,
) -> Generator[tuple[Task, R | Lost], None, None]:
    """Start the tasks in order and yield each with its result as it finishes. Only results are pickled.

    `NotGraded` ends the run and reaches the caller. Any other fault costs one task, and the next gets a
    new tool. Closing the generator stops every process.
    """

    def job(indices: Iterable[int]) -> Generator[R | Lost, None, None]:
        with ExitStack() as opened:
            tools: list[Tool] = []
            for index in indices:
                result: R | Lost
                try:
                    tools = tools or [opened.enter_context(open_tool())]
                    result = work(tools[0], tasks[index])
                except NotGraded:
                    raise
                except Exception as error:
                    result, tools = Lost(_describe(error)), []
                    opened.close()
                yield result

    if jobs <= 1 or len(tasks) <= 1 or sys.platform != "linux":
        with closing(job(range(len(tasks)))) as results:
            yield from ((tasks[index], result) for index, result in enumerate(results))
    else:
        with closing(_in_children(job, len(tasks), jobs)) as finished:
            yield from ((tasks[index], result) for index, result in finished)


def _describe(error: Exception) -> str:
    place = traceback.extract_tb(error.__traceback__)[-1]
    return f"{type(error).__name__}: {error} ({os.path.basename(place.filename)}, line {place.lineno})"


@dataclass(eq=False)
class _Child:
    pid: int
    orders: BinaryIO
    results: BinaryIO
    task: int | None = None

    def give(self, task: int | None) -> None:
        """Send the next task, or with None let the child finish."""
        self.task = task
        if task is None:
            self.orders.close()
        else:
            with suppress(BrokenPipeError):  # its death shows when the result is read
                self.orders.write(task.to_bytes(_INDEX_BYTES))

    def ask_to_stop(self) -> None:
        self.orders.close()
        if self.task is not None:
            os.kill(self.pid, signal.SIGTERM)

    def reap(self) -> str:
        """Wait for the end of the process, briefly, and say how it ended."""
        if not _readable([self], _SECONDS_TO_STOP):
            os.kill(self.pid, signal.SIGKILL)
        self.orders.close()
        self.results.close()
        code = os.waitstatus_to_exitcode(os.waitpid(self.pid, 0)[1])
        return f"was stopped ({signal.strsignal(-code)})" if code < 0 else f"exited with status {code}"


def _readable(children: list[_Child], seconds: float | None = None) -> list[_Child]:
    by_descriptor = {child.results.fileno(): child for child in children}
    waiting = select.poll()
    for descriptor in by_descriptor:
        waiting.register(descriptor, select.POLLIN)
    return [by_descriptor[descriptor] for descriptor, _ in waiting.poll(seconds and 1000 * seconds)]


def _in_children(job: Job, count: int, jobs: int) -> Generator[tuple[int, Any], None, None]:
    waiting = deque(range(count))
    children: list[_Child] = []
    try:
        while True:
            while waiting and len(children) < jobs:
                _fork(job, children).give(waiting.popleft())
            if not (busy := [child for child in children if child.task is not None]):
                return
            for child in _readable(busy):
                task = child.task
                assert task is not None
                try:
                    result = pickle.load(child.results)
                except (EOFError, pickle.UnpicklingError):
                    children.remove(child)
                    result = Lost(f"the grading process {child.reap()}")
                else:
                    if isinstance(result, NotGraded):
                        raise result
                    child.give(waiting.popleft() if waiting else None)
                yield task, result
    finally:
        for child in children:
            child.ask_to_stop()
        for child in children:
            child.reap()


def _fork(job: Job, children: list[_Child]) -> _Child:
    parent = os.getpid()
    orders_in, orders_out = os.pipe()
    results_in, results_out = os.pipe()
    # A signal must not arrive before the child has its own handlers and the parent knows the child.
    mask = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT, signal.SIGTERM})
    try:
        with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
            pid = os.fork()  # other threads draw progress bars, whose locks the child never takes
        if pid == 0:
            os.close(orders_out)
            os.close(results_in)
            for sibling in children:
                sibling.orders.close()
                sibling.results.close()
            _serve(job, parent, orders_in, results_out)
        os.close(orders_in)
        os.close(results_out)
        children.append(_Child(pid, os.fdopen(orders_out, "wb", buffering=0), os.fdopen(results_in, "rb")))
        return children[-1]
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, mask)


def _serve(job: Job, parent: int, orders: int, results: int) -> NoReturn:
    """A child's whole life. It never returns into the code that forked it."""
    status = 1
    try:
        _detach(parent)
        with open(results, "wb", closefd=False) as channel:
            try:
                with closing(job(_orders(orders))) as finished:
                    for result in finished:
                        channel.write(pickle.dumps(result))
                        channel.flush()
            except NotGraded as error:
                channel.write(pickle.dumps(error))
        status = 0
    finally:
        os._exit(status)


def _orders(descriptor: int) -> Iterator[int]:
    while order := os.read(descriptor, _INDEX_BYTES):
        yield int.from_bytes(order)


def _detach(parent: int) -> None:
    """Die with the parent, leave Ctrl-C to it, and stop using its streams."""
    from noisepac_grader.sandbox.linux import libc

    libc.prctl(libc.PR_SET_PDEATHSIG, signal.SIGKILL)
    if os.getppid() != parent:
        sys.exit()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())  # unwinds, so that the tool is closed
    signal.pthread_sigmask(signal.SIG_UNBLOCK, {signal.SIGINT, signal.SIGTERM})
    _INHERITED_STREAMS.extend((sys.stdout, sys.stderr))
    sys.stdout = sys.stderr = os.fdopen(2, "w", buffering=1, errors="backslashreplace", closefd=False)
