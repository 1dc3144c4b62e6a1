#include "world/counts.h"

#include <string.h>

#include "meadow.h"
#include "unit.h"

TEST(every_tally_and_counter_comes_back)
{
    fixture *world = meadow("");
    int64_t *values = (int64_t *)&world->population->tallies;
    for (size_t i = 0; i < sizeof(sk_tallies) / sizeof *values; i++) {
        values[i] = (int64_t)i + 1;
    }
    sk_tallies before = world->population->tallies;
    world->population->counters[2] = -7;
    fixture_reload(world);
    CU_ASSERT(memcmp(&world->population->tallies, &before, sizeof before) == 0);
    CU_ASSERT(world->population->counters[0] == 0 && world->population->counters[2] == -7);
    fixture_close(world);
}

TEST(counters_are_read_by_name_after_a_kind_has_reordered_dropped_and_added_some)
{
    fixture *world = meadow("");
    int64_t *counters = world->population->counters;
    memcpy(counters, (int64_t[]){10, 11, 12}, 3 * sizeof *counters);
    sk_buffer packed = {0};
    sk_codec codec;
    sk_codec_pack(&codec, &packed);
    sk_island_visit_tallies(world->island, &codec);

    sk_statistic *declared = world->config.plan.model.species[HARE].statistics;
    declared[0] = declared[2];
    strcpy(declared[2].name, "blocks_new");
    sk_population_restart_counts(world->population);
    sk_error error;
    sk_codec_unpack(&codec, packed.data, packed.size, &error);
    sk_island_visit_tallies(world->island, &codec);
    CU_ASSERT(!codec.failed && codec.at == codec.end);
    CU_ASSERT(counters[0] == 12 && counters[1] == 11 && counters[2] == 0);
    sk_buffer_free(&packed);
    fixture_close(world);
}
