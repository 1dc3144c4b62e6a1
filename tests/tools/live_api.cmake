# This test makes its own allocations and writes fail.
if(TARGET skerry_library)
  target_link_options(test_run_live_api PRIVATE "LINKER:--wrap=calloc,--wrap=realloc,--wrap=aligned_alloc,--wrap=H5Fcreate")
  target_link_libraries(test_run_live_api PRIVATE ${CMAKE_DL_LIBS})
  # Exported, so that HDF5's writes come to it.
  set_target_properties(test_run_live_api PROPERTIES ENABLE_EXPORTS ON)
endif()
