/* A look and a walk go exactly as far as the kind says. */
#include "lab.h"

/* Gives the creature these traits, and returns the reach. */
static int32_t reach_with(fixture *world, int32_t speed, int32_t sight)
{
    const sk_species *species = world->population->species;
    sk_traits_at(world->population, 0)[SK_SPEED] = (float)speed;
    sk_traits_at(world->population, 0)[SK_SIGHT] = (float)sight;
    return species->kind->reach(species, speed, sight);
}

TEST(a_look_goes_as_far_as_sight)
{
    fixture *world = lab_open(NULL, "");
    sk_bio_self self = lab_self(world, 0);
    CU_ASSERT_EQUAL(reach_with(world, 1, 6), 6);
    lab_plant(world, 16, 16, BERRY);
    lab_plant(world, 17, 10, NIGHTSHADE);
    sk_bio_look(&self);
    CU_ASSERT_EQUAL(self.mind->visible, UINT64_C(1) << BERRY);
    fixture_close(world);
}

TEST(a_walk_to_a_far_place_goes_as_far_as_speed)
{
    fixture *world = lab_open(NULL, "");
    sk_bio_self self = lab_self(world, 0);
    CU_ASSERT_EQUAL(reach_with(world, 6, 4), 6);
    self.mind->action = SK_BIO_PUSH;
    self.mind->attended = BERRY;
    self.mind->places[BERRY] = lab_cell(world, 25, 10);
    sk_bio_perform(&self);
    CU_ASSERT_EQUAL(self.body->cell, lab_cell(world, 16, 10));
    fixture_close(world);
}
