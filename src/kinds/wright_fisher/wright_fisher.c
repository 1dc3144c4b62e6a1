/* The Wright-Fisher model: each tick is a generation, drawn from parents chosen at random. */
#include "kinds/wright_fisher/fitness.h"
#include "kinds/wright_fisher/loci.h"

static const sk_field FIELDS[] = {
    {SK_FIELD(sk_wright_fisher, size, SK_INT), "1000",
     "Young drawn on each island in each generation.", 1, 50000000, "creatures", SK_LIVE},
    {SK_FIELD(sk_wright_fisher, loci, SK_JSON), "{}",
     "Selected loci by name. They are unlinked, and their fitnesses multiply.", .flags = SK_SHAPE,
     .fields = sk_unlinked_locus_fields},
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
    sk_wright_fisher *settings = sk_settings_of(species);
    if (sk_loci_configure(species, model, error) != SK_OK ||
        sk_optimum_configure(&settings->optimum, species, model, error) != SK_OK ||
        sk_competition_configure(&settings->competition, species, model, error) != SK_OK) {
        return error->status;
    }
    sk_species_require(species, (sk_needs){.mind_size = 2 * (size_t)settings->locus_count,
                                           .unplaced_count = (uint32_t)settings->size});
    if (sk_fitness_varies(species)) {
        sk_species_declare(species, SK_GAUGE, "mean_fitness", "1",
                           "mean fitness of those now on the island");
        sk_species_declare(species, SK_GAUGE, "fitness_variance", "1",
                           "variance of fitness over its mean: the opportunity for selection");
    }
    return SK_OK;
}

/* The order of acting cannot matter here, so the whole generation is done in `think`, which gets
 * all the living at once. */
static void replace_generation(sk_population *population, uint32_t first, uint32_t end)
{
    (void)first;
    (void)end;
    double *fitness = NULL;
    if (sk_fitness_varies(sk_species_of(population))) {
        fitness = sk_generation_fitness(population);
        sk_fitness_weigh(population, fitness);
    }
    sk_generation_breed(population, fitness);
}

static void report(const sk_population *population, double *values)
{
    const sk_wright_fisher *settings = sk_settings_of(sk_species_of(population));
    sk_loci_report(population, values);
    if (sk_fitness_varies(sk_species_of(population))) {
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
