#include "fixture.h"

TEST(settings_that_lead_nowhere_are_pointed_out)
{
    fixture *world = fixture_open(
        "{'species': {'a': {'kind': 'blocks', 'sexes': true, 'breeding': {'energy': 5000}}}}");
    ASSERT_CONTAINS(world->config.notes.data, "species.a.sexes is not used");
    ASSERT_CONTAINS(world->config.notes.data, "species.a.breeding.energy is above energy.capacity");
    fixture_close(world);
}
