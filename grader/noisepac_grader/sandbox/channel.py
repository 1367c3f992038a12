"""The worker's end of the line to the grader. A frame is its length, then its bytes."""

import os
import struct

HEADER = struct.Struct("<Q")


class Channel:
    def __init__(self, incoming: int, outgoing: int) -> None:
        # Buffered, so that a small frame and its header take one system call.
        self._read = open(incoming, "rb", buffering=1 << 16, closefd=False).read  # noqa: SIM115
        self._outgoing = outgoing

    def send(self, frame: bytes) -> None:
        data = HEADER.pack(len(frame)) + frame
        try:
            sent = os.write(self._outgoing, data)
            while sent < len(data):
                sent += os.write(self._outgoing, memoryview(data)[sent:])
        except ConnectionError:
            raise EOFError("The grader is gone.") from None

    def receive(self) -> bytes:
        try:
            (size,) = HEADER.unpack(self._read(HEADER.size))
            frame = self._read(size)
            if len(frame) == size:
                return frame
        except (ConnectionError, struct.error):
            pass
        raise EOFError("The grader is gone.")
