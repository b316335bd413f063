# Gathers the libraries into the interface target percept_dependencies.
find_package(MPI REQUIRED COMPONENTS C)
find_package(PkgConfig REQUIRED)
pkg_check_modules(BASE REQUIRED IMPORTED_TARGET
  glib-2.0>=2.68 yaml-0.1 libxxhash>=0.8 netcdf freetype2 harfbuzz fontconfig libpng openblas)
pkg_search_module(PETSC REQUIRED IMPORTED_TARGET PETSc petsc)
pkg_search_module(HDF5 REQUIRED IMPORTED_TARGET hdf5-serial hdf5)
# GSL's own pkg-config file would put its slow CBLAS ahead of OpenBLAS.
find_library(GSL_LIBRARY gsl REQUIRED)
find_path(GSL_INCLUDE_DIR gsl/gsl_cdf.h REQUIRED)
find_library(SCALAPACK_LIBRARY NAMES scalapack-openmpi scalapack REQUIRED)

add_library(percept_dependencies INTERFACE)
target_include_directories(percept_dependencies SYSTEM INTERFACE "${GSL_INCLUDE_DIR}")
target_link_libraries(percept_dependencies INTERFACE
  PkgConfig::BASE PkgConfig::PETSC PkgConfig::HDF5 "${SCALAPACK_LIBRARY}" "${GSL_LIBRARY}"
  MPI::MPI_C m)
