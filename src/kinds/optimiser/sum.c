/* The one fitness function that is built in, with which the kind can be tried. */
#include "kinds/optimiser/optimiser.h"

typedef struct {
    double noise;
} settings;

static const sk_field FIELDS[] = {{SK_FIELD(settings, noise, SK_REAL), "0",
                                   "Standard deviation of the noise that is added to the sum.", 0,
                                   1e6, NULL, SK_LIVE},
                                  {0}};

static sk_status evaluate(const sk_genomes *batch, double *fitness, sk_error *error)
{
    (void)error;
    const settings *own = batch->settings;
    const double *genes = batch->genes;
    for (uint32_t i = 0; i < batch->count; i++, genes += batch->length) {
        double sum = own->noise > 0 ? own->noise * sk_random_normal(batch->random) : 0;
        for (uint32_t gene = 0; gene < batch->length; gene++) {
            sum += genes[gene];
        }
        fitness[i] = sum;
    }
    return SK_OK;
}

const sk_fitness sk_fitness_sum = {
    .name = "sum",
    .help = "The sum of the genes, which for bits is OneMax.",
    .fields = FIELDS,
    .settings_size = sizeof(settings),
    .evaluate = evaluate,
};
