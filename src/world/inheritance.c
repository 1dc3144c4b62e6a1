#include "world/inheritance.h"

#include <string.h>

#include "base/cpu.h"
#include "base/maths.h"
#include "world/creature.h"
#include "world/genes.h"
#include "world/island.h"
#include "world/meiosis.h"
#include "world/taxa.h"

/* The young lie in consecutive slots, and couples count their slots from `mothers` and `fathers`.
 */
typedef struct {
    const sk_species *species;
    const sk_pool *shape;
    sk_creature young, mothers, fathers;
    const sk_couple *couples;
    uint32_t count;
    bool sexual;
    bool whole; /* they are a generation, whose parents are the first `parents` slots */
    uint32_t parents;
    sk_simd simd; /* if they are whole */
} brood;

/* Parents are read in a drawn order, and other islands have had the cache since these were made.
 * So the loop over genes, which is busy with its draws, fetches what later ones will read. */
SK_ALWAYS_INLINE void fetch_parent(const brood *all, size_t slot)
{
    if (slot < all->parents) {
        __builtin_prefetch(all->mothers.life + slot);
        __builtin_prefetch(all->mothers.body + slot);
    }
}

/* For clones, and for markers that are all there is. */
SK_ALWAYS_INLINE void combine_words(const brood *all, size_t words, bool sexual, sk_random *stream)
{
    sk_random local = *stream; /* so that the state can stay in registers */
    sk_random *random = all->whole ? &local : stream;
    for (size_t i = 0; i < all->count; i++) {
        fetch_parent(all, i);
        uint64_t *child = all->young.genes + 2 * words * i;
        const uint64_t *mother = all->mothers.genes + 2 * words * all->couples[i].mother;
        const uint64_t *father = all->fathers.genes + 2 * words * all->couples[i].father;
        for (size_t w = 0; w < words; w++) {
            child[w] = sexual ? sk_assort_word(mother + w, words, random) : mother[w];
            child[words + w] =
                sexual ? sk_assort_word(father + w, words, random) : mother[words + w];
        }
    }
    *stream = *random;
}

SK_ALWAYS_INLINE void combine_gametes(const brood *all, sk_random *random)
{
    const sk_genome *genome = &all->species->genome;
    if (all->whole && genome->chromosome_count > 0) {
        sk_gametes_make(&(sk_meioses){genome, all->young.genes, all->mothers.genes, all->couples,
                                      all->count, random},
                        all->simd);
        return;
    }
    size_t row = 2 * (size_t)genome->words;
    for (size_t i = 0; i < all->count; i++) {
        fetch_parent(all, i);
        uint64_t *child = all->young.genes + row * i;
        sk_meiosis(genome, child, all->mothers.genes + row * all->couples[i].mother, random);
        sk_meiosis(genome, child + genome->words, all->fathers.genes + row * all->couples[i].father,
                   random);
    }
}

/* The default markers are one word, which then needs no inner loop. */
SK_ALWAYS_INLINE void pass_genes(const brood *all, sk_random *random)
{
    const sk_genome *genome = &all->species->genome;
    if (!all->sexual && genome->words == 1) {
        combine_words(all, 1, false, random);
    } else if (!all->sexual) {
        combine_words(all, genome->words, false, random);
    } else if (!sk_genome_is_bare(genome)) {
        combine_gametes(all, random);
    } else if (genome->words == 1) {
        combine_words(all, 1, true, random);
    } else {
        combine_words(all, genome->words, true, random);
    }
    sk_genes_mutate(all->species, all->young.genes, all->count, random);
}

SK_ALWAYS_INLINE void pass_ancestry(const brood *all, size_t labels)
{
    for (size_t label = 0; label < labels; label++) {
        const float *hers = all->mothers.ancestry + label, *his = all->fathers.ancestry + label;
        float *young = all->young.ancestry + label;
        for (size_t i = 0; i < all->count; i++) {
            young[i * labels] = sk_ancestry_blend(hers[all->couples[i].mother * labels],
                                                  his[all->couples[i].father * labels]);
        }
    }
}

SK_ALWAYS_INLINE void pass_taxa(const brood *all)
{
    size_t stride = all->shape->trait_count;
    for (size_t i = 0; i < all->count; i++) {
        all->young.traits[(i + 1) * stride - 1] =
            all->mothers.traits[(all->couples[i].mother + 1) * stride - 1];
    }
}

/* Whether every child of a whole population would have the first parent's value. */
static bool is_fixed(const sk_species *species, uint32_t t, const float *values, size_t stride,
                     uint32_t count)
{
    const sk_trait *trait = &species->traits[t];
    if (trait->mutation * species->mutation > 0 || trait->inheritance == SK_INHERIT_FIVE_WAY) {
        return false;
    }
    size_t slot = 1;
    while (slot < count && values[slot * stride] == values[0]) {
        slot++;
    }
    return slot >= count;
}

SK_ALWAYS_INLINE void pass_trait(const brood *all, uint32_t t, sk_random *random)
{
    const sk_species *species = all->species;
    size_t stride = all->shape->trait_count;
    const float *hers = all->mothers.traits + t, *his = all->fathers.traits + t;
    float *young = all->young.traits + t;
    if (species->genome.of_trait[t] && all->whole) {
        sk_genes_express_all(
            &(sk_newborns){species, t, all->young.genes, young, stride, all->count, random},
            all->simd);
    } else if (species->genome.of_trait[t]) {
        for (size_t i = 0; i < all->count; i++) {
            young[i * stride] =
                sk_genes_express(species, t, all->young.genes + i * all->shape->gene_words, random);
        }
    } else if (!all->whole || !is_fixed(species, t, hers, stride, all->parents)) {
        for (size_t i = 0; i < all->count; i++) {
            const float *father = all->sexual ? &his[all->couples[i].father * stride] : NULL;
            young[i * stride] =
                sk_trait_inherit(&species->traits[t], hers[all->couples[i].mother * stride], father,
                                 species->mutation, random);
        }
    }
}

/* The young of a whole population must start with the first parent's traits. */
SK_ALWAYS_INLINE void pass_on(const brood *all, sk_random *random)
{
    const sk_species *species = all->species;
    pass_genes(all, random);
    if (all->shape->label_count == 1) { /* the default, which then needs no stride */
        pass_ancestry(all, 1);
    } else {
        pass_ancestry(all, all->shape->label_count);
    }
    if (sk_has_taxa(species)) {
        pass_taxa(all);
    }
    for (uint32_t t = 0, count = species->heredity ? species->trait_count : 0; t < count; t++) {
        if (species->traits[t].type) {
            pass_trait(all, t, random);
        } else if (!all->whole) {
            all->young.traits[t] = 0;
        }
    }
    /* Long genomes would have pushed them out of the cache again. */
    for (size_t slot = 0; species->genome.chromosome_count > 0 && slot < all->parents; slot++) {
        fetch_parent(all, slot);
    }
}

void sk_inherit_one(const sk_population *population, sk_creature child, const sk_creature *mother,
                    const sk_creature *father, sk_random *random)
{
    static const sk_couple couple = {0, 0};
    pass_on(&(brood){population->species, &population->living, child, *mother,
                     father ? *father : *mother, &couple, 1, father != NULL},
            random);
}

/* By doubling. */
static void repeat_row(float *rows, const float *row, size_t width, uint32_t count)
{
    size_t all = width * count;
    if (count > 0) {
        memcpy(rows, row, width * sizeof *rows);
    }
    for (size_t done = width; done < all; done *= 2) {
        memcpy(rows + done, rows,
               (size_t)sk_min((int64_t)done, (int64_t)(all - done)) * sizeof *rows);
    }
}

void sk_inherit_all(const sk_population *population, const sk_couple *couples, uint32_t count,
                    sk_random *random)
{
    const sk_pool old = population->living;
    if (population->acting == 0) {
        return;
    }
    sk_creature young = sk_pool_at(&population->unborn, 0), parents = sk_pool_at(&old, 0);
    repeat_row(young.traits, parents.traits, old.trait_count, count);
    pass_on(&(brood){population->species, &old, young, parents, parents, couples, count,
                     population->species->reproduction == SK_SEXUAL, true, population->acting,
                     population->island->model->simd},
            random);
}
