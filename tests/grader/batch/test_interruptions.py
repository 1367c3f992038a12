import errno
import io
import itertools
import os
import signal
import time
from pathlib import Path

import pytest
from tests.grader.batch.classroom import varied_class

from noisepac_grader.batch.folder import locked_folder


@pytest.fixture
def undisturbed(room):
    room.hand_in(varied_class(12))
    room.batch()
    outputs, room.out = room.outputs(), room.root / "disturbed"
    return outputs


def test_kills_and_ctrl_c_change_nothing(room, undisturbed):
    with room.start(
        start_new_session=True, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
    ) as process:
        while not room.saved() and process.poll() is None:
            time.sleep(0.002)
        os.killpg(process.pid, signal.SIGINT)
        assert process.communicate(timeout=60)[0].split()[0] == "Stopped."
    assert room.kill_at_random(3, longest_wait=0.02) > 0
    assert " 0 unchanged" not in room.batch()
    assert room.outputs() == undisturbed


class FillingFile(io.FileIO):
    """Takes half of what it is given, as a disk does when it fills."""

    def write(self, data):
        super().write(data[: len(data) // 2])
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))


@pytest.mark.parametrize("good_writes", [0, 5, 18, 26, 27])
def test_a_full_disk_changes_nothing(room, undisturbed, monkeypatch, good_writes):
    writes, real_open = itertools.count(), Path.open

    def filling(path, mode="r", **options):
        full = mode == "wb" and next(writes) >= good_writes
        return FillingFile(path, mode) if full else real_open(path, mode, **options)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "open", filling)
        assert "No space left on device" in room.batch(status=2)
    saved = room.saved()
    output = room.batch()
    assert f"{saved} unchanged" in output and "edited" not in output
    assert room.outputs() == undisturbed


def test_a_second_batch_on_one_folder_is_refused(room):
    room.hand_in(varied_class(1))
    with locked_folder(room.out), room.start() as process:
        assert "another batch is running" in process.communicate(timeout=60)[0]
    assert process.returncode == 2 and [file.name for file in room.out.rglob("*")] == [".noisepac", "lock"]
