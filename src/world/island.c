#include "world/island.h"

#include <stdlib.h>

#include "world/coast.h"
#include "world/tiled_tick.h"

void sk_island_init(sk_island *island, const sk_model *model, uint32_t index, int32_t habitat)
{
    *island = (sk_island){
        .model = model, .index = index, .habitat = habitat, .serial_step = 1, .reach = INT32_MAX};
    island->world = model->world;
    if (habitat != SK_NO_HABITAT) {
        sk_habitat_apply(&model->habitats[habitat], &island->world);
    }
    island->populations = sk_alloc(model->species_count, sizeof *island->populations);
    for (uint32_t s = 0; s < model->species_count; s++) {
        sk_population_init(&island->populations[s], island, &model->species[s]);
    }
    sk_island_key_streams(island, model->seed);
}

void sk_island_free(sk_island *island)
{
    for (uint32_t s = 0; island->populations && s < island->model->species_count; s++) {
        sk_population_free(&island->populations[s]);
    }
    free(island->populations);
    free(island->scratch);
    sk_tiled_room_free(island->tiled_room);
    sk_buffer_free(&island->view);
    sk_birth_log_free(&island->log);
    sk_plants_free(&island->plants);
    sk_grid_free(&island->grid);
    *island = (sk_island){0};
}

void sk_island_key_streams(sk_island *island, uint64_t seed)
{
    static const char *const purposes[SK_STREAMS] = {"founding", "plants", "creatures", "migration",
                                                     "events"};
    for (int i = 0; i < SK_STREAMS; i++) {
        island->streams[i] =
            sk_random_keyed(seed, island->index, (uint64_t)island->tick, purposes[i]);
    }
}

void sk_island_found(sk_island *island, const sk_map *drawn)
{
    const sk_world *world = &island->world;
    sk_map map =
        sk_terrain_make(drawn ? drawn : world->drawn, world, island->model->seed, island->index);
    sk_grid_init(&island->grid, map.width, map.height, world->edges == SK_EDGES_WRAP, map.ground);
    sk_coast_found(island, &map);
    sk_map_free(&map);
    island->weather = sk_weather_at(&world->climate, island->tick);
    sk_plants_found(island);
}

int64_t sk_island_population(const sk_island *island)
{
    int64_t total = 0;
    for (uint32_t s = 0; s < island->model->species_count; s++) {
        total += island->populations[s].living.count;
    }
    return total;
}

void *sk_island_scratch(sk_island *island, size_t count, size_t size)
{
    /* One more, so that even an empty list has an address. */
    size_t needed = (count + 1) * size;
    island->scratch = sk_reserve(island->scratch, &island->scratch_size, needed, 1);
    return island->scratch;
}

uint32_t *sk_island_free_cells(sk_island *island, uint32_t *count)
{
    const sk_grid *grid = &island->grid;
    uint32_t *cells = sk_island_scratch(island, grid->land_count, sizeof *cells);
    uint32_t found = 0;
    for (uint32_t i = 0; i < grid->land_count; i++) {
        cells[found] = grid->land[i];
        found += sk_cell_is_free(grid, grid->land[i]);
    }
    *count = found;
    return cells;
}

uint32_t sk_island_draw_cell(uint32_t *cells, uint32_t *count, sk_random *random)
{
    if (*count == 0) {
        return SK_NO_CELL;
    }
    uint32_t i = sk_random_below(random, *count);
    uint32_t cell = cells[i];
    cells[i] = cells[--*count];
    return cell;
}
