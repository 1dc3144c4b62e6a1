/* Meals of plants that have rules, or take several eaters. */
#include "world/cues.h"

#include "meadow.h"
#include "world/energy.h"

enum { FIG, MELON, ROOT };
enum { HARD = 1, LARGE = 2 };

static fixture *orchard(void)
{
    return fixture_open(
        "{'world': {'width': 9, 'height': 9, 'plants': {"
        "  'fig': {'rate': 0, 'lifespan': 0, 'cues': ['large', 'hard'], 'rule': 'hard xor large',"
        "          'harm': 0.5},"
        "  'melon': {'rate': 0, 'lifespan': 0, 'energy': 100, 'eaters': 3},"
        "  'root': {'rate': 0, 'lifespan': 0, 'rule': 'last(hard)'}}},"
        "'species': {'hare': {" MEADOW_SPECIES "}, 'wolf': {" MEADOW_SPECIES
        ", 'eats': ['hare']}}}");
}

static uint32_t plant(const fixture *world, uint32_t cell, int type, unsigned cues)
{
    if (sk_cell_plant(&world->island->grid, cell) >= 0) {
        sk_plant_remove(world->island, cell);
    }
    sk_plant_add(world->island, cell, type);
    world->island->plants.cues[cell] = (uint8_t)cues;
    return cell;
}

static int32_t gain_from(const fixture *world, uint32_t cell)
{
    hare(world, 0)->energy = 200;
    sk_eat(world->population, 0, cell);
    return hare(world, 0)->energy - 200;
}

TEST(a_plant_feeds_if_its_rule_holds_and_otherwise_harms)
{
    fixture *world = orchard();
    uint32_t cell = hare(world, fixture_add(world, HARE, 1, 1))->cell;
    static const int32_t gains[] = {-30, 60, 60, -30};
    for (unsigned cues = 0; cues < 4; cues++) {
        CU_ASSERT_EQUAL(gain_from(world, plant(world, cell, FIG, cues)), gains[cues]);
    }
    const sk_tallies *tallies = &world->population->tallies;
    CU_ASSERT(tallies->meals[FIG] == 4 && tallies->wrong_meals[FIG] == 2);
    fixture_close(world);
}

TEST(a_cue_that_was_stood_on_decides_a_later_meal)
{
    fixture *world = orchard();
    sk_body *body = hare(world, fixture_add(world, HARE, 1, 1));
    body->age = 1;
    for (unsigned cues = 0; cues < 4; cues++) {
        plant(world, body->cell, FIG, cues);
        fixture_step(world);
        plant(world, body->cell, ROOT, 0);
        for (int tick = 0; tick < 10; tick++) {
            fixture_step(world);
        }
        CU_ASSERT_EQUAL(gain_from(world, body->cell), cues & HARD ? 60 : -60);
    }
    fixture_close(world);
}

TEST(a_plant_that_was_picked_before_it_had_a_rule_is_eaten_under_that_rule)
{
    fixture *world = orchard();
    sk_body *body = hare(world, fixture_add(world, HARE, 1, 1));
    for (unsigned cues = 0; cues < 2; cues++) {
        gain_from(world, plant(world, body->cell, FIG, cues));
        body->carried = ROOT + 1;
        body->energy = 200;
        CU_ASSERT(sk_eat_carried(world->population, 0));
        CU_ASSERT_EQUAL(body->energy, cues & HARD ? 260 : 140);
    }
    CU_ASSERT_EQUAL(world->population->tallies.wrong_meals[ROOT], 1);
    fixture_close(world);
}

TEST(a_plant_that_takes_three_is_shared_among_those_who_face_it_and_eat_it)
{
    fixture *world = orchard();
    uint32_t cell = plant(world, hare(world, fixture_add(world, HARE, 4, 4))->cell, MELON, 0);
    hare(world, fixture_add(world, HARE, 3, 4))->heading = SK_EAST;
    hare(world, fixture_add(world, HARE, 5, 4))->heading = SK_EAST;
    sk_body_at(world->population + WOLF, fixture_add(world, WOLF, 4, 3))->heading = SK_SOUTH;
    CU_ASSERT(gain_from(world, cell) == 0 && world->population->tallies.misses[MELON] == 1);
    CU_ASSERT_FALSE(sk_pick_up(world->population, 0, cell));
    hare(world, 2)->heading = SK_WEST;
    CU_ASSERT_EQUAL(gain_from(world, cell), 34);
    CU_ASSERT(hare(world, 1)->energy == 233 && hare(world, 2)->energy == 233);
    CU_ASSERT(sk_cell_plant(&world->island->grid, cell) < 0);
    fixture_close(world);
}

TEST(cues_are_fair_and_independent_and_survive_a_reload)
{
    fixture *world =
        fixture_open("{'world': {'width': 100, 'height': 100, 'plants': {'fig': {'rate': 0.05, "
                     "'cues': ['a', 'b', 'c']}}}, 'species': {'hare': {" MEADOW_SPECIES "}}}");
    fixture_tick(world, 20);
    int counts[2][8] = {{0}}, total = 0;
    for (int pass = 0; pass < 2; pass++) {
        for (uint32_t cell = 0; cell < world->island->grid.cell_count; cell++) {
            if (sk_cell_plant(&world->island->grid, cell) >= 0) {
                counts[pass][sk_plant_cues(world->island, cell)]++;
                total += pass;
            }
        }
        fixture_reload(world);
    }
    for (int cues = 0; cues < 8; cues++) {
        CU_ASSERT_EQUAL(counts[0][cues], counts[1][cues]);
        CU_ASSERT(total > 4000);
        CU_ASSERT_DOUBLE_EQUAL(counts[0][cues], total / 8.0, 120);
    }
    fixture_close(world);
}
