#include "fixture.h"

static double one(const sk_population *population, const void *settings)
{
    (void)population, (void)settings;
    return 1;
}

static void nothing(sk_population *population, const void *settings, sk_random *random)
{
    (void)population, (void)settings, (void)random;
}

static const char *refusal(sk_plugin plugin)
{
    static sk_error error;
    const sk_registry *before = sk_registry_now();
    CU_ASSERT_EQUAL(sk_plugin_register(&plugin, &error), SK_BAD_INPUT);
    CU_ASSERT_PTR_EQUAL(sk_registry_now(), before);
    return error.message;
}

static const char *refusal_of_event(sk_plugin_event event)
{
    return refusal((sk_plugin){"p", "1", .events = (const sk_plugin_event *[]){&event, NULL}});
}

static const char *refusal_of_field(sk_field field)
{
    sk_field fields[] = {field, {0}};
    return refusal_of_event((sk_plugin_event){"e", "Help.", fields, 8, .happen = nothing});
}

static const char *refusal_of_kind(sk_kind kind)
{
    return refusal((sk_plugin){"p", "1", .kinds = (const sk_kind *[]){&kind, NULL}});
}

TEST(a_plugin_needs_a_plain_name_and_a_version)
{
    ASSERT_CONTAINS(refusal((sk_plugin){0}), "a name must start with a letter");
    ASSERT_CONTAINS(refusal((sk_plugin){"a.b", "1"}), "a name must start with a letter");
    ASSERT_CONTAINS(refusal((sk_plugin){"p"}), "needs a `version`");
}

TEST(a_part_that_would_crash_or_hide_a_key_is_refused)
{
    ASSERT_CONTAINS(refusal_of_event((sk_plugin_event){"e", "Help."}), "needs `happen`");
    ASSERT_CONTAINS(refusal_of_event((sk_plugin_event){"e", .happen = nothing}), "needs `help`");
    ASSERT_CONTAINS(refusal_of_event((sk_plugin_event){"kill", "Help.", .happen = nothing}),
                    "every event has a key of this name");
    sk_kind kind = *(const sk_kind *)sk_registry_find(sk_registry_now(), SK_KINDS, "blocks")->table;
    ASSERT_CONTAINS(refusal_of_kind(kind), "has the name of one that is built in");
    kind.name = "energy";
    ASSERT_CONTAINS(refusal_of_kind(kind), "every species has a key of this name");
    kind.name = "mine";
    kind.reach = NULL;
    ASSERT_CONTAINS(refusal_of_kind(kind), "needs `act` and `reach`");
    kind.abilities &= ~(unsigned)SK_CAN_STAND;
    ASSERT_CONTAINS(refusal_of_kind(kind), "needs SK_CAN_STAND");
}

TEST(a_faulty_parameter_is_named)
{
    ASSERT_CONTAINS(refusal_of_field((sk_field){"x", SK_REAL, 4, "1", "Help.", 0, 1}),
                    "\"x\": it lies beyond `settings_size`");
    ASSERT_CONTAINS(refusal_of_field((sk_field){"x", SK_REAL, 0, "2", "Help.", 0, 1}),
                    "its default: expected a number from 0 to 1");
    ASSERT_CONTAINS(refusal_of_field((sk_field){"x", SK_TEXT, 0, "bare", "Help."}), "its default");
    ASSERT_CONTAINS(refusal_of_field((sk_field){"x", SK_CHOICE, 0, NULL, "Help."}), "`choices`");
}

TEST(a_kind_with_a_mind_must_say_how_to_make_and_store_it)
{
    static sk_kind kind;
    static const sk_kind *const kinds[] = {&kind, NULL};
    static const sk_plugin plugin = {"mute", "1", kinds};
    kind = *(const sk_kind *)sk_registry_find(sk_registry_now(), SK_KINDS, "program")->table;
    kind.name = "mute";
    kind.presets = NULL;
    kind.visit = NULL;
    CU_ASSERT_EQUAL_FATAL(sk_plugin_register(&plugin, &(sk_error){0}), SK_OK);
    ASSERT_CONTAINS(fixture_refusal("{'species': {'a': {'kind': 'mute'}}}"), "`visit`");
}

static const char *second_name, *second_help;

static sk_status declare_two(sk_species *species, const sk_model *model, sk_error *error)
{
    (void)model, (void)error;
    sk_species_require(species, (sk_needs){.unplaced_count = 2});
    sk_species_declare(species, SK_GAUGE, "first", NULL, "Help.");
    sk_species_declare(species, SK_GAUGE, second_name, "1", second_help);
    return SK_OK;
}

static void idle(sk_population *population, uint32_t first, uint32_t end)
{
    (void)population, (void)first, (void)end;
}

TEST(a_kind_s_statistics_need_help_and_names_of_their_own_but_no_unit)
{
    static const sk_field none[] = {{0}};
    static const sk_kind kind = {
        "k", "Help.", SK_CAN_CLONE, none, .configure = declare_two, .think = idle};
    static const sk_kind *const kinds[] = {&kind, NULL};
    static const sk_plugin plugin = {"counting", "1", kinds};
    const char *text = "{'species': {'a': {'kind': 'k'}}, 'world': {'width': 8, 'height': 8}}";
    CU_ASSERT_EQUAL_FATAL(sk_plugin_register(&plugin, &(sk_error){0}), SK_OK);
    second_name = "second";
    ASSERT_CONTAINS(fixture_refusal("%s", text), "\"k_second\" needs `help`");
    second_help = "Help.";
    fixture *opened = fixture_open("%s", text);
    CU_ASSERT_STRING_EQUAL(opened->config.plan.model.species->statistics->unit, "1");
    fixture_close(opened);
    second_name = "first";
    ASSERT_CONTAINS(fixture_refusal("%s", text), "is declared twice");
    second_name = "meals/tick";
    ASSERT_CONTAINS(fixture_refusal("%s", text), "letters, digits and _");
    second_name = "so_long_that_it_would_be_cut_short_and_then_taken_for_another_one";
    ASSERT_CONTAINS(fixture_refusal("%s", text), "at most 62");
}

TEST(a_config_keeps_the_plugin_that_it_was_read_with_when_that_is_replaced)
{
    static const sk_plugin_statistic old = {"unity", "Old.", .measure = one};
    static const sk_plugin_statistic new = {"unity", "New.", .measure = one};
    static const sk_plugin_statistic *const olds[] = {&old, NULL}, *const news[] = {&new, NULL};
    static const sk_plugin first = {"mine", "1", .statistics = olds};
    static const sk_plugin second = {"mine", "2", .statistics = news};
    const char *text = "{'species': {'a': {'kind': 'blocks'}}, 'world': {'width': 8, 'height': 8},"
                       "'output': {'statistics': {'unity': {}}}}";
    sk_error error;
    CU_ASSERT_EQUAL_FATAL(sk_plugin_register(&first, &error), SK_OK);
    fixture *earlier = fixture_open("%s", text);
    CU_ASSERT_EQUAL_FATAL(sk_plugin_register(&second, &error), SK_OK);
    fixture *later = fixture_open("%s", text);
    sk_config revised;
    CU_ASSERT_EQUAL_FATAL(sk_config_revise(&revised, &earlier->config, NULL, 5, &error), SK_OK);
    CU_ASSERT_PTR_EQUAL(revised.plan.census.measures->statistic, &old);
    CU_ASSERT_PTR_EQUAL(later->config.plan.census.measures->statistic, &new);
    sk_config_free(&revised);
    fixture_close(earlier);
    fixture_close(later);
}
