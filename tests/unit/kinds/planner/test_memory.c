/* tests/tools/planner.cmake routes this program's allocations through the counters below. */
#include "stage.h"

static long allocations;

// NOLINTBEGIN(bugprone-reserved-identifier,bugprone-macro-parentheses)
#define COUNT(name, parameters, arguments)                                                         \
    void *__real_##name parameters;                                                                \
    void *__wrap_##name parameters;                                                                \
    void *__wrap_##name parameters                                                                 \
    {                                                                                              \
        allocations++;                                                                             \
        return __real_##name arguments;                                                            \
    }

COUNT(malloc, (size_t size), (size))
COUNT(calloc, (size_t count, size_t size), (count, size))
COUNT(realloc, (void *memory, size_t size), (memory, size))
COUNT(aligned_alloc, (size_t alignment, size_t size), (alignment, size))
// NOLINTEND(bugprone-reserved-identifier,bugprone-macro-parentheses)

/* Without the fixture's check after each tick, which is free to allocate. */
static void step(fixture *world, int ticks)
{
    for (int i = 0; i < ticks; i++) {
        fixture_step(world);
    }
}

TEST(a_steady_population_allocates_nothing_while_stepping)
{
    fixture *world = fixture_open(
        "{'islands': {'count': 1}, 'output': {'every': 10000},"
        " 'world': {'width': 28, 'height': 28}, 'species': {"
        " 'goblin': {'kind': 'planner'},"
        " 'ogre': {'kind': 'planner', 'eats': ['goblin'], 'founders': {'count': 1},"
        "  'energy': {'initial': 100000, 'capacity': 900000}, 'breeding': {'energy': 900000},"
        "  'traits': {'lifespan': {'initial': 9000}}, 'planner': {'maiming': 30000}}}}");
    step(world, 1000);
    CU_ASSERT(allocations > 0);
    sk_population_restart_counts(world->population);
    allocations = 0;
    step(world, 1000);
    CU_ASSERT_EQUAL(allocations, 0);
    CU_ASSERT(world->population->tallies.births > 100);
    CU_ASSERT(world->population->counters[SK_PLANNER_SEARCHES] > 10000);
    CU_ASSERT(world->population->counters[SK_PLANNER_ALARMS] > 100);
    fixture_close(world);
}

TEST(a_creature_takes_under_a_kilobyte)
{
    fixture *world = stage_open("", "");
    CU_ASSERT(sk_pool_creature_size(&world->population->living) < 1000);
    fixture_close(world);
}
