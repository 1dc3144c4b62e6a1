# What `cmake --install` puts where, and the packages that CPack makes of it.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

# The job scripts look for the program in ../../../bin, so these two places are not for choosing.
set(programs bin)
set(data share/skerry)
set(generated "${PROJECT_BINARY_DIR}/packaging")

install(TARGETS skerry DESTINATION ${programs})
install(TARGETS skerry_engine DESTINATION ${CMAKE_INSTALL_LIBDIR})
install(TARGETS skerry_program DESTINATION ${CMAKE_INSTALL_LIBDIR}/skerry)

include(packaging/data.cmake)
install(FILES analysis/pyproject.toml DESTINATION ${data}/analysis)
install(DIRECTORY analysis/src/skerry DESTINATION ${data}/analysis/src PATTERN __pycache__ EXCLUDE)
install(FILES packaging/completion.bash DESTINATION share/bash-completion/completions RENAME skerry)

# The program writes its own schema and man page. That waits for the install, so that a build never
# has to run what it has built.
configure_file(packaging/describe.cmake.in "${generated}/describe.cmake" @ONLY)
install(CODE "set(program \"$<TARGET_FILE:skerry>\")")
install(SCRIPT "${generated}/describe.cmake")
install(FILES "${generated}/schema.json" DESTINATION ${data})
install(FILES "${generated}/skerry.1" DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)

# The libraries are static, which lets the API's structs grow from one release to the next.
set(package "${CMAKE_INSTALL_LIBDIR}/cmake/skerry")
set(dependencies)
foreach(library ${HDF5_HL_LIBRARIES} ${HDF5_LIBRARIES} ${MPI_C_LIBRARIES} "${CJSON_LIBRARY}"
                ${ICONV_LIBRARY} ${OpenMP_C_LIBRARIES} ${CMAKE_THREAD_LIBS_INIT} ${CMAKE_DL_LIBS} m)
  # An HDF5 that was itself built with CMake is found as targets, which the caller will not have.
  if(TARGET "${library}")
    get_target_property(library "${library}" LOCATION)
  endif()
  list(APPEND dependencies "${library}")
endforeach()
list(REMOVE_DUPLICATES dependencies)
install(TARGETS skerry_library skerry_model DESTINATION ${CMAKE_INSTALL_LIBDIR})
install(DIRECTORY "${SKERRY_HEADERS}/skerry" DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
configure_package_config_file(packaging/skerry-config.cmake.in "${generated}/skerry-config.cmake"
                              INSTALL_DESTINATION "${package}"
                              PATH_VARS CMAKE_INSTALL_LIBDIR CMAKE_INSTALL_INCLUDEDIR)
write_basic_package_version_file("${generated}/skerry-config-version.cmake"
                                 COMPATIBILITY AnyNewerVersion)
install(FILES "${generated}/skerry-config.cmake" "${generated}/skerry-config-version.cmake"
              packaging/skerry-plugin.cmake
        DESTINATION "${package}")

set(CPACK_GENERATOR TGZ)
# A Debian package can depend only on other packages, not on modules or conda.
list(FILTER dependencies EXCLUDE REGEX "^(/usr)?/lib/|^[^/]*$")
if(EXISTS /etc/debian_version AND NOT dependencies)
  list(APPEND CPACK_GENERATOR DEB)
endif()
set(CPACK_PACKAGE_FILE_NAME "skerry-${PROJECT_VERSION}-${CMAKE_SYSTEM_PROCESSOR}")
set(CPACK_PACKAGE_CONTACT "The Skerry developers")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Evolution experiments on archipelagos")
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION "An island-model simulator with the same results on any number of MPI ranks.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS python3)
if(SKERRY_MPI)
  string(PREPEND CPACK_DEBIAN_PACKAGE_DEPENDS "openmpi-bin, ")
endif()
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "python3-venv, ${hdf5_package}, libcjson-dev")
set(CPACK_SOURCE_GENERATOR "")
include(CPack)
