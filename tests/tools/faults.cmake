# The real program, with faults that tests can order. See faults.c.
if(TARGET skerry_cli)
  add_executable(skerry_faulty tools/faults.c)
  target_link_libraries(skerry_faulty PRIVATE skerry_cli ${CMAKE_DL_LIBS})
  target_link_options(skerry_faulty PRIVATE
                      "LINKER:--wrap=main,--wrap=sk_finish,--wrap=calloc,--wrap=realloc,--wrap=aligned_alloc,--wrap=cJSON_malloc,--wrap=clock_gettime")
  # Exported, so that HDF5's and MPI's writes come to it too.
  set_target_properties(skerry_faulty PROPERTIES ENABLE_EXPORTS ON
                        RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
endif()
