/* Checks that the places of patches are land, making each island's terrain once at most. */
#include <stdlib.h>

#include "config/patches.h"

void sk_places_add(sk_wanted_places *wanted, const sk_patch *patch, sk_island_set islands,
                   const char *path)
{
    sk_place_index_add_on(&wanted->by_island, islands, 0, (uint32_t)wanted->count);
    wanted->places =
        sk_reserve(wanted->places, &wanted->capacity, wanted->count + 1, sizeof *wanted->places);
    wanted->places[wanted->count++] =
        (sk_wanted_place){patch->place, sk_json_get(patch->fields, "x"), sk_copy_text(path)};
}

void sk_places_free(sk_wanted_places *wanted)
{
    for (size_t i = 0; i < wanted->count; i++) {
        free(wanted->places[i].path);
    }
    free(wanted->places);
    free(wanted->by_island.entries);
    *wanted = (sk_wanted_places){0};
}

/* A map without `ground` is taken to be all land. */
static sk_status check_place(const sk_wanted_place *wanted, const sk_map *map, const char *island,
                             sk_error *error)
{
    sk_point place = wanted->place;
    if (place.x >= map->width || place.y >= map->height) {
        return sk_json_fail(
            error, wanted->node, "%s: x %d, y %d is off %s, where x goes up to %d and y to %d",
            wanted->path, place.x, place.y, island, map->width - 1, map->height - 1);
    }
    uint8_t ground = map->ground ? map->ground[place.y * map->width + place.x] : 0;
    if (ground) {
        return sk_json_fail(error, wanted->node, "%s: x %d, y %d is %s on %s", wanted->path,
                            place.x, place.y, ground & SK_WATER ? "water" : "rock", island);
    }
    return SK_OK;
}

/* A branch's terrain may have been generated from a seed that its config does not hold. */
static sk_status check_island(const sk_config *config, uint32_t island,
                              const sk_wanted_places *wanted, sk_error *error)
{
    sk_placed_list lists[] = {sk_place_index_find(&wanted->by_island, SK_EVERYWHERE),
                              sk_place_index_find(&wanted->by_island, island)};
    sk_placed_list *list = sk_placed_first(lists, SK_COUNT(lists));
    if (!list) {
        return SK_OK;
    }
    const sk_site *site = &config->plan.sites[island];
    sk_world world = sk_first_world(&config->plan.model, site->habitat);
    const sk_map *drawn = site->map ? site->map : world.drawn;
    sk_map made = {world.width, world.height};
    if (!drawn && !site->has_elevation && site->land < site->cells && !config->parent_settings) {
        made = sk_terrain_make(NULL, &world, config->plan.model.seed, island);
    }
    sk_status status = SK_OK;
    for (; list && status == SK_OK; list = sk_placed_first(lists, SK_COUNT(lists))) {
        status = check_place(&wanted->places[sk_placed_take(list)], drawn ? drawn : &made,
                             site->name, error);
    }
    free(made.ground);
    return status;
}

sk_status sk_places_check(sk_reader *reader, sk_wanted_places *wanted)
{
    const sk_config *owner = reader->source->parent ? reader->source->parent : reader->config;
    uint32_t islands = wanted->count > 0 ? owner->plan.model.island_count : 0;
    sk_place_index_sort(&wanted->by_island);
    sk_status status = SK_OK;
    for (uint32_t island = 0; island < islands && status == SK_OK; island++) {
        status = check_island(owner, island, wanted, reader->error);
    }
    if (status != SK_OK && islands > 1) {
        sk_error_append(reader->error, "; a place must be land on each of the \"islands\"");
    }
    return status;
}
