#include "run/machine.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "formats/file.h"
#include "run/cores.h"
#include "unit.h"

typedef struct {
    const char *name, *text;
} entry;

typedef struct {
    sk_limit memory;
    double quota;
    int cores; /* of CPUs 0 to 3 */
} findings;

/* On a node whose /proc and /sys hold just these files. */
static findings found_among(const entry *files, size_t count)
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
    cpu_set_t cpus = {0};
    for (size_t cpu = 0; cpu < 4; cpu++) {
        CPU_SET(cpu, &cpus);
    }
    cpus = sk_cores_of(&cpus, root);
    findings found = {sk_limit_of_node(root), sk_cpu_quota(root), CPU_COUNT(&cpus)};
    for (size_t i = 0; i < count; i++) {
        char *path = sk_arena_keep(&arena, sk_file_join(root, files[i].name));
        while (strlen(path) > strlen(root) && remove(path) == 0) {
            *strrchr(path, '/') = '\0';
        }
    }
    rmdir(root);
    sk_arena_free(&arena);
    return found;
}

static sk_limit limit_among(const entry *files, size_t count)
{
    return found_among(files, count).memory;
}

TEST(a_quota_of_processor_time_is_read_in_either_version)
{
    const entry newer[] = {{"proc/self/cgroup", "0::/pod/box\n"},
                           {"sys/fs/cgroup/pod/box/cpu.max", "max 100000\n"},
                           {"sys/fs/cgroup/pod/cpu.max", "250000 100000\n"}};
    CU_ASSERT_EQUAL(found_among(newer, SK_COUNT(newer)).quota, 2.5);
    const entry older[] = {{"proc/self/cgroup", "4:cpuset:/other\n3:cpu,cpuacct:/box\n"},
                           {"sys/fs/cgroup/cpu/cpu.cfs_quota_us", "-1\n"},
                           {"sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000\n"},
                           {"sys/fs/cgroup/cpu/box/cpu.cfs_quota_us", "150000\n"},
                           {"sys/fs/cgroup/cpu/box/cpu.cfs_period_us", "50000\n"}};
    CU_ASSERT_EQUAL(found_among(older, SK_COUNT(older)).quota, 3);
    CU_ASSERT(isinf(found_among(NULL, 0).quota));
}

TEST(the_hardware_threads_of_a_core_count_as_one)
{
    const entry files[] = {{"sys/devices/system/cpu/cpu0/topology/thread_siblings_list", "0,2\n"},
                           {"sys/devices/system/cpu/cpu2/topology/thread_siblings_list", "0,2\n"}};
    CU_ASSERT_EQUAL(found_among(files, SK_COUNT(files)).cores, 3);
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
