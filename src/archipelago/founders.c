#include "archipelago/founders.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/maths.h"
#include "world/birth.h"
#include "world/creature.h"
#include "world/genes.h"
#include "world/genome_log.h"
#include "world/patch.h"
#include "world/taxa.h"
#include "world/visit.h"

void sk_ancestry_restart(const sk_population *population, sk_creature creature, uint32_t label)
{
    memset(creature.ancestry, 0, population->living.label_count * sizeof *creature.ancestry);
    creature.ancestry[label] = 1;
}

/* A mind can only be read whole and in order, so the newborn's state is put after the specimen's
 * genome and learning, and all three are read again. */
static void teach(const sk_species *species, sk_creature creature, const sk_specimen *specimen)
{
    sk_buffer packed = {0};
    sk_buffer_add(&packed, specimen->learned, specimen->learned_size);
    sk_codec codec;
    sk_codec_pack(&codec, &packed);
    sk_mind_visit(species, creature.mind, SK_STATE, &codec);
    memset(creature.mind, 0, species->mind_size);
    sk_error error;
    sk_codec_unpack(&codec, packed.data, packed.size, &error);
    for (int section = 0; section < SK_SECTIONS; section++) {
        sk_mind_visit(species, creature.mind, (sk_section)section, &codec);
    }
    if (codec.failed) {
        sk_fatal("a saved %s cannot keep what it learned: %s", species->name, error.message);
    }
    sk_buffer_free(&packed);
    sk_creature_settle(species, creature);
}

/* Its lifespan and development depend on its traits, so it is founded as one of a species whose
 * founders all have those traits. */
static uint32_t found_specimen(sk_population *population, uint32_t cell,
                               const sk_specimen *specimen, sk_random *random)
{
    const sk_species *species = population->species;
    sk_species alike = *species;
    for (uint32_t t = 0; t < species->trait_count; t++) {
        if (!isnan(specimen->traits[t])) {
            sk_trait *trait = &alike.traits[t];
            trait->initial = trait->min = trait->max = specimen->traits[t];
        }
    }
    population->species = &alike;
    float taxon = sk_has_taxa(species) ? specimen->traits[species->trait_count] : NAN;
    uint32_t slot = isnan(taxon) ? sk_found(population, cell, specimen->genome, random)
                                 : sk_found_of_taxon(population, cell, specimen->genome,
                                                     (uint32_t)taxon, random);
    population->species = species;
    sk_creature creature = sk_creature_at(population, slot);
    sk_genes_adopt(species, creature.genes, specimen, true);
    if (specimen->learned) {
        teach(species, creature, specimen);
    }
    sk_log_founder_again(population, slot);
    return slot;
}

/* Specimens are dealt like cards, so none comes twice until all have come once. */
static const sk_specimen *deal(const sk_group *group, uint32_t *deck, uint32_t dealt,
                               sk_random *random)
{
    uint32_t place = dealt % group->specimen_count;
    if (place == 0) {
        for (uint32_t i = 0; i < group->specimen_count; i++) {
            deck[i] = i;
        }
        sk_random_shuffle(random, deck, group->specimen_count);
    }
    return &group->specimens[deck[place]];
}

/* The occupant of a cell that is held. No creature has this ref. */
#define HELD UINT32_MAX

void sk_group_reserve(const sk_group *group, sk_island *island, sk_free_land *land)
{
    sk_grid *grid = &island->grid;
    for (uint32_t i = 0; group->patches && i < group->specimen_count; i++) {
        uint32_t cell = sk_patch_cell(&group->patches[i], grid);
        if (cell != SK_NO_CELL && sk_cell_is_free(grid, cell)) {
            grid->content[cell] |= SK_CREATURE;
            grid->occupant[cell] = HELD;
            sk_free_land_reset(land);
        }
    }
}

static uint32_t held_cell(const sk_patch *patch, const sk_grid *grid)
{
    uint32_t cell = sk_patch_cell(patch, grid);
    bool held =
        cell != SK_NO_CELL && grid->content[cell] & SK_CREATURE && grid->occupant[cell] == HELD;
    return held ? cell : SK_NO_CELL;
}

static void found_listed(const sk_group *group, uint32_t i, sk_population *population,
                         uint32_t cell, sk_random *random)
{
    uint32_t slot = found_specimen(population, cell, &group->specimens[i], random);
    sk_patch_newcomer(&group->patches[i], population, slot, random);
    sk_log_founder_again(population, slot);
    if (group->is_labelled) {
        sk_ancestry_restart(population, sk_creature_at(population, slot), group->label);
    }
}

/* The free land is listed only if someone needs it, since that takes a pass over the island. */
static void place_listed(const sk_group *group, sk_island *island, sk_free_land *land,
                         sk_random *random)
{
    sk_population *population = &island->populations[group->species];
    bool placed = sk_species_can(population->species, SK_CAN_STAND);
    bool begun = false;
    for (uint32_t i = 0; i < group->specimen_count; i++) {
        uint32_t cell = held_cell(&group->patches[i], &island->grid);
        if (placed && cell == SK_NO_CELL) {
            uint32_t left = begun ? land->left : sk_free_land_begin(land, island);
            begun = true;
            if (left == 0) {
                continue;
            }
            cell = sk_free_land_draw(land, random);
        }
        found_listed(group, i, population, cell, random);
    }
}

void sk_group_place(const sk_group *group, sk_island *island, sk_free_land *land, sk_random *random)
{
    if (island->grid.land_count == 0) {
        return;
    }
    if (group->patches) {
        place_listed(group, island, land, random);
        return;
    }
    sk_population *population = &island->populations[group->species];
    uint32_t size = sk_group_size(group, island->index, island->grid.land_count);
    bool placed = sk_species_can(population->species, SK_CAN_STAND);
    if (placed && size > 0) {
        size = (uint32_t)sk_min(size, sk_free_land_begin(land, island));
    }
    sk_pool_reserve(&population->living, 2 * ((size_t)population->living.count + size));
    uint32_t *deck = sk_alloc(group->specimen_count, sizeof *deck);
    for (uint32_t i = 0; i < size; i++) {
        uint32_t cell = placed ? sk_free_land_draw(land, random) : SK_NO_CELL;
        uint32_t slot = group->specimen_count > 0
                            ? found_specimen(population, cell, deal(group, deck, i, random), random)
                            : sk_found(population, cell, group->genome, random);
        sk_ancestry_restart(population, sk_creature_at(population, slot), group->label);
    }
    free(deck);
}

sk_founders sk_founders_of(const sk_plan *plan, uint32_t island)
{
    const sk_place_index *index = &plan->founders_by_place;
    return (sk_founders){
        plan->founders,
        {sk_place_index_find(index, SK_EVERYWHERE), sk_place_index_find(index, island)}};
}

const sk_group *sk_founders_next(sk_founders *founders)
{
    sk_placed_list *list = sk_placed_first(founders->lists, SK_COUNT(founders->lists));
    return list ? &founders->groups[sk_placed_take(list)] : NULL;
}

void sk_founders_place(const sk_plan *plan, sk_island *island)
{
    sk_free_land land = {0};
    sk_founders founders = sk_founders_of(plan, island->index);
    for (const sk_group *group; (group = sk_founders_next(&founders));) {
        sk_group_reserve(group, island, &land);
    }
    founders = sk_founders_of(plan, island->index);
    for (const sk_group *group; (group = sk_founders_next(&founders));) {
        sk_group_place(group, island, &land, &island->streams[SK_STREAM_FOUNDING]);
    }
    sk_free_land_reset(&land);
}
