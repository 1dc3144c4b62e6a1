/* Weights and tastes: how they vary, are inherited, are learned and travel. */
#include <math.h>

#include "stage.h"
#include "world/birth.h"
#include "world/creature.h"

#define ASSERT_NEAR(value, expected) CU_ASSERT_DOUBLE_EQUAL(value, expected, 1e-6)

static float weight(const sk_planner_mind *mind, sk_need need, sk_severity severity)
{
    return mind->weights[sk_need_bit(need, severity)];
}

TEST(a_blow_raises_the_weights_on_safety_unless_learning_is_off)
{
    for (int enabled = 0; enabled < 2; enabled++) {
        fixture *world = stage_open("", enabled ? "" : ", 'learning': {'enabled': false}");
        sk_planner_self goblin = stage_goblin(world, 20, 20);
        goblin.body->wound = 10;
        stage_think(world);
        ASSERT_NEAR(weight(goblin.mind, SK_NEED_SAFETY, SK_SEVERITY_WARNING), enabled ? 0.33 : 0.3);
        ASSERT_NEAR(goblin.mind->innate[sk_need_bit(SK_NEED_SAFETY, SK_SEVERITY_WARNING)], 0.3);
        fixture_close(world);
    }
}

TEST(a_vain_check_counts_for_less_and_hunger_that_became_a_danger_for_more)
{
    fixture *world = stage_open("", "");
    sk_planner_self goblin = stage_goblin(world, 20, 20);
    goblin.mind->unchecked = 40;
    fixture_tick(world, 1);
    ASSERT_NEAR(weight(goblin.mind, SK_NEED_SAFETY, SK_SEVERITY_NOTICE), 0.171);
    goblin.body->energy = 60;
    stage_plant(world, BERRY, 21, 20);
    fixture_tick(world, 1);
    ASSERT_NEAR(weight(goblin.mind, SK_NEED_PHYSIOLOGICAL, SK_SEVERITY_NOTICE), 0.22);
    fixture_close(world);
}

TEST(it_tries_a_poison_once_and_again_only_when_it_has_forgotten)
{
    fixture *world = stage_open(", 'taste_memory': 30, 'actions': ['taste']", "");
    stage_goblin(world, 20, 20).body->energy = 400;
    stage_plant(world, NIGHTSHADE, 21, 20);
    stage_plant(world, NIGHTSHADE, 19, 20);
    fixture_tick(world, 30);
    CU_ASSERT_EQUAL(world->population->tallies.meals[NIGHTSHADE], 1);
    fixture_tick(world, 10);
    CU_ASSERT_EQUAL(world->population->tallies.meals[NIGHTSHADE], 2);
    fixture_close(world);
}

TEST(founders_vary_about_the_table)
{
    fixture *world =
        fixture_open("{'islands': {'count': 1}, 'species': {'x': {'kind': 'planner'}}}");
    double sum = 0, squares = 0;
    uint32_t count = world->population->living.count;
    for (uint32_t slot = 0; slot < count; slot++) {
        double ratio =
            weight(sk_mind_at(world->population, slot), SK_NEED_SOCIAL, SK_SEVERITY_DANGER) / 0.55;
        sum += ratio;
        squares += (ratio - 1) * (ratio - 1);
    }
    CU_ASSERT_DOUBLE_EQUAL(sum / count, 1, 0.02);
    CU_ASSERT_DOUBLE_EQUAL(sqrt(squares / count), 0.1, 0.02);
    fixture_close(world);
}

static const sk_planner_mind *child_of(fixture *world, uint32_t father)
{
    sk_population_prepare(world->population);
    uint32_t cell = sk_cell_at(&world->island->grid, (int32_t)world->population->living.count % 40,
                               (int32_t)world->population->living.count / 40);
    return sk_mind_at(world->population, sk_bear(world->population, 0, father, cell, 1));
}

TEST(a_child_gets_the_innate_weights_and_of_the_learned_only_the_lamarckian_share)
{
    fixture *world = stage_open("", ", 'mutation': 0, 'learning': {'inherit_acquired': 0.25}");
    sk_planner_self mother = stage_goblin(world, 20, 20);
    mother.mind->weights[sk_need_bit(SK_NEED_SAFETY, SK_SEVERITY_WARNING)] = 0.5F;
    stage_think(world);
    const sk_planner_mind *child = child_of(world, SK_NO_SLOT);
    ASSERT_NEAR(weight(child, SK_NEED_SAFETY, SK_SEVERITY_WARNING), 0.35);
    ASSERT_NEAR(weight(child, SK_NEED_SAFETY, SK_SEVERITY_DANGER), 0.7);
    CU_ASSERT(child->known == 0 && child->tastes[BERRY] == 0);
    fixture_close(world);
}

TEST(each_need_comes_whole_from_either_parent)
{
    fixture *world = stage_open("", ", 'mutation': 0, 'reproduction': 'sexual'");
    stage_goblin(world, 20, 20);
    sk_planner_mind *father = stage_goblin(world, 21, 20).mind;
    for (unsigned bit = 0; bit < SK_NEED_BITS; bit++) {
        father->innate[bit] = father->weights[bit] = 9;
    }
    int paternal = 0;
    for (int i = 0; i < 50; i++) {
        const sk_planner_mind *child = child_of(world, 1);
        for (unsigned bit = 0; bit < SK_NEED_BITS; bit++) {
            CU_ASSERT_EQUAL(child->innate[bit] == 9, child->innate[bit & ~7U] == 9);
            paternal += child->innate[bit] == 9;
        }
    }
    CU_ASSERT_DOUBLE_EQUAL(paternal / (50.0 * SK_NEED_BITS), 0.5, 0.1);
    fixture_close(world);
}

TEST(weights_mutate_alone_and_by_need_at_their_rates)
{
    fixture *world = stage_open(", 'weight_mutation': 0.1, 'need_mutation': 0.2", "");
    const sk_planner_mind *mother = stage_goblin(world, 20, 20).mind;
    int changed = 0;
    for (int i = 0; i < 100; i++) {
        const sk_planner_mind *child = child_of(world, SK_NO_SLOT);
        for (unsigned bit = 0; bit < SK_NEED_BITS; bit++) {
            changed += child->innate[bit] != mother->innate[bit];
        }
    }
    CU_ASSERT_DOUBLE_EQUAL(changed / (100.0 * SK_NEEDS_IN_USE * SK_SEVERITIES), 1 - 0.9 * 0.8,
                           0.05);
    fixture_close(world);
}

TEST(a_new_island_drops_places_and_plans_and_only_forgetting_drops_what_was_learned)
{
    fixture *world = stage_open("", "");
    sk_planner_self goblin = stage_goblin(world, 20, 20);
    goblin.body->wound = 10;
    ASSERT_PLAN(stage_think(world), "flee");
    sk_planner_arrive(world->population, 0);
    CU_ASSERT(goblin.mind->known == 0 && goblin.mind->plan.length == 0);
    ASSERT_NEAR(weight(goblin.mind, SK_NEED_SAFETY, SK_SEVERITY_WARNING), 0.33);
    CU_ASSERT(goblin.mind->tastes[BERRY] > 0);
    sk_creature_forget(world->population->species, sk_creature_at(world->population, 0),
                       sk_creature_stream(world->population));
    ASSERT_NEAR(weight(goblin.mind, SK_NEED_SAFETY, SK_SEVERITY_WARNING), 0.3);
    CU_ASSERT_EQUAL(goblin.mind->tastes[BERRY], 0);
    fixture_close(world);
}
