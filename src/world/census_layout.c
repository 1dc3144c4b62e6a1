/* Which variables a model has, and where each lies in a row. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/maths.h"
#include "world/census.h"
#include "world/mating.h"

#define STATE(name, long_name, units, ...)                                                         \
    {                                                                                              \
        name, long_name, units, SK_I64,                                                            \
        {                                                                                          \
            __VA_ARGS__                                                                            \
        }                                                                                          \
    }
#define COUNT(name, long_name, units, ...)                                                         \
    {                                                                                              \
        name, long_name, units, SK_I64, {__VA_ARGS__}, .is_count = true                            \
    }

/* In the order of the SK_VAR names. */
static const sk_variable FIXED[] = {
    STATE("population", "creatures alive", "creatures", SK_AXIS_SPECIES),
    STATE("natives", "creatures alive that were born here", "creatures", SK_AXIS_SPECIES),
    STATE("energy_total", "energy of all creatures alive", "energy", SK_AXIS_SPECIES),
    STATE("last_alive", "last tick at which any lived here, or -1", "ticks", SK_AXIS_SPECIES),
    COUNT("births", "births since the previous row", "creatures", SK_AXIS_SPECIES),
    COUNT("births_to_immigrants", "births to mothers born elsewhere", "creatures", SK_AXIS_SPECIES),
    COUNT("introduced", "founders and others put on the island", "creatures", SK_AXIS_SPECIES),
    COUNT("deaths", "deaths on land since the previous row", "creatures", SK_AXIS_SPECIES),
    COUNT("deaths_age", "deaths of old age", "creatures", SK_AXIS_SPECIES),
    COUNT("deaths_starvation", "deaths from hunger or thirst", "creatures", SK_AXIS_SPECIES),
    COUNT("deaths_poison", "deaths from eating poison", "creatures", SK_AXIS_SPECIES),
    COUNT("deaths_attack", "deaths from attack", "creatures", SK_AXIS_SPECIES),
    COUNT("deaths_crowding", "deaths from lack of room", "creatures", SK_AXIS_SPECIES),
    COUNT("deaths_disease", "deaths from disease", "creatures", SK_AXIS_SPECIES),
    COUNT("deaths_event", "deaths ordered by an event", "creatures", SK_AXIS_SPECIES),
    COUNT("emigrants", "departures from here since the previous row", "creatures", SK_AXIS_SPECIES),
    COUNT("lost_at_sea", "emigrants from here that died at sea", "creatures", SK_AXIS_SPECIES),
    STATE("at_sea", "emigrants from here still under way", "creatures", SK_AXIS_SPECIES),
    COUNT("immigrants", "creatures that landed here alive", "creatures", SK_AXIS_SPECIES),
    COUNT("turned_away", "arrivals that found no room, and died", "creatures", SK_AXIS_SPECIES),
    COUNT("creature_steps", "ticks lived by creatures since the previous row", "steps",
          SK_AXIS_SPECIES),
    STATE("plants", "plants standing", "plants", SK_AXIS_PLANT),
    STATE("plant_energy", "energy in the plants standing", "energy", SK_AXIS_PLANT),
    COUNT("meals", "plants eaten since the previous row", "meals", SK_AXIS_SPECIES, SK_AXIS_PLANT),
    COUNT("meals_by_age", "plants eaten, by the eater's age", "meals", SK_AXIS_SPECIES,
          SK_AXIS_AGE_CLASS),
    COUNT("poison_meals_by_age", "poisonous plants eaten, by the eater's age", "meals",
          SK_AXIS_SPECIES, SK_AXIS_AGE_CLASS),
    {"allele_count", "copies of allele 1", "copies", SK_I32, {SK_AXIS_SPECIES, SK_AXIS_MARKER}},
    {"ancestry",
     "mean share of ancestry from each labelled group",
     "1",
     SK_F64,
     {SK_AXIS_SPECIES, SK_AXIS_LABEL}},
    {"land", "cells of land", "cells", SK_I32},
};
_Static_assert(SK_COUNT(FIXED) == SK_FIXED_VARIABLES, "a row for each name");

static const sk_variable OF_THE_SEA[] = {
    COUNT("deaths_drowning", "deaths in rising water", "creatures", SK_AXIS_SPECIES),
    {"sea_level", "level of the sea", "m", SK_F64},
    {"uplift", "height added to the island's elevations", "m", SK_F64},
};

static const sk_variable OF_TAXA[SK_TAXON_VARIABLES] = {
    STATE("richness", "taxa alive", "taxa", SK_AXIS_SPECIES),
    COUNT("colonisations", "taxa gained since the previous row", "taxa", SK_AXIS_SPECIES),
    COUNT("extinctions", "taxa lost since the previous row", "taxa", SK_AXIS_SPECIES),
    COUNT("mainland_arrivals", "those of the introduced that came from the mainland", "creatures",
          SK_AXIS_SPECIES),
};

static const sk_variable OF_RULES[SK_RULE_VARIABLES] = {
    COUNT("wrong_meals", "those of the meals that were against the plant's rule", "meals",
          SK_AXIS_SPECIES, SK_AXIS_PLANT),
    COUNT("right_underfoot", "ticks begun on a plant whose rule held", "steps", SK_AXIS_SPECIES,
          SK_AXIS_PLANT),
    COUNT("wrong_underfoot", "ticks begun on a plant whose rule did not hold", "steps",
          SK_AXIS_SPECIES, SK_AXIS_PLANT),
};

static const sk_variable REFUSALS =
    COUNT("refusals", "suitors turned down since the previous row", "refusals", SK_AXIS_SPECIES);

static const sk_variable MISSES = COUNT("misses", "failed tries at plants since the previous row",
                                        "tries", SK_AXIS_SPECIES, SK_AXIS_PLANT);

/* Species of one kind share its variables, so a name that is there already is not added again. */
static size_t add(sk_census *census, sk_variable variable)
{
    for (size_t i = 0; i < census->count; i++) {
        if (strcmp(census->variables[i].name, variable.name) == 0) {
            return i;
        }
    }
    variable.offset = census->width;
    variable.width = census->axis_sizes[variable.axes[0]] * census->axis_sizes[variable.axes[1]];
    census->width += variable.width;
    census->variables =
        sk_reserve(census->variables, &census->capacity, census->count + 1, sizeof variable);
    census->variables[census->count] = variable;
    return census->count++;
}

static size_t add_summary(sk_census *census, const char *prefix, const char *name, const char *unit)
{
    static const char *const endings[] = {"mean", "var", "min", "max", "hist"};
    static const char *const words[] = {"mean", "variance of", "least", "greatest", "histogram of"};
    sk_arena *arena = &census->arena;
    const char *squared =
        strcmp(unit, "1") == 0 ? unit : sk_arena_keep(arena, sk_format("(%s)^2", unit));
    const char *units[] = {unit, squared, unit, unit, "creatures"};
    size_t last = 0;
    for (int part = SK_MEAN; part <= SK_HISTOGRAM; part++) {
        bool histogram = part == SK_HISTOGRAM;
        char *long_name = sk_arena_keep(arena, sk_format("%s %s", words[part], name));
        for (char *gap = strchr(long_name, '_'); gap; gap = strchr(gap, '_')) {
            *gap = ' ';
        }
        sk_variable variable = {
            sk_arena_keep(arena,
                          sk_format("%s%s%s_%s", prefix, *prefix ? "_" : "", name, endings[part])),
            long_name,
            units[part],
            histogram ? SK_I32 : SK_F64,
            {SK_AXIS_SPECIES, histogram ? SK_AXIS_BIN : SK_AXIS_NONE}};
        variable.is_thinned = true;
        last = add(census, variable);
    }
    return last - SK_HISTOGRAM;
}

static void set_widening_edges(sk_census *census, sk_variable *histogram)
{
    double *edges = histogram->bin_edges =
        sk_arena_alloc(&census->arena, SK_BINS + 1, sizeof(double));
    for (unsigned bin = 0; bin < SK_BINS; bin++) {
        edges[bin] = bin < 4 ? bin : (2 + bin % 2) << (bin / 2 - 1);
    }
    edges[SK_BINS] = INFINITY;
}

/* The bins are even, and span the range of every species that has the trait. */
static void widen_edges(sk_census *census, sk_variable *histogram, double low, double high)
{
    double *edges = histogram->bin_edges;
    if (edges) {
        low = fmin(low, edges[0]);
        high = fmax(high, edges[SK_BINS]);
    } else {
        edges = histogram->bin_edges = sk_arena_alloc(&census->arena, SK_BINS + 1, sizeof(double));
    }
    high = high > low ? high : low + 1;
    for (int bin = 0; bin <= SK_BINS; bin++) {
        edges[bin] = bin < SK_BINS ? low + (high - low) * bin / SK_BINS : high;
    }
}

static void add_species(sk_census *census, const sk_species *species, sk_census_places *places)
{
    static const char *const measures[SK_LIFE_MEASURES][2] = {
        {"age", "ticks"}, {"generation", "generations"}, {"parent_age", "ticks"}};
    for (int m = 0; m < SK_LIFE_MEASURES; m++) {
        size_t first = places->summaries[m] =
            add_summary(census, "", measures[m][0], measures[m][1]);
        set_widening_edges(census, &census->variables[first + SK_HISTOGRAM]);
    }
    for (uint32_t t = 0; t < species->trait_count; t++) {
        const sk_trait *trait = &species->traits[t];
        if (trait->type) {
            const char *prefix = sk_trait_prefix(species, t);
            size_t first = add_summary(census, prefix, trait->type->name, trait->type->unit);
            places->summaries[SK_LIFE_MEASURES + t] = first;
            widen_edges(census, &census->variables[first + SK_HISTOGRAM], trait->min, trait->max);
        }
    }
    if (sk_chooses_mates(species)) {
        census->refusals = add(census, REFUSALS);
    }
    for (uint32_t i = 0; i < species->statistic_count; i++) {
        const sk_statistic *statistic = &species->statistics[i];
        sk_variable variable = {statistic->name,   statistic->help,
                                statistic->unit,   statistic->type == SK_COUNTER ? SK_I64 : SK_F64,
                                {SK_AXIS_SPECIES}, statistic->type == SK_COUNTER};
        variable.is_thinned = true;
        places->statistics[i] = add(census, variable);
    }
}

static size_t add_gauge(sk_census *census, char *name, const char *long_name, const char *units)
{
    return add(census, (sk_variable){sk_arena_keep(&census->arena, name),
                                     long_name,
                                     units,
                                     SK_F64,
                                     {SK_AXIS_SPECIES},
                                     .is_thinned = true});
}

static void add_genes(sk_census *census, const sk_species *species, sk_census_places *places)
{
    static const sk_variable inviable =
        COUNT("deaths_inviability", "deaths at birth from selected loci or incompatibilities",
              "creatures", SK_AXIS_SPECIES);
    const sk_genome *genome = &species->genome;
    const sk_track *selected = &genome->tracks[genome->selected];
    if (species->selects) {
        census->inviable = add(census, inviable);
    }
    if (species->incompatibilities.settings) {
        census->incompatibility_load = add_gauge(
            census, sk_copy_text("incompatibility_load"),
            "mean share of viability times fertility that incompatibilities take from those alive",
            "1");
        census->sterile = add_gauge(census, sk_copy_text("sterile"),
                                    "placed creatures alive that are sterile", "creatures");
    }
    for (uint32_t i = 0; genome->selected && i < selected->count; i++) {
        places->allele_counts[i] =
            add_gauge(census, sk_format("allele_count_%s", selected->loci[i].name),
                      "copies of allele 1 at this locus", "copies");
    }
    for (uint32_t t = 0; t < species->trait_count; t++) {
        if (genome->of_trait[t]) {
            const char *prefix = sk_trait_prefix(species, t);
            size_t variance = places->summaries[SK_LIFE_MEASURES + t] + SK_VARIANCE;
            char *name = sk_format("%s%s%s_genetic_variance", prefix, *prefix ? "_" : "",
                                   species->traits[t].type->name);
            places->genetic_variances[t] =
                add_gauge(census, name, "variance of the sum of the trait's alleles",
                          census->variables[variance].units);
        }
    }
}

void sk_census_init(sk_census *census, const sk_model *model)
{
    int64_t markers = 0;
    for (uint32_t s = 0; s < model->species_count; s++) {
        markers = sk_max(markers, model->species[s].markers.count);
    }
    *census =
        (sk_census){.axis_sizes = {1, model->species_count, model->plant_count, (size_t)markers,
                                   model->label_count, SK_AGE_CLASSES, SK_BINS}};
    for (size_t i = 0; i < SK_FIXED_VARIABLES; i++) {
        add(census, FIXED[i]);
    }
    for (size_t i = 0; model->has_sea && i < SK_COUNT(OF_THE_SEA); i++) {
        add(census, OF_THE_SEA[i]);
    }
    census->misses = model->has_niches || model->has_teams ? add(census, MISSES) : 0;
    census->first_of_rules = census->count;
    for (size_t i = 0; model->cue_count > 0 && i < SK_RULE_VARIABLES; i++) {
        add(census, OF_RULES[i]);
    }
    census->first_of_taxa = census->count;
    for (size_t i = 0; model->has_mainland && i < SK_TAXON_VARIABLES; i++) {
        add(census, OF_TAXA[i]);
    }
    census->places = sk_arena_alloc(&census->arena, model->species_count, sizeof *census->places);
    for (uint32_t s = 0; s < model->species_count; s++) {
        add_species(census, &model->species[s], &census->places[s]);
        add_genes(census, &model->species[s], &census->places[s]);
    }
    /* A count can be thinned only if sk_census_restart_counts keeps it running. */
    census->variables[SK_VAR_MEALS_BY_AGE].is_thinned = true;
    census->variables[SK_VAR_POISON_MEALS_BY_AGE].is_thinned = true;
    census->variables[SK_VAR_ALLELE_COUNT].is_thinned = true;
}

bool sk_census_add_measure(sk_census *census, sk_measure measure)
{
    const sk_plugin_statistic *statistic = measure.statistic;
    size_t before = census->count;
    measure.variable = add(census, (sk_variable){statistic->name,
                                                 statistic->help,
                                                 statistic->unit ? statistic->unit : "1",
                                                 SK_F64,
                                                 {SK_AXIS_SPECIES}});
    census->measures[census->measure_count++] = measure;
    return measure.variable == before;
}

void sk_census_free(sk_census *census)
{
    free(census->variables);
    sk_arena_free(&census->arena);
    *census = (sk_census){0};
}
