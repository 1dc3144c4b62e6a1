#include <stdlib.h>
#include <string.h>

#include "lab.h"

enum { ANTIGEN = SK_BIO_FIRST_ANTIGEN + 3, ANTIBODY = SK_BIO_FIRST_ANTIBODY + 3 };

static const sk_bio_bacterium STRAIN = {
    ANTIGEN, {SK_BIO_HISTAMINE_A, SK_BIO_FEVER_TOXIN, SK_BIO_FEVER_TOXIN}};

TEST(a_bacterium_is_active_below_80_antibody_and_dies_above_180)
{
    fixture *world = lab_open("", "");
    sk_bio_self self = lab_self(world, 0);
    uint8_t *chemicals = self.mind->chemicals;
    self.mind->bacterium = STRAIN;
    const uint8_t antibodies[] = {79, 80, 180, 181};
    for (unsigned i = 0; i < SK_COUNT(antibodies); i++) {
        chemicals[ANTIBODY] = antibodies[i];
        sk_bio_update_bacterium(&self);
        CU_ASSERT_EQUAL(chemicals[ANTIGEN], 80);
        CU_ASSERT(chemicals[SK_BIO_HISTAMINE_A] == 30 && chemicals[SK_BIO_FEVER_TOXIN] == 60);
        CU_ASSERT_EQUAL(self.mind->bacterium.antigen, i < 3 ? ANTIGEN : 0);
    }
    CU_ASSERT_EQUAL(world->population->counters[SK_BIO_RECOVERIES], 1);
    fixture_close(world);
}

/* Of 2,000 chances, how many pass it to a creature this far east, and how many of those differ. */
static int passes(int32_t distance, int *mutants)
{
    fixture *world = lab_open("", ",'biochem':{'bacteria':{'mutation':0.5}}");
    lab_add(world, 10 + distance, 10, SK_MALE);
    sk_bio_self self = lab_self(world, 0);
    sk_bio_bacterium *caught = &lab_self(world, 1).mind->bacterium;
    self.mind->bacterium = STRAIN;
    int count = *mutants = 0;
    for (int trial = 0; trial < 2000; trial++) {
        *caught = (sk_bio_bacterium){0};
        sk_bio_update_bacterium(&self);
        count += caught->antigen != 0;
        *mutants += caught->antigen && memcmp(caught, &STRAIN, sizeof STRAIN) != 0;
    }
    fixture_close(world);
    return count;
}

/* A redrawn part is the same as before about one time in six. */
TEST(it_passes_one_time_in_five_to_a_creature_in_sight_and_mutates)
{
    int mutants = 0;
    CU_ASSERT(abs(passes(4, &mutants) - 400) < 72);
    CU_ASSERT(abs(mutants - 168) < 50);
    CU_ASSERT_EQUAL(passes(5, &mutants), 0);
}

TEST(a_sneeze_spreads_it_too)
{
    fixture *world = lab_open("", ",'biochem':{'bacteria':{'contagion':1,'mutation':0}}");
    lab_add(world, 11, 10, SK_MALE);
    sk_bio_self self = lab_self(world, 0);
    self.mind->bacterium = STRAIN;
    self.mind->loci[SK_BIO_AT_REFLEX + SK_BIO_SNEEZE] = 255;
    sk_bio_choose(&self, SK_BIO_NONE);
    CU_ASSERT_EQUAL(lab_self(world, 1).mind->bacterium.antigen, ANTIGEN);
    fixture_close(world);
}

TEST(the_founders_antibodies_end_an_infection_from_the_ground)
{
    fixture *world =
        lab_open(NULL, ",'energy':{'initial':1000,'upkeep':0},"
                       "'biochem':{'step_cost':0,'bacteria':{'infection':1,'toxin':0}}");
    fixture_tick(world, 128);
    const sk_bio_mind *mind = lab_self(world, 0).mind;
    unsigned antigen = mind->bacterium.antigen;
    CU_ASSERT_FATAL(antigen >= SK_BIO_FIRST_ANTIGEN);
    while (mind->bacterium.antigen && world->island->tick < 1200) {
        fixture_tick(world, 1);
    }
    CU_ASSERT_EQUAL(world->population->counters[SK_BIO_RECOVERIES], 1);
    CU_ASSERT(mind->chemicals[antigen - SK_BIO_ANTIGENS] > 180);
    fixture_close(world);
}
