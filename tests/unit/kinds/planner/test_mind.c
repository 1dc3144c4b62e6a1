/* A mind's stored form, and its words. */
#include <string.h>

#include "stage.h"
#include "world/visit.h"

static fixture *open_hunt(const char *planner)
{
    return fixture_open(
        "{'islands': {'count': 1}, 'output': {'every': 1000}, 'world': {'width': 20, 'height': 16},"
        " 'species': {'goblin': {'kind': 'planner', 'planner': {%s}},"
        "  'ogre': {'kind': 'planner', 'eats': ['goblin'], 'founders': {'count': 3}}}}",
        planner);
}

TEST(packing_at_every_tick_changes_nothing)
{
    static const char *const settings[] = {"'sensing_interval': 3, 'planning_interval': 4", "",
                                           "'policy': 'random'"};
    for (size_t i = 0; i < SK_COUNT(settings); i++) {
        fixture *plain = open_hunt(settings[i]);
        fixture *reloaded = open_hunt(settings[i]);
        for (int tick = 0; tick < 150; tick++) {
            fixture_tick(plain, 1);
            fixture_tick(reloaded, 1);
            fixture_reload(reloaded);
        }
        CU_ASSERT(plain->population->counters[SK_PLANNER_ALARMS] > 0);
        CU_ASSERT_EQUAL(fixture_digest(plain), fixture_digest(reloaded));
        fixture_close(plain);
        fixture_close(reloaded);
    }
}

static void visit_all(const sk_species *species, void *mind, sk_codec *codec)
{
    for (int section = 0; section < SK_SECTIONS; section++) {
        sk_mind_visit(species, mind, (sk_section)section, codec);
    }
    sk_visit_leave(codec);
}

static sk_buffer print(const sk_species *species, void *mind)
{
    sk_buffer text = {0};
    sk_codec codec;
    sk_codec_to_json(&codec, &text);
    visit_all(species, mind, &codec);
    return text;
}

TEST(a_mind_reads_back_from_its_json)
{
    fixture *world = open_hunt("");
    fixture_tick(world, 30);
    const sk_species *species = world->population->species;
    CU_ASSERT(world->population->living.count > 10);
    for (uint32_t slot = 0; slot < world->population->living.count; slot++) {
        sk_buffer first = print(species, sk_mind_at(world->population, slot));
        cJSON *root = NULL;
        sk_error error;
        sk_codec codec;
        sk_planner_mind copy = {0};
        CU_ASSERT_EQUAL(sk_json_parse(first.data, &root, &error), SK_OK);
        sk_codec_from_json(&codec, root, &error);
        visit_all(species, &copy, &codec);
        sk_buffer second = print(species, &copy);
        CU_ASSERT(!codec.failed && strcmp(first.data, second.data) == 0);
        cJSON_Delete(root);
        sk_buffer_free(&first);
        sk_buffer_free(&second);
    }
    fixture_close(world);
}

TEST(it_tells_its_concerns_beliefs_goal_and_plan_in_words)
{
    fixture *world = stage_open("", "");
    sk_planner_self goblin = stage_goblin(world, 20, 20);
    goblin.body->energy = 300;
    goblin.mind->unchecked = 40;
    stage_plant(world, BERRY, 23, 19);
    stage_think(world);
    sk_buffer text = print(world->population->species, goblin.mind);
    ASSERT_CONTAINS(text.data,
                    "\"concerns\":[\"physiological notice, weight 0.2: hunger\","
                    "\"safety notice, weight 0.18: unease\",\"social info, weight 0.05\","
                    "\"esteem info, weight 0.03\",\"cognitive info, weight 0.02\"],"
                    "\"beliefs\":[\"there is food at (23, 19)\",\"its home is at (20, 20)\"],"
                    "\"plants\":[\"berry is good to eat\"],"
                    "\"goal\":\"be fed\",\"plan\":[\"go_to_food\",\"eat\"]");
    sk_buffer_free(&text);
    fixture_close(world);
}

#define FOUNDED_WITH(weights)                                                                      \
    "{'islands': {'count': 1}, 'species': {'x': {'kind': 'planner',"                               \
    " 'founders': {'count': 1, 'genome': {'weights': {" weights "}}}}}}"

TEST(a_given_genome_is_checked_and_takes_the_needs_that_it_lacks_from_the_table)
{
    fixture *world = fixture_open(FOUNDED_WITH("'esteem': [0, 1, 2, 3, 4, 5, 6, 7]"));
    const sk_planner_mind *mind = sk_mind_at(world->population, 0);
    CU_ASSERT_EQUAL(mind->weights[sk_need_bit(SK_NEED_ESTEEM, SK_SEVERITY_WARNING)], 3);
    CU_ASSERT_EQUAL(mind->weights[sk_need_bit(SK_NEED_SAFETY, SK_SEVERITY_WARNING)], 0.3F);
    fixture_close(world);
    ASSERT_CONTAINS(fixture_refusal(FOUNDED_WITH("'esteem': [1]")), "expected 8 values, not 1");
    ASSERT_CONTAINS(fixture_refusal(FOUNDED_WITH("'estem': [1]")), "esteem");
}

static bool unpacks(const sk_species *species, sk_planner_mind mind)
{
    sk_buffer packed = {0};
    sk_codec codec;
    sk_error error;
    sk_planner_mind copy = {0};
    sk_codec_pack(&codec, &packed);
    sk_mind_visit(species, &mind, SK_STATE, &codec);
    sk_codec_unpack(&codec, packed.data, packed.size, &error);
    sk_mind_visit(species, &copy, SK_STATE, &codec);
    sk_buffer_free(&packed);
    return !codec.failed;
}

TEST(a_stored_mind_is_refused_if_a_value_would_index_past_a_table)
{
    fixture *world = stage_open("", "");
    const sk_planner_mind sound = {.plan = {.length = 2}};
    sk_planner_mind damaged[] = {sound, sound, sound, sound, sound, sound};
    damaged[0].plan.steps[1] = SK_PLANNER_ACTIONS;
    damaged[1].plan.step = 2;
    damaged[2].plan.concern = SK_CONCERN_NONE + 1;
    damaged[3].plan.severity = SK_SEVERITIES;
    damaged[4].severities[SK_CONCERN_ENVY] = SK_SEVERITIES;
    damaged[5].known = 1 << SK_PLACES;
    CU_ASSERT(unpacks(world->population->species, sound));
    for (size_t i = 0; i < SK_COUNT(damaged); i++) {
        CU_ASSERT_FALSE(unpacks(world->population->species, damaged[i]));
    }
    fixture_close(world);
}
