# `cmake --install` and CPack. Everything finds its neighbours by relative paths, so the tree can move.
set(CMAKE_INSTALL_LIBDIR lib CACHE PATH "Folder for the library")
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)
set(data share/percept)
set(package_files "${CMAKE_INSTALL_LIBDIR}/cmake/percept")

set_target_properties(percept percept_program PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
target_include_directories(percept INTERFACE $<INSTALL_INTERFACE:include>)
install(TARGETS percept_program RUNTIME DESTINATION bin)
install(TARGETS percept EXPORT percept LIBRARY DESTINATION "${CMAKE_INSTALL_LIBDIR}")
install(DIRECTORY include/ DESTINATION include)
install(EXPORT percept NAMESPACE percept:: FILE percept-config.cmake DESTINATION "${package_files}")
write_basic_package_version_file("${generated}/percept-config-version.cmake" COMPATIBILITY SameMajorVersion)
install(FILES "${generated}/percept-config-version.cmake" DESTINATION "${package_files}")
file(RELATIVE_PATH pkgconfig_to_prefix "/${CMAKE_INSTALL_LIBDIR}/pkgconfig" /)
configure_file(cmake/percept.pc.in "${generated}/percept.pc" @ONLY)
install(FILES "${generated}/percept.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")

install(PROGRAMS postproc/percept-report DESTINATION bin)
install(DIRECTORY postproc/percept DESTINATION ${data}/python PATTERN __pycache__ EXCLUDE)
# Under /usr, this is where Debian's Python looks.
file(MAKE_DIRECTORY "${generated}/python")
file(CREATE_LINK ../../../${data}/python/percept "${generated}/python/percept" SYMBOLIC)
install(FILES "${generated}/python/percept" DESTINATION lib/python3/dist-packages)
install(DIRECTORY examples DESTINATION ${data} FILES_MATCHING PATTERN *.ipynb PATTERN *.R)
install(DIRECTORY inputs DESTINATION ${data} FILES_MATCHING PATTERN *.yaml PATTERN *.csv PATTERN *.txt)
install(PROGRAMS jobs/submit jobs/job.sh DESTINATION ${data}/jobs)
install(FILES jobs/site.example.conf DESTINATION ${data}/jobs)
file(GLOB examples jobs/*.sbatch)
install(FILES ${examples} DESTINATION ${data}/jobs)
file(CREATE_LINK ../${data}/jobs/submit "${generated}/percept-submit" SYMBOLIC)
install(FILES "${generated}/percept-submit" DESTINATION bin)
install(FILES cmake/completion.bash DESTINATION share/bash-completion/completions RENAME percept)
install(FILES README.md CITATION.cff CHANGELOG.md DESTINATION share/doc/percept)
install(DIRECTORY docs DESTINATION share/doc/percept)

add_custom_command(TARGET percept_program POST_BUILD
  COMMAND "${CMAKE_COMMAND}" "-DPERCEPT=$<TARGET_FILE:percept_program>" "-DOUTPUT=${generated}/percept.1"
    -P "${PROJECT_SOURCE_DIR}/cmake/ManPage.cmake" VERBATIM)
install(FILES "${generated}/percept.1" DESTINATION share/man/man1)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The percept maintainers")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
string(JOIN ", " CPACK_DEBIAN_PACKAGE_DEPENDS
  openmpi-bin fonts-dejavu-core fonts-dejavu-extra pocketsphinx-en-us scowl python3 python3-xarray
  python3-netcdf4 python3-pandas python3-matplotlib python3-jinja2 python3-yaml)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "jupyter-notebook, fonts-noto-core, fonts-noto-cjk")
include(CPack)
