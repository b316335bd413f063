# Gathers the libraries into the interface target percept_dependencies.
find_package(MPI REQUIRED COMPONENTS C)
find_package(PkgConfig REQUIRED)
add_library(percept_dependencies INTERFACE)

# One at a time: together, each would be looked for in the folders of those before it.
foreach(package glib-2.0>=2.68 yaml-0.1 libxxhash>=0.8 netcdf freetype2 harfbuzz fontconfig libpng openblas
    libexif sndfile>=1.1 soxr)
  string(REGEX MATCH "^[a-z]+" name "${package}")
  string(TOUPPER "${name}" name)
  pkg_check_modules(${name} REQUIRED IMPORTED_TARGET "${package}")
  target_link_libraries(percept_dependencies INTERFACE PkgConfig::${name})
endforeach()
pkg_search_module(PETSC REQUIRED IMPORTED_TARGET PETSc petsc)

# A loaded module shows itself in CMAKE_PREFIX_PATH or in one of these variables. Every name is tried
# in its folders before any is tried in the system's.
string(REPLACE ":" ";" module_folders "$ENV{PKG_CONFIG_PATH}:$ENV{LIBRARY_PATH}:$ENV{LD_LIBRARY_PATH}")
list(TRANSFORM module_folders REPLACE "/share/pkgconfig/*$" "/lib")
list(TRANSFORM module_folders REPLACE "/pkgconfig/*$" "")
function(find_preferring_modules name)
  cmake_parse_arguments(PARSE_ARGV 1 "" "" HEADER "NAMES;PATH_SUFFIXES")
  find_library(${name}_LIBRARY NAMES ${_NAMES} NAMES_PER_DIR HINTS ${module_folders} REQUIRED)
  if(_HEADER)
    # The header must be this library's own.
    get_filename_component(folder "${${name}_LIBRARY}" DIRECTORY)
    find_path(${name}_INCLUDE_DIR ${_HEADER} PATHS "${folder}/../include" "${folder}/../../include"
      PATH_SUFFIXES ${_PATH_SUFFIXES} NO_DEFAULT_PATH)
    find_path(${name}_INCLUDE_DIR ${_HEADER} PATH_SUFFIXES ${_PATH_SUFFIXES} REQUIRED)
  endif()
endfunction()
find_preferring_modules(SCALAPACK NAMES scalapack-openmpi scalapack)
find_preferring_modules(HDF5 NAMES hdf5_serial hdf5 HEADER hdf5.h PATH_SUFFIXES hdf5/serial)
# GSL's own pkg-config file would put its slow CBLAS ahead of OpenBLAS.
find_preferring_modules(GSL NAMES gsl HEADER gsl/gsl_cdf.h)

# Stops if the libraries that follow `pattern` bring in two of a kind, which would link
# but fail when the program runs.
function(require_one kind pattern)
  foreach(library IN LISTS ARGN)
    execute_process(COMMAND "${CMAKE_OBJDUMP}" -p "${library}" OUTPUT_VARIABLE header ERROR_QUIET)
    string(REGEX MATCHALL "(SONAME|NEEDED) +${pattern}\\.so[.0-9]*" names "${header}")
    list(TRANSFORM names REPLACE "^[A-Z]+ +" "")
    foreach(name IN LISTS names)
      if(NOT first_name)
        set(first_name "${name}")
        set(first_library "${library}")
      elseif(NOT name STREQUAL first_name)
        message(FATAL_ERROR "Two builds of ${kind} would be linked: ${first_name} for "
          "${first_library}, and ${name} for ${library}. Load modules that were built for each "
          "other, and configure again in an empty build folder.")
      endif()
    endforeach()
  endforeach()
endfunction()
require_one(MPI "libmpi(ch|_cray|_gnu[_0-9]*)?"
  ${MPI_C_LIBRARIES} ${SCALAPACK_LIBRARY} ${HDF5_LIBRARY} ${PETSC_LINK_LIBRARIES} ${NETCDF_LINK_LIBRARIES})
# percept calls the HDF5 that NetCDF writes with. PETSc may have another, which goes unused.
require_one(HDF5 "libhdf5(_serial|_openmpi|_mpich)?" ${HDF5_LIBRARY} ${NETCDF_LINK_LIBRARIES})

target_include_directories(percept_dependencies SYSTEM INTERFACE "${HDF5_INCLUDE_DIR}" "${GSL_INCLUDE_DIR}")
target_link_libraries(percept_dependencies INTERFACE
  PkgConfig::PETSC "${HDF5_LIBRARY}" "${SCALAPACK_LIBRARY}" "${GSL_LIBRARY}"
  MPI::MPI_C m)
