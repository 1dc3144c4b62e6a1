/* What the kind reports. */
#include <math.h>
#include <stdio.h>

#include "kinds/process/process.h"

static void declare_for_each_process(sk_species *species, sk_statistic_type type,
                                     const char *prefix, const char *unit, const char *help)
{
    for (int process = 0; process < SK_PROCESSES; process++) {
        char name[32];
        snprintf(name, sizeof name, "%s_%s", prefix, sk_process_names[process]);
        sk_species_declare(species, type, name, unit, help);
    }
}

void sk_process_declare(sk_species *species)
{
    declare_for_each_process(species, SK_COUNTER, "ticks", "ticks", "time spent in this process");
    declare_for_each_process(species, SK_GAUGE, "priority", "1",
                             "mean innate multiplier of this process's priority");
    sk_species_declare(species, SK_COUNTER, "preemptions", "interrupts",
                       "interrupts accepted for their priority");
    sk_species_declare(species, SK_COUNTER, "chains", "interrupts",
                       "interrupts accepted as chain states");
    sk_species_declare(species, SK_COUNTER, "sensor_reads", "readings",
                       "searches of the surroundings for a predator, food, water or a mate");
    sk_species_declare(species, SK_COUNTER, "brain_updates", "updates",
                       "times that the necessities were weighed against the running process");
    sk_species_declare(species, SK_COUNTER, "matings", "litters", "litters conceived");
    sk_species_declare(species, SK_COUNTER, "kills", "creatures", "prey killed");
    sk_species_declare(species, SK_COUNTER, "drinks", "drinks", "drinks taken");
    sk_species_declare(species, SK_COUNTER, "thirst_deaths", "creatures",
                       "those among deaths_starvation that were of thirst");
    sk_species_declare(species, SK_GAUGE, "hunger", "1", "mean hunger level, where 1 is sated");
    sk_species_declare(species, SK_GAUGE, "thirst", "1", "mean thirst level, where 1 is sated");
    sk_species_declare(species, SK_GAUGE, "urge", "1", "mean urge, where 1 is strongest");
    sk_species_declare(species, SK_GAUGE, "safety", "1", "mean safety level, where 1 is calm");
    sk_species_declare(species, SK_GAUGE, "females", "1", "share who are female");
    sk_species_declare(species, SK_GAUGE, "pregnant", "1", "share who are pregnant");
    sk_species_declare(species, SK_GAUGE, "acquired", "1",
                       "mean summed distance of live multipliers from innate ones");
}

void sk_process_report(const sk_population *population, double *values)
{
    double sums[SK_PROCESS_ACQUIRED + 1] = {0};
    for (uint32_t slot = 0; slot < sk_living_count(population); slot++) {
        const sk_body *body = sk_body_at(population, slot);
        const sk_process_mind *mind = sk_mind_at(population, slot);
        double acquired = 0;
        for (int process = 0; process < SK_PROCESSES; process++) {
            sums[SK_PROCESS_PRIORITY + process] += mind->innate[process];
            acquired += fabsf(mind->live[process] - mind->innate[process]);
        }
        sums[SK_PROCESS_HUNGER] +=
            sk_process_hunger(sk_settings_of(sk_species_of(population)), body);
        sums[SK_PROCESS_THIRST] += mind->thirst;
        sums[SK_PROCESS_URGE] += mind->urge;
        sums[SK_PROCESS_SAFETY] += mind->safety;
        sums[SK_PROCESS_FEMALES] += body->sex == SK_FEMALE;
        sums[SK_PROCESS_PREGNANT] += (body->flags & SK_PREGNANT) != 0;
        sums[SK_PROCESS_ACQUIRED] += acquired;
    }
    for (int i = SK_PROCESS_PRIORITY; i <= SK_PROCESS_ACQUIRED; i++) {
        if (i < SK_PROCESS_PREEMPTIONS || i >= SK_PROCESS_HUNGER) {
            values[i] = sums[i] / sk_living_count(population);
        }
    }
}
