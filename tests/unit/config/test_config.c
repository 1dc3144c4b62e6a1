#include "config/config.h"

#include "fixture.h"

#define GRAZER "'species': {'grazer': {'kind': 'blocks'}}"
#define SMALL "'world': {'width': 6, 'height': 5}"

TEST(one_species_is_a_whole_config)
{
    fixture *world = fixture_open("{" GRAZER "}");
    const sk_plan *plan = &world->config.plan;
    CU_ASSERT(plan->model.seed == 1 && plan->model.island_count == 1);
    CU_ASSERT(plan->model.plant_count == 2 && world->population->species->plant_diet == 3);
    CU_ASSERT(plan->migration.travel_time == 0 && plan->migration.mortality == 0);
    CU_ASSERT_EQUAL(world->population->living.count, 64 * 64 / 8);
    fixture_close(world);
}

TEST(a_resolved_config_resolves_to_itself)
{
    fixture *world = fixture_open("{" GRAZER ", " SMALL ", 'seed': 18446744073709551615, "
                                  "'migration': {'probability': 0.30000000000000004}}");
    sk_buffer packed = {0};
    sk_config copy;
    sk_error error;
    sk_config_pack(&world->config, &packed);
    CU_ASSERT_EQUAL_FATAL(sk_config_unpack(&copy, &packed, -1, &error), SK_OK);
    CU_ASSERT(cJSON_Compare(copy.resolved, world->config.resolved, true));
    CU_ASSERT(copy.plan.model.seed == UINT64_MAX && copy.plan.migration.probability == 0.1 + 0.2);
    sk_config_free(&copy);
    packed.size -= 2;
    CU_ASSERT_EQUAL(sk_config_unpack(&copy, &packed, -1, &error), SK_FAILED);
    sk_config_free(&copy);
    sk_buffer_free(&packed);
    fixture_close(world);
}

TEST(the_order_of_keys_changes_nothing)
{
    fixture *one = fixture_open("{'world': {'width': 9, 'plants': {'p': {}, 'q': {'energy': -9}}},"
                                "'species': {'a': {'kind': 'blocks'}, 'b': {'kind': 'blocks'}}}");
    fixture *two = fixture_open("{'species': {'b': {'kind': 'blocks'}, 'a': {'kind': 'blocks'}},"
                                "'world': {'plants': {'q': {'energy': -9}, 'p': {}}, 'width': 9}}");
    fixture_tick(one, 5);
    fixture_tick(two, 5);
    CU_ASSERT_EQUAL(fixture_digest(one), fixture_digest(two));
    fixture_close(one);
    fixture_close(two);
}

TEST(habitats_are_dealt_in_turn_and_override_only_what_they_name)
{
    fixture *world = fixture_open(
        "{" GRAZER ", 'islands': {'count': 3, 'habitats': ['south', 'north']},"
        "'world': {'width': 6, 'height': 5, 'plants': {'berry': {'energy': 7, 'rate': 0.25}}},"
        "'habitats': {'north': {}, 'south': {'width': 4,"
        "  'plants': {'berry': {'energy': -7}, 'aloe': {'energy': 3}}}}}");
    const sk_plan *plan = &world->config.plan;
    const sk_world *south = &world->island->world;
    CU_ASSERT(plan->sites[0].habitat == 1 && plan->sites[1].habitat == 0);
    CU_ASSERT_EQUAL(plan->sites[2].habitat, 1);
    CU_ASSERT(south->width == 4 && south->height == 5);
    CU_ASSERT_STRING_EQUAL(plan->model.plant_names[0], "aloe");
    CU_ASSERT(south->plant_types[0].energy == 3 && south->plant_types[0].rate > 0);
    CU_ASSERT(south->plant_types[1].energy == -7 && south->plant_types[1].rate == 0.25);
    CU_ASSERT_EQUAL(plan->model.world.plant_types[0].rate, 0);
    fixture_close(world);
}

TEST(a_diet_names_plants_and_species_and_groups_of_founders_add_up)
{
    fixture *world = fixture_open(
        "{" SMALL ", 'islands': {'count': 2}, 'species': {'hare': {'kind': 'blocks'},"
        "'fox': {'kind': 'blocks', 'eats': ['hare', 'nightshade'],"
        "  'founders': [{'count': 2}, {'density': 0.1}, {'count': 9, 'islands': [1]}]}}}");
    const sk_species *fox = world->population->species;
    CU_ASSERT(fox->plant_diet == 2 && fox->prey_diet == 2 && fox->spoor);
    CU_ASSERT_EQUAL(world->population->living.count, 2 + 3);
    fixture_close(world);
}

TEST(a_bad_section_is_refused_with_its_path)
{
    static const char *const cases[][2] = {
        {"'version': 99", "version: this is from a newer Skerry"},
        {"'seed': 1.5", "seed: expected a whole number"},
        {"'seed': '18446744073709551616'", "seed: expected a whole number"},
        {"\n\n'tick': 1", ":3: tick: unknown key; did you mean \"ticks\"?"},
        {"'habitats': {'cave': {}}", "cave"},
        {"'islands': {'habitats': ['nroth']}, 'habitats': {'north': {}}", "did you mean \"north\""},
        {"'world': {'plants': {'a.b': {}}}", "world.plants: the name \"a.b\""},
        {"'world': {'plants': {'grazer': {}}}", "species.grazer: a plant has this name too"},
        {"'migration': {'topology': 'distance'}", "migration.topology: "},
        {"'output': {'omit': ['birhts']}", "did you mean \"births\"?"},
        {"'checkpoint': {'every': 'often'}", "checkpoint.every: expected a number of ticks"}};
    for (size_t i = 0; i < SK_COUNT(cases); i++) {
        ASSERT_CONTAINS(fixture_refusal("{" GRAZER ", %s}", cases[i][0]), cases[i][1]);
    }
    ASSERT_CONTAINS(fixture_refusal("{}"), "species: there must be at least one");
    ASSERT_CONTAINS(fixture_refusal("[]"), "expected an object");
}

TEST(a_bad_species_is_refused_with_its_path)
{
    static const char *const cases[][2] = {
        {"'eats': ['bery']", "a.eats: unknown name \"bery\"; did you mean \"berry\"?"},
        {"'blocks': {'width': 33}", "a.blocks.width: expected a whole number from 1 to 32"},
        {"'traits': {'sped': {}}", "did you mean \"speed\"?"},
        {"'traits': {'speed': {'initial': 99}}", "a.traits.speed.initial: expected"},
        {"'traits': {'speed': {'min': 2}}", "a.traits.speed.min: expected"},
        {"'traits': {'speed': {'max': 0.5}}", "a.traits.speed.max: expected"},
        {"\n'breeding': {'litter_min': 3}", ":2: species.a.breeding.litter_min: 3 is above"},
        {"'energy': {'capacity': 5}", "a.energy.initial: 200 is above energy.capacity"},
        {"'founders': {'count': 1, 'density': 1}", "a.founders: give a count or a density"},
        {"'founders': {'count': 31}", "only 30 land cells"},
        {"'founders': {'islands': [1]}", "a.founders.islands"},
        {"'founders': {'genome': {'types': []}}", "a.founders.genome: types: expected 64 values"}};
    for (size_t i = 0; i < SK_COUNT(cases); i++) {
        ASSERT_CONTAINS(
            fixture_refusal("{" SMALL ", 'species': {'a': {'kind': 'blocks', %s}}}", cases[i][0]),
            cases[i][1]);
    }
    ASSERT_CONTAINS(fixture_refusal("{'species': {'a': {}}}"), "a: needs a \"kind\"");
    ASSERT_CONTAINS(fixture_refusal("{'species': {'a': {'kind': 'wright_fisher', 'eats': []}}}"),
                    "a.eats: the wright_fisher kind cannot honour this setting");
}
