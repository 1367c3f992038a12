"""The process that has imported the worker's code, has never held a secret, and forks the workers.

It outlives a killed grader just long enough to end the workers and remove the temporary folder.
"""

import gc
import marshal
import os
import select
import signal
import socket
import time
from collections.abc import Callable
from contextlib import suppress
from typing import NoReturn

from noisepac_grader.sandbox.channel import Channel
from noisepac_grader.sandbox.entry import Serve, run
from noisepac_grader.sandbox.layout import remove_tree
from noisepac_grader.sandbox.linux.confine import CHANNEL, Confinement
from noisepac_grader.sandbox.linux.fork import Forked, fork_worker
from noisepac_grader.sandbox.linux.quota import Quota
from noisepac_grader.sandbox.linux.selftest import NothingHolds, choose_confinement

_IDLE_SECONDS = 0.5
_PATROL_SECONDS = 0.02


class _Worker:
    def __init__(self, forked: Forked, status: socket.socket, quota: Quota) -> None:
        self.pid, self.listener = forked
        self.status = status
        self.quota = quota
        self.excess = ""
        self.disk_was_full = False

    def kill(self) -> None:
        os.kill(self.pid, signal.SIGKILL)  # Not yet reaped, so the pid is still its own.


class _Server:
    def __init__(self, serve: Serve, control: socket.socket, confinement: Confinement) -> None:
        self._serve = serve
        self._control = control
        self._confinement = confinement
        self._workers: dict[int, _Worker] = {}
        self._handlers: dict[int, Callable[[int], None]] = {}
        self._poller = select.poll()
        self._next_patrol = 0.0
        self._wakeups, wake = os.pipe2(os.O_NONBLOCK)
        signal.set_wakeup_fd(wake)
        signal.signal(signal.SIGCHLD, lambda *_: None)
        self._watch(self._wakeups, self._reap)
        self._watch(control.fileno(), self._start)

    def run(self, grader: int) -> None:
        """Until the grader hangs up, or dies while a fork of it holds the line open."""
        try:
            while os.getppid() == grader:
                patrolling = bool(self._workers) and not self._confinement.listens
                ready = self._poller.poll(1000 * (_PATROL_SECONDS if patrolling else _IDLE_SECONDS))
                if ready:  # One at a time, since a handler may close the descriptors of the others.
                    descriptor, events = ready[0]
                    self._handlers[descriptor](events)
                if patrolling:
                    self._patrol()
        finally:
            for worker in self._workers.values():
                worker.kill()
                os.waitpid(worker.pid, 0)

    def _start(self, _: int) -> None:
        request, descriptors, *_unused = socket.recv_fds(self._control, 1 << 14, 3)
        if not request:
            raise EOFError
        workspace, memory_mb = marshal.loads(request)
        channel, output, status_descriptor = descriptors
        status = socket.socket(fileno=status_descriptor)
        try:
            forked = fork_worker(self._confinement, workspace, memory_mb, channel, output, self._work)
        except OSError as error:
            with status:
                return _tell(status, (0, str(error)))
        finally:
            os.close(channel)
            os.close(output)
        worker = _Worker(forked, status, Quota(forked.pid, workspace, self._confinement))
        self._workers[worker.pid] = worker
        self._watch(status_descriptor, lambda _: self._stop(worker))
        if (listener := worker.listener) is not None:
            self._watch(listener, lambda events: self._answer(worker, listener, events))
        return _tell(status, (worker.pid, ""))

    def _work(self) -> NoReturn:
        run(self._serve, Channel(CHANNEL, CHANNEL))

    def _stop(self, worker: _Worker) -> None:
        self._forget(worker.status.fileno())
        worker.disk_was_full |= worker.quota.disk_is_full()
        worker.kill()

    def _answer(self, worker: _Worker, listener: int, events: int) -> None:
        if not events & select.POLLIN:  # The worker is gone.
            self._forget(listener)
        else:
            worker.quota.answer(listener)
            worker.disk_was_full |= worker.quota.disk_is_full()

    def _patrol(self) -> None:
        if time.monotonic() >= self._next_patrol:
            self._next_patrol = time.monotonic() + _PATROL_SECONDS
            for worker in self._workers.values():
                worker.excess = worker.excess or worker.quota.excess()
                if worker.excess:
                    worker.kill()

    def _reap(self, _: int) -> None:
        os.read(self._wakeups, 4096)
        for worker in list(self._workers.values()):
            pid, wait_status = os.waitpid(worker.pid, os.WNOHANG)
            if not pid:
                continue
            del self._workers[pid]
            if worker.listener is not None:
                self._forget(worker.listener)
                os.close(worker.listener)
            self._forget(worker.status.fileno())
            status = os.waitstatus_to_exitcode(wait_status)
            with worker.status as line:
                _tell(line, (status, worker.quota.may_have_written, worker.excess, worker.disk_was_full))

    def _watch(self, descriptor: int, handler: Callable[[int], None]) -> None:
        self._handlers[descriptor] = handler
        self._poller.register(descriptor, select.POLLIN)

    def _forget(self, descriptor: int) -> None:
        if self._handlers.pop(descriptor, None):
            self._poller.unregister(descriptor)


def main(serve: Serve, control_descriptor: int, root: str, grader: int) -> NoReturn:
    control = socket.socket(fileno=control_descriptor)
    # Undo what the grader's own parent may have set, so that marks do not depend on it.
    os.umask(0o022)
    signal.pthread_sigmask(signal.SIG_SETMASK, [])
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    gc.freeze()  # Collections in a worker then leave the shared pages alone.
    try:
        confinement = choose_confinement(root)
    except NothingHolds as obstacle:
        _tell(control, ("none", str(obstacle)))
    else:
        _tell(control, (confinement.walls.name, ""))
        with suppress(EOFError, ConnectionError):
            _Server(serve, control, confinement).run(grader)
        remove_tree(root)
    os._exit(0)


def _tell(line: socket.socket, message: tuple[int | str, ...]) -> None:
    with suppress(ConnectionError):
        line.send(marshal.dumps(message))
