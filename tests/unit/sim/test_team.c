#include <glob.h>
#include <string.h>

#include "base/hash.h"
#include "fixture.h"

/* A hash of the ids of this process's threads. */
static uint64_t threads_alive(size_t *count)
{
    glob_t found;
    CU_ASSERT_EQUAL_FATAL(glob("/proc/self/task/*", 0, NULL, &found), 0);
    uint64_t hash = 0;
    for (size_t i = 0; i < found.gl_pathc; i++) {
        hash = sk_hash(found.gl_pathv[i], strlen(found.gl_pathv[i]), hash);
    }
    *count = found.gl_pathc;
    globfree(&found);
    return hash;
}

TEST(threads_that_outnumber_the_islands_last_from_one_stretch_to_the_next)
{
    enum { THREADS = 5 };
    fixture *world = fixture_open("{'version': 2, 'islands': {'count': 2}, 'world': {'width': 96}, "
                                  "'species': {'a': {'kind': 'blocks'}}}");
    sk_sim sim;
    sk_sim_init_whole(&sim, &world->config.plan);
    sim.threads = THREADS;
    sk_sim_found(&sim);
    size_t count = 0;
    sk_sim_step(&sim, 3, NULL);
    uint64_t first = threads_alive(&count);
    sk_sim_step(&sim, 6, NULL);
    CU_ASSERT_EQUAL(threads_alive(&count), first);
    CU_ASSERT(count >= THREADS);
    sk_sim_free(&sim);
    fixture_close(world);
}
