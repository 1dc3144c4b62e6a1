#include <stdlib.h>
#include <string.h>

#include "fixture.h"
#include "world/gametes.h"
#include "world/genes.h"
#include "world/meiosis.h"

#define CONFIG                                                                                     \
    "{'world': {'width': 1, 'height': 1}, 'species': {'a': {'kind': 'wright_fisher',"              \
    " 'chromosomes': [%s], 'markers': {'count': %d}, 'loci': {'p': {'at': 0}},"                    \
    " 'own_traits': {'beak': {'variation': 1, 'loci': %d}}, 'wright_fisher': {'size': %d}}}}"

enum { PARENTS = 10, YOUNG = 75 };

static const char *const MAPS[] = {
    "{'morgans': 1}", "{'morgans': 0}", "{'morgans': 20}", "{'morgans': 3, 'length': 5}",
    "{'morgans': 0.1}, {'morgans': 0}, {'morgans': 2, 'length': 1}, {'morgans': 5}"};

static void check_young(const fixture *world, sk_simd simd)
{
    const sk_species *species = world->population->species;
    const uint64_t *parents = world->population->living.genes;
    size_t words = species->genome.words, bytes = 2 * words * YOUNG * sizeof(uint64_t);
    uint64_t *singly = sk_alloc(1, bytes), *at_once = memset(sk_alloc(1, bytes), 0x5a, bytes);
    sk_random random = sk_random_keyed(1, 0, 0, "test"), twin = random;
    sk_couple couples[YOUNG];
    float values[YOUNG], expected[YOUNG];
    uint32_t beak = (uint32_t)sk_find_trait(species, "beak");
    for (uint32_t i = 0; i < YOUNG; i++) {
        uint64_t *child = singly + 2 * words * i;
        couples[i] = (sk_couple){i % PARENTS, i / PARENTS};
        sk_meiosis(&species->genome, child, parents + 2 * words * couples[i].mother, &random);
        sk_meiosis(&species->genome, child + words, parents + 2 * words * couples[i].father,
                   &random);
        expected[i] = sk_genes_express(species, beak, child, &random);
    }
    sk_gametes_make(&(sk_meioses){&species->genome, at_once, parents, couples, YOUNG, &twin}, simd);
    sk_genes_express_all(&(sk_newborns){species, beak, at_once, values, 1, YOUNG, &twin}, simd);
    CU_ASSERT_EQUAL(memcmp(singly, at_once, bytes), 0);
    CU_ASSERT_EQUAL(sk_random_bits(&random), sk_random_bits(&twin));
    for (uint32_t i = 0; i < YOUNG; i++) {
        CU_ASSERT_EQUAL(values[i], expected[i]);
    }
    free(singly);
    free(at_once);
}

TEST(a_generation_s_gametes_are_those_of_one_meiosis_after_another)
{
    static const int loci[] = {1, 15, 16, 17, 31, 32, 64, 100, 129, 1000};
    for (size_t m = 0; m < SK_COUNT(MAPS); m++) {
        for (size_t i = 0; i < SK_COUNT(loci); i++) {
            fixture *world = fixture_open(CONFIG, MAPS[m], i > 0 ? loci[i] : 0, loci[i], PARENTS);
            for (int simd = 0; simd < SK_SIMD_COUNT; simd++) {
                if (sk_simd_available((sk_simd)simd)) {
                    check_young(world, (sk_simd)simd);
                }
            }
            fixture_close(world);
        }
    }
}
