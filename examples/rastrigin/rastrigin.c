/* Rastrigin's function, for the optimiser kind: a bowl, with a pit near each whole-numbered point.
 */
#include <skerry/plugin.h>

typedef struct {
    double amplitude;
} settings;

static const sk_field FIELDS[] = {{SK_FIELD(settings, amplitude, SK_REAL), "10",
                                   "Half the depth of a pit.", 0, 1000, .flags = SK_LIVE},
                                  {0}};

/* A config may give other values. */
static const sk_preset PRESETS[] = {
    {"goal", "\"minimise\""}, {"length", "30"}, {"low", "-5.12"}, {"high", "5.12"}, {0}};

static sk_status evaluate(const sk_genomes *batch, double *fitness, sk_error *error)
{
    (void)error;
    const settings *own = batch->settings;
    for (size_t i = 0; i < batch->count; i++) {
        const double *x = batch->genes + i * batch->length;
        double sum = 0;
        for (size_t k = 0; k < batch->length; k++) {
            /* Unlike libm's cos, this gives the same bits on every machine. */
            sum += x[k] * x[k] + own->amplitude * (1 - sk_cos_turns(x[k]));
        }
        fitness[i] = sum;
    }
    return SK_OK;
}

static const sk_fitness RASTRIGIN = {
    .name = "rastrigin",
    .help = "Rastrigin's function, which is 0 at the origin and more everywhere else.",
    .fields = FIELDS,
    .settings_size = sizeof(settings),
    .presets = PRESETS,
    .evaluate = evaluate,
};

static const sk_fitness *const FITNESSES[] = {&RASTRIGIN, NULL};

SK_PLUGIN(.name = "rastrigin", .version = "1", .fitnesses = FITNESSES);
