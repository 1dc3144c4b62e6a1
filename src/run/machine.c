#include "run/machine.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <sys/sysinfo.h>
#include <unistd.h>

#include "formats/file.h"

enum { LONGEST_LINE = 4096, MEBIBYTE = 1 << 20 };

/* The columns of /proc/self/statm. */
enum { ADDRESS_SPACE, RESIDENT, SHARED, DATA = 5 };

/* One of the whole numbers on a file's first line; NaN if there is none such. */
static double number_in(const char *path, int column)
{
    char line[LONGEST_LINE];
    FILE *file = fopen(path, "re");
    char *at = file ? fgets(line, sizeof line, file) : NULL;
    double number = NAN;
    for (int i = 0; at && i <= column; i++) {
        const char *start = at;
        number = (double)strtoull(start, &at, 10);
        number = at == start ? NAN : number;
    }
    if (file) {
        fclose(file);
    }
    return number;
}

static double own_bytes(int column)
{
    return fmax(0, number_in("/proc/self/statm", column) * (double)sysconf(_SC_PAGESIZE));
}

static void tighten(sk_limit *limit, double bytes, const char *source)
{
    if (bytes > 0 && bytes < limit->bytes) {
        limit->bytes = bytes;
        limit->source = source;
    }
}

/* Reads one limit from a control group's folder; NaN if it sets none. */
typedef double limit_reader(const char *folder);

static double setting_in(const char *folder, const char *name, int column)
{
    char *path = sk_file_join(folder, name);
    double number = number_in(path, column);
    free(path);
    return number;
}

/* Each of these tries version 2's file and version 1's. */
static double read_memory(const char *folder)
{
    return fmin(setting_in(folder, "memory.max", 0),
                setting_in(folder, "memory.limit_in_bytes", 0));
}

static double read_cpus(const char *folder)
{
    return fmin(setting_in(folder, "cpu.max", 0) / setting_in(folder, "cpu.max", 1),
                setting_in(folder, "cpu.cfs_quota_us", 0) /
                    setting_in(folder, "cpu.cfs_period_us", 0));
}

/* A group is bound by the limits of all those above it too. This uses up `group`. */
static double climb(const char *root, const char *tree, char *group, limit_reader *reader)
{
    double least = INFINITY;
    for (char *end = strchr(group, '\0'); end; end = strrchr(group, '/')) {
        *end = '\0';
        char *folder = sk_format("%s/sys/fs/cgroup/%s%s", root, tree, group);
        least = fmin(least, reader(folder));
        free(folder);
    }
    return least;
}

static bool lists(char *names, const char *wanted)
{
    while (names) {
        if (strcmp(strsep(&names, ","), wanted) == 0) {
            return true;
        }
    }
    return false;
}

/* A line is "4:cpu,cpuacct:/group" in version 1, and "0::/group" in version 2. */
static double ask_control_groups(const char *root, const char *controller, limit_reader *reader)
{
    char line[LONGEST_LINE];
    snprintf(line, sizeof line, "%s/proc/self/cgroup", root);
    FILE *file = fopen(line, "re");
    double least = INFINITY;
    while (file && fgets(line, sizeof line, file)) {
        line[strcspn(line, "\n")] = '\0';
        char *group = line;
        strsep(&group, ":");
        char *names = strsep(&group, ":");
        if (group && (!*names || lists(names, controller))) {
            least = fmin(least, climb(root, *names ? controller : "", group, reader));
        }
    }
    if (file) {
        fclose(file);
    }
    return least;
}

double sk_cpu_quota(const char *root)
{
    return ask_control_groups(root, "cpu", read_cpus);
}

/* The largest in a list such as "72(x2),36", or a lone number; 0 if the variable is not set. */
static double largest_in(const char *variable)
{
    double largest = 0;
    for (const char *at = getenv(variable); at; at = strchr(at, ',')) {
        at += *at == ',';
        largest = fmax(largest, (double)strtoull(at, NULL, 10));
    }
    return largest;
}

/* Slurm may enforce its limit by watching, and not by a control group. Where it does not manage
 * memory at all, a node nominally has one mebibyte. */
static void ask_slurm(sk_limit *limit)
{
    bool by_node = getenv("SLURM_MEM_PER_NODE") != NULL;
    double each = largest_in(by_node ? "SLURM_MEM_PER_NODE" : "SLURM_MEM_PER_CPU");
    if (each > 1) {
        tighten(limit, each * MEBIBYTE * (by_node ? 1 : largest_in("SLURM_JOB_CPUS_PER_NODE")),
                by_node ? "Slurm's --mem" : "Slurm's --mem-per-cpu");
    }
}

sk_limit sk_limit_of_node(const char *root)
{
    sk_limit limit = {INFINITY, fmax(0, own_bytes(RESIDENT) - own_bytes(SHARED)), ""};
    struct sysinfo machine;
    if (sysinfo(&machine) == 0) {
        tighten(&limit, ((double)machine.totalram + (double)machine.totalswap) * machine.mem_unit,
                "this machine");
    }
    ask_slurm(&limit);
    tighten(&limit, ask_control_groups(root, "memory", read_memory), "the job's control group");
    return limit;
}

static sk_limit resource_limit(int resource, int column, const char *source)
{
    struct rlimit limit;
    bool limited = getrlimit(resource, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY;
    return (sk_limit){limited ? (double)limit.rlim_cur : INFINITY, own_bytes(column), source};
}

sk_limit sk_limit_of_process(void)
{
    sk_limit all = resource_limit(RLIMIT_AS, ADDRESS_SPACE, "ulimit -v");
    sk_limit data = resource_limit(RLIMIT_DATA, DATA, "ulimit -d");
    return data.bytes - data.used < all.bytes - all.used ? data : all;
}

/* Some file systems report no size at all. */
double sk_disk_free(const char *path)
{
    struct statvfs disk;
    if (statvfs(path, &disk) == 0) {
        return disk.f_blocks > 0 ? (double)disk.f_bavail * (double)disk.f_frsize : INFINITY;
    }
    char *folder = sk_file_folder(path);
    double bytes = strcmp(folder, path) != 0 ? sk_disk_free(folder) : INFINITY;
    free(folder);
    return bytes;
}

static double used_within(const char *folder, int depth)
{
    sk_arena arena = {0};
    size_t count = 0;
    const char **names = sk_directory_list(folder, &count, &arena);
    double bytes = 0;
    for (size_t i = 0; i < count; i++) {
        const char *path = sk_arena_keep(&arena, sk_file_join(folder, names[i]));
        struct stat about;
        if (lstat(path, &about) == 0) {
            bytes += S_ISDIR(about.st_mode) && depth > 0 ? used_within(path, depth - 1)
                                                         : (double)about.st_size;
        }
    }
    sk_arena_free(&arena);
    return bytes;
}

double sk_disk_used(const char *folder)
{
    return used_within(folder, 1);
}
