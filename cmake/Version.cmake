# Run at every build, so that results name the commit that made them.
execute_process(
  COMMAND git describe --always --dirty --abbrev=12 --exclude=*
  WORKING_DIRECTORY "${SOURCE}"
  OUTPUT_VARIABLE PERCEPT_COMMIT OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
if(NOT PERCEPT_COMMIT OR NOT EXISTS "${SOURCE}/.git")
  set(PERCEPT_COMMIT unknown)
endif()
configure_file("${SOURCE}/cmake/version.h.in" "${OUTPUT}" @ONLY)
