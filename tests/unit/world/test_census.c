#include "world/census.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "meadow.h"
#include "unit.h"

static const sk_variable *variable(const fixture *world, const char *name)
{
    const sk_census *census = &world->config.plan.census;
    for (size_t v = 0; v < census->count; v++) {
        if (strcmp(census->variables[v].name, name) == 0) {
            return &census->variables[v];
        }
    }
    sk_fatal("there is no variable %s", name);
}

static double *take(fixture *world)
{
    double *row = sk_arena_alloc(&world->config.arena, world->config.plan.census.width, 8);
    sk_census_take(&world->config.plan.census, world->island, row);
    return row;
}

#define VALUES(name) (row + variable(world, name)->offset)

TEST(a_summary_has_the_mean_variance_range_and_histogram)
{
    static const float sights[] = {1, 1, 4, 10};
    fixture *world = meadow("");
    for (int32_t i = 0; i < 4; i++) {
        sk_traits_at(world->population, fixture_add(world, HARE, i, 0))[SK_SIGHT] = sights[i];
    }
    const double *row = take(world);
    CU_ASSERT(*VALUES("sight_mean") == 4 && *VALUES("sight_var") == 13.5);
    CU_ASSERT(*VALUES("sight_min") == 1 && *VALUES("sight_max") == 10);
    const double *edges = variable(world, "sight_hist")->bin_edges;
    for (int bin = 0; bin < SK_BINS; bin++) {
        int inside = 0;
        for (int i = 0; i < 4; i++) {
            inside += sights[i] >= edges[bin] && sights[i] < edges[bin + 1];
        }
        CU_ASSERT_EQUAL(VALUES("sight_hist")[bin], inside);
    }
    CU_ASSERT(isnan(VALUES("sight_mean")[WOLF]) && isnan(*VALUES("parent_age_mean")));
    fixture_close(world);
}

TEST(widening_bins_agree_with_their_edges)
{
    fixture *world = meadow("");
    const double *edges = variable(world, "age_hist")->bin_edges;
    for (unsigned bin = 1; bin < SK_BINS; bin++) {
        CU_ASSERT_EQUAL(sk_widening_bin((uint32_t)edges[bin]), bin);
        CU_ASSERT_EQUAL(sk_widening_bin((uint32_t)edges[bin] - 1), bin - 1);
    }
    CU_ASSERT_EQUAL(sk_widening_bin(UINT32_MAX), SK_BINS - 1);
    CU_ASSERT(sk_age_class(15) == 0 && sk_age_class(16) == 1 && sk_age_class(32) == 2);
    CU_ASSERT_EQUAL(sk_age_class(UINT32_MAX), SK_AGE_CLASSES - 1);
    fixture_close(world);
}

TEST(each_species_and_plant_has_its_own_place)
{
    fixture *world = meadow(", 'markers': {'count': 3}");
    fixture_add(world, HARE, 0, 0);
    fixture_add(world, WOLF, 1, 0);
    sk_creature wolf = sk_creature_at(world->population + WOLF, 0);
    wolf.life->birth_island = 7;
    wolf.body->energy = 33;
    wolf.genes[0] = wolf.genes[1] = 2;
    sk_plant_add(world->island, 5, NIGHTSHADE);
    sk_plant_add(world->island, 6, NIGHTSHADE);
    const double *row = take(world);
    CU_ASSERT(VALUES("population")[HARE] == 1 && VALUES("population")[WOLF] == 1);
    CU_ASSERT(VALUES("natives")[HARE] == 1 && VALUES("natives")[WOLF] == 0);
    CU_ASSERT_EQUAL(VALUES("energy_total")[WOLF], 33);
    CU_ASSERT(VALUES("allele_count")[64] == 0 && VALUES("allele_count")[65] == 2);
    CU_ASSERT(VALUES("ancestry")[2] == 1 && VALUES("ancestry")[3] == 0);
    CU_ASSERT(VALUES("plants")[BERRY] == 0 && VALUES("plants")[NIGHTSHADE] == 2);
    CU_ASSERT_EQUAL(VALUES("plant_energy")[NIGHTSHADE], -120);
    fixture_close(world);
}

TEST(a_census_reports_the_counts_and_changes_nothing)
{
    fixture *world = meadow("");
    hare(world, fixture_add(world, HARE, 0, 0))->energy = 2;
    hare(world, fixture_add(world, HARE, 4, 4))->energy = 500;
    fixture_tick(world, 3);
    uint64_t digest = fixture_digest(world);
    const double *row = take(world);
    CU_ASSERT(*VALUES("introduced") == 2 && *VALUES("births") == 1 && *VALUES("deaths") == 1);
    CU_ASSERT(*VALUES("deaths_starvation") == 1 && *VALUES("creature_steps") == 7);
    CU_ASSERT(*VALUES("blocks_brain_updates") == 14 && *VALUES("parent_age_mean") == 1);
    row = take(world);
    CU_ASSERT(*VALUES("births") == 1 && *VALUES("blocks_brain_updates") == 14);
    CU_ASSERT(*VALUES("population") == 2 && fixture_digest(world) == digest);
    fixture_close(world);
}
