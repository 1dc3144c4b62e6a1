cmake_minimum_required(VERSION 3.18)
project(skerry VERSION 0.1.0 LANGUAGES NONE)

option(SKERRY_TESTS "Build the tests" OFF)
option(SKERRY_WERROR "Treat warnings as errors" OFF)
option(SKERRY_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(SKERRY_SANITIZE_THREADS "Build with ThreadSanitizer" OFF)
option(SKERRY_MPI "Build on MPI and parallel HDF5; otherwise for one process, on serial HDF5" ON)
option(SKERRY_MODEL_ONLY "Build only the layers that need neither MPI nor HDF5" OFF)
option(SKERRY_BUNDLE "Link HDF5 statically, for packaging/wheel/build.sh" OFF)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
include(packaging/dependencies.cmake)
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
# The program and the shared library are made of the same objects, whose calls nothing replaces.
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
add_compile_options(-fno-semantic-interposition)

# Fused multiply-add and fast maths would make results depend on the compiler and the CPU.
add_compile_options(-ffp-contract=off -fno-fast-math -fno-math-errno)
add_compile_options(-Wall -Wextra -Wshadow -Wformat=2 -Wstrict-prototypes -Wmissing-prototypes
                    -Wno-missing-field-initializers)
add_compile_definitions(_GNU_SOURCE)
if(SKERRY_WERROR)
  add_compile_options(-Werror)
endif()
if(SKERRY_SANITIZE)
  add_compile_options(-O1 -g1 -fno-omit-frame-pointer -fsanitize=address,undefined,float-cast-overflow
                      -fno-sanitize-recover=all)
  # gcc's stand-in stack frames are not aligned as its AVX-512 code expects.
  add_compile_options($<$<C_COMPILER_ID:GNU>:--param=asan-use-after-return=0>)
  add_link_options(-fsanitize=address,undefined)
endif()
if(SKERRY_SANITIZE_THREADS)
  add_compile_options(-O1 -g1 -fsanitize=thread)
  add_link_options(-fsanitize=thread)
endif()

# A folder under src/kinds is a kind.
file(GLOB kind_sources CONFIGURE_DEPENDS src/kinds/*/*.c)
foreach(source IN LISTS kind_sources)
  string(REGEX REPLACE ".*/([^/]+)/[^/]+$" "DO(\\1)" kind "${source}")
  list(APPEND kinds "${kind}")
endforeach()
list(REMOVE_DUPLICATES kinds)
list(JOIN kinds " " SKERRY_EACH_KIND)

# Sources unpacked inside some other repository must not take its commit for their own.
if(EXISTS "${PROJECT_SOURCE_DIR}/.git")
  execute_process(COMMAND git describe --always --dirty WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}"
                  OUTPUT_VARIABLE SKERRY_COMMIT OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
endif()
if(EXISTS "${PROJECT_SOURCE_DIR}/.git/logs/HEAD")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS .git/logs/HEAD)
endif()
if(SKERRY_MPI)
  set(SKERRY_HAS_MPI 1)
else()
  set(SKERRY_HAS_MPI 0)
endif()
configure_file(src/base/build_info.h.in generated/build_info.h @ONLY)
include(packaging/headers.cmake)

# By this link a program that is not installed finds its checkout, wherever it was built.
if(NOT PROJECT_BINARY_DIR STREQUAL PROJECT_SOURCE_DIR)
  file(CREATE_LINK "${PROJECT_SOURCE_DIR}/configs" "${PROJECT_BINARY_DIR}/configs" RESULT ignored SYMBOLIC)
endif()

file(GLOB model_sources CONFIGURE_DEPENDS
     src/base/*.c src/formats/*.c src/world/*.c src/kinds/*.c src/archipelago/*.c src/config/*.c
     src/python/*.c src/sim/*.c src/study/design*.c)
add_library(skerry_model STATIC ${model_sources} ${kind_sources})
target_include_directories(skerry_model PUBLIC include src "${PROJECT_BINARY_DIR}/generated")
target_include_directories(skerry_model SYSTEM PUBLIC "${CJSON_INCLUDE_DIR}" "${XXHASH_INCLUDE_DIR}")
target_link_libraries(skerry_model PUBLIC "${CJSON_LIBRARY}" ${ICONV_LIBRARY} m OpenMP::OpenMP_C
                                          ${CMAKE_DL_LIBS})

if(NOT SKERRY_MODEL_ONLY)
  # A file whose name ends in _mpi.c has one in _serial.c to stand in for it.
  file(GLOB library_sources CONFIGURE_DEPENDS
       src/parallel/*.c src/store/*.c src/run/*.c src/study/*.c src/cli/process/*.c)
  list(REMOVE_ITEM library_sources ${model_sources})
  if(SKERRY_MPI)
    list(FILTER library_sources EXCLUDE REGEX "_serial[.]c$")
  else()
    list(FILTER library_sources EXCLUDE REGEX "_mpi[.]c$")
  endif()
  add_library(skerry_library STATIC ${library_sources})
  set_target_properties(skerry_library PROPERTIES OUTPUT_NAME skerry)
  target_include_directories(skerry_library SYSTEM PUBLIC ${HDF5_INCLUDE_DIRS})
  target_link_libraries(skerry_library PUBLIC skerry_model ${HDF5_HL_LIBRARIES} ${HDF5_LIBRARIES}
                                              Threads::Threads)
  if(SKERRY_MPI)
    target_link_libraries(skerry_library PUBLIC MPI::MPI_C)
  endif()

  # The live simulation alone, for Python. Above the model, the linker takes only what skerry/sim.h
  # needs, so it has nothing of src/cli/process.
  file(GLOB engine_sources CONFIGURE_DEPENDS src/run/*_api.c src/study/*_api.c)
  add_library(skerry_engine SHARED ${engine_sources})
  # A plugin may call what nothing here does.
  set(whole_model -Wl,--whole-archive skerry_model -Wl,--no-whole-archive)
  target_link_libraries(skerry_engine PRIVATE ${whole_model} skerry_library)
  target_link_options(skerry_engine PRIVATE LINKER:-Bsymbolic
                      "LINKER:--version-script=${PROJECT_SOURCE_DIR}/packaging/engine.map")

  file(GLOB cli_sources CONFIGURE_DEPENDS src/cli/*.c)
  add_library(skerry_cli OBJECT ${cli_sources})
  target_link_libraries(skerry_cli PUBLIC skerry_library)
  add_executable(skerry)
  target_link_libraries(skerry PRIVATE ${whole_model} skerry_cli)
  # A plugin is linked to the engine. The program takes the engine's name, and so its place.
  target_link_options(skerry PRIVATE LINKER:--export-dynamic,-soname,libskerry_engine.so)

  # The whole program for Python, to run what is defined there. It too takes the engine's place.
  add_library(skerry_program MODULE ${engine_sources})
  target_link_libraries(skerry_program PRIVATE ${whole_model} skerry_cli)
  target_link_options(skerry_program PRIVATE LINKER:-Bsymbolic,-soname,libskerry_engine.so
                      "LINKER:--version-script=${PROJECT_SOURCE_DIR}/packaging/program.map")
  add_dependencies(skerry skerry_engine skerry_program) # Python looks for them beside the program

  # They keep to the MPI and HDF5 that they were built with, whatever modules are loaded later. A
  # path that CMake meant to rewrite at the install would end in a colon, and so have them load
  # libraries from the working folder.
  set_target_properties(skerry skerry_engine skerry_program PROPERTIES
                        INSTALL_RPATH_USE_LINK_PATH ON BUILD_WITH_INSTALL_RPATH ON)
  configure_file(packaging/checkout-config.cmake.in cmake/skerry/skerry-config.cmake @ONLY)
  if(SKBUILD)
    include(packaging/wheel/install.cmake)
  else()
    include(packaging/install.cmake)
  endif()
endif()

if(SKERRY_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
