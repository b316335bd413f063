"""NetCDF and matplotlib serve only one thread at a time."""

import ctypes
import threading
from collections.abc import Iterator
from contextlib import contextmanager

import netCDF4

_LOCK = threading.RLock()
_NETCDF = ctypes.CDLL(netCDF4._netCDF4.__file__)


def _silence_hdf5() -> None:
    """HDF5 prints errors that NetCDF expects, except in the one thread that first opened a file."""
    _NETCDF.H5Eset_auto2(ctypes.c_int64(0), None, None)


@contextmanager
def sole_use_of_libraries() -> Iterator[None]:
    with _LOCK:
        _silence_hdf5()
        yield


# The importing thread may go on to open files itself, after one of a pool was the first.
_silence_hdf5()
