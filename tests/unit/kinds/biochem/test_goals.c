#include "lab.h"

/* Hunger of 201 has a strength of 200, and so prompts with 50. */
static fixture *hungry_for_berries_at(int32_t x, int32_t y)
{
    fixture *world = lab_open(LOBES, "");
    sk_bio_mind *mind = lab_self(world, 0).mind;
    mind->loci[SK_BIO_AT_DRIVE + SK_BIO_HUNGER] = 201;
    mind->goals[BERRY][SK_BIO_HUNGER] = 2;
    mind->places[BERRY] = lab_cell(world, x, y);
    return world;
}

static uint8_t verb(const sk_bio_self *self, unsigned action)
{
    return sk_bio_states(self->mind, SK_BIO_VERB)[action];
}

TEST(the_table_moves_a_fifth_of_the_way_to_each_reducer)
{
    fixture *world = lab_open(
        "{'gene':'stimulus','stimulus':'ate','doses':[['hunger_reducer',100],['pain_raiser',90]]}",
        "");
    sk_bio_mind *mind = lab_self(world, 0).mind;
    sk_bio_stimulate(mind, SK_BIO_ON_ATE, BERRY);
    CU_ASSERT_EQUAL(mind->goals[BERRY][SK_BIO_HUNGER], 20);
    sk_bio_stimulate(mind, SK_BIO_ON_ATE, BERRY);
    CU_ASSERT_EQUAL(mind->goals[BERRY][SK_BIO_HUNGER], 36);
    CU_ASSERT_EQUAL(mind->goals[BERRY][SK_BIO_PAIN], 0);
    fixture_close(world);
}

TEST(with_learning_off_the_table_stays_empty)
{
    fixture *world = lab_open("", ",'learning':{'enabled':false}");
    sk_bio_mind *mind = lab_self(world, 0).mind;
    sk_bio_learn_goal(mind, BERRY, (sk_bio_dose){SK_BIO_FIRST_REDUCER, 100});
    CU_ASSERT_EQUAL(mind->goals[BERRY][SK_BIO_PAIN], 0);
    fixture_close(world);
}

TEST(a_remembered_place_prompts_travel_toward_it)
{
    const int cases[][3] = {{2, 10, SK_BIO_WEST},
                            {18, 10, SK_BIO_EAST},
                            {10, 2, SK_BIO_NORTH},
                            {10, 18, SK_BIO_SOUTH},
                            {18, 2, SK_BIO_EAST}};
    for (unsigned i = 0; i < SK_COUNT(cases); i++) {
        fixture *world = hungry_for_berries_at(cases[i][0], cases[i][1]);
        sk_bio_self self = lab_self(world, 0);
        sk_bio_update_goal(&self);
        CU_ASSERT_EQUAL(verb(&self, (unsigned)cases[i][2]), 50);
        CU_ASSERT_EQUAL(sk_bio_states(self.mind, SK_BIO_SOURCE)[BERRY], 50);
        fixture_close(world);
    }
}

/* Boredom of 255 has a strength of 99. Against the berry's 1, 5 x 99 / 256 ties and 6 x 99 wins. */
TEST(the_object_of_highest_value_is_the_goal)
{
    fixture *world = hungry_for_berries_at(2, 10);
    sk_bio_self self = lab_self(world, 0);
    self.mind->loci[SK_BIO_AT_DRIVE + SK_BIO_BOREDOM] = 255;
    self.mind->places[SK_BIO_KIN] = lab_cell(world, 18, 10);
    self.mind->goals[SK_BIO_MATE][SK_BIO_HUNGER] = 255; /* but it remembers none */
    for (uint8_t worth = 5; worth <= 6; worth++) {
        self.mind->goals[SK_BIO_KIN][SK_BIO_BOREDOM] = worth;
        sk_bio_update_goal(&self);
        CU_ASSERT_EQUAL(self.mind->goal_object, worth == 5 ? BERRY : SK_BIO_KIN);
    }
    fixture_close(world);
}

/* A drive of 255 has a strength of one less than its place in the hierarchy. */
TEST(each_drive_prompts_with_a_quarter_of_its_strength_in_the_hierarchy)
{
    const uint8_t prompts[SK_BIO_NAMED_DRIVES] = {63, 29, 63, 63, 63, 54, 49,
                                                  44, 49, 63, 24, 44, 63};
    for (unsigned drive = 0; drive < SK_BIO_NAMED_DRIVES; drive++) {
        fixture *world = hungry_for_berries_at(2, 10);
        sk_bio_self self = lab_self(world, 0);
        self.mind->loci[SK_BIO_AT_DRIVE + SK_BIO_HUNGER] = 0;
        self.mind->loci[SK_BIO_AT_DRIVE + drive] = 255;
        self.mind->goals[BERRY][drive] = 100;
        sk_bio_update_goal(&self);
        CU_ASSERT_EQUAL(verb(&self, SK_BIO_WEST), prompts[drive]);
        fixture_close(world);
    }
}

TEST(there_is_no_goal_below_the_threshold_or_in_sleep)
{
    fixture *world = hungry_for_berries_at(2, 10);
    sk_bio_self self = lab_self(world, 0);
    self.mind->asleep = true;
    sk_bio_update_goal(&self);
    self.mind->asleep = false;
    self.mind->goals[BERRY][SK_BIO_HUNGER] = 1;
    sk_bio_update_goal(&self);
    CU_ASSERT_EQUAL(self.mind->goal_object, SK_BIO_NONE);
    fixture_close(world);
}

TEST(a_place_that_is_seen_to_be_empty_is_forgotten_as_is_every_place_on_arrival)
{
    fixture *world = hungry_for_berries_at(6, 10);
    sk_bio_self self = lab_self(world, 0);
    sk_bio_update_goal(&self);
    CU_ASSERT(self.mind->places[BERRY] == SK_NO_CELL && verb(&self, SK_BIO_WEST) == 0);
    self.mind->places[BERRY] = 7;
    sk_bio_arrive(world->population, 0);
    CU_ASSERT_EQUAL(self.mind->places[BERRY], SK_NO_CELL);
    fixture_close(world);
}

TEST(a_goal_in_sight_waits_five_looks_for_attention)
{
    for (int missed = 4; missed <= 5; missed++) {
        fixture *world = hungry_for_berries_at(7, 10);
        sk_bio_self self = lab_self(world, 0);
        self.mind->visible = UINT64_C(1) << BERRY;
        sk_bio_update_goal(&self);
        CU_ASSERT_EQUAL(sk_bio_states(self.mind, SK_BIO_SOURCE)[BERRY], 100);
        for (int look = 0; look < missed; look++) {
            sk_bio_await_goal(&self);
        }
        CU_ASSERT_EQUAL(verb(&self, SK_BIO_WEST), 0);
        self.mind->attended = BERRY;
        sk_bio_await_goal(&self);
        CU_ASSERT_EQUAL(verb(&self, SK_BIO_WEST), missed == 4 ? 50 : 0);
        fixture_close(world);
    }
}
