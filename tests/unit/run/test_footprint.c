/* The memory and disk that a run is reckoned to need. */
#include "run/footprint.h"

#include "fixture.h"

static fixture *open_with(int founders, const char *more)
{
    return fixture_open("{'ticks': 1000, 'islands': {'count': 3}, %s"
                        "'world': {'width': 40, 'height': 40},"
                        "'species': {'a': {'kind': 'blocks', 'founders': {'count': %d}}}}",
                        more, founders);
}

TEST(memory_grows_with_the_founders_up_to_that_of_full_land)
{
    fixture *few = open_with(10, ""), *many = open_with(800, "");
    sk_footprint small = sk_footprint_of(&few->config.plan, NULL);
    sk_footprint large = sk_footprint_of(&many->config.plan, NULL);
    sk_pool pool = sk_species_pool(few->population->species, &few->config.plan.model);
    CU_ASSERT_DOUBLE_EQUAL(large.memory.total - small.memory.total,
                           3.0 * 790 * (double)sk_pool_creature_size(&pool), 1);
    CU_ASSERT(large.memory.total < large.full.total);
    CU_ASSERT_DOUBLE_EQUAL(small.full.total, large.full.total, 1);
    CU_ASSERT_DOUBLE_EQUAL(3 * sk_footprint_of_island(&many->config.plan, NULL, 1).memory.total,
                           large.memory.total, 1);
    fixture_close(few);
    fixture_close(many);
}

TEST(disk_is_needed_only_for_the_snapshots_and_archives_that_are_still_to_come)
{
    fixture *world = open_with(10, "'output': {'snapshots': 300}, 'checkpoint': {'archive': 100},");
    sk_disk_need whole = sk_disk_need_of(&world->config, NULL);
    CU_ASSERT_EQUAL(whole.snapshot_count, 4);
    CU_ASSERT_EQUAL(whole.checkpoints, 11);

    sk_checkpoint_summary from = {.tick = 600, .population = 30, .bytes = 5000};
    sk_disk_need rest = sk_disk_need_of(&world->config, &from);
    CU_ASSERT_EQUAL(rest.snapshot_count, 1);
    CU_ASSERT_DOUBLE_EQUAL(4 * rest.snapshots, whole.snapshots, 1);
    CU_ASSERT_DOUBLE_EQUAL(sk_disk_need_total(&rest), rest.statistics + rest.snapshots + 4 * 5000,
                           1);
    fixture_close(world);
}

TEST(a_new_checkpoint_needs_room_beside_those_that_are_kept)
{
    fixture *world = open_with(10, "'checkpoint': {'every': 100, 'keep': 2},");
    CU_ASSERT_EQUAL(sk_disk_need_of(&world->config, NULL).checkpoints, 3);
    fixture_close(world);
}
