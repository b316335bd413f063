"""A `percept serve` that keeps one model loaded. src/cli/messages.h has the form of messages."""

import contextlib
import fcntl
import io
import os
import struct
import subprocess
import tempfile
import weakref
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import IO, Any, cast

import numpy as np
from numpy.typing import NDArray

from . import program
from .arrays import Contents
from .program import Error

Parts = list[tuple[str, Contents]]
LENGTH = struct.Struct("=Q")
PIPE_BYTES = 1 << 20


@dataclass
class Array:
    dimensions: list[str]
    values: NDArray[Any]
    attributes: dict[str, str]


@dataclass
class Answer:
    arrays: dict[str, Array] = field(default_factory=dict)
    table: str = ""
    notes: str = ""
    error: Error | None = None


def text_parts(**texts: object) -> Parts:
    return [(name, [os.fsencode(str(text))]) for name, text in texts.items() if text is not None]


def _add_array(answer: Answer, head: str, values: NDArray[Any]) -> None:
    name, units, meaning, *axes = head.split("\n")
    lengths = {axis: int(length) for axis, length in map(str.split, axes)}
    attributes = {key: text for key, text in (("units", units), ("long_name", meaning)) if text}
    answer.arrays[name] = Array([*lengths], values.reshape([*lengths.values()]), attributes)


def _end(process: "subprocess.Popen[bytes]", owner: int, files: Iterable[IO[bytes]]) -> None:
    """A forked Python lets go of its parent's process, and leaves it running."""
    if os.getpid() == owner:
        process.kill()
        process.wait()
    else:
        process.returncode = 0
    for file in files:
        file.close()


class Resident:
    """It serves one thread at a time. It ends with `end`, when it is collected, or with Python."""

    def __init__(self, model: str, folder: str | None) -> None:
        self._notes = tempfile.TemporaryFile(buffering=0)  # noqa: SIM115
        # In a session of its own, it does not hear the keyboard's interrupts.
        self.process = subprocess.Popen(
            program.command(["serve", model]),
            bufsize=0,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._notes,
            cwd=folder,
            env=program.environment(),
            start_new_session=True,
        )
        assert self.process.stdin and self.process.stdout
        self._requests = self.process.stdin
        self._answers = io.BufferedReader(cast(io.RawIOBase, self.process.stdout))
        self._is_between_messages = False
        files = [self._requests, self.process.stdout, self._notes]
        self.end: Callable[[], object] = weakref.finalize(
            self, _end, self.process, os.getpid(), files
        )
        with contextlib.suppress(OSError):
            for pipe in (self._requests, self._answers):
                fcntl.fcntl(pipe, fcntl.F_SETPIPE_SZ, PIPE_BYTES)

    def is_ready(self) -> bool:
        return self._is_between_messages and self.process.poll() is None

    def ask(self, request: Parts | None) -> Answer:
        """Without a request, the answer is the first, which describes the model."""
        self._is_between_messages = False
        try:
            if request is not None:
                self._send(request)
            answer = self._receive()
        except (BrokenPipeError, EOFError):
            raise self._failure() from None
        except BaseException:
            self.end()  # it may have long to work yet, and nobody awaits the answer
            raise
        self._is_between_messages = True
        return answer

    def _send(self, request: Parts) -> None:
        small = bytearray()
        for name, contents in request:
            small += name.encode() + b"\n" + LENGTH.pack(sum(map(len, contents)))
            for piece in contents:
                if len(small) + len(piece) < PIPE_BYTES:
                    small += piece
                    continue
                self._write(small)
                self._write(piece)
                small = bytearray()
        self._write(small + b"\n")

    def _write(self, data: bytes | bytearray | memoryview) -> None:
        rest = memoryview(data)
        while rest:
            rest = rest[self._requests.write(rest) :]

    def _read(self, count: int) -> NDArray[np.uint8]:
        data = np.empty(count, np.uint8)
        if self._answers.readinto(data.data) < count:
            raise EOFError
        return data

    def _receive(self) -> Answer:
        answer = Answer()
        texts: dict[str, str] = {}
        while (name := self._answers.readline()) != b"\n":
            data = self._read(*LENGTH.unpack(self._read(LENGTH.size).data))
            if name == b"floats\n":
                _add_array(answer, texts["array"], data.view(np.float32))
                continue
            text = texts[name.decode().strip()] = str(data.data, errors="replace")
            if name == b"texts\n":
                _add_array(answer, texts["array"], np.array(text.split("\0")[:-1], object))
        answer.table, answer.notes = texts.get("table", ""), self._take_notes()
        if status := int(texts["status"]):
            answer.error = Error(texts["error"], status)
        return answer

    def _take_notes(self) -> str:
        """The process shares the file's position, and writes nothing between requests."""
        if not self._notes.tell():
            return ""
        self._notes.seek(0)
        notes = self._notes.read()
        self._notes.seek(0)
        self._notes.truncate()
        return notes.decode(errors="replace")

    def _failure(self) -> Error:
        failure = program.failure(self.process.wait(), self._take_notes())
        self.end()
        return failure
