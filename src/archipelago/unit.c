#include "archipelago/unit.h"

#include <stdlib.h>
#include <string.h>

#include "archipelago/events.h"
#include "archipelago/founders.h"
#include "world/counts.h"
#include "world/visit.h"

void sk_unit_init(sk_unit *unit, const sk_plan *plan, uint32_t index)
{
    *unit = (sk_unit){.plan = plan};
    sk_island_init(&unit->island, &plan->model, index, plan->sites[index].habitat);
    sk_harbour_init(&unit->harbour, plan, index);
    sk_conditions_init(&unit->conditions, plan, index);
}

void sk_unit_free(sk_unit *unit)
{
    sk_island_free(&unit->island);
    sk_harbour_free(&unit->harbour);
    sk_conditions_free(&unit->conditions);
    for (uint32_t s = 0; unit->own_species && s < unit->plan->model.species_count; s++) {
        free(unit->own_species[s]);
    }
    free(unit->own_species);
    unit->own_species = NULL;
    sk_buffer_free(&unit->rows);
}

static size_t flow_count(const sk_unit *unit)
{
    return sk_plan_flows(unit->plan, unit->island.index, unit->island.index + 1);
}

void sk_unit_add_row(sk_unit *unit)
{
    const sk_census *census = &unit->plan->census;
    size_t flows = flow_count(unit);
    double *row = (double *)sk_buffer_extend(&unit->rows, (census->width + flows) * sizeof(double));
    sk_census_take(census, &unit->island, row);
    for (size_t i = 0; i < flows; i++) {
        row[census->width + i] = (double)unit->harbour.flow[i];
    }
}

void sk_unit_restart_counts(sk_unit *unit)
{
    for (uint32_t s = 0; s < unit->plan->model.species_count; s++) {
        sk_population_restart_counts(&unit->island.populations[s]);
    }
    memset(unit->harbour.flow, 0, flow_count(unit) * sizeof *unit->harbour.flow);
}

void sk_unit_note_survivors(sk_unit *unit)
{
    sk_island *island = &unit->island;
    for (uint32_t s = 0; s < island->model->species_count; s++) {
        if (island->populations[s].living.count > 0) {
            island->populations[s].last_alive = island->tick;
        }
    }
}

void sk_unit_live(sk_unit *unit)
{
    if (++unit->island.tick >= unit->next_event) {
        sk_events_apply(unit);
    }
    sk_island_live(&unit->island);
}

void sk_unit_found(sk_unit *unit)
{
    const sk_plan *plan = unit->plan;
    sk_island *island = &unit->island;
    sk_island_found(island, plan->sites[island->index].map);
    sk_founders_place(plan, island);
    sk_events_apply(unit);
}

/* Those at sea count as introduced and as emigrants, so that both ledgers start from nothing. */
void sk_unit_branch(sk_unit *unit)
{
    sk_island *island = &unit->island;
    sk_island_key_streams(island, island->model->seed);
    sk_unit_restart_counts(unit);
    for (uint32_t s = 0; s < island->model->species_count; s++) {
        sk_population *population = &island->populations[s];
        population->tallies.introduced = population->living.count + population->at_sea;
        population->tallies.emigrants = population->at_sea;
    }
}

/* The tick comes first, since creatures are read under the conditions of that tick. */
void sk_unit_visit(sk_unit *unit, sk_codec *codec)
{
    int64_t tick = unit->island.tick;
    SK_VISIT(codec, "tick", &tick, 0, SK_MOST_TICKS);
    if (sk_codec_reads(codec)) {
        sk_events_restore(unit, tick);
    }
    sk_island_visit(&unit->island, codec);
    sk_harbour_visit(&unit->harbour, &unit->island, codec);
}

void sk_unit_visit_tallies(sk_unit *unit, sk_codec *codec)
{
    sk_island_visit_tallies(&unit->island, codec);
    sk_visit_counts(codec, "flow", unit->harbour.flow, flow_count(unit));
}
