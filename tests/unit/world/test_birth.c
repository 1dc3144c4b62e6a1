#include "world/birth.h"
#include "world/mating.h"

#include "meadow.h"
#include "unit.h"

#define SEXUAL ", 'reproduction': 'sexual', 'sexes': true"
#define GESTATING ", 'breeding': {'gestation': 5, 'litter_min': 3, 'litter_max': 3}"

static uint32_t add_hare(fixture *world, int32_t x, int32_t energy)
{
    uint32_t slot = fixture_add(world, HARE, x, 4);
    hare(world, slot)->energy = energy;
    return slot;
}

TEST(a_rich_clone_divides_its_energy_and_the_child_waits_a_tick)
{
    fixture *world = meadow("");
    add_hare(world, 4, 401);
    add_hare(world, 7, 400);
    fixture_tick(world, 1);
    CU_ASSERT_EQUAL_FATAL(world->population->living.count, 3);
    const sk_life *lives = world->population->living.lives;
    CU_ASSERT(hare(world, 0)->energy == 200 && hare(world, 2)->energy == 200);
    CU_ASSERT(hare(world, 2)->age == 0 && lives[2].generation == 1 && lives[2].parent_age == 1);
    CU_ASSERT(lives[2].id == 2 && lives[2].mother == 0 && lives[2].father == SK_NOBODY);
    CU_ASSERT_EQUAL(
        sk_cell_distance(&world->island->grid, hare(world, 0)->cell, hare(world, 2)->cell), 1);
    CU_ASSERT(world->population->tallies.births == 1 && world->population->tallies.introduced == 2);
    fixture_close(world);
}

TEST(there_is_no_birth_before_maturity_or_without_room)
{
    fixture *world = meadow(", 'breeding': {'maturity': 3}");
    add_hare(world, 1, 900);
    wall_in(world, hare(world, add_hare(world, 6, 900))->cell);
    fixture_tick(world, 2);
    CU_ASSERT_EQUAL(world->population->tallies.births, 0);
    fixture_tick(world, 1);
    CU_ASSERT(world->population->tallies.births == 1 && hare(world, 1)->energy == 897);
    fixture_close(world);
}

TEST(a_litter_comes_after_its_gestation_out_of_its_mother_s_energy)
{
    fixture *world = meadow(GESTATING);
    add_hare(world, 4, 806);
    fixture_tick(world, 5);
    CU_ASSERT(sk_embryo_count(world->population, 0) == 3 && world->population->living.count == 1);
    fixture_tick(world, 1);
    CU_ASSERT_EQUAL_FATAL(world->population->living.count, 4);
    CU_ASSERT(hare(world, 1)->energy == 400 && hare(world, 2)->energy == 200);
    CU_ASSERT(hare(world, 3)->energy == 100 && hare(world, 0)->energy == 100);
    CU_ASSERT_EQUAL(hare(world, 0)->flags, 0);
    fixture_close(world);
}

TEST(embryos_wait_for_room_and_die_uncounted_with_their_mother)
{
    fixture *world = meadow(GESTATING);
    wall_in(world, hare(world, add_hare(world, 4, 500))->cell);
    fixture_tick(world, 10);
    CU_ASSERT_EQUAL(sk_embryo_count(world->population, 0), 3);
    world->island->grid.content[cell_at(world, 5, 4)] = 0;
    fixture_tick(world, 1);
    CU_ASSERT(sk_embryo_count(world->population, 0) == 2 && world->population->tallies.births == 1);
    hare(world, 0)->energy = 1;
    fixture_tick(world, 1);
    CU_ASSERT_EQUAL(world->population->living.count, 1);
    CU_ASSERT_EQUAL(world->population->tallies.deaths[SK_STARVATION], 1);
    fixture_close(world);
}

TEST(a_female_breeds_with_the_nearest_male_of_her_species_in_sight)
{
    fixture *world = meadow(SEXUAL);
    sk_population *hares = world->population;
    for (int32_t x = 0; x < 3; x++) {
        hare(world, add_hare(world, 2 * x, 500))->sex = x == 2 ? SK_MALE : SK_FEMALE;
    }
    fixture_add(world, WOLF, 1, 4);
    sk_creature_at(hares, 2).ancestry[0] = 0;
    sk_creature_at(hares, 2).ancestry[1] = 1;
    sk_population_prepare(hares);
    CU_ASSERT_FALSE(sk_breed_nearby(hares, 2));
    sk_traits_at(hares, 0)[SK_SIGHT] = 3;
    CU_ASSERT_FALSE(sk_breed_nearby(hares, 0));
    sk_traits_at(hares, 0)[SK_SIGHT] = 4;
    CU_ASSERT_FATAL(sk_breed_nearby(hares, 0));
    sk_creature child = sk_creature_at(hares, 3);
    CU_ASSERT(child.life->mother == 0 && child.life->father == 2 && child.body->sex != SK_UNSEXED);
    CU_ASSERT(child.ancestry[0] == 0.5F && child.ancestry[1] == 0.5F);
    CU_ASSERT_EQUAL(hare(world, 2)->energy, 500);
    fixture_close(world);
}

TEST(without_heredity_a_child_has_a_founder_s_traits_but_its_mother_s_markers)
{
    for (int heredity = 0; heredity < 2; heredity++) {
        fixture *world = meadow(heredity ? "" : ", 'heredity': false");
        sk_traits_at(world->population, add_hare(world, 4, 500))[SK_LIFESPAN] = 77;
        fixture_tick(world, 1);
        CU_ASSERT_EQUAL(hare(world, 1)->lifespan, heredity ? 77 : 600);
        CU_ASSERT_EQUAL(sk_creature_at(world->population, 1).genes[0],
                        sk_creature_at(world->population, 0).genes[0]);
        fixture_close(world);
    }
}

TEST(compaction_keeps_every_survivor_on_its_cell)
{
    for (unsigned dead = 0; dead < 1U << 6; dead++) {
        fixture *world = meadow("");
        for (int32_t x = 0; x < 6; x++) {
            add_hare(world, x, dead >> x & 1 ? 1 : 100);
        }
        fixture_tick(world, 1);
        unsigned alive = 0;
        for (uint32_t slot = 0; slot < world->population->living.count; slot++) {
            int32_t id = (int32_t)world->population->living.lives[slot].id;
            CU_ASSERT_EQUAL(hare(world, slot)->cell, cell_at(world, id, 4));
            alive |= 1U << id;
        }
        CU_ASSERT_EQUAL(alive, 63 - dead);
        fixture_close(world);
    }
}
