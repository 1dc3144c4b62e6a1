#include <stdlib.h>

#include "archipelago/choosing.h"
#include "fixture.h"

enum { COUNT = 2000 };

/* Slot s has the age s and the energy s + 1. The first half never disperse. */
static fixture *open_crowd(void)
{
    fixture *world = fixture_open(
        "{'species': {'a': {'kind': 'wright_fisher', 'founders': {'count': %d}}}}", COUNT);
    for (uint32_t slot = 0; slot < COUNT; slot++) {
        sk_body_at(world->population, slot)->age = slot;
        sk_body_at(world->population, slot)->energy = (int32_t)slot + 1;
        sk_traits_at(world->population, slot)[SK_DISPERSAL] = slot < COUNT / 2 ? 0 : 0.5F;
    }
    return world;
}

typedef struct {
    uint32_t count, least, greatest;
} outcome;

static outcome choose(fixture *world, sk_choice choice)
{
    sk_migration migration = {.probability = 0.1, .choose = (int32_t)choice};
    outcome seen = {.least = COUNT};
    uint32_t *slots = sk_choose_migrants(world->population, &migration,
                                         &world->island->streams[SK_STREAM_MIGRATION], &seen.count);
    for (uint32_t i = 0; i < seen.count; i++) {
        seen.least = slots[i] < seen.least ? slots[i] : seen.least;
        seen.greatest = slots[i] > seen.greatest ? slots[i] : seen.greatest;
    }
    free(slots);
    return seen;
}

/* Within four standard deviations. */
static bool is_a_tenth(outcome seen)
{
    return seen.count > 200 - 54 && seen.count < 200 + 54;
}

TEST(random_takes_its_share_from_everywhere)
{
    fixture *world = open_crowd();
    outcome seen = choose(world, SK_CHOOSE_RANDOM);
    CU_ASSERT(is_a_tenth(seen) && seen.least < 100 && seen.greatest > COUNT - 100);
    fixture_close(world);
}

TEST(most_energy_and_young_take_the_same_share_from_one_end)
{
    fixture *world = open_crowd();
    outcome rich = choose(world, SK_CHOOSE_MOST_ENERGY);
    CU_ASSERT(is_a_tenth(rich) && rich.least == COUNT - rich.count);
    outcome young = choose(world, SK_CHOOSE_YOUNG);
    CU_ASSERT(is_a_tenth(young) && young.greatest == young.count - 1);
    fixture_close(world);
}

TEST(ties_favour_no_slot)
{
    fixture *world = open_crowd();
    for (uint32_t slot = 0; slot < COUNT; slot++) {
        sk_body_at(world->population, slot)->age = 7;
    }
    outcome seen = choose(world, SK_CHOOSE_YOUNG);
    CU_ASSERT(seen.least < 100 && seen.greatest > COUNT - 100);
    fixture_close(world);
}

TEST(evolved_goes_by_each_creatures_own_trait)
{
    fixture *world = open_crowd();
    outcome seen = choose(world, SK_CHOOSE_EVOLVED);
    CU_ASSERT(seen.count > 500 - 64 && seen.count < 500 + 64 && seen.least >= COUNT / 2);
    fixture_close(world);
}

TEST(a_choice_that_cannot_tell_creatures_apart_is_pointed_out)
{
    fixture *world = fixture_open("{'species': {'a': {'kind': 'wright_fisher'}}, 'migration': "
                                  "{'choose': 'evolved', 'probability': 1}}");
    ASSERT_CONTAINS(world->config.notes.data, "species.a.traits.dispersal has no variation");
    ASSERT_CONTAINS(world->config.notes.data, "migration.probability is not used");
    fixture_close(world);
    world = fixture_open(
        "{'species': {'a': {'kind': 'wright_fisher'}}, 'migration': {'choose': 'young'}}");
    ASSERT_CONTAINS(world->config.notes.data, "chosen at random");
    fixture_close(world);
}
