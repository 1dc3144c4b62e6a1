/* The Wright-Fisher model: each tick is a generation, drawn from parents chosen at random. */
#include "world/birth.h"
#include "world/energy.h"

typedef struct {
    int32_t size;
} settings;

static const sk_field FIELDS[] = {{SK_FIELD(settings, size, SK_INT), "1000",
                                   "Young drawn on each island in each generation.", 1, 50000000,
                                   "creatures", SK_LIVE},
                                  {0}};

static const sk_preset PRESETS[] = {{"reproduction", "\"sexual\""},
                                    {"traits.dispersal.variation", "0"},
                                    {"traits.dispersal.mutation", "0"},
                                    {0}};

static sk_status configure(sk_species *species, const sk_model *model, sk_error *error)
{
    (void)model;
    (void)error;
    species->unplaced_count = (uint32_t)((const settings *)species->settings)->size;
    return SK_OK;
}

/* The order of acting cannot matter here, so the whole generation is done in `think`. Parents are
 * drawn with replacement, so one in N is its child's mother and father both. */
static void replace_generation(sk_population *population)
{
    const sk_species *species = population->species;
    sk_random *random = sk_creature_stream(population);
    uint32_t parents = population->acting;
    for (uint32_t young = 0; young < species->unplaced_count; young++) {
        uint32_t mother = sk_random_below(random, parents);
        uint32_t father =
            species->reproduction == SK_SEXUAL ? sk_random_below(random, parents) : SK_NO_SLOT;
        sk_bear(population, mother, father, SK_NO_CELL, 0);
    }
    for (uint32_t slot = 0; slot < parents; slot++) {
        sk_kill(population, slot, SK_OLD_AGE);
    }
}

/* Its creatures are their markers: the mind is empty. */
const sk_kind sk_kind_wright_fisher = {
    .name = "wright_fisher",
    .help = "The null model of population genetics: each tick is a generation.",
    .abilities = SK_CAN_CLONE | SK_CAN_MATE,
    .fields = FIELDS,
    .settings_size = sizeof(settings),
    .presets = PRESETS,
    .migration_interval = 1,
    .configure = configure,
    .think = replace_generation,
};
