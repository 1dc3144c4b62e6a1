#include "stage.h"

/* The slow way: a look at every creature on the island. */
static void check_survey(const sk_population *population, uint32_t slot, int32_t radius)
{
    const sk_grid *grid = &population->island->grid;
    uint32_t cell = sk_body_at(population, slot)->cell;
    sk_planner_survey expected = {0};
    for (uint32_t other = 0; other < grid->cell_count; other++) {
        sk_point offset = sk_cell_offset(grid, cell, other);
        if ((grid->content[other] & SK_CREATURE) && sk_planner_in_disc(offset, radius)) {
            uint32_t species = sk_ref_species(grid->occupant[other]);
            bool kin = species == 0 && other != cell;
            expected.species |= 1U << species;
            expected.count += kin;
            expected.companions += kin && sk_planner_in_disc(offset, SK_PLANNER_NEARBY);
            expected.sum =
                (sk_point){expected.sum.x + kin * offset.x, expected.sum.y + kin * offset.y};
        }
    }
    sk_planner_survey seen = sk_planner_survey_kin(grid, cell, radius);
    CU_ASSERT(seen.species == expected.species && seen.count == expected.count);
    CU_ASSERT_EQUAL(seen.companions, expected.companions);
    CU_ASSERT(seen.sum.x == expected.sum.x && seen.sum.y == expected.sum.y);
}

TEST(a_survey_counts_everyone_in_the_disc_once_at_any_edge_and_radius)
{
    static const char *const edges[] = {"wrap", "sea"};
    for (size_t i = 0; i < SK_COUNT(edges); i++) {
        fixture *world = fixture_open(
            "{'islands': {'count': 1}, 'world': {'width': 13, 'height': 7, 'edges': '%s'},"
            " 'species': {'a': {'kind': 'planner', 'founders': {'count': 30}},"
            "  'b': {'kind': 'planner', 'founders': {'count': 3}}}}",
            edges[i]);
        for (uint32_t slot = 0; slot < 30; slot++) {
            for (int32_t radius = 0; radius < 12; radius++) {
                check_survey(world->population, slot, radius);
            }
        }
        fixture_close(world);
    }
}
