add_executable(probe tools/probe.c)
target_link_libraries(probe PRIVATE skerry_model)
