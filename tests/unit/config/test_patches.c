#include "fixture.h"

#define CONFIG                                                                                     \
    "{'ticks': 100, 'islands': {'count': 2}, 'world': {'width': 8, 'height': 6},"                  \
    " 'species': {'a': {'kind': 'blocks'}, 'b': {'kind': 'wright_fisher'},"                        \
    "             'c': {'kind': 'process'}, 'd': {'kind': 'program'}},\n'events': [%s]}"

#define REFUSED(events, message) ASSERT_CONTAINS(fixture_refusal(CONFIG, events), message)
#define ACCEPTED(events) CU_ASSERT_STRING_EQUAL(fixture_refusal(CONFIG, events), "")
#define ALTER(species, fields) "{'at': 1, 'species': '" species "', 'alter': {" fields "}}"
#define LIST(species, creatures)                                                                   \
    "{'at': 1, 'species': '" species "', 'introduce': {'creatures': [" creatures "]}}"

TEST(ids_are_whole_numbers_and_go_only_with_deeds_on_the_living)
{
    ACCEPTED("{'at': 1, 'ids': [0, 12.0, 9007199254740992], 'kill': 1}");
    REFUSED("{'at': 1, 'ids': 3, 'kill': 1}", "events[0].ids: expected a list");
    REFUSED("{'at': 1, 'ids': [1, -1], 'kill': 1}", "events[0].ids[1]: expected an id");
    REFUSED("{'at': 1, 'ids': [1.5], 'kill': 1}", "expected an id");
    REFUSED("{'at': 1, 'ids': [1e300], 'kill': 1}", "expected an id");
    REFUSED("{'at': 1, 'ids': ['7'], 'kill': 1}", "expected an id");
    REFUSED("{'at': 1, 'ids': [1], 'set': {'migration.probability': 0}}", "not go with \"set\"");
    REFUSED("{'at': 1, 'ids': [1], 'introduce': {'species': 'a'}}", "not go with \"introduce\"");
}

TEST(an_unknown_key_is_refused_with_its_line_and_the_nearest_name)
{
    REFUSED(ALTER("a", "\n'enrgy': 1"), ":3: events[0].alter.enrgy: unknown key");
    REFUSED(ALTER("a", "'enrgy': 1"), "\"energy\"");
    REFUSED(ALTER("a", "'body': {'color': 1}"), "\"colour\"");
    REFUSED(ALTER("c", "'genome': {'priorities': {\n'fly': 1}}"),
            ":3: events[0].alter.genome.priorities.fly: unknown key");
    REFUSED(ALTER("c", "'state': {'thirsty': 1}"), "alter.state.thirsty: unknown key");
    REFUSED(LIST("a", "{}, {'enrgy': 1}"), "introduce.creatures[1].enrgy: unknown key");
    REFUSED("{'at': 1, 'alter': 5}", "events[0].alter: expected an object");
    REFUSED(LIST("a", "[]"), "creatures[0]: expected an object");
}

TEST(identity_cannot_be_altered_and_is_passed_over_in_a_newcomer)
{
    REFUSED(ALTER("a", "'id': 1"), "alter.id: this cannot be altered");
    REFUSED(ALTER("a", "'mother': null"), "cannot be altered");
    REFUSED(ALTER("a", "'species': 'a'"), "cannot be altered");
    REFUSED(ALTER("a", "'embryos': []"), "cannot be altered");
    ACCEPTED(LIST("a", "{'id': 1, 'mother': null, 'species': 'a', 'island': 9, 'embryos': [{}]}"));
    REFUSED(LIST("a", "{'species': 'c'}"), "creatures[0].species: the group is of a");
}

TEST(a_body_must_be_one_that_its_species_can_have)
{
    REFUSED(ALTER("a", "'energy': 0"), "alter.energy: a creature cannot live with none");
    REFUSED(ALTER("a", "'energy': 1001"), "1001 is above energy.capacity, 1000");
    REFUSED(ALTER("a", "'energy': 1.5"), "expected a whole number");
    REFUSED(ALTER("a", "'age': 2000000000"), "alter.age: expected at most");
    REFUSED(ALTER("a", "'sex': 'male'"), "the species has no sexes");
    REFUSED(ALTER("c", "'sex': 'none'"), "expected \"female\" or \"male\"");
    REFUSED(ALTER("a", "'traits': {'lifespan': 1e8}"), "traits.lifespan: 1e+08 is outside");
    REFUSED(ALTER("a", "'markers': ['01', '01']"), "markers[0]: expected 64 characters");
    REFUSED(ALTER("a", "'ancestry': [0.5]"), "must add up to 1, not 0.5");
    REFUSED(ALTER("a", "'ancestry': [0.5, 0.5]"), "alter.ancestry: expected 1 to 1 items, not 2");
    REFUSED(ALTER("a", "'body': {'carried': 3}"), "body.carried: expected a whole number from 0");
}

TEST(a_later_event_may_supply_the_label_or_the_capacity)
{
    ACCEPTED(ALTER("a", "'ancestry': [0.5, 0.5]") ", {'at': 9, 'label': 'west'}");
    ACCEPTED(
        ALTER("a", "'energy': 1500") ", {'at': 0, 'set': {'species.a.energy.capacity': 1500}}");
}

TEST(every_chosen_species_must_have_the_field)
{
    ACCEPTED("{'at': 1, 'alter': {'age': 3, 'traits': {'dispersal': 0.5}}}");
    REFUSED("{'at': 1, 'alter': {'traits': {'lifespan': 50}}}", "(for b; \"species\" limits");
    REFUSED("{'at': 1, 'alter': {'x': 1, 'y': 1}}", "an unplaced species has no place (for b;");
    REFUSED(ALTER("b", "'genome': {'dark': [0, 1]}"), "genome");
    REFUSED(ALTER("b", "'learned': {'dark': 1}"), "learned.dark: unknown key");
}

TEST(a_place_is_whole_on_the_map_and_not_shared)
{
    ACCEPTED(ALTER("a", "'x': 7, 'y': 5"));
    REFUSED(ALTER("a", "'y': 1"), "a place needs both x and y");
    REFUSED(ALTER("a", "'x': 8, 'y': 5"), "x 8, y 5 is off island_0, where x goes up to 7");
    REFUSED(LIST("a", "{'x': 0, 'y': 6}"), "creatures[0]: x 0, y 6 is off island_0");
    REFUSED(LIST("a", "{'x': -1, 'y': 0}"), "creatures[0].x: expected a whole number");
    REFUSED(LIST("a", "{}, {'x': 1, 'y': 2}, {'x': 1, 'y': 2}"), "also the place of creature 1");
}

TEST(a_mind_must_fit_its_kind_and_its_genome)
{
    REFUSED(ALTER("a", "'genome': {'types': ['x']}"), "alter.genome.types: expected");
    REFUSED(ALTER("a", "'genome': 'ENE'"), "a genome of the blocks kind is a JSON object");
    REFUSED(ALTER("a", "'learned': []"), "alter.learned: expected an object");
    REFUSED(ALTER("d", "'genome': 'ENE WHAT'"), "alter.genome: ");
    ACCEPTED(ALTER("d", "'genome': 'ENE ENE', 'learned': {'position': 1}"));
    REFUSED(ALTER("d", "'genome': 'ENE ENE', 'learned': {'position': 2}"), "learned.position");
    REFUSED(LIST("d", "{'genome': 'ENE', 'learned': {'position': 1}}"), "learned.position");
}

TEST(a_list_is_the_whole_group)
{
    REFUSED("{'at': 1, 'introduce': {'species': 'a', 'count': 2, 'creatures': [{}]}}",
            "goes with no count");
    REFUSED("{'at': 1, 'introduce': {'species': 'a', 'creatures': {}}}", "expected a list");
    ASSERT_CONTAINS(fixture_refusal("{'species': {'a': {'kind': 'blocks',"
                                    " 'founders': [{}, {'creatures': [{'age': -1}]}]}}}"),
                    "species.a.founders[1].creatures[0].age: expected");
}
