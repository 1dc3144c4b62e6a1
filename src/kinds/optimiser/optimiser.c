/* The kind's keys, its tick, and what it stores and reports. */
#include "kinds/optimiser/optimiser.h"

#include <float.h>
#include <math.h>

static const char *const GOALS[] = {"maximise", "minimise", NULL};
static const char *const GENES[] = {"real", "integer", "bit", NULL};
static const char *const SELECTIONS[] = {"tournament", "proportional", NULL};
static const char *const CROSSOVERS[] = {"blend", "uniform", "one_point", NULL};

static const sk_field FIELDS[] = {
    {SK_FIELD(sk_optimiser, fitness, SK_TEXT), "\"sum\"",
     "The name of the fitness function. Its own keys go beside this one, under that name, and it "
     "may give the others new defaults."},
    {SK_FIELD(sk_optimiser, goal, SK_CHOICE), "\"maximise\"",
     "Whether a high fitness is better, or a low one.", .choices = GOALS},
    {SK_FIELD(sk_optimiser, genes, SK_CHOICE), "\"real\"", "What a gene is.", .flags = SK_SHAPE,
     .choices = GENES},
    {SK_FIELD(sk_optimiser, length, SK_INT), "10", "The length of a genome.", 1, 1000000, "genes",
     SK_SHAPE},
    {SK_FIELD(sk_optimiser, low, SK_JSON), "0",
     "The least value of a gene, or a list with one for each.", .flags = SK_SHAPE},
    {SK_FIELD(sk_optimiser, high, SK_JSON), "1", "Likewise the greatest.", .flags = SK_SHAPE},
    {SK_FIELD(sk_optimiser, size, SK_INT), "100", "The size of a generation on each island.", 1,
     50000000, "creatures", SK_LIVE},
    {SK_FIELD(sk_optimiser, selection, SK_CHOICE), "\"tournament\"",
     "A parent is the best of a few drawn at random, or is drawn in proportion to its fitness.",
     .flags = SK_LIVE, .choices = SELECTIONS},
    {SK_FIELD(sk_optimiser, tournament, SK_INT), "3",
     "How many are drawn for a tournament. At 1 parents are not selected.", 1, 1000, NULL, SK_LIVE},
    {SK_FIELD(sk_optimiser, elites, SK_INT), "1",
     "How many of an island's best go on unchanged into the next generation.", 0, 50000000, NULL,
     SK_LIVE},
    {SK_FIELD(sk_optimiser, crossover, SK_CHOICE), "\"blend\"",
     "A child takes each gene from near either parent's; or exactly from either; or from its "
     "mother up to one cut, and then from its father.",
     .flags = SK_LIVE, .choices = CROSSOVERS},
    {SK_FIELD(sk_optimiser, crossover_rate, SK_REAL), "0.9",
     "Chance that a child is a cross. Otherwise it starts as its mother's copy.", 0, 1, NULL,
     SK_LIVE},
    {SK_FIELD(sk_optimiser, mutations, SK_REAL), "1",
     "The mean number of a child's genes that mutate.", 0, 1000000, "genes", SK_LIVE},
    {SK_FIELD(sk_optimiser, step, SK_REAL), "0.1",
     "Standard deviation of a full step of mutation, as a share of the gene's range.", 0, 10, NULL,
     SK_LIVE},
    {SK_FIELD(sk_optimiser, reevaluate, SK_FLAG), "false",
     "Whether elites are evaluated again in each generation, as a noisy fitness needs.",
     .flags = SK_LIVE},
    {0}};

static const sk_preset PRESETS[] = {{"reproduction", "\"sexual\""},
                                    {"markers.count", "0"},
                                    {"traits.dispersal.variation", "0"},
                                    {"traits.dispersal.mutation", "0"},
                                    {0}};

static sk_status configure(sk_species *species, const sk_model *model, sk_error *error)
{
    (void)model;
    sk_optimiser *settings = sk_settings_of(species);
    if (settings->elites >= settings->size) {
        return sk_fail(error, SK_BAD_INPUT,
                       "optimiser.elites: %d leaves no room for children, since the size is %d",
                       settings->elites, settings->size);
    }
    if (settings->selection == SK_IN_PROPORTION && settings->goal == SK_MINIMISE) {
        return sk_fail(error, SK_BAD_INPUT,
                       "optimiser.selection: \"proportional\" cannot minimise; use \"tournament\"");
    }
    settings->landscape = sk_landscape_of(settings);
    size_t size = sk_candidate_size(settings);
    sk_species_require(species, (sk_needs){.mind_size = size,
                                           .scratch_size = size,
                                           .unplaced_count = (uint32_t)settings->size});
    sk_species_declare(species, SK_GAUGE, "best_fitness", "1",
                       "best fitness of those now on the island");
    sk_species_declare(species, SK_GAUGE, "mean_fitness", "1",
                       "mean fitness of those now on the island");
    sk_species_declare(species, SK_COUNTER, "evaluations", "genomes",
                       "genomes given to the fitness function");
    return SK_OK;
}

/* The young are evaluated as they are born, so that statistics and checkpoints have their fitness.
 * That leaves only founders and the like for the first call. */
static void replace_generation(sk_population *population, uint32_t first, uint32_t end)
{
    (void)first, (void)end;
    sk_evaluate(population);
    sk_select_and_breed(population);
    sk_evaluate(population);
}

static void visit_genes(const sk_optimiser *settings, double *genes, sk_codec *codec)
{
    SK_VISIT_ARRAY(codec, "genes", genes, (size_t)settings->length, -DBL_MAX, DBL_MAX);
    bool whole = settings->genes != SK_REAL_GENES;
    for (int32_t i = 0; sk_codec_reads(codec) && i < settings->length; i++) {
        sk_bounds bounds = settings->bounds[i];
        if (genes[i] < bounds.low || genes[i] > bounds.high ||
            (whole && genes[i] != floor(genes[i]))) {
            sk_codec_fail(codec, "genes", "gene %d must be a %snumber from %.15g to %.15g", i,
                          whole ? "whole " : "", bounds.low, bounds.high);
            genes[i] = bounds.low;
        }
    }
}

static void visit(const sk_species *species, void *mind, sk_section section, sk_codec *codec)
{
    sk_candidate *candidate = mind;
    if (section == SK_GENOME) {
        visit_genes(sk_settings_of(species), candidate->genes, codec);
    } else if (section == SK_STATE) {
        SK_VISIT(codec, "stamp", &candidate->stamp, 0, UINT32_MAX);
        if (candidate->stamp != 0) {
            SK_VISIT(codec, "fitness", &candidate->fitness, -DBL_MAX, DBL_MAX);
        }
    }
}

static void report(const sk_population *population, double *values)
{
    /* Huge penalties must not overflow the sum. A power of two changes no digits. */
    const double scale = 0x1p-32;
    const sk_optimiser *settings = sk_optimiser_of(population);
    double best = -INFINITY, sum = 0;
    uint32_t count = 0;
    for (uint32_t slot = 0; slot < sk_living_count(population); slot++) {
        const sk_candidate *candidate = sk_mind_at(population, slot);
        if (sk_is_evaluated(settings, candidate)) {
            double merit = sk_merit(settings, candidate->fitness);
            best = merit > best ? merit : best;
            sum += candidate->fitness * scale;
            count++;
        }
    }
    if (count > 0) {
        values[SK_OPTIMISER_BEST] = sk_merit(settings, best);
        values[SK_OPTIMISER_MEAN] = sum / count / scale;
    }
}

const sk_kind sk_kind_optimiser = {
    .name = "optimiser",
    .help = "A genetic algorithm on your own genome and fitness: each tick is a generation.",
    .abilities = SK_CAN_CLONE | SK_CAN_MATE,
    .fields = FIELDS,
    .settings_size = sizeof(sk_optimiser),
    .presets = PRESETS,
    .migration_interval = 10,
    .configure = configure,
    .think = replace_generation,
    .found = sk_candidate_found,
    .inherit = sk_candidate_inherit,
    .visit = visit,
    .report = report,
};
