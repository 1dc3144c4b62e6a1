add_library(fuzz_targets OBJECT configs.c examples.c files.c genomes.c states.c tables.c
            targets.c use.c)
target_compile_definitions(fuzz_targets PRIVATE PROJECT_ROOT="${PROJECT_SOURCE_DIR}")
target_link_libraries(fuzz_targets PUBLIC skerry_model)
target_link_options(fuzz_targets PUBLIC LINKER:--wrap=sk_file_read)

add_executable(fuzz_replay replay.c)
target_link_libraries(fuzz_replay PRIVATE fuzz_targets)
add_test(NAME fuzz_seeds COMMAND fuzz_replay)

# Every build compiles libFuzzer's hooks, to keep them current. Only the fuzz preset links them.
add_library(fuzz_hooks OBJECT fuzzer.c mutator.c)
target_link_libraries(fuzz_hooks PUBLIC skerry_model)

if(CMAKE_C_FLAGS MATCHES "-fsanitize=fuzzer-no-link")
  # The fuzzer should be rewarded for reaching new code in Skerry, and not in the targets.
  target_compile_options(fuzz_targets PRIVATE -fno-sanitize=fuzzer-no-link)
  target_compile_options(fuzz_hooks PRIVATE -fno-sanitize=fuzzer-no-link)
  add_executable(fuzzer)
  target_link_libraries(fuzzer PRIVATE fuzz_hooks fuzz_targets)
  target_link_options(fuzzer PRIVATE -fsanitize=fuzzer)
endif()
