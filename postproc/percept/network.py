"""A saved network that stays loaded, and is shown stimuli from memory."""

import math
import numbers
import os
import re
import secrets
import threading
import weakref
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import xarray as xr
import yaml
from numpy.typing import NDArray

from . import arrays, program, tables
from .arguments import (
    Folder,
    Stored,
    Table,
    check_settings,
    file_words,
    temporary_folder,
    value_text,
)
from .program import Error
from .resident import Answer, Array, Parts, Resident, text_parts
from .trials import gather_trials

_NETWORKS: "weakref.WeakSet[Network]" = weakref.WeakSet()


class _Parcel(Folder):
    """Holds files in memory, to be sent with a request."""

    largest_stack = math.inf

    def __init__(self, encoding: object) -> None:
        super().__init__(Path(), encoding)
        self.parts: Parts = []

    def keep(self, name: str, suffix: str, contents: arrays.Contents) -> str:
        self.parts.append((name, contents))
        return name

    def _store_plain(self, key: str, table: pd.DataFrame) -> str:
        return self.keep(f"<{key}>", ".csv", [self.encoded(key, tables.to_csv(table))])


def _working_directory() -> str | None:
    try:
        return os.getcwd()
    except FileNotFoundError:
        return None


def _plainly(said: str, has_table: bool) -> str:
    """Without the paths of the files in memory, or the lines of a table that the user never saw."""
    said = said.replace("./<", "<").replace("trials: <", "<").replace("Trials <trials>", "Trials")
    if has_table:
        return said
    said = re.sub(r"<trials>:\d+: (?=<\w+>)|<trials>: ", "", said)
    return re.sub(
        r"(?:<trials>:|(?<= on )line )(\d+)", lambda line: f"trial {int(line[1]) - 1}", said
    )


class Network:
    """What `percept.open` returns.

    Attributes:
        study: The keys with which it was trained, as text.
        labels: Its letters or its words.
        calls: The number of the next call's noise, which counts from 0. Set it back to replay.
    """

    def __init__(self, model: Stored, *, seed: int | None = None, quiet: bool = False) -> None:
        self._model = model.copy(deep=True) if isinstance(model, xr.Dataset) else model
        self._folder = _working_directory()
        self._seed, self._quiet = seed, quiet
        self._said: set[str] = set()
        self._closed = False
        self._lock = threading.Lock()
        self._resident: Resident | None = None
        self._identity = self._identify()
        self.calls = 0
        _NETWORKS.add(self)
        self._axes = self._start().arrays
        self.study: dict[str, Any] = yaml.load(
            self._axes.pop("study").values.item(), yaml.BaseLoader
        )
        self._keys = frozenset(self._axes.pop("key").values)
        self.labels: list[str] = [*next(iter(self._axes.values())).values] if self._axes else []

    def present(
        self,
        trials: Table | Mapping[str, object] | None = None,
        *,
        steps: bool = False,
        set: Mapping[str, object] | None = None,
        seed: int | None = None,
        **columns: object,
    ) -> pd.DataFrame:
        """Shows the network some stimuli, and returns a row for each, as `decode` does.

        Args:
            trials: A table, as for `decode`, or a dictionary of its columns. It may be left out.
            steps: Return a row for each phone and named word, not one for each trial.
            set: Test keys to change for this call, such as {"lesion": 0.2}.
            seed: Draw the noise and the lesion that `decode` draws with this seed.
            columns: Further columns of the trials, each with one value or one for each trial:

                images   A picture, a stack or a list of them, with 0 for the ground and 1 for ink.
                audio    A sound or a list of sounds, with their `rate` in Hz.
                labels   The right answers, which are the column `item` or, for words, `word`.

                Any other name, such as `phones`, `masker` or `snr`, is that column.
        """
        request = text_parts(variable="steps" if steps else None)
        return self._show(request, trials, columns, set, seed)[0]

    def activations(
        self,
        trials: Table | Mapping[str, object] | None = None,
        *,
        set: Mapping[str, object] | None = None,
        seed: int | None = None,
        **columns: object,
    ) -> xr.Dataset:
        """As `present`, but returns every layer, with the columns of `present` as coordinates.

        A letter network gives its `input`, `hidden_1` and so on, and `output`. A network of words
        gives the `field`, and each word's `score` and any `probability`, by position; and the same
        with the prefix `final_`, once the word has ended.
        """
        rows, answer = self._show(text_parts(activations=""), trials, columns, set, seed)
        layers = {name: _variable(array) for name, array in answer.arrays.items()}
        lengths = {
            axis: length
            for array in answer.arrays.values()
            for axis, length in zip(array.dimensions, array.values.shape, strict=True)
        }
        coordinates = {name: _variable(array) for name, array in self._axes.items()}
        coordinates |= {name: layers.pop(name) for name in ("phone", "time") if name in layers}
        if "position" in lengths:
            coordinates["position"] = ("position", np.arange(lengths["position"]) + 1)
        taken = {*layers, *coordinates, *lengths} - {"trial"}
        for name, column in rows.items():
            if column.dtype == object and any(map(arrays.is_array, column)):
                continue  # NetCDF could not store it
            while name in taken:
                name = f"{name}_given"
            taken.add(name)
            coordinates[name] = ("trial", column.to_numpy())
        return xr.Dataset(layers, coordinates)

    def draw(
        self,
        text: str,
        *,
        font: str | os.PathLike[str] | None = None,
        size: float = 1,
        angle: float = 0,
        x: int = 0,
        y: int = 0,
    ) -> NDArray[np.float32]:
        """A letter or a word as training draws it, with 0 for the ground and 1 for ink.

        Args:
            text: What to draw, in the case in which it is written.
            font: A family, a face such as "DejaVu Sans (bold)", or a file. By default it is the
                first of training.
            size: As a share of the usual size.
            angle: In degrees anticlockwise.
            x: Whole pixels to the right of the middle. Ink that leaves the image is lost.
            y: Whole pixels down.
        """
        if not isinstance(text, str | numbers.Integral) or "\0" in str(text):
            raise Error(f"draw takes one letter or word, not {text!r}")
        pose = {"size": size, "angle": angle, "x": x, "y": y}
        for name, value in pose.items():
            if not isinstance(value, numbers.Real):
                raise Error(f"{name} must be a number, not {value!r}")
            if name in ("x", "y") and not float(value).is_integer():
                raise Error(f"{name} must be a whole number of pixels, not {value}")
        request = text_parts(draw=text, font=font, **{k: float(v) for k, v in pose.items()})
        with self._lock:
            return self._ask(request).arrays["image"].values

    def close(self) -> None:
        """Frees the network's memory. Dropping the last reference to it does so too."""
        with self._lock:
            self._closed = True
            self._let_go()

    def __enter__(self) -> "Network":
        return self

    def __exit__(self, *failure: object) -> None:
        self.close()

    def __repr__(self) -> str:
        kind = "letters" if "letter" in self._axes else "words"
        return f"<percept.Network of {len(self.labels)} {kind}{', closed' * self._closed}>"

    def __getstate__(self) -> dict[str, object]:
        return vars(self) | {"_lock": None, "_resident": None}

    def __setstate__(self, state: dict[str, object]) -> None:
        vars(self).update(state)
        _NETWORKS.add(self)
        self._become_a_copy()

    def _become_a_copy(self) -> None:
        """It loads the model when it is first used, and never replays the original's noise."""
        self._lock = threading.Lock()
        self._let_go()
        self.calls = secrets.randbits(62)

    def _let_go(self) -> None:
        if self._resident:
            self._resident.end()
        self._resident = None

    def _identify(self) -> object:
        if isinstance(self._model, xr.Dataset):
            return None
        try:
            status = os.stat(os.path.join(self._folder or "", program.path_word(self._model)))
        except OSError:
            return None  # the program says what is wrong
        return status.st_size, status.st_mtime_ns

    def _start(self) -> Answer:
        self._let_go()
        if self._identify() != self._identity:
            raise Error(f"{self._model} has changed since it was opened; open it again")
        with temporary_folder() as folder:
            (word,) = file_words("model", [self._model], folder)
            is_copy = isinstance(self._model, xr.Dataset)
            place = str(folder.path) if is_copy else self._folder
            self._resident = Resident(
                program.path_word(Path(word).name) if is_copy else word, place
            )
            return self._pass_on(self._resident.ask(None))

    def _ask(self, request: Parts, has_table: bool = True) -> Answer:
        """With the lock held. A process that was interrupted or has died is replaced."""
        if self._closed:
            raise Error("the network is closed")
        if not (self._resident and self._resident.is_ready()):
            self._start()
        assert self._resident
        answer = self._resident.ask(text_parts(folder=_working_directory()) + request)
        return self._pass_on(answer, has_table)

    def _pass_on(self, answer: Answer, has_table: bool = True) -> Answer:
        """Each note is printed only once, however long the loop."""
        for line in answer.notes.splitlines():
            if line not in self._said:
                self._said.add(line)
                program.pass_on(_plainly(line, has_table), self._quiet)
        if answer.error:
            raise Error(_plainly(str(answer.error), has_table), answer.error.status)
        return answer

    def _show(
        self,
        request: Parts,
        trials: Table | Mapping[str, object] | None,
        columns: Mapping[str, object],
        changes: Mapping[str, object] | None,
        seed: int | None,
    ) -> tuple[pd.DataFrame, Answer]:
        changes = changes or {}
        check_settings(changes)
        if keys := self._keys.intersection(columns) - {"images", "labels"}:
            raise Error(f"{min(keys)} is a key of the study; give it as set={{{min(keys)!r}: ...}}")
        side = int(self.study["image_size"]) if "image_size" in self.study else None
        if not side and "images" in columns:
            raise Error("a network of words is shown no pictures; give word, phones or audio")
        if "audio" in columns and self.study.get("ear") == self.study.get("recordings") == "none":
            raise Error("the network has no ear, so it takes no audio; train one with ear: english")
        table, left_out = gather_trials(trials, columns, side)
        parcel = _Parcel(changes.get("encoding", self.study.get("encoding")))
        request += text_parts(trials=value_text("trials", table, parcel))
        for key, value in changes.items():
            request += text_parts(set=f"{key}={value_text(key, value, parcel)}")
        chosen = self._seed if seed is None else seed
        request += text_parts(seed=None if chosen is None else value_text("seed", chosen, parcel))
        with self._lock:
            request += text_parts(repeat=self.calls if seed is None else 0)
            answer = self._ask(request + parcel.parts, trials is not None)
            self.calls += seed is None
        if not isinstance(table, pd.DataFrame):
            return tables.from_csv(answer.table), answer
        own = tables.columns_of(table)
        return tables.from_csv_of_trials(answer.table, own, parcel.arrays, left_out), answer


def _variable(array: Array) -> tuple[Any, ...]:
    return array.dimensions, array.values, array.attributes


def _after_fork() -> None:
    for network in _NETWORKS:
        network._become_a_copy()


os.register_at_fork(after_in_child=_after_fork)


def open(model: Stored, *, seed: int | None = None, quiet: bool = False) -> Network:
    """Loads a saved network once, for many quick calls. It is also a context manager.

    Args:
        model: A file that `run` saved with `save_model`, or a Dataset of one.
        seed: For the noise and the lesions of all its calls. By default it is the study's.
        quiet: Show only warnings.
    """
    return Network(model, seed=seed, quiet=quiet)
