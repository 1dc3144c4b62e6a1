/* The Wright-Fisher model: each tick is a generation, drawn from parents chosen at random. */
#include "kinds/wright_fisher/fathers.h"
#include "kinds/wright_fisher/loci.h"
#include "world/generation.h"
#include "world/taxa.h"
#include "world/viability.h"

static const sk_field FIELDS[] = {
    {SK_FIELD(sk_wright_fisher, size, SK_INT), "1000",
     "Young drawn on each island in each generation.", 1, 50000000, "creatures", SK_LIVE},
    {SK_FIELD(sk_wright_fisher, loci, SK_JSON), "{}",
     "Selected loci by name. They are unlinked, and their fitnesses multiply.", .flags = SK_SHAPE,
     .fields = sk_locus_fields + SK_LOCUS_PLACE_FIELDS},
    {0}};

static const sk_preset PRESETS[] = {{"reproduction", "\"sexual\""},
                                    {"traits.dispersal.variation", "0"},
                                    {"traits.dispersal.mutation", "0"},
                                    {0}};

static sk_status configure(sk_species *species, const sk_model *model, sk_error *error)
{
    const sk_wright_fisher *settings = species->settings;
    species->unplaced_count = (uint32_t)settings->size;
    sk_status status = sk_loci_configure(species, model, error);
    species->scratch_size =
        settings->locus_count > 0 || species->selects ? sizeof(sk_parent_lot) : 0;
    return status;
}

/* Fills in each lot's reach, and returns the total. */
static double weigh_parents(const sk_population *population, sk_parent_lot *lots)
{
    const sk_wright_fisher *settings = population->species->settings;
    const sk_island *island = population->island;
    double table[SK_MOST_LOCI][3];
    for (uint32_t i = 0; i < settings->locus_count; i++) {
        sk_locus_fitness(&settings->by_name[i], island->habitat, table[i]);
    }
    double total = 0;
    for (uint32_t slot = 0; slot < population->acting; slot++) {
        const uint8_t *alleles = sk_mind_at(population, slot);
        double fitness = population->species->selects
                             ? sk_viability(population, sk_creature_at(population, slot))
                             : 1;
        for (size_t i = 0; i < settings->locus_count; i++) {
            fitness *= table[i][alleles[2 * i] + alleles[2 * i + 1]];
            fitness = fitness > 1e-200 ? fitness : 0; /* far from subnormal, where CPUs differ */
        }
        lots[slot].reach = total += fitness;
    }
    return total;
}

/* False if nobody can breed. */
static bool prepare_lots(const sk_population *population, sk_parent_lot *lots)
{
    uint32_t count = population->acting;
    double total = weigh_parents(population, lots);
    for (uint32_t share = 0, slot = 0; total > 0 && share < count; share++) {
        while (lots[slot].reach <= (double)share / count * total) {
            slot++;
        }
        lots[share].guide = slot;
    }
    return total > 0;
}

/* `lots` is NULL when all are equally fit. */
static inline uint32_t draw_parent(const sk_parent_lot *lots, uint32_t count, sk_random *random)
{
    if (!lots) {
        return sk_random_below(random, count);
    }
    double unit = sk_random_unit(random);
    double drawn = unit * lots[count - 1].reach;
    uint32_t slot = lots[(uint32_t)(unit * count)].guide;
    while (lots[slot].reach <= drawn) {
        slot++;
    }
    return slot;
}

/* The order of acting cannot matter here, so the whole generation is done in `think`. Parents are
 * drawn with replacement, so one in N is its child's mother and father both. */
static void replace_generation(sk_population *population, uint32_t first, uint32_t end)
{
    const sk_species *species = population->species;
    sk_random random = *sk_creature_stream(population);
    bool sexual = species->reproduction == SK_SEXUAL;
    uint32_t parents = end - first;
    sk_parent_lot *lots = species->scratch_size > 0 ? population->scratch : NULL;
    uint32_t size = !lots || prepare_lots(population, lots) ? species->unplaced_count : 0;
    const sk_pool living = population->living;
    sk_couple *couples = sk_generation_couples(population, size);
    for (uint32_t young = 0; young < size; young++) {
        if (young < parents) { /* their markers are read next, in a drawn order */
            __builtin_prefetch(sk_pool_at(&living, young).genes);
        }
        uint32_t mother = draw_parent(lots, parents, &random);
        couples[young].mother = mother;
        couples[young].father = sexual ? draw_parent(lots, parents, &random) : mother;
    }
    *sk_creature_stream(population) = random;
    if (sexual && sk_has_taxa(species)) {
        sk_fathers_match(population, lots, couples, size, sk_creature_stream(population));
    }
    sk_generation_replace(population, couples, size);
}

/* Without selected loci its creatures are their markers, and the mind is empty. */
const sk_kind sk_kind_wright_fisher = {
    .name = "wright_fisher",
    .help = "The null model of population genetics: each tick is a generation.",
    .abilities = SK_CAN_CLONE | SK_CAN_MATE,
    .fields = FIELDS,
    .settings_size = sizeof(sk_wright_fisher),
    .presets = PRESETS,
    .migration_interval = 1,
    .configure = configure,
    .think = replace_generation,
    .found = sk_loci_found,
    .inherit = sk_loci_inherit,
    .visit = sk_loci_visit,
    .report = sk_loci_report,
};
