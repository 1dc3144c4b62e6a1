#include "meadow.h"

static const char *refusal(const char *settings)
{
    return fixture_refusal("{'species': {'rabbit': {'kind': 'process', %s}}}", settings);
}

TEST(an_unknown_name_in_eats_is_named_with_the_nearest_one)
{
    ASSERT_CONTAINS(refusal("'eats': ['rabit']"), "species.rabbit.eats");
    ASSERT_CONTAINS(refusal("'eats': ['rabit']"), "\"rabit\"");
    ASSERT_CONTAINS(refusal("'eats': ['bery']"), "berry");
}

TEST(a_bad_gene_is_named)
{
    ASSERT_CONTAINS(refusal("'founders': {'genome': {'priorities': {'sleep': 1}}}"), "sleep");
    ASSERT_CONTAINS(refusal("'founders': {'genome': {'priorities': {'flee': -1}}}"), "flee");
    ASSERT_CONTAINS(refusal("'founders': {'genome': {'tastes': {'kale': 1}}}"), "kale");
    ASSERT_CONTAINS(refusal("'process': {'priorities': {'eat': 101}}"), "priorities.eat");
}

TEST(a_species_that_could_never_breed_is_refused)
{
    ASSERT_CONTAINS(refusal("'breeding': {'energy': 601}"), "breeding.energy: 601");
}

TEST(a_genome_may_give_only_some_genes)
{
    fixture *world = fixture_open(
        "{'species': {'rabbit': {'kind': 'process', 'process': {'priorities': {'eat': 6}},"
        " 'founders': {'count': 1, 'genome': {'priorities': {'flee': 4}, 'tastes': {'nightshade': "
        "-1}}}}}}");
    const sk_process_mind *mind = sk_mind_at(world->population, 0);
    CU_ASSERT_EQUAL(mind->live[SK_PROCESS_FLEE], 4);
    CU_ASSERT_EQUAL(mind->live[SK_PROCESS_EAT], 6);
    CU_ASSERT_EQUAL(mind->liked, 1);
    fixture_close(world);
}

TEST(packing_at_every_tick_changes_nothing)
{
    const char *config =
        "{'world': {'width': 14, 'height': 14, 'terrain': {'water': 0.1}}, 'species': {"
        " 'a': {'kind': 'process', 'founders': {'count': 40}},"
        " 'b': {'kind': 'process', 'founders': {'count': 1}, 'eats': ['a']}}}";
    fixture *steady = fixture_open("%s", config);
    fixture *reloaded = fixture_open("%s", config);
    fixture_tick(steady, 199);
    for (int tick = 0; tick < 199; tick++) {
        fixture_reload(reloaded);
        fixture_tick(reloaded, 1);
    }
    CU_ASSERT(steady->population->tallies.births > 0);
    CU_ASSERT_EQUAL(fixture_digest(steady), fixture_digest(reloaded));
    fixture_close(steady);
    fixture_close(reloaded);
}
