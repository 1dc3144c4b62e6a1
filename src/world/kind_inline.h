/* The inline functions of skerry/kind.h that the world has no use for itself, and the headers that
 * hold the others. skerry/kind.h says what each does.
 *
 * All that this includes is installed, without cJSON's own header: see packaging/headers.cmake. */
#ifndef SK_WORLD_KIND_INLINE_H
#define SK_WORLD_KIND_INLINE_H

#include "base/falloff.h"
#include "base/quad.h"
#include "kind_layout.h"
#include "world/birth.h"
#include "world/cues.h"
#include "world/energy.h"
#include "world/mating.h"
#include "world/moves.h"
#include "world/prefetch.h"
#include "world/senses.h"

static inline uint32_t sk_plant_type_count(const sk_model *model)
{
    return model->plant_count;
}

static inline const char *const *sk_plant_type_names(const sk_model *model)
{
    return model->plant_names;
}

static inline uint32_t sk_species_count(const sk_model *model)
{
    return model->species_count;
}

static inline uint32_t sk_cue_count(const sk_model *model)
{
    return model->cue_count;
}

static inline const char *const *sk_cue_names(const sk_model *model)
{
    return model->cue_names;
}

static inline unsigned sk_cues_shown(const sk_model *model, uint32_t type)
{
    return model->cues_of[type];
}

static inline void *sk_settings_of(const sk_species *species)
{
    return species->settings;
}

static inline uint32_t sk_species_index(const sk_species *species)
{
    return species->index;
}

static inline const sk_energy *sk_energy_of(const sk_species *species)
{
    return &species->energy;
}

static inline const sk_breeding *sk_breeding_of(const sk_species *species)
{
    return &species->breeding;
}

static inline const sk_learning *sk_learning_of(const sk_species *species)
{
    return &species->learning;
}

static inline bool sk_is_sexual(const sk_species *species)
{
    return species->reproduction == SK_SEXUAL;
}

static inline double sk_mutation_of(const sk_species *species)
{
    return species->mutation;
}

static inline uint32_t sk_plant_diet(const sk_species *species)
{
    return species->plant_diet;
}

static inline uint32_t sk_prey_diet(const sk_species *species)
{
    return species->prey_diet;
}

static inline double sk_body_upkeep(const sk_species *species, const float *traits)
{
    return (sk_size_matters(&species->size) ? sk_size_upkeep(species, traits) : 1) *
           species->energy.upkeep;
}

static inline bool sk_viability_varies(const sk_species *species)
{
    return species->selects;
}

static inline bool sk_is_picky(const sk_species *species)
{
    return sk_feeding_matters(&species->feeding);
}

static inline const sk_species *sk_species_of(const sk_population *population)
{
    return population->species;
}

static inline const sk_grid *sk_grid_of(const sk_population *population)
{
    return &population->island->grid;
}

static inline uint32_t sk_island_index(const sk_population *population)
{
    return population->island->index;
}

static inline int64_t sk_tick_of(const sk_population *population)
{
    return population->island->tick;
}

static inline const sk_weather *sk_weather_of(const sk_population *population)
{
    return &population->island->weather;
}

static inline uint32_t sk_habitat_of(const sk_population *population)
{
    return (uint32_t)(population->island->habitat - SK_NO_HABITAT);
}

static inline uint32_t sk_living_count(const sk_population *population)
{
    return population->living.count;
}

static inline uint32_t sk_acting_count(const sk_population *population)
{
    return population->acting;
}

static inline void *sk_scratch_of(const sk_population *population)
{
    return population->scratch;
}

static inline int64_t *sk_counters_of(const sk_population *population)
{
    return population->counters;
}

static inline int32_t sk_reach_of(const sk_population *population)
{
    return population->island->reach;
}

static inline sk_simd sk_simd_of(const sk_population *population)
{
    return population->island->model->simd;
}

static inline bool sk_is_tiled(const sk_population *population)
{
    return population->island->tiled;
}

static inline bool sk_breeds_freely(const sk_population *population)
{
    return !population->island->barren && !sk_has_taxa(population->species);
}

static inline const sk_body *sk_body_of(const sk_population *population, sk_ref ref)
{
    return sk_ref_body(population->island, ref);
}

static inline unsigned sk_cell_cues(const sk_population *population, uint32_t cell)
{
    return sk_plant_cues(population->island, cell);
}

static inline int32_t sk_plant_worth(const sk_population *population, uint32_t cell)
{
    return sk_plant_energy(population->island, cell);
}

static inline const sk_population *sk_population_of(const sk_population *population,
                                                    uint32_t species)
{
    return &population->island->populations[species];
}

static inline int64_t sk_id_of(const sk_life *life)
{
    return life->id;
}

static inline uint8_t sk_cell_content(const sk_grid *grid, uint32_t cell)
{
    return grid->content[cell];
}

static inline sk_ref sk_cell_occupant(const sk_grid *grid, uint32_t cell)
{
    return grid->occupant[cell];
}

static inline uint32_t sk_cell_limit(const sk_grid *grid)
{
    return grid->cell_count;
}

static inline sk_creature_arrays sk_arrays_of(const sk_population *population)
{
    const sk_pool *living = &population->living;
    return (sk_creature_arrays){living->bodies, living->traits, living->minds, living->trait_count,
                                living->mind_size};
}

static inline void sk_charge(sk_body *body, double energy)
{
    sk_spend(body, sk_cost(energy));
}

SK_ALWAYS_INLINE void sk_prefetch_around(const sk_grid *grid, uint32_t cell)
{
    __builtin_prefetch(grid->edge + sk_min(cell, grid->cell_count));
    sk_prefetch_rows(grid, cell, 1);
}

void sk_cells_across_edge(const sk_grid *grid, sk_point centre, int32_t radius, uint8_t *contents);

SK_ALWAYS_INLINE void sk_cells_around(const sk_grid *grid, uint32_t cell, int32_t radius,
                                      uint8_t *contents)
{
    sk_point centre = sk_cell_point(grid, cell);
    if ((centre.x < radius) | (centre.y < radius) | (centre.x + radius >= grid->width) |
        (centre.y + radius >= grid->height)) {
        sk_cells_across_edge(grid, centre, radius, contents);
        return;
    }
    size_t side = 2 * (size_t)radius + 1, stride = (size_t)grid->stride;
    const uint8_t *corner = grid->content + cell - (size_t)radius * (stride + 1);
    for (size_t row = 0; row < side; row++) {
        memcpy(contents + row * side, corner + row * stride, side);
    }
}

#endif
