#include <stdlib.h>

#include "meadow.h"

typedef struct {
    fixture *world;
    sk_process_self male, female;
} couple;

/* Side by side, and both as eager as can be. */
static couple pair(const char *rabbit)
{
    couple two = {meadow_open(rabbit, "")};
    two.male = meadow_add(two.world, RABBIT, (sk_point){10, 10}, SK_MALE, FULL);
    two.female = meadow_add(two.world, RABBIT, (sk_point){11, 10}, SK_FEMALE, FULL);
    two.male.body->age = two.female.body->age = RIPE;
    two.male.mind->urge = 1;
    return two;
}

/* Whether they mate within a tick. It closes their island. */
static bool mates(couple two)
{
    fixture_tick(two.world, 1);
    bool pregnant = two.female.body->flags & SK_PREGNANT;
    CU_ASSERT_EQUAL(two.male.mind->urge == -1, pregnant);
    fixture_close(two.world);
    return pregnant;
}

static bool mates_at(float urge, uint32_t her_age, const char *rabbit)
{
    couple two = pair(rabbit);
    two.male.mind->urge = urge;
    two.female.body->age = her_age;
    return mates(two);
}

TEST(mating_needs_the_product_of_the_urges_to_pass_the_threshold)
{
    CU_ASSERT_TRUE(mates_at(0.70F, RIPE, "")); /* his urge first rises by 0.01 */
    CU_ASSERT_FALSE(mates_at(0.68F, RIPE, ""));
    CU_ASSERT_TRUE(mates_at(1, 113, "")); /* hers is 0.73 */
    CU_ASSERT_FALSE(mates_at(1, 112, ""));
    CU_ASSERT_FALSE(mates_at(0.9F, 113, ""));
    CU_ASSERT_FALSE(mates_at(-0.95F, 175, "")); /* two aversions make no match */
}

TEST(attractiveness_multiplies_his_urge)
{
    CU_ASSERT_TRUE(mates_at(0.4F, RIPE, "'traits': {'attractiveness': {'initial': 2}},"));
    CU_ASSERT_FALSE(mates_at(1, RIPE, "'traits': {'attractiveness': {'initial': 0.6}},"));
}

TEST(both_must_be_mature_and_of_different_sexes_and_she_must_be_fed)
{
    CU_ASSERT_FALSE(mates_at(1, RIPE - 100, ""));
    couple two = pair("");
    two.male.body->age = 99;
    CU_ASSERT_FALSE(mates(two));
    two = pair("");
    two.female.body->sex = SK_MALE;
    CU_ASSERT_FALSE(mates(two));
    two = pair("");
    two.female.body->energy = 199;
    CU_ASSERT_FALSE(mates(two));
}

TEST(a_male_waits_beside_a_female_until_her_season)
{
    couple two = pair("");
    two.female.body->age = 100;
    fixture_tick(two.world, 13);
    CU_ASSERT_EQUAL(two.male.mind->process, SK_PROCESS_GO_TO_MATE);
    CU_ASSERT_TRUE(mates(two));
}

TEST(the_gestation_gene_scales_both_the_wait_and_what_a_child_gets)
{
    for (int gene = 1; gene <= 2; gene++) {
        couple two = pair("'breeding': {'litter_max': 1}, 'energy': {'upkeep': 0},");
        sk_population *rabbits = two.female.population;
        sk_traits_at(rabbits, two.female.slot)[SK_PROCESS_GESTATION] = (float)gene;
        fixture_tick(two.world, 25 * gene);
        CU_ASSERT_EQUAL(rabbits->living.count, 2);
        fixture_tick(two.world, 1);
        CU_ASSERT_EQUAL_FATAL(rabbits->living.count, 3);
        CU_ASSERT_EQUAL(sk_body_at(rabbits, 2)->energy, 150 * gene);
        CU_ASSERT_EQUAL(two.female.body->energy, FULL - 150 * gene);
        CU_ASSERT_EQUAL(rabbits->living.lives[2].father, rabbits->living.lives[0].id);
        fixture_close(two.world);
    }
}

TEST(a_child_inherits_its_mothers_gene_and_not_her_slowed_speed)
{
    couple two = pair("'mutation': 0, 'breeding': {'litter_min': 5},");
    fixture_tick(two.world, 26);
    CU_ASSERT_EQUAL_FATAL(two.female.population->living.count, 7);
    for (uint32_t slot = 0; slot < 7; slot++) {
        CU_ASSERT_EQUAL(sk_traits_at(two.female.population, slot)[SK_SPEED], 1);
    }
    fixture_close(two.world);
}

TEST(a_clone_needs_no_mate_and_the_unsexed_take_either_part)
{
    couple two = pair("'reproduction': 'clonal', 'sexes': false,");
    two.male.body->sex = two.female.body->sex = SK_UNSEXED;
    fixture_tick(two.world, 1);
    CU_ASSERT(two.male.body->flags & SK_PREGNANT);
    CU_ASSERT_FALSE(two.female.body->flags & SK_PREGNANT);
    CU_ASSERT_EQUAL(two.male.population->unborn.lives[0].father, SK_NOBODY);
    fixture_close(two.world);
    two = pair("'sexes': false,");
    two.male.body->sex = two.female.body->sex = SK_UNSEXED;
    two.female.mind->urge = 1;
    fixture_tick(two.world, 1);
    CU_ASSERT(two.male.body->flags & two.female.body->flags & SK_PREGNANT);
    fixture_close(two.world);
}

typedef struct {
    int litters[SK_LARGEST_LITTER + 1];
    int young, females;
    int as_mother, as_father, below, above; /* by speed, from parents with 1 and 1/2 */
    uint32_t shortest, longest;
} census;

static void count_child(census *seen, sk_creature child)
{
    float speed = child.traits[SK_SPEED];
    seen->young++;
    seen->females += child.body->sex == SK_FEMALE;
    seen->as_mother += speed == 1;
    seen->as_father += speed == 0.5F;
    seen->below += speed < 0.5F;
    seen->above += speed > 1;
    seen->shortest = child.body->lifespan < seen->shortest ? child.body->lifespan : seen->shortest;
    seen->longest = child.body->lifespan > seen->longest ? child.body->lifespan : seen->longest;
}

static census conceive_many(void)
{
    census seen = {.shortest = UINT32_MAX};
    couple two = pair("'energy': {'upkeep': 0},");
    sk_population *rabbits = two.female.population;
    sk_traits_at(rabbits, two.male.slot)[SK_SPEED] = 0.5F;
    for (int trial = 0; trial < 1000; trial++) {
        two.male.body->age = two.female.body->age = RIPE;
        two.male.mind->urge = 1;
        sk_process_end(&two.male);
        fixture_tick(two.world, 1);
        seen.litters[sk_embryo_count(rabbits, two.female.slot)]++;
        while (two.female.body->flags & SK_PREGNANT) {
            count_child(
                &seen, sk_pool_at(&rabbits->unborn, rabbits->living.lives[two.female.slot].embryo));
            sk_embryo_drop(rabbits, two.female.slot);
        }
    }
    fixture_close(two.world);
    return seen;
}

TEST(litters_sexes_and_lifespans_are_drawn_as_in_the_original)
{
    census seen = conceive_many();
    for (int size = 0; size <= SK_LARGEST_LITTER; size++) {
        CU_ASSERT(size >= 1 && size <= 5 ? abs(seen.litters[size] - 200) < 50
                                         : seen.litters[size] == 0);
    }
    CU_ASSERT_DOUBLE_EQUAL((double)seen.females / seen.young, 0.5, 0.035);
    CU_ASSERT_EQUAL(seen.shortest, 400);
    CU_ASSERT_EQUAL(seen.longest, 500);
}

TEST(speed_combines_in_five_equally_likely_ways)
{
    census seen = conceive_many();
    CU_ASSERT_DOUBLE_EQUAL((double)seen.as_mother / seen.young, 0.2, 0.03);
    CU_ASSERT_DOUBLE_EQUAL((double)seen.as_father / seen.young, 0.2, 0.03);
    CU_ASSERT_DOUBLE_EQUAL((double)seen.below / seen.young, (0.25 + 0.5) / 5, 0.025);
    CU_ASSERT_DOUBLE_EQUAL((double)seen.above / seen.young, 0.5 / 5, 0.02);
}
