#include "run/machine.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "formats/file.h"
#include "unit.h"

typedef struct {
    const char *name, *text;
} entry;

/* The limit on a node whose /proc and /sys hold just these files. */
static sk_limit limit_among(const entry *files, size_t count)
{
    char root[] = "/tmp/skerry-machine-XXXXXX";
    CU_ASSERT_PTR_NOT_NULL_FATAL(mkdtemp(root));
    sk_arena arena = {0};
    sk_error error;
    for (size_t i = 0; i < count; i++) {
        char *path = sk_arena_keep(&arena, sk_file_join(root, files[i].name));
        CU_ASSERT_EQUAL(sk_directory_make(sk_arena_keep(&arena, sk_file_folder(path)), &error),
                        SK_OK);
        CU_ASSERT_EQUAL(sk_file_write(path, files[i].text, strlen(files[i].text), &error), SK_OK);
    }
    sk_limit limit = sk_limit_of_node(root);
    for (size_t i = 0; i < count; i++) {
        char *path = sk_arena_keep(&arena, sk_file_join(root, files[i].name));
        while (strlen(path) > strlen(root) && remove(path) == 0) {
            *strrchr(path, '/') = '\0';
        }
    }
    rmdir(root);
    sk_arena_free(&arena);
    return limit;
}

TEST(the_tightest_control_group_above_ours_counts)
{
    const entry files[] = {{"proc/self/cgroup", "0::/slurm/job_7/step_0/task_1\n"},
                           {"sys/fs/cgroup/slurm/job_7/step_0/task_1/memory.max", "max\n"},
                           {"sys/fs/cgroup/slurm/job_7/memory.max", "5000000\n"},
                           {"sys/fs/cgroup/slurm/job_8/memory.max", "1000\n"},
                           {"sys/fs/cgroup/slurm/memory.max", "9000000\n"}};
    sk_limit limit = limit_among(files, SK_COUNT(files));
    CU_ASSERT_EQUAL(limit.bytes, 5e6);
    ASSERT_CONTAINS(limit.source, "control group");
}

TEST(a_container_sees_its_version_1_group_at_the_top)
{
    const entry files[] = {{"proc/self/cgroup", "5:cpu:/x\n4:memory:/docker/1f\n0::/\n"},
                           {"sys/fs/cgroup/memory/memory.limit_in_bytes", "7000000\n"}};
    CU_ASSERT_EQUAL(limit_among(files, SK_COUNT(files)).bytes, 7e6);
}

TEST(slurm_gives_memory_by_node_or_by_cpu_and_0_is_all_of_it)
{
    unsetenv("SLURM_MEM_PER_NODE");
    setenv("SLURM_MEM_PER_CPU", "2", 1);
    setenv("SLURM_JOB_CPUS_PER_NODE", "4(x20),8,6", 1);
    CU_ASSERT_EQUAL(limit_among(NULL, 0).bytes, 16 << 20);
    setenv("SLURM_MEM_PER_NODE", "30", 1);
    CU_ASSERT_EQUAL(limit_among(NULL, 0).bytes, 30 << 20);
    setenv("SLURM_MEM_PER_NODE", "0", 1);
    sk_limit whole = limit_among(NULL, 0);
    CU_ASSERT(whole.bytes >= (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE));
    ASSERT_CONTAINS(whole.source, "machine");
    setenv("SLURM_MEM_PER_NODE", "1", 1);
    CU_ASSERT_EQUAL(limit_among(NULL, 0).bytes, whole.bytes);
    unsetenv("SLURM_MEM_PER_NODE");
    unsetenv("SLURM_MEM_PER_CPU");
}
