#include <string.h>

#include "lab.h"
#include "world/creature.h"

#define LEARNER                                                                                    \
    LOBES ",{'gene':'lobe','lobe':'decision','width':16,'rest':80},"                               \
          "{'gene':'receptor','locus':'decision.chemical_0','chemical':'reward'},"                 \
          "{'gene':'half_life','chemical':'reward','rate':0}"
#define INSTINCT(stage, action)                                                                    \
    ",{'gene':'instinct','stage':" #stage ",'cues':[['drive','fear']],'action':'" action           \
    "','chemical':'reward','amount':200}"

/* Of 160 frights. */
static int times_chosen(const sk_bio_self *self, unsigned action)
{
    int count = 0;
    for (int trial = 0; trial < 160; trial++) {
        sk_bio_states(self->mind, SK_BIO_DRIVE)[SK_BIO_FEAR] = 255;
        sk_bio_mode mode = {.forced = SK_BIO_NONE};
        count += sk_bio_update_brain(self->settings, self->mind, mode, self->random) == action;
    }
    return count;
}

static void grow_and_sleep(const sk_bio_self *self)
{
    self->mind->stage = 1;
    sk_bio_express(self->mind, SK_FEMALE);
    sk_bio_fall_asleep(self->settings, self->mind);
}

static int dream_out(const sk_bio_self *self)
{
    int ticks = 0;
    for (; self->mind->dream_left; ticks++) {
        sk_bio_dream(self->settings, self->mind, self->random, NULL);
    }
    return ticks;
}

TEST(an_instincts_action_is_chosen_more_after_its_dream)
{
    fixture *world = lab_open(LEARNER INSTINCT(1, "retreat"), "");
    sk_bio_self self = lab_self(world, 0);
    int before = times_chosen(&self, SK_BIO_RETREAT);
    CU_ASSERT(before > 0 && before < 25); /* one action in 16 */
    grow_and_sleep(&self);
    CU_ASSERT_EQUAL(dream_out(&self), 41);
    CU_ASSERT_EQUAL(self.mind->clock, 41);
    CU_ASSERT_EQUAL(times_chosen(&self, SK_BIO_RETREAT), 160);
    fixture_close(world);
}

/* Susceptibility settles at 248, and the receptor passes 199 of 200: 248 x 199 >> 8 is 192. */
TEST(a_dream_reinforces_from_phase_35_and_fixes_the_weight_at_phase_40)
{
    fixture *world = lab_open(LEARNER INSTINCT(1, "retreat"), "");
    sk_bio_self self = lab_self(world, 0);
    const uint8_t *weight = &self.mind->rows[SK_BIO_FEAR].weight[0][SK_BIO_RETREAT];
    const uint8_t *long_term = &self.mind->long_term[SK_BIO_FEAR][0][SK_BIO_RETREAT];
    self.mind->rows[SK_BIO_FEAR].weight[0][SK_BIO_RETREAT] = 99; /* which phase 0 drops */
    grow_and_sleep(&self);
    for (int phase = 0; phase <= 40; phase++) {
        sk_bio_dream(self.settings, self.mind, self.random, NULL);
        CU_ASSERT_EQUAL(*weight > 0, phase >= 35);
        CU_ASSERT_EQUAL(*long_term, phase == 40 ? 192 : 0);
    }
    CU_ASSERT_EQUAL(self.mind->susceptibility[SK_BIO_RETREAT][0][SK_BIO_FEAR], 0);
    fixture_close(world);
}

TEST(a_dream_ends_with_its_counter_and_the_rest_wait_for_the_next_sleep)
{
    fixture *world = lab_open(LEARNER INSTINCT(1, "retreat") INSTINCT(1, "rest"),
                              ",'biochem':{'dream_length':50}");
    sk_bio_self self = lab_self(world, 0);
    grow_and_sleep(&self);
    CU_ASSERT_EQUAL(dream_out(&self), 50);
    CU_ASSERT_EQUAL(self.mind->dreamt, 1);
    grow_and_sleep(&self);
    CU_ASSERT_EQUAL(dream_out(&self), 41);
    CU_ASSERT_EQUAL(self.mind->dreamt, 2);
    grow_and_sleep(&self);
    CU_ASSERT_EQUAL(dream_out(&self), 0);
    fixture_close(world);
}

#define FREE_LIVING ",'energy':{'upkeep':0},'biochem':{'neuron_cost':0,'step_cost':0}"

/* A meal of 60 is 15 starch, which the dream turns into 10 glycogen. */
TEST(a_meal_digested_in_a_dream_keeps_its_energy)
{
    fixture *world = lab_open(
        LEARNER INSTINCT(1, "retreat") ",{'gene':'reaction','rate':0,"
                                       "'reactants':[['starch',3]],'products':[['glycogen',2]]}",
        FREE_LIVING);
    sk_bio_self self = lab_self(world, 0);
    sk_bio_digest(&self, BERRY, 440);
    CU_ASSERT_EQUAL(self.mind->chemicals[SK_BIO_STARCH], 15);
    grow_and_sleep(&self);
    fixture_tick(world, 48);
    CU_ASSERT(self.mind->dreamt == 1 && self.mind->chemicals[SK_BIO_STARCH] == 0);
    CU_ASSERT_EQUAL(self.body->energy, 500);
    fixture_close(world);
}

TEST(glycogen_used_up_in_a_dream_costs_energy)
{
    fixture *world =
        lab_open(LEARNER INSTINCT(1, "retreat") ",{'gene':'reaction','rate':0,"
                                                "'reactants':[['glycotoxin',1],['glycogen',1]]}",
                 FREE_LIVING);
    sk_bio_self self = lab_self(world, 0);
    sk_bio_metabolise(&self, NULL);
    self.mind->chemicals[SK_BIO_GLYCOTOXIN] = 10;
    grow_and_sleep(&self);
    fixture_tick(world, 48);
    CU_ASSERT_EQUAL(self.body->energy, 500 - 10 * 6);
    fixture_close(world);
}

TEST(a_newborn_has_dreamt_its_instincts_even_if_it_cannot_learn)
{
    fixture *world = lab_open(LEARNER INSTINCT(0, "retreat"), ",'learning':{'enabled':false}");
    sk_bio_self self = lab_self(world, 0);
    CU_ASSERT_EQUAL(self.mind->clock, 0);
    CU_ASSERT_EQUAL(times_chosen(&self, SK_BIO_RETREAT), 160);
    fixture_close(world);
}

TEST(forgetting_keeps_instincts_and_chemistry_and_drops_what_was_learned)
{
    fixture *world = lab_open(LEARNER INSTINCT(0, "retreat"), "");
    sk_bio_self self = lab_self(world, 0);
    self.mind->rows[SK_BIO_FEAR].weight[0][SK_BIO_PUSH] = 255;
    self.mind->long_term[SK_BIO_FEAR][0][SK_BIO_PUSH] = 255;
    self.mind->goals[BERRY][SK_BIO_HUNGER] = 40;
    self.mind->chemicals[SK_BIO_REWARD] = 77;
    CU_ASSERT_EQUAL(times_chosen(&self, SK_BIO_PUSH), 160);
    sk_creature_forget(world->population->species, sk_creature_at(world->population, 0),
                       self.random);
    CU_ASSERT_EQUAL(times_chosen(&self, SK_BIO_RETREAT), 160);
    CU_ASSERT_EQUAL(self.mind->goals[BERRY][SK_BIO_HUNGER], 0);
    CU_ASSERT_EQUAL(self.mind->chemicals[SK_BIO_REWARD], 77);
    fixture_close(world);
}
