#include "world/census.h"

#include <math.h>
#include <string.h>

#include "base/maths.h"
#include "world/genes.h"
#include "world/mating.h"
#include "world/taxa.h"
#include "world/viability.h"

/* Cells are counted into several tallies in turn, so that like ones do not wait for each other. */
enum { TALLIES = 4 };

/* One species' part of a row. */
typedef struct {
    const sk_census *census;
    const sk_population *population;
    double *row;
    bool thin;
} sheet;

/* Whether the row needs any of `count` variables from `first`. */
static bool wants(const sheet *page, size_t first, size_t count)
{
    bool wanted = false;
    for (size_t v = first; v < first + count; v++) {
        const sk_variable *variable = &page->census->variables[v];
        wanted |= !variable->omitted && !(page->thin && variable->is_thinned);
    }
    return wanted;
}

static double *entry(const sheet *page, size_t index)
{
    const sk_variable *variable = &page->census->variables[index];
    return page->row + variable->offset +
           page->population->species->index * page->census->axis_sizes[variable->axes[1]];
}

static void copy_counts(double *to, const int64_t *counts, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        to[i] = (double)counts[i];
    }
}

static void record_tallies(const sheet *page)
{
    const sk_population *population = page->population;
    const sk_tallies *tallies = &population->tallies;
    *entry(page, SK_VAR_LAST_ALIVE) = (double)population->last_alive;
    *entry(page, SK_VAR_BIRTHS) = (double)tallies->births;
    *entry(page, SK_VAR_BIRTHS_TO_IMMIGRANTS) = (double)tallies->births_to_immigrants;
    *entry(page, SK_VAR_INTRODUCED) = (double)tallies->introduced;
    for (size_t cause = 0; cause < SK_CAUSES; cause++) {
        *entry(page, SK_VAR_DEATHS) += (double)tallies->deaths[cause];
    }
    for (size_t cause = 0; cause < SK_DROWNING; cause++) {
        *entry(page, SK_VAR_DEATHS_BY_CAUSE + cause) = (double)tallies->deaths[cause];
    }
    if (population->island->model->has_sea) {
        *entry(page, SK_VAR_DROWNED) = (double)tallies->deaths[SK_DROWNING];
    }
    if (sk_chooses_mates(population->species)) {
        *entry(page, page->census->refusals) = (double)tallies->refusals;
    }
    *entry(page, SK_VAR_EMIGRANTS) = (double)tallies->emigrants;
    *entry(page, SK_VAR_LOST_AT_SEA) = (double)tallies->lost_at_sea;
    *entry(page, SK_VAR_AT_SEA) = (double)population->at_sea;
    *entry(page, SK_VAR_IMMIGRANTS) = (double)tallies->immigrants;
    *entry(page, SK_VAR_TURNED_AWAY) = (double)tallies->turned_away;
    *entry(page, SK_VAR_CREATURE_STEPS) = (double)tallies->creature_steps;
    size_t plants = page->census->axis_sizes[SK_AXIS_PLANT];
    copy_counts(entry(page, SK_VAR_MEALS), tallies->meals, plants);
    if (page->census->misses) {
        copy_counts(entry(page, page->census->misses), tallies->misses, plants);
    }
    if (population->island->model->cue_count > 0) {
        size_t first = page->census->first_of_rules;
        copy_counts(entry(page, first + SK_VAR_WRONG_MEALS), tallies->wrong_meals, plants);
        copy_counts(entry(page, first + SK_VAR_RIGHT_UNDERFOOT), tallies->right_underfoot, plants);
        copy_counts(entry(page, first + SK_VAR_WRONG_UNDERFOOT), tallies->wrong_underfoot, plants);
    }
    copy_counts(entry(page, SK_VAR_MEALS_BY_AGE), tallies->meals_by_age, SK_AGE_CLASSES);
    copy_counts(entry(page, SK_VAR_POISON_MEALS_BY_AGE), tallies->poison_meals_by_age,
                SK_AGE_CLASSES);
}

static void record_taxa(const sheet *page)
{
    const sk_tallies *tallies = &page->population->tallies;
    size_t first = page->census->first_of_taxa;
    *entry(page, first + SK_VAR_RICHNESS) = sk_taxa_count(page->population);
    *entry(page, first + SK_VAR_COLONISATIONS) = (double)tallies->colonisations;
    *entry(page, first + SK_VAR_EXTINCTIONS) = (double)tallies->extinctions;
    *entry(page, first + SK_VAR_MAINLAND_ARRIVALS) = (double)tallies->mainland_arrivals;
}

static void record_bodies(const sheet *page)
{
    const sk_pool *pool = &page->population->living;
    int64_t natives = 0;
    int64_t energy = 0;
    for (uint32_t slot = 0; slot < pool->count; slot++) {
        natives += pool->lives[slot].birth_island == page->population->island->index;
        energy += pool->bodies[slot].energy;
    }
    *entry(page, SK_VAR_POPULATION) = pool->count;
    *entry(page, SK_VAR_NATIVES) = (double)natives;
    *entry(page, SK_VAR_ENERGY_TOTAL) = (double)energy;
    for (size_t label = 0; label < pool->label_count && pool->count > 0; label++) {
        double sum = 0;
        for (uint32_t slot = 0; slot < pool->count; slot++) {
            sum += pool->ancestry[slot * pool->label_count + label];
        }
        entry(page, SK_VAR_ANCESTRY)[label] = sum / pool->count;
    }
    if (wants(page, SK_VAR_ALLELE_COUNT, 1)) {
        sk_markers_count(&page->population->species->genome, pool->genes, pool->count,
                         entry(page, SK_VAR_ALLELE_COUNT));
    }
}

/* NaN for a creature that the measure does not apply to. */
static inline double measure(const sk_pool *pool, uint32_t slot, uint32_t which)
{
    switch (which) {
    case SK_AGE:
        return pool->bodies[slot].age;
    case SK_GENERATION:
        return pool->lives[slot].generation;
    case SK_PARENT_AGE:
        return pool->lives[slot].mother == SK_NOBODY ? NAN : (double)pool->lives[slot].parent_age;
    default:
        return pool->traits[slot * pool->trait_count + which - SK_LIFE_MEASURES];
    }
}

static inline bool is_uniform(const sk_pool *pool, uint32_t which)
{
    double first = measure(pool, 0, which);
    uint32_t slot = 1;
    while (slot < pool->count && measure(pool, slot, which) == first) {
        slot++;
    }
    return slot == pool->count;
}

/* Sums are taken from the first value, so that the variance of like values is not lost. */
static void record_summary(const sheet *page, uint32_t which, size_t first)
{
    if (!wants(page, first, SK_HISTOGRAM + 1)) {
        return;
    }
    const sk_pool *pool = &page->population->living;
    const double *edges = page->census->variables[first + SK_HISTOGRAM].bin_edges;
    double bins_a_unit = SK_BINS / (edges[SK_BINS] - edges[0]);
    int64_t histogram[SK_BINS] = {0};
    double origin = 0, sum = 0, squares = 0, least = INFINITY, greatest = -INFINITY;
    uint32_t count = 0;
    /* Where all are alike, as in a generation's ages or a trait that is fixed, one stands for all.
     */
    uint32_t weight = pool->count > 0 && is_uniform(pool, which) ? pool->count : 1;
    for (uint32_t slot = 0; slot < pool->count; slot += weight) {
        double value = measure(pool, slot, which);
        if (isnan(value)) {
            continue;
        }
        origin = count == 0 ? value : origin;
        count += weight;
        sum += value - origin;
        squares += (value - origin) * (value - origin);
        least = value < least ? value : least;
        greatest = value > greatest ? value : greatest;
        histogram[which < SK_LIFE_MEASURES ? sk_widening_bin((uint32_t)value)
                                           : (unsigned)sk_clamp((value - edges[0]) * bins_a_unit, 0,
                                                                SK_BINS - 1)] += weight;
    }
    if (count > 0) {
        *entry(page, first + SK_MEAN) = origin + sum / count;
        *entry(page, first + SK_VARIANCE) = fmax(0, (squares - sum * sum / count) / count);
        *entry(page, first + SK_LEAST) = least;
        *entry(page, first + SK_GREATEST) = greatest;
        copy_counts(entry(page, first + SK_HISTOGRAM), histogram, SK_BINS);
    }
}

static void record_kind(const sheet *page, const sk_census_places *places)
{
    const sk_population *population = page->population;
    const sk_species *species = population->species;
    double gauges[SK_MOST_STATISTICS];
    bool wanted = false;
    for (uint32_t i = 0; i < species->statistic_count; i++) {
        gauges[i] = NAN;
        wanted |= wants(page, places->statistics[i], 1);
    }
    if (wanted && species->kind->report && population->living.count > 0) {
        species->kind->report(population, gauges);
    }
    for (uint32_t i = 0; i < species->statistic_count; i++) {
        double gauge = isnan(gauges[i]) ? NAN : gauges[i]; /* CPUs differ on the sign of 0/0 */
        *entry(page, places->statistics[i]) =
            species->statistics[i].type == SK_COUNTER ? (double)population->counters[i] : gauge;
    }
}

static void record_measures(const sheet *page)
{
    const sk_population *population = page->population;
    for (size_t i = 0; i < page->census->measure_count && population->living.count > 0; i++) {
        const sk_measure *own = &page->census->measures[i];
        if (wants(page, own->variable, 1) &&
            !(own->statistic->needs & ~population->species->kind->abilities)) {
            double value = own->statistic->measure(population, own->settings);
            *entry(page, own->variable) = isnan(value) ? NAN : value;
        }
    }
}

static double count_copies(const sk_population *population, uint32_t locus)
{
    const sk_genome *genome = &population->species->genome;
    uint32_t copies = 0;
    for (uint32_t slot = 0; slot < population->living.count; slot++) {
        copies += sk_copies(genome, &genome->tracks[genome->selected],
                            sk_creature_at(population, slot).genes, locus);
    }
    return copies;
}

static double genetic_variance(const sk_population *population, uint32_t t)
{
    uint32_t count = population->living.count;
    double origin = 0, sum = 0, squares = 0;
    for (uint32_t slot = 0; slot < count; slot++) {
        double value = sk_genetic_value(&population->species->genome, t,
                                        sk_creature_at(population, slot).genes);
        origin = slot == 0 ? value : origin;
        sum += value - origin;
        squares += (value - origin) * (value - origin);
    }
    return count > 0 ? fmax(0, (squares - sum * sum / count) / count) : NAN;
}

static void record_incompatibilities(const sheet *page)
{
    const sk_population *population = page->population;
    const sk_species *species = population->species;
    uint32_t count = population->living.count, sterile = 0;
    double load = 0;
    for (uint32_t slot = 0; slot < count; slot++) {
        const uint64_t *genes = sk_creature_at(population, slot).genes;
        double left = 1;
        for (int32_t of = 0; of < SK_LOWERINGS; of++) {
            left *= sk_compatibility(&species->incompatibilities, &species->genome, genes, of);
        }
        load += 1 - left;
        sterile += left < 1 && sk_is_sterile(population, slot);
    }
    *entry(page, page->census->incompatibility_load) = count > 0 ? load / count : NAN;
    *entry(page, page->census->sterile) =
        sk_species_can(species, SK_CAN_STAND) ? (double)sterile : NAN;
}

static void record_genes(const sheet *page, const sk_census_places *places)
{
    const sk_population *population = page->population;
    const sk_genome *genome = &population->species->genome;
    if (population->species->selects) {
        *entry(page, page->census->inviable) = (double)population->tallies.deaths[SK_INVIABILITY];
    }
    if (population->species->incompatibilities.settings &&
        (wants(page, page->census->incompatibility_load, 1) ||
         wants(page, page->census->sterile, 1))) {
        record_incompatibilities(page);
    }
    for (uint32_t i = 0; genome->selected && i < genome->tracks[genome->selected].count; i++) {
        if (wants(page, places->allele_counts[i], 1)) {
            *entry(page, places->allele_counts[i]) = count_copies(population, i);
        }
    }
    for (uint32_t k = 1; k < genome->track_count; k++) {
        uint32_t t = genome->tracks[k].trait;
        if (genome->tracks[k].sort == SK_TRAIT_TRACK &&
            wants(page, places->genetic_variances[t], 1)) {
            *entry(page, places->genetic_variances[t]) = genetic_variance(population, t);
        }
    }
}

static void record_plants(const sk_census *census, const sk_island *island, double *row)
{
    double *plants = row + census->variables[SK_VAR_PLANTS].offset;
    double *energy = row + census->variables[SK_VAR_PLANT_ENERGY].offset;
    const sk_grid *grid = &island->grid;
    uint32_t counts[TALLIES][SK_PLANT + 1] = {0};
    for (uint32_t i = 0; i < grid->land_count; i++) {
        counts[i % TALLIES][grid->content[grid->land[i]] & SK_PLANT]++;
    }
    for (uint32_t type = 0; type < island->model->plant_count; type++) {
        for (int tally = 0; tally < TALLIES; tally++) {
            plants[type] += counts[tally][type + 1];
        }
        energy[type] +=
            island->plants.unripe ? 0 : plants[type] * island->world.plant_types[type].energy;
    }
    for (uint32_t i = 0; island->plants.unripe && i < grid->land_count; i++) {
        int type = sk_cell_plant(grid, grid->land[i]);
        if (type >= 0) {
            energy[type] += sk_plant_energy(island, grid->land[i]);
        }
    }
}

static void take(const sk_census *census, const sk_island *island, double *row, bool thin)
{
    for (size_t v = 0; v < census->count; v++) {
        const sk_variable *variable = &census->variables[v];
        for (size_t i = 0; i < variable->width; i++) {
            row[variable->offset + i] = variable->type == SK_F64 ? NAN : 0;
        }
    }
    row[census->variables[SK_VAR_LAND].offset] = island->grid.land_count;
    if (island->model->has_sea) {
        row[census->variables[SK_VAR_SEA_LEVEL].offset] = island->world.sea_level;
        row[census->variables[SK_VAR_UPLIFT].offset] = island->world.uplift;
    }
    record_plants(census, island, row);
    for (uint32_t s = 0; s < island->model->species_count; s++) {
        const sk_population *population = &island->populations[s];
        const sk_species *species = population->species;
        sheet page = {census, population, row, thin};
        record_tallies(&page);
        record_bodies(&page);
        if (sk_has_taxa(species)) {
            record_taxa(&page);
        }
        for (uint32_t m = 0; m < SK_LIFE_MEASURES + species->trait_count; m++) {
            if (m < SK_LIFE_MEASURES || species->traits[m - SK_LIFE_MEASURES].type) {
                record_summary(&page, m, census->places[s].summaries[m]);
            }
        }
        record_genes(&page, &census->places[s]);
        record_kind(&page, &census->places[s]);
        record_measures(&page);
    }
}

void sk_census_take(const sk_census *census, const sk_island *island, double *row)
{
    take(census, island, row, false);
}

void sk_census_take_thin(const sk_census *census, const sk_island *island, double *row)
{
    take(census, island, row, true);
}

void sk_census_restart_counts(const sk_census *census, sk_population *population, bool thin)
{
    const sk_species *species = population->species;
    sk_tallies tallies = population->tallies;
    int64_t counters[SK_MOST_STATISTICS];
    memcpy(counters, population->counters, species->statistic_count * sizeof *counters);
    sk_population_restart_counts(population);
    if (thin && census->variables[SK_VAR_MEALS_BY_AGE].is_thinned) {
        memcpy(population->tallies.meals_by_age, tallies.meals_by_age, sizeof tallies.meals_by_age);
    }
    if (thin && census->variables[SK_VAR_POISON_MEALS_BY_AGE].is_thinned) {
        memcpy(population->tallies.poison_meals_by_age, tallies.poison_meals_by_age,
               sizeof tallies.poison_meals_by_age);
    }
    for (uint32_t i = 0; thin && i < species->statistic_count; i++) {
        if (census->variables[census->places[species->index].statistics[i]].is_thinned) {
            population->counters[i] = counters[i];
        }
    }
}
