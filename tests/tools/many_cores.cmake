# It stands in for src/base/threads.c, which the linker therefore leaves out.
add_executable(many_cores benchmarks/many_cores.c)
target_link_libraries(many_cores PRIVATE skerry_model)
