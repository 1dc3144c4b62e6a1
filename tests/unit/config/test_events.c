#include "fixture.h"

#define CONFIG                                                                                     \
    "{'ticks': 100, 'islands': {'count': 4, 'habitats': ['north', 'south']},"                      \
    " 'habitats': {'north': {}, 'south': {'plants': {'cactus': {}}} %s},"                          \
    " 'world': {'width': 8, 'height': 8},"                                                         \
    " 'species': {'a': {'kind': 'blocks'}, 'b': {'kind': 'wright_fisher'}},\n'events': [%s]}"

#define REFUSED(events, message) ASSERT_CONTAINS(fixture_refusal(CONFIG, "", events), message)
#define ACCEPTED(events) CU_ASSERT_STRING_EQUAL(fixture_refusal(CONFIG, "", events), "")

TEST(an_unknown_key_is_refused_with_its_line_and_the_nearest_name)
{
    REFUSED("\n{'at': 1, 'set': {'migration.probabilty': 1}}",
            ":3: events[0].set.migration.probabilty: unknown key");
    REFUSED("{'at': 1, 'set': {'migration.probabilty': 1}}", "\"probability\"");
    REFUSED("{'at': 1, 'name': 'x', 'set': {'wrld.width': 1}}", "events.x.set.wrld.width: unknown");
    REFUSED("{'at': 1, 'set': {'species.c.mutation': 1}}", "unknown key \"c\"");
    REFUSED("{'at': 1, 'set': {'habitats.east.climate.temperature': 1}}", "unknown key \"east\"");
    REFUSED("{'at': 1, 'set': {'world.plants.bery.energy': 1}}", "\"berry\"");
    REFUSED("{'at': 1, 'set': {'species.b.traits.speed.mutation': 1}}", "unknown key \"speed\"");
    REFUSED("{'at': 1, 'set': {'species.b.blocks.passes': 1}}", "unknown key \"blocks\"");
    REFUSED("{'at': 1, 'set': {'world.climate': 1}}", "this is a group");
    REFUSED("{'at': 1, 'set': {'migration.probability.x': 1}}", "has no \"x\" in it");
    REFUSED("{'at': 1, 'kil': 1}", "\"kill\"");
}

TEST(a_key_that_cannot_change_is_refused)
{
    const char *keys[] = {"seed",
                          "ticks",
                          "islands.count",
                          "output.every",
                          "world.width",
                          "habitats.north.edges",
                          "world.plants.berry.growth",
                          "migration.topology",
                          "migration.interval",
                          "migration.travel_time",
                          "species.a.kind",
                          "species.a.blocks.width",
                          "species.a.markers.count",
                          "species.a.traits.speed.initial",
                          "species.b.wright_fisher.loci"};
    for (size_t i = 0; i < SK_COUNT(keys); i++) {
        sk_buffer event = {0};
        sk_buffer_print(&event, "{'at': 1, 'set': {'%s': 1}}", keys[i]);
        REFUSED(event.data, "cannot change during a run");
        sk_buffer_free(&event);
    }
}

TEST(a_value_is_checked_as_in_the_config)
{
    REFUSED("{'at': 1, 'set': {'migration.probability': 2}}", "a number from 0 to 1");
    REFUSED("{'at': 1, 'set': {'species.b.learning.cost': 2}}", "wright_fisher kind cannot honour");
    REFUSED("{'at': 1, 'until': 2, 'ramp': {'species.a.heredity': false}}", "only a number");
    REFUSED("{'at': 1, 'kill': 1.5}", "a number from 0 to 1");
    REFUSED("{'at': 1, 'set': [1]}", "an object of paths");
}

TEST(a_habitats_own_plant_is_changed_in_that_habitat)
{
    ACCEPTED("{'at': 1, 'set': {'habitats.south.plants.cactus.energy': 1}}");
    REFUSED("{'at': 1, 'set': {'habitats.north.plants.cactus.energy': 1}}", "not among these");
    REFUSED("{'at': 1, 'set': {'world.plants.cactus.energy': 1}}", "not among these");
}

TEST(unknown_islands_species_and_habitats_are_refused)
{
    REFUSED("{'at': 1, 'islands': [4], 'kill': 1}", "from 0 to 3, not the number 4");
    REFUSED("{'at': 1, 'islands': ['iland_1'], 'kill': 1}", "no island \"iland_1\"");
    REFUSED("{'at': 1, 'species': ['c'], 'kill': 1}", "unknown name \"c\"");
    REFUSED("{'at': 1, 'cycle': ['east']}", "unknown name \"east\"");
    REFUSED("{'at': 1, 'introduce': {'count': 1}}", "the name of one \"species\"");
    REFUSED("{'at': 1, 'species': 'b', 'introduce': {'species': 'a'}}", "the name of one");
}

TEST(a_route_must_exist_and_have_a_weight_of_0_or_more)
{
    REFUSED("{'at': 1, 'routes': [{'from': 0, 'to': 9, 'weight': 1}]}", "routes[0].to: expected");
    REFUSED("{'at': 1, 'routes': [{'from': 0, 'to': 1, 'weight': -1}]}", "routes[0].weight");
    REFUSED("{'at': 1, 'routes': [{'from': 0, 'to': 1}]}", "needs");
    REFUSED("{'at': 1, 'routes': [{'from': 0, 'to': 2, 'weight': 1}]}",
            "no route from island_0 to island_2");
}

TEST(an_event_does_one_thing_at_times_that_make_sense)
{
    REFUSED("{'at': 1}", "needs one of");
    REFUSED("{'at': 1, 'kill': 1, 'label': 'x'}", "does one thing");
    REFUSED("{'kill': 1}", "needs \"at\"");
    REFUSED("{'at': 5, 'every': 1, 'until': 4, 'kill': 1}", "before \"at\"");
    REFUSED("{'at': 5, 'until': 9, 'kill': 1}", "needs \"every\"");
    REFUSED("{'at': 5, 'ramp': {'migration.mortality': 1}}", "a ramp needs");
    REFUSED("{'at': 5, 'cycle': ['north', 'south']}", "needs \"every\"");
    REFUSED("{'at': 5, 'cycle': []}", "one or more");
    REFUSED("{'at': 1, 'name': 'x', 'kill': 1}, {'at': 2, 'name': 'x', 'kill': 1}", "two events");
}

TEST(a_choice_of_species_or_islands_that_would_be_ignored_is_refused)
{
    REFUSED("{'at': 1, 'species': 'a', 'cycle': ['north']}", "does not go with");
    REFUSED("{'at': 1, 'islands': [0], 'routes': []}", "does not go with");
    REFUSED("{'at': 1, 'species': 'a', 'set': {'world.climate.temperature': 1}}", "all species");
    REFUSED("{'at': 1, 'species': 'a', 'set': {'species.b.mutation': 1}}", "not one of");
}

TEST(settings_that_only_clash_later_and_on_one_island_are_refused)
{
    REFUSED("{'at': 10, 'islands': [1, 2], 'set': {'species.a.energy.initial': 800}},"
            "{'at': 5000, 'islands': [2, 3], 'set': {'species.a.energy.capacity': 500}}",
            "at tick 5000 on island_2: species.a.energy.initial: 800 is above");
    REFUSED("{'at': 0, 'until': 1000000, 'ramp': {'species.a.energy.capacity': 199}}",
            "at tick 999999");
    REFUSED("{'at': 1, 'every': 7, 'set': {'species.a.energy.initial': 800}},"
            "{'at': 2, 'every': 7, 'set': {'species.a.energy.initial': 200}},"
            "{'at': 3, 'every': 5, 'set': {'species.a.energy.capacity': 500}},"
            "{'at': 4, 'every': 5, 'set': {'species.a.energy.capacity': 900}}",
            "at tick 8 ");
}

TEST(settings_may_clash_within_a_tick_unless_someone_is_introduced_under_them)
{
    ACCEPTED("{'at': 1, 'set': {'species.a.energy.initial': 2000}},"
             "{'at': 1, 'set': {'species.a.energy.capacity': 3000}}");
    REFUSED("{'at': 1, 'set': {'species.a.energy.initial': 2000}},"
            "{'at': 1, 'introduce': {'species': 'a'}},"
            "{'at': 1, 'set': {'species.a.energy.capacity': 3000}}",
            "2000 is above");
}

TEST(a_habitat_that_only_a_cycle_names_is_used_but_cannot_bring_other_terrain)
{
    const char *cycle = "{'at': 1, 'cycle': ['east']}";
    ASSERT_CONTAINS(fixture_refusal(CONFIG, ", 'east': {}", ""), "no island has this habitat");
    CU_ASSERT_STRING_EQUAL(fixture_refusal(CONFIG, ", 'east': {}", cycle), "");
    ASSERT_CONTAINS(fixture_refusal(CONFIG, ", 'east': {'width': 9}", cycle), "another \"width\"");
}

TEST(an_event_after_the_end_is_pointed_out_and_its_label_is_listed)
{
    fixture *world = fixture_open(CONFIG, "", "{'at': 101, 'label': 'late'}");
    ASSERT_CONTAINS(world->config.notes.data, "events[0] is at tick 101, after the run ends");
    CU_ASSERT_STRING_EQUAL(cJSON_GetArrayItem(world->config.labels, 1)->valuestring, "late");
    fixture_close(world);
}
