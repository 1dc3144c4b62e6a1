#include "kinds/wright_fisher/loci.h"

#include <stdio.h>

/* No event changes the loci, so an island's own copy of the settings keeps those that it has. */
sk_status sk_loci_configure(sk_species *species, const sk_model *model, sk_error *error)
{
    sk_wright_fisher *settings = sk_settings_of(species);
    if (settings->locus_count == 0 &&
        sk_unlinked_loci_read(model, settings->loci, "wright_fisher.loci", &settings->by_name,
                              &settings->locus_count, error) != SK_OK) {
        return error->status;
    }
    for (uint32_t i = 0; i < settings->locus_count; i++) {
        char name[64];
        snprintf(name, sizeof name, "allele_count_%s", settings->by_name[i].name);
        sk_species_declare(species, SK_GAUGE, name, "copies", "copies of allele 1 at this locus");
    }
    return SK_OK;
}

void sk_loci_found(const sk_species *species, sk_creature child, sk_random *random)
{
    const sk_wright_fisher *settings = sk_settings_of(species);
    uint8_t *alleles = child.mind;
    for (uint32_t i = 0; i < 2 * settings->locus_count; i++) {
        alleles[i] = sk_random_chance(random, settings->by_name[i / 2].frequency);
    }
}

void sk_loci_inherit(const sk_species *species, sk_creature child, const sk_creature *mother,
                     const sk_creature *father, sk_random *random)
{
    const sk_wright_fisher *settings = sk_settings_of(species);
    const uint8_t *parents[2] = {mother->mind, (father ? father : mother)->mind};
    uint8_t *alleles = child.mind;
    /* A bit for each of the child's copies: whether it is its parent's other one. */
    uint64_t crossed = father ? sk_random_bits(random) : 0;
    for (uint32_t i = 0; i < 2 * settings->locus_count; i++) {
        alleles[i] = parents[i % 2][i ^ (crossed >> i & 1)];
        double mutation = settings->by_name[i / 2].mutation * sk_mutation_of(species);
        if (mutation > 0 && sk_random_chance(random, mutation)) {
            alleles[i] ^= 1;
        }
    }
}

void sk_loci_visit(const sk_species *species, void *mind, sk_section section, sk_codec *codec)
{
    const sk_wright_fisher *settings = sk_settings_of(species);
    uint8_t *alleles = mind;
    for (size_t i = 0; section == SK_GENOME && i < settings->locus_count; i++) {
        if (sk_visit_has(codec, settings->by_name[i].name)) {
            SK_VISIT_ARRAY(codec, settings->by_name[i].name, &alleles[2 * i], 2, 0, 1);
        }
    }
}

void sk_loci_report(const sk_population *population, double *values)
{
    const sk_wright_fisher *settings = sk_settings_of(sk_species_of(population));
    for (size_t i = 0; i < settings->locus_count; i++) {
        uint32_t copies = 0;
        for (uint32_t slot = 0; slot < sk_living_count(population); slot++) {
            const uint8_t *alleles = sk_mind_at(population, slot);
            copies += alleles[2 * i] + alleles[2 * i + 1];
        }
        values[i] = copies;
    }
}
