/* One tick of an island that is not cut into tiles: one stream, and one order of acting. */
#include "world/cues.h"
#include "world/tiled_tick.h"
#include "world/turns.h"

static void think(sk_population *population)
{
    const sk_kind *kind = population->species->kind;
    if (kind->prepare) {
        kind->prepare(population);
    }
    if (kind->survey) {
        kind->survey(population, 0, 1);
    }
    if (kind->think) {
        kind->think(population, 0, population->acting);
    }
}

static void act(sk_island *island, size_t creatures)
{
    sk_ref *order = sk_island_scratch(island, creatures, sizeof *order);
    uint32_t count = 0;
    for (uint32_t s = 0; s < island->model->species_count; s++) {
        const sk_population *population = &island->populations[s];
        uint32_t acting = population->species->kind->act ? population->acting : 0;
        for (uint32_t slot = 0; slot < acting; slot++) {
            order[count++] = sk_ref_of(s, slot);
        }
    }
    sk_turns_act(island, order, count);
}

static void age_and_breed(sk_island *island, size_t creatures)
{
    sk_ref *parents = sk_island_scratch(island, creatures, sizeof *parents);
    uint32_t *gone = parents + creatures;
    uint32_t count = 0, gone_counts[SK_MOST_SPECIES], species_count = island->model->species_count;
    for (uint32_t s = 0; s < species_count; s++) {
        sk_population *population = &island->populations[s];
        sk_aged aged = sk_turns_age(population, 0, population->acting, parents + count, gone);
        count += aged.parents;
        gone -= gone_counts[s] = aged.gone;
    }
    sk_turns_breed(island, parents, count);
    for (uint32_t s = species_count; s-- > 0; gone += gone_counts[s]) {
        sk_population_end_tick(&island->populations[s], gone, gone_counts[s]);
    }
}

/* A species that has no place on the island is never tiled. */
static void live_apart(sk_population *population)
{
    sk_island *island = population->island;
    sk_population_prepare(population);
    population->tallies.creature_steps += population->acting;
    if (population->acting > 0) {
        think(population);
    }
    uint32_t *list = sk_island_scratch(island, population->acting, sizeof *list);
    sk_turns_age(population, 0, population->acting, list, list + population->acting);
    sk_population_compact(population);
}

static void live_whole(sk_island *island)
{
    sk_plants_grow(island);
    for (uint32_t s = 0; s < island->model->species_count; s++) {
        sk_population *population = &island->populations[s];
        sk_population_prepare(population);
        population->tallies.creature_steps += population->acting;
        if (island->plants.cues && sk_species_can(population->species, SK_CAN_STAND)) {
            sk_cues_meet(population, 0, population->acting);
        }
    }
    for (uint32_t s = 0; s < island->model->species_count; s++) {
        if (island->populations[s].acting > 0) {
            think(&island->populations[s]);
        }
    }
    size_t creatures = (size_t)sk_island_population(island); /* those born later do not act */
    act(island, creatures);
    age_and_breed(island, creatures);
}

void sk_island_live(sk_island *island)
{
    island->weather = sk_weather_at(&island->world.climate, island->tick);
    if (!sk_island_is_tiled(island)) {
        live_whole(island);
        return;
    }
    for (uint32_t s = 0; s < island->model->species_count; s++) {
        if (!sk_species_can(island->populations[s].species, SK_CAN_STAND)) {
            live_apart(&island->populations[s]);
        }
    }
    sk_tiled_tick(island);
}
