#include <stdlib.h>
#include <string.h>

#include "archipelago/free_land.h"
#include "fixture.h"

TEST(each_group_gets_the_cells_that_a_fresh_list_would_give)
{
    fixture *world =
        fixture_open("{'world': {'width': 13, 'height': 11, 'terrain': {'water': 0.2}},"
                     " 'species': {'a': {'kind': 'blocks', 'founders': {'count': 9}}}}");
    uint32_t count = 0;
    const uint32_t *spare = sk_island_free_cells(world->island, &count);
    uint32_t *free_cells = sk_copy(spare, count * sizeof *spare);
    sk_random ours = sk_random_keyed(1, 0, 0, "test");
    sk_random theirs = ours;
    sk_free_land land = {0};
    for (uint32_t size = 0; count > 0; size++) {
        CU_ASSERT_EQUAL_FATAL(sk_free_land_begin(&land, world->island), count);
        uint32_t *fresh = sk_copy(free_cells, count * sizeof *fresh);
        uint32_t left = count;
        for (uint32_t i = 0; i < size && left > 0; i++) {
            uint32_t cell = sk_island_draw_cell(fresh, &left, &theirs);
            CU_ASSERT_EQUAL(sk_free_land_draw(&land, &ours), cell);
            uint32_t at = 0;
            while (free_cells[at] != cell) {
                at++;
            }
            memmove(free_cells + at, free_cells + at + 1, (--count - at) * sizeof *free_cells);
        }
        free(fresh);
    }
    sk_free_land_reset(&land);
    free(free_cells);
    fixture_close(world);
}
