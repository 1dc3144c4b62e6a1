#include <stdlib.h>

#include "lab.h"

#define FELT(stimulus, chemical)                                                                   \
    ",{'gene':'stimulus','stimulus':'" stimulus "','doses':[[" #chemical ",1]]}"

static int picks(const sk_bio_self *self, unsigned reflex)
{
    int count = 0;
    for (int trial = 0; trial < 4096; trial++) {
        count += sk_bio_pick_reflex(self->mind, self->random) == reflex;
    }
    return count;
}

/* Signals of a quarter and a half: the weaker wins only when the stronger is not drawn. */
TEST(a_reflex_fires_with_the_chance_of_its_signal_and_the_stronger_wins)
{
    fixture *world = lab_open("", "");
    sk_bio_self self = lab_self(world, 0);
    CU_ASSERT_EQUAL(picks(&self, SK_BIO_NONE), 4096);
    self.mind->loci[SK_BIO_AT_REFLEX + SK_BIO_FLINCH] = 64;
    self.mind->loci[SK_BIO_AT_REFLEX + SK_BIO_COUGH] = 128;
    CU_ASSERT(abs(picks(&self, SK_BIO_COUGH) - 2048) < 130);
    CU_ASSERT(abs(picks(&self, SK_BIO_FLINCH) - 512) < 90);
    fixture_close(world);
}

TEST(a_reflex_overrides_the_decision_and_then_waits_out_its_latency)
{
    fixture *world = lab_open(LOBES FELT("reflex.shiver", 100),
                              ",'biochem':{'reflex_latency':3,'reflex_length':2}");
    sk_bio_self self = lab_self(world, 0);
    self.mind->loci[SK_BIO_AT_REFLEX + SK_BIO_SHIVER] = 255;
    self.mind->importance = 5;
    const uint8_t shivers[] = {1, 1, 1, 1, 1, 2};
    for (unsigned update = 0; update < SK_COUNT(shivers); update++) {
        sk_bio_choose(&self, SK_BIO_PUSH);
        CU_ASSERT_EQUAL(self.mind->chemicals[100], shivers[update]);
        CU_ASSERT_EQUAL(self.mind->action, update < 2 ? SK_BIO_STAY : SK_BIO_PUSH);
    }
    CU_ASSERT_EQUAL(self.mind->importance, 0);
    fixture_close(world);
}

TEST(a_sleeper_obeys_no_reflex_and_a_new_action_wakes_it)
{
    fixture *world = lab_open(LOBES, "");
    sk_bio_self self = lab_self(world, 0);
    self.mind->loci[SK_BIO_AT_REFLEX + SK_BIO_SLEEP] = 255;
    sk_bio_choose(&self, SK_BIO_PUSH);
    CU_ASSERT(self.mind->asleep);
    self.mind->loci[SK_BIO_AT_REFLEX + SK_BIO_FLINCH] = 255;
    sk_bio_choose(&self, SK_BIO_REST);
    CU_ASSERT(self.mind->asleep);
    CU_ASSERT_EQUAL(world->population->counters[SK_BIO_REFLEXES_TAKEN], 1);
    sk_bio_choose(&self, SK_BIO_PUSH);
    CU_ASSERT_FALSE(self.mind->asleep);
    fixture_close(world);
}

TEST(resting_becomes_sleep_only_when_sleepy)
{
    fixture *world = lab_open(LOBES, "");
    sk_bio_self self = lab_self(world, 0);
    sk_bio_choose(&self, SK_BIO_REST);
    for (unsigned sleepiness = 128; sleepiness <= 129; sleepiness++) {
        self.mind->loci[SK_BIO_AT_DRIVE + SK_BIO_SLEEPINESS] = (uint8_t)sleepiness;
        sk_bio_persist(&self);
        CU_ASSERT_EQUAL(self.mind->asleep, sleepiness == 129);
    }
    fixture_close(world);
}

TEST(a_new_action_clears_the_old_cell_gains_ten_and_then_twice_its_importance)
{
    fixture *world = lab_open(LOBES ",{'gene':'lobe','lobe':'decision','width':16,'leak':255}", "");
    sk_bio_self self = lab_self(world, 0);
    uint8_t *states = sk_bio_states(self.mind, SK_BIO_DECISION);
    states[SK_BIO_STAY] = 90;
    states[SK_BIO_REST] = 100;
    sk_bio_choose(&self, SK_BIO_REST);
    sk_bio_choose(&self, SK_BIO_REST);
    CU_ASSERT(states[SK_BIO_STAY] == 0 && states[SK_BIO_REST] == 110);
    fixture_tick(world, 8);
    CU_ASSERT_EQUAL(states[SK_BIO_REST], 110 + 2 * 4);
    CU_ASSERT_EQUAL(self.mind->clock, 2);
    fixture_close(world);
}

TEST(four_new_actions_in_five_are_announced)
{
    fixture *world = lab_open(LOBES, "");
    sk_bio_self self = lab_self(world, 0);
    for (unsigned trial = 0; trial < 2000; trial++) {
        sk_bio_choose(&self, 1 + trial % 2);
    }
    CU_ASSERT(llabs(world->population->counters[SK_BIO_ANNOUNCEMENTS] - 1600) < 72);
    fixture_close(world);
}

TEST(a_word_marks_the_cell_and_reaches_only_neighbours)
{
    fixture *world = lab_open(LOBES FELT("heard", 100), ",'biochem':{'announcement':1}");
    lab_add(world, 11, 11, SK_MALE);
    lab_add(world, 12, 10, SK_MALE);
    sk_bio_self self = lab_self(world, 0);
    self.mind->attended = BERRY;
    sk_bio_choose(&self, SK_BIO_GET);
    CU_ASSERT_EQUAL(self.grid->mark[self.body->cell], 7);
    for (uint32_t slot = 1; slot <= 2; slot++) {
        sk_bio_self hearer = lab_self(world, slot);
        sk_bio_hear(&hearer);
        sk_bio_hear(&hearer);
        CU_ASSERT_EQUAL(sk_bio_states(hearer.mind, SK_BIO_VERB)[SK_BIO_GET], slot == 1 ? 32 : 0);
        CU_ASSERT_EQUAL(sk_bio_states(hearer.mind, SK_BIO_NOUN)[BERRY], slot == 1 ? 32 : 0);
        CU_ASSERT_EQUAL(hearer.mind->chemicals[100], slot == 1);
    }
    fixture_close(world);
}

static void carry_out(const sk_bio_self *self, unsigned action, unsigned object, int ticks)
{
    sk_bio_look(self);
    self->mind->attended = (uint8_t)object;
    self->mind->action = (uint8_t)action;
    self->mind->done = false;
    for (int tick = 0; tick < ticks; tick++) {
        sk_bio_perform(self);
    }
}

TEST(pushing_walks_up_to_a_plant_and_eats_it_once)
{
    fixture *world =
        lab_open(LOBES FELT("ate", 100) FELT("poisoned", 101) FELT("disappointed", 102),
                 ",'biochem':{'step_cost':1}");
    sk_bio_self self = lab_self(world, 0);
    lab_plant(world, 13, 10, BERRY);
    lab_plant(world, 13, 11, BERRY);
    lab_plant(world, 12, 9, NIGHTSHADE);
    carry_out(&self, SK_BIO_PUSH, BERRY, 6);
    CU_ASSERT_EQUAL(self.body->cell, lab_cell(world, 12, 10));
    CU_ASSERT_EQUAL(self.body->energy, 500 - 2 + 60);
    CU_ASSERT_EQUAL(self.mind->loci[SK_BIO_AT_MUSCLES], 32);
    carry_out(&self, SK_BIO_PUSH, NIGHTSHADE, 1);
    carry_out(&self, SK_BIO_PULL, BERRY, 1);
    carry_out(&self, SK_BIO_PUSH, SK_BIO_NONE, 1);
    const uint8_t *felt = &self.mind->chemicals[100];
    CU_ASSERT(felt[0] == 1 && felt[1] == 1 && felt[2] == 2);
    fixture_close(world);
}

TEST(a_plant_can_be_got_carried_dropped_and_eaten_from_the_hand)
{
    fixture *world = lab_open(LOBES, "");
    sk_bio_self self = lab_self(world, 0);
    lab_plant(world, 11, 10, BERRY);
    carry_out(&self, SK_BIO_GET, BERRY, 1);
    carry_out(&self, SK_BIO_SOUTH, SK_BIO_NONE, 7);
    carry_out(&self, SK_BIO_DROP, SK_BIO_NONE, 1);
    CU_ASSERT_EQUAL(sk_cell_plant(self.grid, lab_cell(world, 10, 17)), 0);
    carry_out(&self, SK_BIO_GET, BERRY, 1);
    carry_out(&self, SK_BIO_PUSH, BERRY, 1);
    CU_ASSERT(self.body->carried == 0 && world->population->tallies.meals[0] == 1);
    fixture_close(world);
}

TEST(it_travels_approaches_and_retreats)
{
    fixture *world = lab_open(LOBES, "");
    sk_bio_self self = lab_self(world, 0);
    carry_out(&self, SK_BIO_WEST, SK_BIO_NONE, 3);
    carry_out(&self, SK_BIO_NORTH, SK_BIO_NONE, 2);
    carry_out(&self, SK_BIO_EAST, SK_BIO_NONE, 1);
    carry_out(&self, SK_BIO_STAY, SK_BIO_NONE, 5);
    CU_ASSERT_EQUAL(self.body->cell, lab_cell(world, 8, 8));
    lab_plant(world, 12, 8, BERRY);
    carry_out(&self, SK_BIO_APPROACH, BERRY, 9);
    CU_ASSERT_EQUAL(self.body->cell, lab_cell(world, 11, 8));
    carry_out(&self, SK_BIO_RETREAT, BERRY, 5);
    CU_ASSERT_EQUAL(self.body->cell, lab_cell(world, 6, 8));
    carry_out(&self, SK_BIO_WANDER, SK_BIO_NONE, 1);
    CU_ASSERT_EQUAL(sk_cell_distance(self.grid, self.body->cell, lab_cell(world, 6, 8)), 1);
    fixture_close(world);
}

TEST(a_push_pats_a_creature_and_a_stop_wounds_it)
{
    fixture *world = lab_open(LOBES FELT("patted", 100) FELT("wounded", 101), "");
    lab_add(world, 11, 10, SK_FEMALE);
    sk_bio_self self = lab_self(world, 0), other = lab_self(world, 1);
    carry_out(&self, SK_BIO_PUSH, SK_BIO_KIN, 1);
    carry_out(&self, SK_BIO_STOP, SK_BIO_KIN, 1);
    sk_bio_sense(&other);
    CU_ASSERT(other.mind->chemicals[100] == 1 && other.mind->chemicals[101] == 1);
    CU_ASSERT(other.body->energy == 470 && self.body->energy == 500);
    fixture_close(world);
}

/* Boredom is the higher, but counts for 100 against hunger's 255. */
TEST(it_says_the_need_that_is_highest_in_the_hierarchy)
{
    fixture *world = lab_open(LOBES, "");
    sk_bio_self self = lab_self(world, 0);
    self.mind->loci[SK_BIO_AT_DRIVE + SK_BIO_BOREDOM] = 250;
    self.mind->loci[SK_BIO_AT_DRIVE + SK_BIO_HUNGER] = 100;
    carry_out(&self, SK_BIO_SAY_NEED, SK_BIO_NONE, 1);
    CU_ASSERT_EQUAL(self.grid->mark[self.body->cell], 17 + SK_BIO_HUNGER);
    fixture_close(world);
}

TEST(prey_that_is_too_large_is_a_disappointment_and_no_meal)
{
    for (int mass = 1; mass <= 2; mass++) {
        fixture *world =
            lab_open(LOBES ",{'gene':'stimulus','stimulus':'ate','doses':[[100,1]]},"
                           "{'gene':'stimulus','stimulus':'disappointed','doses':[[101,1]]}",
                     ",'eats':['x'],'own_traits':{'mass':{'initial':1,'min':1}},"
                     "'size':{'trait':'mass'}");
        uint32_t prey = lab_add(world, 11, 10, SK_FEMALE);
        sk_traits_at(world->population, prey)[world->population->species->size.trait] = (float)mass;
        sk_bio_self self = lab_self(world, 0);
        carry_out(&self, SK_BIO_PUSH, SK_BIO_KIN, 1);
        CU_ASSERT_EQUAL(self.mind->chemicals[100], mass == 1);
        CU_ASSERT_EQUAL(self.mind->chemicals[101], mass == 2);
        fixture_close(world);
    }
}
