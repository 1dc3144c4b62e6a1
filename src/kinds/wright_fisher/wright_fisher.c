/* The Wright-Fisher model: each tick is a generation, drawn from parents chosen at random. */
#include "kinds/wright_fisher/fathers.h"
#include "kinds/wright_fisher/fitness.h"
#include "kinds/wright_fisher/loci.h"
#include "world/generation.h"
#include "world/mating.h"

static const sk_field FIELDS[] = {
    {SK_FIELD(sk_wright_fisher, size, SK_INT), "1000",
     "Young drawn on each island in each generation.", 1, 50000000, "creatures", SK_LIVE},
    {SK_FIELD(sk_wright_fisher, loci, SK_JSON), "{}",
     "Selected loci by name. They are unlinked, and their fitnesses multiply.", .flags = SK_SHAPE,
     .fields = sk_locus_fields + SK_LOCUS_PLACE_FIELDS},
    {SK_FIELD(sk_wright_fisher, optimum, SK_GROUP), NULL,
     "Stabilising selection: fitness falls away on both sides of one value of a trait.",
     .fields = sk_optimum_fields},
    {SK_FIELD(sk_wright_fisher, competition, SK_GROUP), NULL,
     "Competition by likeness: fitness is divided by a creature's mean likeness to all on its "
     "island.",
     .fields = sk_competition_fields},
    {0}};

static const sk_preset PRESETS[] = {{"reproduction", "\"sexual\""},
                                    {"traits.dispersal.variation", "0"},
                                    {"traits.dispersal.mutation", "0"},
                                    {0}};

static sk_status configure(sk_species *species, const sk_model *model, sk_error *error)
{
    sk_wright_fisher *settings = species->settings;
    species->unplaced_count = (uint32_t)settings->size;
    if (sk_loci_configure(species, model, error) != SK_OK ||
        sk_optimum_configure(&settings->optimum, species, model, error) != SK_OK ||
        sk_competition_configure(&settings->competition, species, model, error) != SK_OK) {
        return error->status;
    }
    if (sk_fitness_varies(species)) {
        species->scratch_size = SK_LOT_SIZE;
        sk_species_declare(species, SK_GAUGE, "mean_fitness", "1",
                           "mean fitness of those now on the island");
        sk_species_declare(species, SK_GAUGE, "fitness_variance", "1",
                           "variance of fitness over its mean: the opportunity for selection");
    }
    return SK_OK;
}

static sk_lots prepare_lots(const sk_population *population, uint32_t count)
{
    if (!sk_fitness_varies(population->species)) {
        return (sk_lots){.count = count, .total = count};
    }
    sk_fitness_weigh(population, population->scratch);
    return sk_lots_make(population->scratch, count);
}

/* Parents are drawn with replacement, so one in N is its child's mother and father both. */
static void draw_couples(const sk_population *population, sk_lots lots, sk_couple *couples,
                         uint32_t size)
{
    sk_random random = *sk_creature_stream(population);
    bool sexual = population->species->reproduction == SK_SEXUAL;
    const sk_pool living = population->living;
    for (uint32_t young = 0; young < size; young++) {
        if (young < lots.count) { /* their genes are read next, in a drawn order */
            __builtin_prefetch(sk_pool_at(&living, young).genes);
        }
        uint32_t mother = sk_lots_draw(&lots, &random);
        couples[young].mother = mother;
        couples[young].father = sexual ? sk_lots_draw(&lots, &random) : mother;
    }
    *sk_creature_stream(population) = random;
}

/* The order of acting cannot matter here, so the whole generation is done in `think`, which gets
 * all the living at once. */
static void replace_generation(sk_population *population, uint32_t first, uint32_t end)
{
    const sk_species *species = population->species;
    sk_lots lots = prepare_lots(population, end - first);
    uint32_t size = lots.total > 0 ? species->unplaced_count : 0;
    sk_couple *couples = sk_generation_couples(population, size);
    draw_couples(population, lots, couples, size);
    if (species->reproduction == SK_SEXUAL && (sk_has_taxa(species) || sk_chooses_mates(species))) {
        sk_fathers_match(population, &lots, couples, size, sk_creature_stream(population));
    }
    sk_generation_replace(population, couples, size);
}

static void report(const sk_population *population, double *values)
{
    const sk_wright_fisher *settings = population->species->settings;
    sk_loci_report(population, values);
    if (sk_fitness_varies(population->species)) {
        sk_fitness_report(population, values + settings->locus_count);
    }
}

/* Without loci of the kind's own, its creatures are their bodies, and the mind is empty. */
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
    .report = report,
};
