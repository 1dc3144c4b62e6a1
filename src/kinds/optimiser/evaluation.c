/* Calling the fitness function, for those whose fitness is not known. */
#include <math.h>
#include <string.h>

#include "kinds/optimiser/optimiser.h"

static uint64_t mix(uint64_t hash, double value)
{
    uint64_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    hash = (hash ^ bits ^ bits >> 32) * UINT64_C(0x9e3779b97f4a7c15);
    return hash ^ hash >> 29;
}

/* By value, since the struct's padding and pointers differ between processes. */
static uint64_t mix_settings(uint64_t hash, const sk_field *field, const unsigned char *settings)
{
    for (; field && field->name; field++) {
        const void *member = settings + field->offset;
        if (field->type == SK_GROUP) {
            hash = mix_settings(hash, field->fields, member);
        } else if (field->type == SK_INT || field->type == SK_CHOICE) {
            hash = mix(hash, *(const int32_t *)member);
        } else if (field->type == SK_REAL) {
            hash = mix(hash, *(const double *)member);
        } else if (field->type == SK_FLAG) {
            hash = mix(hash, *(const bool *)member);
        }
    }
    return hash;
}

uint64_t sk_landscape_of(const sk_optimiser *settings)
{
    return mix_settings(settings->origin, settings->function->fields, settings->function_settings);
}

static uint32_t stamp_of(const sk_optimiser *settings, const sk_candidate *candidate)
{
    uint64_t hash = settings->landscape;
    for (int32_t i = 0; i < settings->length; i++) {
        hash = mix(hash, candidate->genes[i]);
    }
    return (uint32_t)(hash >> 32) | 1;
}

bool sk_is_evaluated(const sk_optimiser *settings, const sk_candidate *candidate)
{
    return candidate->stamp != 0 && candidate->stamp == stamp_of(settings, candidate);
}

/* The function gets a stream of its own, so that selection does not depend on how much it draws. */
static void call(sk_population *population, const double *genes, uint32_t count, double *fitness)
{
    const sk_optimiser *settings = sk_optimiser_of(population);
    sk_random random;
    for (size_t i = 0; i < sizeof random.state / sizeof *random.state; i++) {
        random.state[i] = mix(sk_random_bits(sk_creature_stream(population)), 1);
    }
    sk_genomes batch = {.count = count,
                        .length = (uint32_t)settings->length,
                        .type = (sk_gene_type)settings->genes,
                        .genes = genes,
                        .settings = settings->function_settings,
                        .random = &random};
    sk_error error = {SK_FAILED, .message = "it gave no cause"};
    if (settings->function->evaluate(&batch, fitness, &error) != SK_OK) {
        sk_hook_fail("the fitness function %s failed on island %u at tick %lld: %s",
                     settings->fitness, sk_island_index(population),
                     (long long)sk_tick_of(population), error.message);
    }
}

static _Noreturn void refuse(const sk_population *population, const double *genes, double fitness)
{
    enum { SHOWN = 8 };
    const sk_optimiser *settings = sk_optimiser_of(population);
    sk_error text = {0};
    for (int32_t i = 0; i < settings->length && i < SHOWN; i++) {
        sk_error before = text;
        (void)sk_fail(&text, SK_FAILED, "%.400s%s%g", before.message, i > 0 ? ", " : "", genes[i]);
    }
    sk_hook_fail(
        "the fitness function %s gave %s on island %u at tick %lld, for the genome [%s%s]; "
        "give a bad genome a large but finite penalty",
        settings->fitness, isnan(fitness) ? "NaN" : "infinity", sk_island_index(population),
        (long long)sk_tick_of(population), text.message, settings->length > SHOWN ? ", ..." : "");
}

void sk_evaluate(sk_population *population)
{
    const sk_optimiser *settings = sk_optimiser_of(population);
    size_t living = sk_living_count(population), length = (size_t)settings->length;
    double *fitness = sk_population_scratch(population, living * sk_candidate_size(settings));
    double *genes = fitness + living;
    uint32_t *slots = (uint32_t *)(genes + living * length);
    uint32_t count = 0;
    for (uint32_t slot = 0; slot < living; slot++) {
        const sk_candidate *candidate = sk_mind_at(population, slot);
        if (!sk_is_evaluated(settings, candidate)) {
            memcpy(genes + count * length, candidate->genes, length * sizeof *genes);
            fitness[count] = NAN;
            slots[count++] = slot;
        }
    }
    if (count > 0) {
        call(population, genes, count, fitness);
    }
    for (uint32_t i = 0; i < count; i++) {
        sk_candidate *candidate = sk_mind_at(population, slots[i]);
        if (!isfinite(fitness[i])) {
            refuse(population, candidate->genes, fitness[i]);
        }
        candidate->fitness = fitness[i] + 0.0; /* -0 and 0 are one fitness */
        candidate->stamp = stamp_of(settings, candidate);
    }
    sk_counters_of(population)[SK_OPTIMISER_EVALUATIONS] += count;
}
