#include "run/cores.h"

#include <omp.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/memory.h"
#include "formats/file.h"

static cpu_set_t cpus_of(pid_t process)
{
    cpu_set_t cpus;
    if (sched_getaffinity(process, sizeof cpus, &cpus) != 0) {
        CPU_ZERO(&cpus);
    }
    return cpus;
}

/* With OMP_PROC_BIND or OMP_PLACES, OpenMP has already bound this thread to its first place. */
cpu_set_t sk_own_cpus(void)
{
    cpu_set_t cpus = cpus_of(0);
    for (int place = 0; place < omp_get_num_places(); place++) {
        int count = omp_get_place_num_procs(place);
        int *ids = sk_alloc((size_t)count, sizeof *ids);
        omp_get_place_proc_ids(place, ids);
        for (int i = 0; i < count; i++) {
            CPU_SET((size_t)ids[i], &cpus);
        }
        free(ids);
    }
    return cpus;
}

cpu_set_t sk_launcher_cpus(void)
{
    return getenv("OMPI_COMM_WORLD_SIZE") ? cpus_of(getppid()) : (cpu_set_t){0};
}

static size_t first_sibling(size_t cpu, const char *root)
{
    char *path =
        sk_format("%s/sys/devices/system/cpu/cpu%zu/topology/thread_siblings_list", root, cpu);
    sk_buffer list = {0};
    size_t first = sk_file_read(path, &list, &(sk_error){0}) == SK_OK && list.size > 0
                       ? strtoul(list.data, NULL, 10)
                       : cpu;
    sk_buffer_free(&list);
    free(path);
    return first;
}

cpu_set_t sk_cores_of(const cpu_set_t *cpus, const char *root)
{
    cpu_set_t cores = {0};
    for (size_t cpu = 0; cpu < CPU_SETSIZE; cpu++) {
        if (CPU_ISSET(cpu, cpus)) {
            CPU_SET(first_sibling(cpu, root), &cores);
        }
    }
    return cores;
}

/* A CPU goes to whoever has fewest, and among those to whoever has least choice. */
int sk_deal_cpus(const cpu_set_t *sets, int count, int own)
{
    int *order = sk_alloc((size_t)count, sizeof *order);
    for (int i = 0; i < count; i++) {
        order[i] = CPU_COUNT(&sets[i]);
    }
    int dealt = 0;
    for (size_t cpu = 0; cpu < CPU_SETSIZE; cpu++) {
        int taker = -1;
        for (int i = 0; i < count; i++) {
            taker = CPU_ISSET(cpu, &sets[i]) && (taker < 0 || order[i] < order[taker]) ? i : taker;
        }
        if (taker >= 0) {
            order[taker] += CPU_SETSIZE + 1;
            dealt += taker == own;
        }
    }
    free(order);
    return dealt;
}
