/* Founding and inheritance. A birth calls Python only for what the class does in its own way. */
#include <string.h>

#include "base/maths.h"
#include "python/mind.h"

static void require(sk_status status, const sk_species *species, const sk_error *error)
{
    if (status != SK_OK) {
        sk_fatal("making a genome for %s: %s", species->name, error->message);
    }
}

static void call(sk_python_genes *hook, const sk_species *species, float *genome, sk_random *random)
{
    const sk_python_setup *setup = species->settings;
    sk_error error;
    require(hook(setup->key, setup, sk_random_bits(random), genome, &error), species, &error);
}

void sk_python_found(const sk_species *species, sk_creature child, sk_random *random)
{
    const sk_python_setup *setup = species->settings;
    float *genome = child.mind;
    if (sk_python_class_of(species)->found) {
        call(sk_python_class_of(species)->found, species, genome, random);
        return;
    }
    for (uint32_t i = 0; i < setup->genome_size; i++) {
        genome[i] = (float)(setup->values[SK_PYTHON_VARIATION].real * sk_random_normal(random));
    }
}

/* Each gene comes from either parent. */
static void cross(float *genome, const float *fathers, uint32_t size, sk_random *random)
{
    uint64_t bits = 0;
    for (uint32_t i = 0; i < size; i++, bits >>= 1) {
        bits = i % 64 == 0 ? sk_random_bits(random) : bits;
        const float either[] = {genome[i], fathers[i]};
        genome[i] = either[bits & 1];
    }
}

static void acquire(const sk_species *species, float *genome, const float *parent, double share)
{
    const sk_python_setup *setup = species->settings;
    sk_error error;
    require(sk_python_class_of(species)->acquire(setup->key, setup, parent, share, genome, &error),
            species, &error);
}

static void mutate(const sk_python_setup *setup, float *genome, sk_random *random)
{
    double scale =
        sk_random_gap_scale(setup->values[SK_PYTHON_GENE_MUTATION].real * setup->mutation);
    uint64_t site = sk_random_scaled_gap(random, scale);
    while (site < setup->genome_size) {
        genome[site] += (float)(setup->values[SK_PYTHON_GENE_STEP].real * sk_random_normal(random));
        site += 1 + (uint64_t)sk_random_scaled_gap(random, scale);
    }
}

void sk_python_inherit(const sk_species *species, sk_creature child, const sk_creature *mother,
                       const sk_creature *father, sk_random *random)
{
    const sk_python_setup *setup = species->settings;
    float *genome = memcpy(child.mind, mother->mind, setup->genome_size * sizeof *genome);
    if (father) {
        cross(genome, father->mind, setup->genome_size, random);
    }
    double share = species->learning.inherit_acquired / (father ? 2 : 1);
    if (share > 0) {
        acquire(species, genome, mother->mind, share);
    }
    if (share > 0 && father) {
        acquire(species, genome, father->mind, share);
    }
    if (!sk_python_class_of(species)->mutate) {
        mutate(setup, genome, random);
    } else if (species->mutation > 0) {
        call(sk_python_class_of(species)->mutate, species, genome, random);
    }
}
