/* The slow updates: surroundings, fertility and ageing. */
#include "lab.h"

TEST(temperature_sets_one_of_two_loci_and_light_another)
{
    fixture *world = lab_open("", "");
    sk_bio_self self = lab_self(world, 0);
    const uint8_t *loci = self.mind->loci;
    world->island->weather = (sk_weather){.temperature = 27, .light = 1};
    sk_bio_update_environment(&self);
    CU_ASSERT(loci[SK_BIO_AT_HOT] == 70 && loci[SK_BIO_AT_COLD] == 0);
    CU_ASSERT_EQUAL(loci[SK_BIO_AT_LIGHT], 255);
    world->island->weather = (sk_weather){.temperature = -30, .light = 0.2};
    sk_bio_update_environment(&self);
    CU_ASSERT(loci[SK_BIO_AT_HOT] == 0 && loci[SK_BIO_AT_COLD] == 255);
    CU_ASSERT_EQUAL(loci[SK_BIO_AT_LIGHT], 51);
    fixture_close(world);
}

TEST(it_feels_colder_on_high_ground)
{
    fixture *world = lab_open("", "");
    sk_bio_self self = lab_self(world, 0);
    fixture_raise(world, 1500);
    world->island->weather = (sk_weather){.temperature = 27};
    world->island->world.climate.lapse_rate = 10;
    sk_bio_update_environment(&self);
    CU_ASSERT(self.mind->loci[SK_BIO_AT_HOT] == 0 && self.mind->loci[SK_BIO_AT_COLD] == 80);
    fixture_close(world);
}

TEST(crowding_is_250_less_the_distance_but_at_least_50_and_0_when_alone)
{
    fixture *world = lab_open("", ",'biochem':{'distance_scale':60}");
    const int distances[] = {5, 4, 2}, expected[] = {0, 50, 130};
    for (int i = 0; i < 3; i++) {
        lab_add(world, 10, 10 + distances[i], SK_MALE);
        sk_bio_self self = lab_self(world, 0);
        sk_bio_look(&self);
        sk_bio_update_environment(&self);
        CU_ASSERT_EQUAL(self.mind->loci[SK_BIO_AT_CROWDED], expected[i]);
    }
    fixture_close(world);
}

TEST(a_gamete_is_made_above_160_and_lost_below_80)
{
    fixture *world = lab_open("", "");
    sk_bio_self self = lab_self(world, 0);
    const uint8_t ovulate[] = {160, 161, 80, 79}, fertile[] = {0, 255, 255, 0};
    for (int i = 0; i < 4; i++) {
        self.mind->loci[SK_BIO_AT_OVULATE] = ovulate[i];
        sk_bio_update_fertility(&self);
        CU_ASSERT_EQUAL(self.mind->loci[SK_BIO_AT_FERTILE], fertile[i]);
    }
    fixture_close(world);
}

TEST(conception_needs_two_gametes_and_a_receptive_mother_and_a_reflex_lays_the_egg)
{
    fixture *world = lab_open("", "");
    lab_add(world, 11, 10, SK_MALE);
    sk_bio_self mother = lab_self(world, 0), father = lab_self(world, 1);
    mother.mind->gamete = true;
    CU_ASSERT_FALSE(sk_bio_mate(&father, &mother));
    father.mind->gamete = true;
    CU_ASSERT(sk_bio_mate(&father, &mother) && !(mother.body->flags & SK_PREGNANT));
    mother.mind->loci[SK_BIO_AT_RECEPTIVE] = 255;
    CU_ASSERT(sk_bio_mate(&father, &mother) && !mother.mind->gamete && !father.mind->gamete);
    sk_bio_update_fertility(&mother);
    CU_ASSERT_EQUAL(mother.mind->loci[SK_BIO_AT_PREGNANT], 255);
    mother.mind->loci[SK_BIO_AT_REFLEX + SK_BIO_LAY_EGG] = 255;
    sk_bio_choose(&mother, SK_BIO_NONE);
    CU_ASSERT_EQUAL_FATAL(world->population->living.count, 3);
    CU_ASSERT(lab_self(world, 2).body->energy == 225 && mother.body->energy == 275);
    CU_ASSERT_EQUAL(world->population->living.lives[2].father,
                    world->population->living.lives[1].id);
    CU_ASSERT_EQUAL(mother.mind->loci[SK_BIO_AT_PREGNANT], 0);
    fixture_close(world);
}

TEST(a_barren_island_counts_no_conception)
{
    fixture *world = lab_open("", ",'reproduction':'clonal'");
    sk_bio_self self = lab_self(world, 0);
    self.mind->loci[SK_BIO_AT_OVULATE] = self.mind->loci[SK_BIO_AT_RECEPTIVE] = 255;
    for (int fertile = 0; fertile <= 1; fertile++) {
        world->island->barren = !fertile;
        sk_bio_update_fertility(&self);
        CU_ASSERT_EQUAL(world->population->counters[SK_BIO_CONCEPTIONS], fertile);
    }
    fixture_close(world);
}

/* Each look is felt as staying, and each slow update adds 80 antigen. */
TEST(updates_come_every_4_ticks_looks_every_8_and_slow_updates_every_128)
{
    fixture *world = lab_open("{'gene':'stimulus','stimulus':'stayed','doses':[[100,1]]}", "");
    sk_bio_mind *mind = lab_self(world, 0).mind;
    mind->bacterium.antigen = SK_BIO_FIRST_ANTIGEN;
    mind->until_brain = mind->until_attention = mind->until_slow = 1;
    fixture_tick(world, 128);
    CU_ASSERT(mind->clock == 32 && mind->chemicals[100] == 16);
    CU_ASSERT_EQUAL(mind->chemicals[SK_BIO_FIRST_ANTIGEN], 80);
    fixture_tick(world, 1);
    CU_ASSERT(mind->clock == 33 && mind->chemicals[100] == 17);
    CU_ASSERT_EQUAL(mind->chemicals[SK_BIO_FIRST_ANTIGEN], 160);
    fixture_close(world);
}

TEST(a_stage_switches_on_its_genes_for_the_right_sex)
{
    fixture *world = lab_open(
        "{'gene':'amount','stage':'child','chemical':100,'amount':9},"
        "{'gene':'amount','stage':'child','flags':['male'],'chemical':101,'amount':9},"
        "{'gene':'receptor','stage':'child','flags':['female'],'locus':'free.0','chemical':100},"
        "{'gene':'amount','stage':'youth','chemical':102,'amount':9}",
        "");
    sk_bio_self self = lab_self(world, 0);
    self.mind->loci[SK_BIO_AT_STAGE + 1] = 1;
    sk_bio_update_age(&self);
    CU_ASSERT(self.mind->stage == 0 && self.mind->on.receptor_count == 0);
    self.mind->loci[SK_BIO_AT_STAGE] = 1;
    sk_bio_update_age(&self);
    CU_ASSERT(self.mind->stage == 1 && self.mind->on.receptor_count == 1);
    const uint8_t *chemicals = &self.mind->chemicals[100];
    CU_ASSERT(chemicals[0] == 9 && chemicals[1] == 0 && chemicals[2] == 0);
    fixture_close(world);
}

TEST(the_die_locus_kills_and_an_infection_takes_the_blame)
{
    fixture *world = lab_open("{'gene':'receptor','locus':'die','chemical':'none','nominal':1}",
                              ",'biochem':{'bacteria':{'contagion':0,'infection':0}}");
    lab_add(world, 20, 20, SK_MALE);
    lab_self(world, 1).mind->bacterium.antigen = SK_BIO_FIRST_ANTIGEN;
    fixture_tick(world, 132);
    const int64_t *deaths = world->population->tallies.deaths;
    CU_ASSERT(deaths[SK_STARVATION] == 1 && deaths[SK_DISEASE] == 1);
    fixture_close(world);
}

TEST(the_founder_passes_through_all_seven_stages_and_dies_of_age)
{
    fixture *world = lab_open(NULL, "");
    unsigned stages = 0;
    while (world->population->living.count > 0 && world->island->tick < 6000) {
        sk_bio_self self = lab_self(world, 0);
        stages |= 1U << self.mind->stage;
        self.body->energy = 500;
        fixture_tick(world, 64);
    }
    CU_ASSERT_EQUAL(stages, 127);
    CU_ASSERT_EQUAL(world->population->tallies.deaths[SK_OLD_AGE], 1);
    CU_ASSERT(world->island->tick > 3000);
    CU_ASSERT_EQUAL(world->population->counters[SK_BIO_INSTINCTS_DREAMT], 6);
    fixture_close(world);
}

/* One bit turns `reflex.sneeze` into `leave.adolescent`. */
TEST(no_receptor_of_the_founder_can_halt_ageing_by_a_change_of_locus)
{
    fixture *world = lab_open(NULL, "");
    sk_bio_mind *mind = lab_self(world, 0).mind;
    mind->chemicals[SK_BIO_AGEING] = 0;
    for (uint32_t i = 0; i < mind->genome.count; i++) {
        sk_bio_gene *gene = &mind->genome.genes[i], original = *gene;
        if (gene->type == SK_BIO_GENE_RECEPTOR && (gene->flags & SK_BIO_MUTABLE)) {
            gene->receptor.locus = SK_BIO_AT_STAGE;
            sk_bio_express(mind, SK_FEMALE);
            lab_self(world, 0).settings->kernels->receive(mind);
            CU_ASSERT_EQUAL(mind->loci[SK_BIO_AT_STAGE], 255);
            *gene = original;
        }
    }
    fixture_close(world);
}
