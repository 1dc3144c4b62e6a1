# Each unit/**/test_*.c is a program. Any other .c file beside it is shared by that folder's tests.
find_path(CUNIT_INCLUDE_DIR CUnit/CUnit.h REQUIRED)
find_library(CUNIT_LIBRARY cunit REQUIRED)

file(GLOB support CONFIGURE_DEPENDS unit/*.c)
add_library(unit_support STATIC ${support})
target_include_directories(unit_support PUBLIC unit)
target_include_directories(unit_support SYSTEM PUBLIC "${CUNIT_INCLUDE_DIR}")
target_link_libraries(unit_support PUBLIC skerry_model "${CUNIT_LIBRARY}")

# Tests are short, so compiling them fast saves more than optimising them would.
add_compile_options(-O0)

file(GLOB_RECURSE tests CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}/unit" unit/test_*.c)
foreach(test IN LISTS tests)
  get_filename_component(folder "${test}" DIRECTORY)
  file(GLOB shared CONFIGURE_DEPENDS "unit/${folder}/*.c")
  list(FILTER shared EXCLUDE REGEX "/test_[^/]*$")
  string(REGEX REPLACE "/(test_)?" "_" name "${test}")
  string(REGEX REPLACE "\\.c$" "" name "${name}")
  add_executable(test_${name} "unit/${test}" ${shared})
  target_link_libraries(test_${name} PRIVATE unit_support)
  if(folder MATCHES "^(parallel|store|run|study)")
    target_link_libraries(test_${name} PRIVATE skerry_library)
  endif()
  add_test(NAME ${name} COMMAND test_${name})
endforeach()

file(GLOB tools CONFIGURE_DEPENDS tools/*.cmake)
foreach(tool IN LISTS tools)
  include("${tool}")
endforeach()

add_subdirectory(fuzz)
