# This test counts its own allocations.
target_link_options(test_kinds_planner_memory PRIVATE
                    "LINKER:--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=aligned_alloc")
