#include "archipelago/deme.h"

#include <stdlib.h>
#include <string.h>

#include "archipelago/arrivals.h"
#include "archipelago/events.h"
#include "archipelago/founders.h"
#include "archipelago/sampling.h"
#include "world/coast.h"
#include "world/counts.h"
#include "world/taxa.h"
#include "world/visit.h"

void sk_deme_init(sk_deme *deme, const sk_plan *plan, uint32_t index)
{
    *deme = (sk_deme){.plan = plan};
    sk_island_init(&deme->island, &plan->model, index, plan->sites[index].habitat);
    sk_harbour_init(&deme->harbour, plan, index);
    sk_conditions_init(&deme->conditions, plan, index);
}

void sk_deme_free(sk_deme *deme)
{
    sk_island_free(&deme->island);
    sk_harbour_free(&deme->harbour);
    sk_conditions_free(&deme->conditions);
    for (uint32_t s = 0; deme->own_species && s < deme->plan->model.species_count; s++) {
        free(deme->own_species[s]);
    }
    free(deme->own_species);
    deme->own_species = NULL;
    sk_buffer_free(&deme->rows);
}

static size_t flow_count(const sk_deme *deme)
{
    return sk_plan_flows(deme->plan, deme->island.index, deme->island.index + 1);
}

static void add_row(sk_deme *deme, bool thin)
{
    const sk_census *census = &deme->plan->census;
    size_t flows = flow_count(deme);
    double *row = (double *)sk_buffer_extend(&deme->rows, (census->width + flows) * sizeof(double));
    (thin ? sk_census_take_thin : sk_census_take)(census, &deme->island, row);
    for (size_t i = 0; i < flows; i++) {
        row[census->width + i] = (double)deme->harbour.flow[i];
    }
}

static void restart_counts(sk_deme *deme, bool thin)
{
    for (uint32_t s = 0; s < deme->plan->model.species_count; s++) {
        sk_census_restart_counts(&deme->plan->census, &deme->island.populations[s], thin);
    }
    memset(deme->harbour.flow, 0, flow_count(deme) * sizeof *deme->harbour.flow);
}

void sk_deme_sample(sk_deme *deme)
{
    bool thin = !sk_rows_include(deme->plan, SK_THINNED_ROWS, deme->island.tick);
    add_row(deme, thin);
    restart_counts(deme, thin);
}

void sk_deme_add_closing_row(sk_deme *deme)
{
    add_row(deme, false);
}

void sk_deme_note_survivors(sk_deme *deme)
{
    sk_island *island = &deme->island;
    for (uint32_t s = 0; s < island->model->species_count; s++) {
        sk_population *population = &island->populations[s];
        if (population->living.count > 0) {
            population->last_alive = island->tick;
        }
        if (island->model->has_mainland && sk_has_taxa(population->species)) {
            sk_taxa_follow(population, &population->tallies);
        }
    }
}

void sk_deme_live(sk_deme *deme)
{
    if (++deme->island.tick >= deme->next_event) {
        sk_events_apply(deme);
    }
    sk_coast_follow(&deme->island);
    if (deme->plan->model.has_mainland) {
        sk_arrivals_land(deme->plan, &deme->island);
    }
    sk_island_live(&deme->island);
}

void sk_deme_found(sk_deme *deme)
{
    const sk_plan *plan = deme->plan;
    sk_island *island = &deme->island;
    if (plan->sites[island->index].has_elevation) {
        sk_conditions_first_sea(plan, island->index, &island->world);
    }
    sk_island_found(island, plan->sites[island->index].map);
    sk_founders_place(plan, island);
    sk_events_apply(deme);
    sk_coast_follow(island);
}

/* Those at sea count as introduced and as emigrants, so that both ledgers start from nothing. */
void sk_deme_branch(sk_deme *deme)
{
    sk_island *island = &deme->island;
    sk_island_key_streams(island, island->model->seed);
    restart_counts(deme, false);
    for (uint32_t s = 0; s < island->model->species_count; s++) {
        sk_population *population = &island->populations[s];
        population->tallies.introduced = population->living.count + population->at_sea;
        population->tallies.emigrants = population->at_sea;
        population->tallies.colonisations = population->taxa.count;
    }
    sk_coast_follow(island);
}

double sk_deme_bytes(const sk_deme *deme)
{
    const sk_grid *grid = &deme->island.grid;
    double bytes = sk_grid_memory(grid->cell_count, grid->elevation != NULL);
    bytes += deme->island.plants.niches ? (double)sizeof(float) * grid->cell_count : 0;
    bytes += deme->island.plants.cues ? grid->cell_count : 0;
    for (uint32_t s = 0; s < deme->plan->model.species_count; s++) {
        const sk_pool *living = &deme->island.populations[s].living;
        bytes += (double)(living->count * sk_pool_creature_size(living));
    }
    return bytes;
}

/* Few islands have firings. Those start with minus their number, where the others have the tick. */
static int64_t visit_firings_and_tick(sk_deme *deme, sk_codec *codec)
{
    sk_firings *firings = &deme->conditions.firings;
    int64_t tick = deme->island.tick;
    int64_t lead = firings->count > 0 ? -(int64_t)firings->count : tick;
    SK_VISIT(codec, "tick", &lead, INT32_MIN, SK_MOST_TICKS);
    if (lead >= 0) {
        return lead;
    }
    sk_firings_visit(firings, (size_t)-lead, &deme->plan->timetable, codec);
    SK_VISIT(codec, "tick", &tick, 0, SK_MOST_TICKS);
    if (firings->count > 0 && firings->list[firings->count - 1].tick > tick) {
        sk_codec_fail(codec, "firing", "it is later than the island's tick");
    }
    return tick;
}

/* The tick comes first, since creatures are read under the conditions of that tick. */
void sk_deme_visit(sk_deme *deme, sk_codec *codec)
{
    int64_t tick = visit_firings_and_tick(deme, codec);
    if (sk_codec_reads(codec)) {
        sk_events_restore(deme, tick);
    }
    sk_island_visit(&deme->island, codec);
    sk_harbour_visit(&deme->harbour, &deme->island, codec);
    for (uint32_t s = 0;
         sk_codec_reads(codec) && !codec->failed && s < deme->plan->model.species_count; s++) {
        if (sk_has_taxa(deme->island.populations[s].species)) {
            sk_taxa_follow(&deme->island.populations[s], &(sk_tallies){0});
        }
    }
}

void sk_deme_visit_tallies(sk_deme *deme, sk_codec *codec)
{
    sk_island_visit_tallies(&deme->island, codec);
    sk_visit_counts(codec, "flow", deme->harbour.flow, flow_count(deme));
}
