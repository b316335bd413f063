"""NumPy's arrays as files that the program reads: pictures as .npy, and sound as WAV."""

import io
import numbers
import os
import struct
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any, Protocol

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from .program import Error

Contents = Sequence[bytes | memoryview]  # the pieces of a file
PICTURE_COLUMN, SOUND_COLUMNS = "image", ("audio", "masker")
MOST_CHANNELS, MOST_COLOURS = 8, 4
WAV_INTEGERS, WAV_FLOATS, LONGEST_WAV = 1, 3, 2**31


class Keeper(Protocol):
    """Somewhere that the program finds files."""

    largest_stack: float  # in bytes

    def keep(self, name: str, suffix: str, contents: Contents) -> str:
        """Returns what a table is to call the file, which may be `name`."""


def is_array(cell: object) -> bool:
    if isinstance(cell, np.ndarray | list | tuple):
        return True
    converts = hasattr(cell, "__array__") or hasattr(cell, "__array_interface__")
    return converts and not np.isscalar(cell)


def column_kind(name: object) -> str:
    return str(name).strip().lower()


def _numbers(name: str, given: object) -> NDArray[Any]:
    if np.ma.is_masked(given):  # type: ignore[no-untyped-call]
        raise Error(f"{name} has masked values; fill them in")
    try:
        array = np.asarray(given, object if isinstance(given, list | tuple) else None)
        if array.dtype == object and all(
            isinstance(v, numbers.Real | np.bool_) for v in array.flat
        ):
            array = np.array(array.tolist())
    except (TypeError, ValueError, RuntimeError) as error:
        raise Error(f"{name} is not an array of numbers: {error}") from None
    if array.dtype.kind not in "buif":
        raise Error(f"{name} must be an array of real numbers, with rows of one length")
    return array


def _depth(given: Any) -> int:  # noqa: ANN401
    """The dimensions of an array or, by their first items, of lists within lists."""
    if isinstance(given, list | tuple):
        return 1 + _depth(given[0]) if given else 1
    return int(np.ndim(given)) if is_array(given) else 0


def _is_several(given: Any, dimensions: int) -> bool:  # noqa: ANN401
    """Whether it lists stimuli or their names, and is not one stimulus written as a list."""
    if isinstance(given, np.ndarray | pd.Series) and given.dtype.kind in "OU" and given.ndim == 1:
        given = list(given)
    if not isinstance(given, list | tuple):
        return False
    return not given or not _is_numbers(given[0]) or _depth(given) > dimensions


def _is_numbers(given: object) -> bool:
    return is_array(given) or isinstance(given, numbers.Number | np.bool_)


def each_picture(name: str, given: Any, side: int | None = None) -> list[Any]:  # noqa: ANN401
    """The pictures of an argument that takes one, a stack or a list, or the paths of files."""
    if isinstance(given, str | os.PathLike):
        return [given]
    if _is_several(given, 2):
        return list(given)
    array = _numbers(name, given)
    if array.ndim == 2 and side and array.shape[1] == side * side:
        raise Error(f"{name} seems to have a picture in each row; use reshape(-1, {side}, {side})")
    if array.ndim not in (2, 3) or array.shape[-1] <= MOST_COLOURS:
        raise Error(
            f"{name} has the shape {array.shape}, but must be rows x columns, or pictures x rows x "
            "columns, with one value for each pixel and no axis for colours"
        )
    return [array] if array.ndim == 2 else list(array)


def each_sound(name: str, given: Any) -> list[Any]:  # noqa: ANN401
    """The same for sound. A matrix is one sound if it has so few columns that they are channels."""
    if isinstance(given, str | os.PathLike):
        return [given]
    if isinstance(given, tuple) and sorted(map(_depth, given[:3])) in ([0, 1], [0, 2]):
        raise Error(f"{name} seems to hold a rate; give the samples alone, and the rate as rate=")
    if _is_several(given, 1):
        return list(given)
    array = _numbers(name, given)
    is_one = array.ndim < 2 or (array.ndim == 2 and array.shape[1] <= MOST_CHANNELS)
    return [array] if is_one else list(array)


def _bytes_of(array: NDArray[Any]) -> memoryview:
    return np.ascontiguousarray(array).reshape(-1).view(np.uint8).data


def _npy(pictures: list[NDArray[Any]]) -> Contents:
    kind = pictures[0].dtype
    readable = np.dtype("f4") if kind.kind == "f" and kind.itemsize not in (4, 8) else kind
    stack = np.array(pictures, readable.newbyteorder("<"))
    header = io.BytesIO()
    description = {"descr": stack.dtype.str, "fortran_order": False, "shape": stack.shape}
    np.lib.format.write_array_header_1_0(header, description)  # type: ignore[no-untyped-call]
    return [header.getvalue(), _bytes_of(stack)]


def _wav(name: str, given: object, rate: object) -> Contents:
    samples = _numbers(name, given)
    if samples.ndim == 2 and samples.shape[0] <= MOST_CHANNELS < samples.shape[1]:
        samples = samples.T
    channels = samples.shape[1] if samples.ndim == 2 else 1
    if samples.ndim not in (1, 2) or not 1 <= channels <= MOST_CHANNELS:
        raise Error(
            f"{name} has the shape {samples.shape}, but must be samples, or samples x channels"
        )
    if not samples.size:
        raise Error(f"{name} is empty")
    if rate is None or pd.isna(rate):
        raise Error(f"{name} is an array, so it needs a rate in Hz, such as rate=16000")
    if not isinstance(rate, numbers.Real) or not 0 < float(rate) < 1e7 or float(rate) % 1:
        raise Error(f"the rate of {name} must be a whole number of Hz, not {rate!r}")
    is_pcm = samples.dtype.str[1:] in ("u1", "i2", "i4")
    with np.errstate(over="ignore"):  # the program refuses what is infinite
        samples = samples.astype(samples.dtype.newbyteorder("<") if is_pcm else "<f4", copy=False)
    if samples.nbytes > LONGEST_WAV:
        raise Error(f"{name} is far longer than a trial may be")
    hertz, frame = int(float(rate)), channels * samples.itemsize
    coding = WAV_INTEGERS if is_pcm else WAV_FLOATS
    form = struct.pack(
        "<HHIIHH", coding, channels, hertz, hertz * frame, frame, 8 * samples.itemsize
    )
    chunks = struct.pack("<4s4sI16s4sI", b"WAVE", b"fmt ", len(form), form, b"data", samples.nbytes)
    riff = struct.pack("<4sI", b"RIFF", len(chunks) + samples.nbytes)
    return [riff + chunks, _bytes_of(samples)]


def _keep_pictures(cells: list[Any], keeper: Keeper) -> list[Any]:
    """Pictures of one shape and type share a file."""
    names, pictures = list(cells), {}
    alike: defaultdict[object, list[int]] = defaultdict(list)
    for row, cell in enumerate(cells):
        if not is_array(cell):
            continue
        plain = type(cell) is np.ndarray and cell.dtype.kind in "buif"
        picture = pictures[row] = cell if plain else _numbers(f"<image>[{row}]", cell)
        if picture.ndim != 2:
            raise Error(
                f"<image>[{row}] has the shape {picture.shape}, but must be rows x columns, with "
                "one value for each pixel"
            )
        alike[picture.shape, picture.dtype].append(row)
    for rows in alike.values():
        most = int(min(len(rows), max(1, keeper.largest_stack / (pictures[rows[0]].nbytes + 1))))
        for first in range(0, len(rows), most):
            some = rows[first : first + most]
            name = "<image>" if len(some) == len(cells) else f"<images like {some[0]}>"
            file = keeper.keep(name, ".npy", _npy([pictures[row] for row in some]))
            for index, row in enumerate(some):
                names[row] = f"{file}[{index}]"
    return names


def _keep_sounds(kind: str, cells: list[Any], rates: list[Any], keeper: Keeper) -> list[Any]:
    names, kept = list(cells), {}
    for row, (cell, rate) in enumerate(zip(cells, rates, strict=True)):
        if not is_array(cell):
            continue
        if (id(cell), str(rate)) not in kept:
            name = f"<{kind}>[{row}]"
            kept[id(cell), str(rate)] = keeper.keep(name, ".wav", _wav(name, cell, rate))
        names[row] = kept[id(cell), str(rate)]
    return names


def keep_columns(columns: Mapping[Any, Any], keeper: Keeper) -> dict[Any, list[Any]]:
    """For each of a table's columns that has arrays, its cells with the names of their files."""
    names = {column_kind(name): name for name in columns}
    kept = {}
    for kind in (PICTURE_COLUMN, *SOUND_COLUMNS, "posteriors"):
        cells = list(columns[names[kind]]) if kind in names else []
        if not any(map(is_array, cells)):
            continue
        if kind == PICTURE_COLUMN:
            kept[names[kind]] = _keep_pictures(cells, keeper)
        elif kind in SOUND_COLUMNS:
            rate = names.get(f"{kind}_rate", names.get("rate"))
            rates = [None] * len(cells) if rate is None else list(columns[rate])
            kept[names[kind]] = _keep_sounds(kind, cells, rates, keeper)
        else:
            raise Error(f"{kind} must be the paths of tables, not arrays")
    return kept


def labelled_pictures(key: str, given: object) -> pd.DataFrame | None:
    """A table from (pictures, labels) or {label: pictures}; None for anything else."""
    if isinstance(given, Mapping) and given and all(map(_holds_numbers, given.values())):
        pairs = [(label, one) for label, some in given.items() for one in each_picture(key, some)]
        return pd.DataFrame(pairs, columns=["item", "image"])
    if not isinstance(given, list | tuple) or len(given) != 2 or not _holds_numbers(given[0]):
        if _holds_numbers(given):
            raise Error(f"{key} needs labels too; give (pictures, labels)")
        return None
    pictures, labels = each_picture(key, given[0]), given[1]
    if not (isinstance(labels, str | range) or is_array(labels)) or np.ndim(list(labels)) != 1:
        raise Error(f"{key} must be (pictures, labels), with one label for each picture")
    if len(pictures) != len(labels):
        raise Error(f"{key} has {len(pictures)} pictures, but {len(labels)} labels")
    return pd.DataFrame(zip(labels, pictures, strict=True), columns=["item", "image"])


def _holds_numbers(given: Any) -> bool:  # noqa: ANN401
    """Whether it is an array of pictures or a list of them, and not a list of a factor's levels."""
    if isinstance(given, list | pd.Series) and len(given):
        return all(map(_is_numeric, given))
    return _is_numeric(given)


def _is_numeric(given: Any) -> bool:  # noqa: ANN401
    is_plain = is_array(given) and not isinstance(given, list | tuple | pd.DataFrame)
    return is_plain and np.ndim(given) > 1
