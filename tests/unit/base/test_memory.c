#include "base/memory.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "unit.h"

TEST(plain_memory_is_zeroed_and_aligned_memory_starts_a_cache_line)
{
    for (size_t size = 0; size < 200; size += 33) {
        char *plain = sk_alloc(size, 1);
        char *aligned = sk_alloc_aligned(size, 1);
        CU_ASSERT_EQUAL(memcmp(plain, (char[200]){0}, size), 0);
        CU_ASSERT_EQUAL((uintptr_t)aligned % SK_CACHE_LINE, 0);
        free(plain);
        free(aligned);
    }
}

TEST(reserving_keeps_the_contents_and_grows_seldom)
{
    int *items = NULL;
    size_t capacity = 0;
    int growths = 0;
    for (int i = 0; i < 10000; i++) {
        size_t before = capacity;
        items = sk_reserve(items, &capacity, (size_t)i + 1, sizeof *items);
        items[i] = i;
        growths += capacity != before;
    }
    CU_ASSERT(growths < 25);
    CU_ASSERT(items[1] == 1 && items[5000] == 5000 && items[9999] == 9999);
    free(items);
}

TEST(a_buffer_is_always_text)
{
    sk_buffer buffer = {0};
    sk_buffer_add(&buffer, NULL, 0);
    CU_ASSERT_STRING_EQUAL(buffer.data, "");
    sk_buffer_add(&buffer, "abcdef", 2);
    sk_buffer_print(&buffer, "%d", 12);
    CU_ASSERT_STRING_EQUAL(buffer.data, "ab12");
    sk_buffer_print(&buffer, "%5000s", "z");
    CU_ASSERT(buffer.size == 5004 && strlen(buffer.data) == 5004);
    sk_buffer_free(&buffer);
    CU_ASSERT(!buffer.data && buffer.size == 0);
}

TEST(an_arena_holds_its_blocks_until_it_is_freed)
{
    sk_arena arena = {0};
    const char *first = sk_arena_keep(&arena, sk_format("%s-%d", "block", 1));
    for (size_t i = 0; i < 100; i++) {
        sk_arena_alloc(&arena, i, 8);
    }
    CU_ASSERT_STRING_EQUAL(first, "block-1");
    sk_arena_free(&arena);
    CU_ASSERT_EQUAL(arena.count, 0);
}

TEST(a_size_that_overflows_ends_the_process_with_a_message)
{
    int ends[2];
    CU_ASSERT_EQUAL_FATAL(pipe(ends), 0);
    fflush(NULL);
    pid_t child = fork();
    if (child == 0) {
        dup2(ends[1], STDERR_FILENO);
        free(sk_alloc(SIZE_MAX / 2 + 2, 2));
        _Exit(0);
    }
    close(ends[1]);
    int status = 0;
    waitpid(child, &status, 0);
    char message[200] = "";
    CU_ASSERT(read(ends[0], message, sizeof message - 1) > 0);
    close(ends[0]);
    CU_ASSERT(WIFEXITED(status) && WEXITSTATUS(status) == SK_FAILED);
    ASSERT_CONTAINS(message, "skerry: error: out of memory");
}
