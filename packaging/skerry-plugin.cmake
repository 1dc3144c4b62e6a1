# skerry_add_plugin(NAME SOURCE...) builds NAME.so, for the skerry program and for Python alike.
# Whoever includes this has set skerry_engine and skerry_include_dirs.
if(NOT TARGET skerry::engine)
  add_library(skerry::engine SHARED IMPORTED)
  set_target_properties(skerry::engine PROPERTIES
    IMPORTED_LOCATION "${skerry_engine}"
    IMPORTED_SONAME libskerry_engine.so
    INTERFACE_INCLUDE_DIRECTORIES "${skerry_include_dirs}")
endif()

function(skerry_add_plugin name)
  add_library(${name} MODULE ${ARGN})
  # It keeps no path to the engine, since it calls whichever Skerry loads it.
  set_target_properties(${name} PROPERTIES
    PREFIX "" C_STANDARD 11 C_VISIBILITY_PRESET hidden SKIP_BUILD_RPATH ON)
  # Fused multiply-add and fast maths would make results depend on the compiler and the CPU.
  # `skerry verify` takes the names of a mind's members from what -g adds.
  target_compile_options(${name} PRIVATE -ffp-contract=off -fno-fast-math -fno-math-errno -g
                         $<$<CONFIG:>:-O3>)
  target_link_libraries(${name} PRIVATE skerry::engine m)
endfunction()
