#include "stage.h"

TEST(the_top_bit_is_the_heaviest_and_of_equals_the_higher)
{
    float weights[SK_NEED_BITS] = {[3] = 0.5F, [20] = 0.9F, [40] = 0.5F, [63] = 0.1F};
    uint64_t field = 1 << 3 | UINT64_C(1) << 40 | UINT64_C(1) << 63;
    CU_ASSERT_EQUAL(sk_need_top(field, weights), 40);
    CU_ASSERT_EQUAL(sk_need_top(field | 1 << 20, weights), 20);
    CU_ASSERT_EQUAL(sk_need_bit(SK_NEED_PROGRAMMATIC, SK_SEVERITY_EMERGENCY), 63);
    CU_ASSERT_EQUAL(sk_need_bit(SK_NEED_RESERVED_2, SK_SEVERITY_DEBUG), 0);
}

TEST(the_default_table_is_the_original_goblins)
{
    static const float table[SK_SEVERITIES][5] = {
        {0.01F, 0.01F, 0.01F, 0.01F, 0.01F}, {0.08F, 0.05F, 0.05F, 0.03F, 0.02F},
        {0.2F, 0.18F, 0.17F, 0.15F, 0.1F},   {0.4F, 0.3F, 0.2F, 0.18F, 0.12F},
        {0.8F, 0.7F, 0.55F, 0.4F, 0.14F},    {0.9F, 0.75F, 0.6F, 0.5F, 0.16F},
        {0.95F, 0.8F, 0.7F, 0.6F, 0.18F},    {1.0F, 0.9F, 0.8F, 0.7F, 0.2F}};
    fixture *world = stage_open("", "");
    const sk_planner_mind *mind = stage_goblin(world, 1, 1).mind;
    for (unsigned severity = 0; severity < SK_SEVERITIES; severity++) {
        for (unsigned need = 0; need < 5; need++) {
            CU_ASSERT_EQUAL(mind->weights[sk_need_bit(SK_NEED_PHYSIOLOGICAL + need, severity)],
                            table[severity][need]);
        }
    }
    fixture_close(world);
}

TEST(a_species_own_table_re_sorts_the_pyramid)
{
    fixture *world = stage_open(", 'table': {'cognitive': {'notice': 0.3}}", "");
    sk_planner_self goblin = stage_goblin(world, 20, 20);
    goblin.body->energy = 300;
    stage_plant(world, BERRY, 22, 20);
    stage_plant(world, NIGHTSHADE, 21, 23);
    ASSERT_PLAN(stage_think(world), "go_to_novelty study");
    CU_ASSERT_EQUAL(goblin.mind->weights[sk_need_bit(SK_NEED_COGNITIVE, SK_SEVERITY_ALERT)], 0.18F);
    fixture_close(world);
}

static const char *refusal(const char *planner)
{
    return fixture_refusal(
        "{'islands': {'count': 1}, 'species': {'x': {'kind': 'planner', 'planner': {%s}}}}",
        planner);
}

TEST(a_table_of_the_wrong_shape_is_refused)
{
    ASSERT_CONTAINS(refusal("'table': [[1, 2]]"), "species.x.planner.table: expected an object");
    ASSERT_CONTAINS(
        refusal("'table': {'safety': [1, 2, 3]}"),
        "species.x.planner.table.safety: expected 8 weights, from debug to emergency, not 3");
    ASSERT_CONTAINS(refusal("'table': {'safety': 1}"), "safety: expected a list of 8 weights");
    ASSERT_CONTAINS(refusal("'table': {'safety': [0, 0, 0, -1, 0, 0, 0, 0]}"),
                    "table.safety.warning: expected a number from 0 to 10, not the number -1");
    ASSERT_CONTAINS(refusal("'table': {'safety': {'info': 'high'}}"),
                    "safety.info: expected a number");
}

TEST(an_unknown_need_severity_action_or_event_is_refused_with_the_nearest_name)
{
    static const char *const cases[][3] = {
        {"'table': {'safty': []}", "planner.table.safty: unknown key", "safety"},
        {"'table': {'safety': {'notise': 1}}", "unknown severity \"notise\"", "notice"},
        {"'order': {'severity': 'dangre'}", "order.severity: unknown name", "danger"},
        {"'actions': ['eat', 'flea']", "planner.actions: unknown name \"flea\"", "flee"},
        {"'actions': 'eat'", "planner.actions: expected a list of names", "the text"},
        {"'filter': {'spor': 'block'}", "filter.spor: unknown key", "spoor"},
        {"'filter': {'spoor': 'blok'}", "filter.spoor: unknown name", "block"},
        {"'order': {'x': 3}", "planner.order: a place needs both x and y", "3 and -1"}};
    for (size_t i = 0; i < SK_COUNT(cases); i++) {
        ASSERT_CONTAINS(refusal(cases[i][0]), cases[i][1]);
        ASSERT_CONTAINS(refusal(cases[i][0]), cases[i][2]);
    }
}
