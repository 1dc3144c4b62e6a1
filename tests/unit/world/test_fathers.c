#include <math.h>
#include <stdlib.h>

#include "fixture.h"
#include "world/fathers.h"
#include "world/mating.h"

#define CONFIG                                                                                     \
    "{'world': {'width': 1, 'height': 1}, 'species': {'a': {'kind': 'wright_fisher', %s"           \
    " 'own_traits': {'beak': {'variation': 1}, 'taste': {'initial': 2, 'variation': 3}},"          \
    " 'mating': {'trait': 'beak', 'choosiness': %s}, 'wright_fisher': {'size': %d}}}}"

#define TAXA "'mainland': {'taxa': 3, 'immigrants': 0}, 'founders': {'count': 24},"

enum { PARENTS = 24, DRAWS = 20000 };

static double fitness_of(uint32_t slot, bool alike)
{
    return alike ? 1 : (slot % 5) * (slot % 5);
}

/* Adds to chi-squared for one mother's mates. Fathers who are expected seldom are pooled. */
static void judge(const sk_population *population, uint32_t mother, const uint32_t *drawn,
                  bool alike, double *chi_squared, int *freedom)
{
    double odds[PARENTS], total = 0, rare = 0, rare_expected = 1e-9;
    for (uint32_t slot = 0; slot < PARENTS; slot++) {
        total += odds[slot] = fitness_of(slot, alike) * sk_same_taxon(population, mother, slot) *
                              sk_mate_chance(population->species, sk_traits_at(population, mother),
                                             sk_traits_at(population, slot));
    }
    for (uint32_t slot = 0; slot < PARENTS; slot++) {
        double expected = DRAWS * odds[slot] / total;
        CU_ASSERT(expected > 0 || drawn[slot] == 0);
        if (expected >= 5) {
            *chi_squared += pow(drawn[slot] - expected, 2) / expected;
            ++*freedom;
        } else {
            rare += drawn[slot];
            rare_expected += expected;
        }
    }
    --*freedom;
    CU_ASSERT(fabs(rare - rare_expected) < 2 + 5 * sqrt(rare_expected));
}

static void check_fathers(const char *species, const char *choosiness, bool alike)
{
    fixture *world = fixture_open(CONFIG, species, choosiness, PARENTS);
    double *room = sk_alloc(PARENTS, SK_LOT_SIZE), chi_squared = 0;
    for (uint32_t slot = 0; slot < PARENTS; slot++) {
        room[slot] = fitness_of(slot, alike);
    }
    sk_lots lots = alike ? (sk_lots){PARENTS} : sk_lots_make(room, PARENTS);
    sk_couple *couples = sk_alloc(DRAWS, sizeof *couples);
    sk_random random = sk_random_keyed(1, 0, 0, "test");
    int freedom = 0;
    for (uint32_t mother = 0; mother < PARENTS; mother++) {
        uint32_t drawn[PARENTS] = {0};
        if (fitness_of(mother, alike) == 0) {
            continue;
        }
        for (uint32_t i = 0; i < DRAWS; i++) {
            couples[i] = (sk_couple){mother, sk_lots_draw(&lots, &random)};
        }
        sk_fathers_match(world->population, &lots, couples, DRAWS, &random);
        for (uint32_t i = 0; i < DRAWS; i++) {
            drawn[couples[i].father]++;
        }
        judge(world->population, mother, drawn, alike, &chi_squared, &freedom);
    }
    CU_ASSERT(chi_squared <= freedom + 5 * sqrt(2 * freedom) + 1e-6);
    free(couples);
    free(room);
    fixture_close(world);
}

TEST(a_father_is_drawn_by_his_fitness_times_her_chance_of_taking_him)
{
    static const char *const choosiness[] = {"0", "0.5", "2", "12", "'taste'"};
    for (size_t i = 0; i < SK_COUNT(choosiness); i++) {
        check_fathers("", choosiness[i], true);
        check_fathers("", choosiness[i], false);
    }
}

TEST(a_choosy_mother_keeps_to_her_taxon)
{
    check_fathers(TAXA, "2", true);
    check_fathers(TAXA, "'taste'", false);
}

/* Drawing until one fits would take some 10^10 tries. */
TEST(the_choosiest_mothers_take_themselves_and_waste_no_time)
{
    enum { MANY = 100000 };
    fixture *world = fixture_open(CONFIG, "", "1e6", MANY);
    fixture_tick(world, 1);
    uint32_t selfed = 0;
    for (uint32_t slot = 0; slot < MANY; slot++) {
        const sk_life *life = &world->population->living.lives[slot];
        selfed += life->mother == life->father;
    }
    CU_ASSERT(selfed > 0.9 * MANY);
    fixture_close(world);
}
