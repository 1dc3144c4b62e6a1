/* The kind's statistics: time and weight by need, the work of planning, and groups. */
#include <stdio.h>

#include "kinds/planner/planner.h"

#define BY_NEED(before, after)                                                                     \
    {                                                                                              \
        before "programmatic" after, before "physiological" after, before "safety" after,          \
            before "social" after, before "esteem" after, before "cognitive" after                 \
    }

static const struct {
    const char *prefix;
    sk_statistic_type type;
    const char *unit;
    const char *help[SK_NEEDS_IN_USE];
} RUNS[] = {
    {"share", SK_GAUGE, "1",
     BY_NEED("share of time spent on the ", " need since the previous row")},
    {"weight", SK_GAUGE, "1", BY_NEED("mean weight of the ", " need, from notice to emergency")},
    {"innate", SK_GAUGE, "1", BY_NEED("mean innate weight of the ", " need, from notice up")},
    {"time", SK_COUNTER, "steps", BY_NEED("time spent on the ", " need")},
};

void sk_planner_declare_statistics(sk_species *species)
{
    for (size_t run = 0; run < SK_COUNT(RUNS); run++) {
        for (int need = 0; need < SK_NEEDS_IN_USE; need++) {
            char name[32];
            snprintf(name, sizeof name, "%s_%s", RUNS[run].prefix, sk_need_fields[need].name);
            sk_species_declare(species, RUNS[run].type, name, RUNS[run].unit, RUNS[run].help[need]);
        }
    }
    sk_species_declare(species, SK_COUNTER, "time_idle", "steps", "time spent on no need");
    sk_species_declare(species, SK_COUNTER, "sensor_reads", "readings",
                       "searches of the surroundings, and cells examined for a trace");
    sk_species_declare(species, SK_COUNTER, "brain_updates", "updates",
                       "weighings of all concerns");
    sk_species_declare(species, SK_COUNTER, "searches", "searches", "searches for a plan");
    sk_species_declare(species, SK_COUNTER, "states", "states", "states met in searches");
    sk_species_declare(species, SK_COUNTER, "surprises", "plans",
                       "plans dropped because the world was not as believed");
    sk_species_declare(species, SK_COUNTER, "interruptions", "plans",
                       "plans dropped for a weightier concern");
    sk_species_declare(species, SK_COUNTER, "alarms", "alarms", "warnings shouted or told at home");
    sk_species_declare(species, SK_COUNTER, "blows", "blows", "blows struck");
    sk_species_declare(species, SK_GAUGE, "group_size", "creatures",
                       "mean number of the species within two cells of one, itself included");
    sk_species_declare(species, SK_GAUGE, "frightened", "1", "share that are frightened");
}

static void report_time(const int64_t *counters, double *values)
{
    int64_t total = 0;
    for (int i = SK_PLANNER_TIME; i <= SK_PLANNER_TIME_IDLE; i++) {
        total += counters[i];
    }
    for (int need = 0; total > 0 && need < SK_NEEDS_IN_USE; need++) {
        values[SK_PLANNER_SHARE + need] = (double)counters[SK_PLANNER_TIME + need] / (double)total;
    }
}

static double row_mean(const float *weights, unsigned need)
{
    double sum = 0;
    for (unsigned severity = SK_SEVERITY_NOTICE; severity < SK_SEVERITIES; severity++) {
        sum += weights[sk_need_bit(need, severity)];
    }
    return sum / (SK_SEVERITIES - SK_SEVERITY_NOTICE);
}

static void report_weights(const sk_population *population, double *values)
{
    uint32_t count = population->living.count;
    double live[SK_NEEDS_IN_USE] = {0}, innate[SK_NEEDS_IN_USE] = {0};
    for (uint32_t slot = 0; slot < count; slot++) {
        const sk_planner_mind *mind = sk_mind_at(population, slot);
        for (unsigned need = 0; need < SK_NEEDS_IN_USE; need++) {
            live[need] += row_mean(mind->weights, need);
            innate[need] += row_mean(mind->innate, need);
        }
    }
    for (unsigned need = 0; need < SK_NEEDS_IN_USE; need++) {
        values[SK_PLANNER_WEIGHT + need] = live[need] / count;
        values[SK_PLANNER_INNATE + need] = innate[need] / count;
    }
}

void sk_planner_report(const sk_population *population, double *values)
{
    uint32_t count = population->living.count;
    int64_t members = count, frightened = 0;
    for (uint32_t slot = 0; slot < count; slot++) {
        const sk_planner_mind *mind = sk_mind_at(population, slot);
        frightened += mind->fright > 0;
        members += sk_planner_survey_kin(&population->island->grid,
                                         sk_body_at(population, slot)->cell, SK_PLANNER_NEARBY)
                       .count;
    }
    values[SK_PLANNER_GROUP_SIZE] = (double)members / count;
    values[SK_PLANNER_FRIGHTENED] = (double)frightened / count;
    report_time(population->counters, values);
    report_weights(population, values);
}
