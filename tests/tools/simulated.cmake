# benchmarks/simulated.py builds these for SimGrid. Compiling them here too keeps them up to date.
if(TARGET skerry_library)
  file(GLOB simulated CONFIGURE_DEPENDS benchmarks/simulated/*.c)
  add_library(simulated OBJECT ${simulated})
  target_link_libraries(simulated PRIVATE skerry_library)
endif()
