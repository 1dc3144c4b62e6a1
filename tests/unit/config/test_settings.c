#include "config/reader.h"
#include "unit.h"

/* Applies settings to the built-in config, and gives the refusal, or "". */
#define LOAD(config, ...) load(config, (const char *[]){__VA_ARGS__, NULL})

static const char *load(sk_config *config, const char *const *settings)
{
    static sk_error error;
    sk_config_source source = {.settings = settings, .default_islands = 3};
    while (settings[source.setting_count]) {
        source.setting_count++;
    }
    return sk_config_load(config, &source, &error) == SK_OK ? "" : error.message;
}

TEST(a_value_is_json_or_else_plain_text_and_the_last_one_wins)
{
    sk_config config;
    CU_ASSERT_STRING_EQUAL_FATAL(LOAD(&config, "ticks=5", "ticks=7", "world.edges=sea",
                                      "species.grazer.reproduction=\"sexual\"",
                                      "species.grazer.learning.enabled=false"),
                                 "");
    const sk_model *model = &config.plan.model;
    CU_ASSERT(config.plan.ticks == 7 && model->world.edges == SK_EDGES_SEA);
    CU_ASSERT(model->species->reproduction == SK_SEXUAL && !model->species->learning.enabled);
    CU_ASSERT_EQUAL(model->island_count, 3);
    sk_config_free(&config);
}

TEST(changing_one_default_plant_keeps_the_other)
{
    sk_config config;
    CU_ASSERT_STRING_EQUAL_FATAL(LOAD(&config, "world.plants.berry.energy=5"), "");
    const sk_plant_type *types = config.plan.model.world.plant_types;
    CU_ASSERT(types[0].energy == 5 && types[1].energy == -60);
    sk_config_free(&config);
}

TEST(a_new_species_or_plant_can_be_added_on_purpose)
{
    sk_config config;
    CU_ASSERT_STRING_EQUAL_FATAL(
        LOAD(&config, "species.ant.kind=blocks", "species.ant.mutation=2", "world.plants.moss={}"),
        "");
    const sk_model *model = &config.plan.model;
    CU_ASSERT(model->species_count == 2 && model->species[0].mutation == 2);
    CU_ASSERT_EQUAL(model->plant_count, 3);
    sk_config_free(&config);
}

TEST(a_path_reaches_into_a_list_by_number_or_name)
{
    cJSON *root = NULL;
    sk_error error;
    CU_ASSERT_EQUAL_FATAL(sk_json_parse("{\"list\": [1, {\"name\": \"swap\"}]}", &root, &error),
                          SK_OK);
    CU_ASSERT_EQUAL(sk_setting_apply(root, "list.0=4", &error), SK_OK);
    CU_ASSERT_EQUAL(sk_setting_apply(root, "list.swap.text=a=b", &error), SK_OK);
    const cJSON *first = sk_json_get(root, "list")->child;
    CU_ASSERT_EQUAL(first->valuedouble, 4);
    CU_ASSERT_STRING_EQUAL(sk_json_get(first->next, "text")->valuestring, "a=b");
    CU_ASSERT_EQUAL(sk_setting_apply(root, "list.2=4", &error), SK_BAD_INPUT);
    CU_ASSERT_EQUAL(sk_setting_apply(root, "list.swpa.at=4", &error), SK_BAD_INPUT);
    ASSERT_CONTAINS(error.message, "did you mean \"swap\"?");
    cJSON_Delete(root);
}

TEST(a_bad_setting_is_blamed_on_the_command_line)
{
    static const char *const cases[][2] = {
        {"ticks", "--set ticks: expected PATH=VALUE"},
        {"=3", "expected PATH=VALUE"},
        {"ticks=", "command line: ticks: expected a whole number"},
        {"migration.probabilty=0", "command line: migration.probabilty: unknown key; did you"},
        {"species.grazr.mutation=0", "did you mean \"grazer\"?"},
        {"world.plants.bery.energy=1", "did you mean \"berry\"?"},
        {"species.grazer.kind.x=1", "has no \"x\" in it"},
        {"world={\"width\": 3", "--set world={\"width\": 3: "},
        {"species.grazer.breeding.litter_min=2", "command line: species.grazer.breeding"}};
    for (size_t i = 0; i < SK_COUNT(cases); i++) {
        sk_config config;
        ASSERT_CONTAINS(LOAD(&config, cases[i][0]), cases[i][1]);
        sk_config_free(&config);
    }
}
