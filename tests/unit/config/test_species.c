#include "fixture.h"

TEST(settings_that_lead_nowhere_are_refused)
{
    ASSERT_CONTAINS(fixture_refusal("{'species': {'a': {'kind': 'blocks', 'sexes': true}}}"),
                    "species.a.sexes: a clonal species has none");
    ASSERT_CONTAINS(
        fixture_refusal("{'species': {'a': {'kind': 'blocks', 'breeding': {'energy': 5000}}}}"),
        "species.a.breeding.energy: 5000 is above energy.capacity");
}

TEST(clones_of_a_kind_with_sexes_have_none)
{
    fixture *world =
        fixture_open("{'species': {'a': {'kind': 'process', 'reproduction': 'clonal'}}}");
    CU_ASSERT(cJSON_IsFalse(sk_json_get(world->config.species->child, "sexes")));
    fixture_close(world);
}
