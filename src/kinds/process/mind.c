/* A mind's genome, its start in life and its stored form. */
#include <string.h>

#include "kinds/process/learning.h"

void sk_process_found(const sk_species *species, sk_creature child, sk_random *random)
{
    (void)random;
    const sk_process_settings *settings = sk_settings_of(species);
    sk_process_mind *mind = child.mind;
    for (int process = 0; process < SK_PROCESSES; process++) {
        mind->innate[process] = (float)settings->priorities[process];
    }
    for (uint32_t i = 0; i < settings->taste_count; i++) {
        mind->tastes[i].innate = i < settings->plant_count ? (float)settings->taste : 0;
    }
}

/* One gene as both parents have it. For a clone they are the same. */
typedef struct {
    float innate[2], live[2];
} gene;

/* Either parent's value, moved toward the mean of what the two learned, then mutated. */
static double pass_on(const sk_species *species, gene parents, double deviation, sk_random *random)
{
    uint64_t bits = sk_random_bits(random);
    double learned = ((double)parents.live[0] + parents.live[1]) / 2;
    float value = sk_process_toward(parents.innate[bits & 1], learned,
                                    sk_learning_of(species)->inherit_acquired);
    /* The difference of two even draws, scaled to a variance of 1: a birth has too many genes to
     * afford a normal draw for each. */
    double change = ((double)(bits >> 40) - (double)(bits >> 16 & 0xffffff)) * 0x1p-24 * sqrt(6);
    return value + change * deviation * sk_mutation_of(species);
}

void sk_process_inherit(const sk_species *species, sk_creature child, const sk_creature *mother,
                        const sk_creature *father, sk_random *random)
{
    const sk_process_settings *settings = sk_settings_of(species);
    sk_process_mind *mind = child.mind;
    const sk_process_mind *hers = mother->mind;
    const sk_process_mind *his = father ? father->mind : hers;
    for (int i = 0; i < SK_PROCESSES; i++) {
        gene parents = {{hers->innate[i], his->innate[i]}, {hers->live[i], his->live[i]}};
        double value = pass_on(species, parents, settings->priority_mutation, random);
        mind->innate[i] = (float)sk_clamp(value, 0, SK_PROCESS_HIGHEST_PRIORITY);
    }
    for (uint32_t i = 0; i < settings->taste_count; i++) {
        gene parents = {{hers->tastes[i].innate, his->tastes[i].innate},
                        {hers->tastes[i].live, his->tastes[i].live}};
        double value = pass_on(species, parents, settings->taste_mutation, random);
        mind->tastes[i].innate = (float)sk_clamp(value, -1, 1);
    }
}

void sk_process_forget(const sk_species *species, sk_creature creature, sk_random *random)
{
    (void)random;
    const sk_process_settings *settings = sk_settings_of(species);
    sk_process_mind *mind = creature.mind;
    memcpy(mind->live, mind->innate, sizeof mind->live);
    for (uint32_t i = 0; i < settings->taste_count; i++) {
        mind->tastes[i].live = mind->tastes[i].innate;
    }
}

static void become_idle(const sk_process_settings *settings, sk_process_mind *mind)
{
    mind->process = SK_PROCESS_IDLE;
    mind->timer = (uint16_t)settings->patience;
    mind->target = SK_NO_CELL;
}

void sk_process_develop(const sk_species *species, sk_creature creature, sk_random *random)
{
    const sk_process_settings *settings = sk_settings_of(species);
    sk_process_mind *mind = creature.mind;
    sk_process_forget(species, creature, random);
    become_idle(settings, mind);
    mind->glance = (uint8_t)(1 + sk_random_below(random, (uint32_t)settings->sense_interval));
    mind->stride = 0;
    mind->gestation = 0;
    mind->thirst = 1;
    mind->urge = 0;
    mind->safety = 1;
}

/* Efficiency divides the body's upkeep, which the world adds to what this returns. */
double sk_process_settle(const sk_species *species, sk_creature creature)
{
    sk_process_list_liked(sk_settings_of(species), creature.mind);
    return sk_body_upkeep(species, creature.traits) *
           (1.0 / creature.traits[SK_PROCESS_EFFICIENCY] - 1);
}

/* Its target, and whatever frightened it, are on the island that it left. */
void sk_process_arrive(sk_population *population, uint32_t slot)
{
    sk_process_mind *mind = sk_mind_at(population, slot);
    become_idle(sk_settings_of(sk_species_of(population)), mind);
    mind->safety = 1;
    sk_body_at(population, slot)->wound = 0;
}

/* A person may leave out any gene. It then keeps the value that it already has. */
static void visit_genes(const sk_process_settings *settings, sk_process_mind *mind, bool innate,
                        sk_codec *codec)
{
    if (!sk_codec_is_json(codec)) { /* the same bytes, in one call */
        SK_VISIT_ARRAY(codec, "priorities", innate ? mind->innate : mind->live, SK_PROCESSES, 0,
                       SK_PROCESS_HIGHEST_PRIORITY);
    } else if (sk_visit_has(codec, "priorities")) {
        sk_visit_enter(codec, "priorities");
        for (int process = 0; process < SK_PROCESSES; process++) {
            float *value = innate ? &mind->innate[process] : &mind->live[process];
            if (sk_visit_has(codec, sk_process_names[process])) {
                SK_VISIT(codec, sk_process_names[process], value, 0, SK_PROCESS_HIGHEST_PRIORITY);
            }
        }
        sk_visit_leave(codec);
    }
    if (sk_visit_has(codec, "tastes")) {
        sk_visit_enter(codec, "tastes");
        for (uint32_t i = 0; i < settings->taste_count; i++) {
            float *value = innate ? &mind->tastes[i].innate : &mind->tastes[i].live;
            if (sk_visit_has(codec, settings->taste_names[i])) {
                SK_VISIT(codec, settings->taste_names[i], value, -1, 1);
            }
        }
        sk_visit_leave(codec);
    }
}

static void visit_state(sk_process_mind *mind, sk_codec *codec)
{
    sk_visit_choice(codec, "process", &mind->process, sk_process_names, SK_PROCESSES);
    SK_VISIT(codec, "timer", &mind->timer, 1, UINT16_MAX);
    SK_VISIT(codec, "target", &mind->target, 0, SK_NO_CELL);
    SK_VISIT(codec, "next_look", &mind->glance, 1, UINT8_MAX);
    SK_VISIT(codec, "stride", &mind->stride, 0, UINT16_MAX);
    SK_VISIT(codec, "gestation", &mind->gestation, 0, SK_MOST_TICKS);
    SK_VISIT(codec, "thirst", &mind->thirst, -1, 1);
    SK_VISIT(codec, "urge", &mind->urge, -1, 1);
    SK_VISIT(codec, "safety", &mind->safety, -1, 1);
}

void sk_process_visit(const sk_species *species, void *mind, sk_section section, sk_codec *codec)
{
    if (section == SK_STATE) {
        visit_state(mind, codec);
        return;
    }
    if (sk_codec_is_json(codec) && sk_codec_reads(codec)) {
        (section == SK_GENOME ? sk_process_found
                              : sk_process_forget)(species, (sk_creature){.mind = mind}, NULL);
    }
    visit_genes(sk_settings_of(species), mind, section == SK_GENOME, codec);
}
