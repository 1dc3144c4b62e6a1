#include "world/taxa.h"

#include <string.h>

#include "world/birth.h"

typedef struct {
    uint64_t words[(SK_MOST_TAXA + 63) / 64];
    uint32_t word_count;
} taxon_set;

uint32_t sk_found_of_taxon(sk_population *population, uint32_t cell, const void *genome,
                           uint32_t taxon, sk_random *random)
{
    population->taxa.founding = &taxon;
    uint32_t slot = sk_found(population, cell, genome, random);
    population->taxa.founding = NULL;
    return slot;
}

/* Returns how many there are. */
static uint32_t find_living(const sk_population *population, taxon_set *living)
{
    living->word_count = (population->species->mainland.taxon_count + 63) / 64;
    memset(living->words, 0, living->word_count * sizeof *living->words);
    const sk_pool *pool = &population->living;
    uint32_t count = 0;
    for (uint32_t slot = 0; slot < pool->count; slot++) {
        uint32_t taxon = sk_taxon_at(population, slot);
        uint64_t bit = UINT64_C(1) << taxon % 64;
        if (!(living->words[taxon / 64] & bit)) {
            living->words[taxon / 64] |= bit;
            count++;
        }
    }
    return count;
}

uint32_t sk_taxa_count(const sk_population *population)
{
    taxon_set living;
    return find_living(population, &living);
}

/* Drops those that have gone. Those that stay are taken out of `living`. */
static void keep_survivors(sk_taxa *taxa, taxon_set *living)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < taxa->count; i++) {
        uint32_t taxon = taxa->list[kept] = taxa->list[i];
        kept += living->words[taxon / 64] >> taxon % 64 & 1;
        living->words[taxon / 64] &= ~(UINT64_C(1) << taxon % 64);
    }
    taxa->count = kept;
}

void sk_taxa_follow(sk_population *population, sk_tallies *tallies)
{
    sk_taxa *taxa = &population->taxa;
    taxon_set living;
    uint32_t richness = find_living(population, &living);
    uint32_t before = taxa->count;
    keep_survivors(taxa, &living);
    tallies->extinctions += before - taxa->count;
    tallies->colonisations += richness - taxa->count;
    taxa->list = sk_reserve(taxa->list, &taxa->capacity, richness, sizeof *taxa->list);
    for (uint32_t w = 0; w < living.word_count && taxa->count < richness; w++) {
        for (uint64_t bits = living.words[w]; bits; bits &= bits - 1) {
            taxa->list[taxa->count++] = 64 * w + (uint32_t)__builtin_ctzll(bits);
        }
    }
}
