#include "archipelago/trigger.h"

#include <stdlib.h>

static double sum_of_places(const sk_census *census, const sk_test *test, const double *row)
{
    const sk_variable *variable = &census->variables[test->variable];
    size_t inner = census->axis_sizes[variable->axes[1]];
    double sum = 0;
    for (size_t i = 0; i < variable->width; i++) {
        if (test->places[0] >> (i / inner) & test->places[1] >> (i % inner) & 1) {
            sum += row[variable->offset + i];
        }
    }
    return sum;
}

/* The usual test needs no census, so it can be made at every tick for next to nothing. */
static double population_of(const sk_island *island, uint64_t species)
{
    double sum = 0;
    for (uint32_t s = 0; s < island->model->species_count; s++) {
        sum += species >> s & 1 ? island->populations[s].living.count : 0;
    }
    return sum;
}

bool sk_trigger_holds(const sk_trigger *trigger, const sk_island *island)
{
    double *row = NULL;
    bool holds = true;
    for (size_t i = 0; holds && i < trigger->test_count; i++) {
        const sk_test *test = &trigger->tests[i];
        if (!row && test->variable != SK_VAR_POPULATION) {
            row = sk_alloc(trigger->census.width, sizeof *row);
            sk_census_take(&trigger->census, island, row);
        }
        double value = row ? sum_of_places(&trigger->census, test, row)
                           : population_of(island, test->places[0]);
        holds = value > test->above && value < test->below; /* a mean of nobody is neither */
    }
    free(row);
    return holds;
}
