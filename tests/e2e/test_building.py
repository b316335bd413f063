"""Which libraries CMake chooses where modules are loaded. The modules here are empty stand-ins."""

import re
from pathlib import Path

import pytest
from driver import ROOT, execute, write

CONFIGURE = ["cmake", "-S", ROOT, "-B", "build"]


def library(path: str, soname: str, *needed: Path) -> Path:
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    link = ["cc", "-shared", f"-Wl,-soname,{soname},--no-as-needed", "-o", path]
    execute([*link, write("empty.c", "int nothing;\n"), *needed])
    return Path(path).absolute()


def chosen(variable: str) -> Path:
    cache = Path("build/CMakeCache.txt").read_text()
    return Path(re.findall(rf"^{variable}:\w+=(.*)", cache, re.M)[0]).resolve()


@pytest.mark.parametrize(
    ("variable", "below"),
    [("CMAKE_PREFIX_PATH", ""), ("PKG_CONFIG_PATH", "lib/pkgconfig"), ("LD_LIBRARY_PATH", "lib")],
)
def test_a_modules_libraries_come_before_the_systems(variable: str, below: str) -> None:
    scalapack = library("module/lib/libscalapack.so", "libscalapack.so.2")
    hdf5 = library("module/lib/libhdf5.so", "libhdf5.so.310")
    library("module/lib/libnetcdf.so", "libnetcdf.so.22", hdf5)
    module = Path("module").resolve()
    write("module/include/hdf5.h", "")
    description = f"Name: netcdf\nDescription: -\nVersion: 4.9\nLibs: -L{module}/lib -lnetcdf\n"
    write("netcdf/netcdf.pc", description)
    env = {"PKG_CONFIG_PATH": str(Path("netcdf").resolve())}
    env[variable] = ":".join(filter(None, [str(module / below), env.get(variable)]))
    execute(CONFIGURE, env=env)
    assert chosen("SCALAPACK_LIBRARY") == scalapack.resolve()
    assert chosen("HDF5_LIBRARY") == hdf5.resolve()
    assert chosen("pkgcfg_lib_NETCDF_netcdf") == module / "lib" / "libnetcdf.so"
    assert chosen("HDF5_INCLUDE_DIR") == module / "include"


def test_two_mpis_are_never_linked() -> None:
    library("module/lib/libscalapack.so", "libscalapack.so.2", library("mpich.so", "libmpi.so.12"))
    said = execute(CONFIGURE, status=1, env={"CMAKE_PREFIX_PATH": str(Path("module").resolve())})
    message = " ".join(said.stderr.split())
    assert re.search(r"Two builds of MPI .* libmpi.so.12 for \S+/module/lib/libscalapack", message)


def test_hdf5_must_be_the_one_that_netcdf_uses() -> None:
    library("module/lib/libhdf5.so", "libhdf5.so.999")
    said = execute(CONFIGURE, status=1, env={"CMAKE_PREFIX_PATH": str(Path("module").resolve())})
    assert re.search(r"Two builds of HDF5 .* \S+libnetcdf", " ".join(said.stderr.split()))
