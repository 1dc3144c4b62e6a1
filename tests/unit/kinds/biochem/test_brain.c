#include <string.h>

#include "lab.h"

enum { PLANT_PERCEPT = 32 + SK_BIO_IT_IS_PLANT };

static uint8_t *decision_locus(const sk_bio_self *self, unsigned chemical)
{
    return &self->mind->loci[sk_bio_lobe_locus(SK_BIO_DECISION, SK_BIO_LOBE_CHEMICAL + chemical)];
}

static unsigned think_hungry(const sk_bio_self *self, uint8_t hunger, unsigned forced)
{
    sk_bio_states(self->mind, SK_BIO_DRIVE)[SK_BIO_HUNGER] = hunger;
    return lab_think(self, forced);
}

static void set_weight(sk_bio_mind *mind, unsigned row, unsigned sign, unsigned action, uint8_t to)
{
    mind->long_term[row][sign][action] = mind->rows[row].weight[sign][action] = to;
}

TEST(the_founder_has_the_nine_lobes_of_952_neurons)
{
    fixture *world = lab_open(NULL, "");
    const sk_bio_mind *mind = lab_self(world, 0).mind;
    const uint16_t sizes[] = {112, 16, 40, 16, 40, 32, 16, 40, 640};
    CU_ASSERT_EQUAL(memcmp(mind->on.sizes, sizes, sizeof sizes), 0);
    CU_ASSERT_EQUAL(sk_bio_neurons(mind), 952);
    CU_ASSERT(sk_pool_creature_size(&world->population->living) < 40000);
    fixture_close(world);
}

TEST(lobe_sizes_are_genes_up_to_the_room_for_them)
{
    fixture *world = lab_open("{'gene':'lobe','lobe':'concept','width':255,'height':255},"
                              "{'gene':'lobe','lobe':'verb','width':3,'height':2}",
                              "");
    CU_ASSERT_EQUAL(sk_bio_neurons(lab_self(world, 0).mind), 768 + 6);
    fixture_close(world);
}

TEST(output_is_state_above_threshold_and_state_leaks_to_rest)
{
    fixture *world =
        lab_open("{'gene':'lobe','lobe':'noun','width':3,'threshold':50,'rest':80,'leak':24}", "");
    sk_bio_self self = lab_self(world, 0);
    uint8_t *states =
        memcpy(sk_bio_states(self.mind, SK_BIO_NOUN), (uint8_t[]){200, 20, 80, 99}, 4);
    sk_bio_pulse pulse;
    self.settings->kernels->perceive(self.mind, &pulse);
    const uint8_t *outputs = pulse.outputs + sk_bio_first_cell(SK_BIO_NOUN);
    CU_ASSERT_EQUAL(memcmp(outputs, (uint8_t[]){150, 0, 30, 0}, 4), 0);
    CU_ASSERT_EQUAL(memcmp(states, (uint8_t[]){160, 40, 80, 99}, 4), 0);
    fixture_close(world);
}

TEST(a_concept_fires_only_when_all_its_inputs_do_and_as_the_weakest)
{
    fixture *world = lab_open(LOBES, "");
    sk_bio_mind *mind = lab_self(world, 0).mind;
    sk_bio_pulse pulse = {.outputs = {[2] = 90, [40] = 200, [70] = 120},
                          .percepts = {1 << 2 | UINT64_C(1) << 40, 1 << (70 - 64)}};
    const uint8_t wiring[2][3] = {{2, 40, 70}, {2, 40, 71}};
    for (unsigned i = 0; i < 6; i++) {
        mind->inputs[i % 3][600 + i / 3] = wiring[i / 3][i % 3];
    }
    lab_self(world, 0).settings->kernels->conceive(mind, &pulse);
    uint8_t concepts[SK_BIO_MOST_CONCEPTS] = {0};
    for (uint32_t i = 0; i < pulse.firing_count; i++) {
        concepts[pulse.banks[i] * SK_BIO_ROWS + pulse.rows[i]] = pulse.levels[i];
    }
    CU_ASSERT_EQUAL(concepts[40], 200);
    CU_ASSERT_EQUAL(concepts[600], 90);
    CU_ASSERT_EQUAL(concepts[601], 0);
    fixture_close(world);
}

TEST(the_decision_with_most_excitation_less_inhibition_takes_all)
{
    fixture *world = lab_open(LOBES, "");
    sk_bio_self self = lab_self(world, 0);
    CU_ASSERT_EQUAL(think_hungry(&self, 128, SK_BIO_NONE), SK_BIO_NONE);
    set_weight(self.mind, SK_BIO_HUNGER, SK_BIO_EXCITATORY, SK_BIO_PUSH, 100);
    set_weight(self.mind, SK_BIO_HUNGER, SK_BIO_EXCITATORY, SK_BIO_REST, 80);
    set_weight(self.mind, SK_BIO_HUNGER, SK_BIO_INHIBITORY, SK_BIO_PUSH, 18);
    CU_ASSERT_EQUAL(think_hungry(&self, 128, SK_BIO_NONE), SK_BIO_PUSH);
    set_weight(self.mind, SK_BIO_HUNGER, SK_BIO_INHIBITORY, SK_BIO_PUSH, 22);
    CU_ASSERT_EQUAL(think_hungry(&self, 128, SK_BIO_NONE), SK_BIO_REST);
    fixture_close(world);
}

TEST(susceptibility_follows_the_input_while_the_cell_fires_and_then_decays)
{
    fixture *world = lab_open(LOBES, "");
    sk_bio_self self = lab_self(world, 0);
    const uint8_t *push = &self.mind->susceptibility[SK_BIO_PUSH][SK_BIO_EXCITATORY][SK_BIO_HUNGER];
    think_hungry(&self, 240, SK_BIO_PUSH);
    CU_ASSERT_EQUAL(*push, 30);
    think_hungry(&self, 240, SK_BIO_PUSH);
    CU_ASSERT_EQUAL(*push, 56);
    think_hungry(&self, 240, SK_BIO_REST);
    CU_ASSERT_EQUAL(*push, 37);
    fixture_close(world);
}

TEST(reward_raises_excitatory_weights_and_punishment_inhibitory_ones)
{
    fixture *world = lab_open(LOBES, "");
    sk_bio_self self = lab_self(world, 0);
    const sk_bio_row *row = &self.mind->rows[SK_BIO_HUNGER];
    set_weight(self.mind, SK_BIO_HUNGER, SK_BIO_EXCITATORY, SK_BIO_PUSH, 10);
    *decision_locus(&self, 0) = 128;
    think_hungry(&self, 240, SK_BIO_PUSH);
    CU_ASSERT_EQUAL(row->weight[SK_BIO_EXCITATORY][SK_BIO_PUSH], 10 + 15);
    CU_ASSERT_EQUAL(row->weight[SK_BIO_INHIBITORY][SK_BIO_PUSH], 0);
    *decision_locus(&self, 0) = 32;
    *decision_locus(&self, 1) = 64;
    think_hungry(&self, 240, SK_BIO_PUSH);
    CU_ASSERT_EQUAL(row->weight[SK_BIO_EXCITATORY][SK_BIO_PUSH], 25); /* not lowered to 10 + 7 */
    CU_ASSERT_EQUAL(row->weight[SK_BIO_INHIBITORY][SK_BIO_PUSH], 14);
    CU_ASSERT_EQUAL(row->weight[SK_BIO_EXCITATORY][SK_BIO_REST], 0);
    fixture_close(world);
}

/* The gap of 90 relaxes to 60; 12 of that is consolidated; 112 then fades to 109. */
TEST(the_short_term_weight_relaxes_and_the_long_term_one_creeps_and_fades)
{
    fixture *world = lab_open(LOBES ",{'gene':'lobe','lobe':'decision','width':16,'relaxation':24,"
                                    "'consolidation':32,'fading':64}",
                              "");
    sk_bio_self self = lab_self(world, 0);
    for (unsigned sign = 0; sign < SK_BIO_SIGNS; sign++) {
        self.mind->long_term[5][sign][3] = 100;
        self.mind->rows[5].weight[sign][3] = 190;
    }
    *decision_locus(&self, 3) = 8; /* brings the inhibitory fading forward to this update */
    lab_think(&self, SK_BIO_NONE);
    CU_ASSERT_EQUAL(self.mind->long_term[5][SK_BIO_EXCITATORY][3], 112);
    CU_ASSERT_EQUAL(self.mind->rows[5].weight[SK_BIO_EXCITATORY][3], 160);
    CU_ASSERT_EQUAL(self.mind->long_term[5][SK_BIO_INHIBITORY][3], 109);
    fixture_close(world);
}

TEST(a_loose_dendrite_attaches_to_a_firing_concept_and_a_used_one_stays)
{
    fixture *world = lab_open(LOBES, "");
    sk_bio_self self = lab_self(world, 0);
    for (unsigned i = 0; i < SK_BIO_CONCEPT_INPUTS; i++) {
        self.mind->inputs[i][3 * SK_BIO_ROWS + 50] = SK_BIO_HUNGER;
    }
    set_weight(self.mind, 50, SK_BIO_INHIBITORY, SK_BIO_PUSH, 1);
    think_hungry(&self, 200, SK_BIO_PUSH);
    CU_ASSERT_EQUAL(self.mind->rows[50].bank[SK_BIO_EXCITATORY][SK_BIO_PUSH], 3);
    CU_ASSERT_EQUAL(self.mind->rows[50].bank[SK_BIO_INHIBITORY][SK_BIO_PUSH], 0);
    CU_ASSERT_EQUAL(self.mind->rows[50].bank[SK_BIO_EXCITATORY][SK_BIO_REST], 0);
    fixture_close(world);
}

static int concepts_of(const sk_bio_mind *mind, uint8_t low, uint8_t high)
{
    int count = 0;
    for (unsigned cell = 0; cell < 640; cell++) {
        count += mind->inputs[0][cell] == low && mind->inputs[1][cell] == high &&
                 mind->inputs[2][cell] == high;
    }
    return count;
}

static void feel_hungry_and_cold_at_a_plant(const sk_bio_self *self)
{
    for (int update = 0; update < 200; update++) {
        sk_bio_states(self->mind, SK_BIO_SENSE)[SK_BIO_IT_IS_PLANT] = 200;
        sk_bio_states(self->mind, SK_BIO_DRIVE)[SK_BIO_COLD] = 200;
        think_hungry(self, 200, SK_BIO_NONE);
    }
}

TEST(under_reinforcement_unused_concepts_migrate_to_new_combinations)
{
    fixture *world = lab_open(LOBES, "");
    sk_bio_self self = lab_self(world, 0);
    memset(&self.mind->inputs[0][112], 111, 640 - 112); /* so that no combination exists yet */
    self.mind->rows[127].bank[0][0] = 4;                /* the last cell is in use */
    set_weight(self.mind, 127, 0, 0, 9);
    feel_hungry_and_cold_at_a_plant(&self);
    CU_ASSERT_EQUAL(concepts_of(self.mind, SK_BIO_HUNGER, PLANT_PERCEPT), 0);
    self.mind->loci[sk_bio_lobe_locus(SK_BIO_CONCEPT, SK_BIO_LOBE_CHEMICAL)] = 1;
    feel_hungry_and_cold_at_a_plant(&self);
    CU_ASSERT_EQUAL(concepts_of(self.mind, SK_BIO_HUNGER, PLANT_PERCEPT), 1);
    CU_ASSERT_EQUAL(concepts_of(self.mind, SK_BIO_COLD, PLANT_PERCEPT), 1);
    CU_ASSERT_EQUAL(concepts_of(self.mind, SK_BIO_HUNGER, SK_BIO_COLD), 0);
    CU_ASSERT_EQUAL(self.mind->inputs[0][639], 111);
    fixture_close(world);
}

TEST(emitters_can_read_a_lobes_activity_and_loose_dendrites)
{
    fixture *world = lab_open(LOBES ",{'gene':'lobe','lobe':'decision','width':1},"
                                    "{'gene':'emitter','locus':'drive.activity','chemical':100}",
                              "");
    sk_bio_self self = lab_self(world, 0);
    set_weight(self.mind, 90, SK_BIO_INHIBITORY, 0, 5);
    sk_bio_states(self.mind, SK_BIO_DRIVE)[SK_BIO_COLD] = 1;
    think_hungry(&self, 1, SK_BIO_NONE);
    const uint8_t *loci = self.mind->loci;
    CU_ASSERT_EQUAL(loci[sk_bio_lobe_locus(SK_BIO_DRIVE, SK_BIO_LOBE_ACTIVITY)], 2);
    CU_ASSERT_EQUAL(loci[sk_bio_lobe_locus(SK_BIO_DECISION, SK_BIO_LOBE_LOOSE)], 128);
    CU_ASSERT_EQUAL(loci[sk_bio_lobe_locus(SK_BIO_DECISION, SK_BIO_LOBE_LOOSE + 1)], 127);
    fixture_close(world);
}

TEST(attention_goes_to_the_strongest_object_in_sight_and_tires_of_it)
{
    fixture *world = lab_open(LOBES, "");
    sk_bio_self self = lab_self(world, 0);
    lab_plant(world, 11, 10, BERRY);
    lab_plant(world, 13, 10, BERRY);
    lab_plant(world, 6, 14, NIGHTSHADE);
    uint8_t *source = sk_bio_states(self.mind, SK_BIO_SOURCE);
    source[BERRY] = 100;
    source[NIGHTSHADE] = 60;
    source[SK_BIO_PREDATOR] = 255; /* but none is in sight */
    sk_bio_look(&self);
    CU_ASSERT_EQUAL(self.mind->attended, BERRY);
    CU_ASSERT_EQUAL(self.mind->places[BERRY], lab_cell(world, 11, 10));
    CU_ASSERT_EQUAL(self.mind->facts, 1U << SK_BIO_IT_IS_NEAR | 1U << SK_BIO_IT_IS_PLANT);
    lab_think(&self, SK_BIO_NONE);
    sk_bio_look(&self);
    CU_ASSERT_EQUAL(source[BERRY], 50);
    CU_ASSERT_EQUAL(self.mind->attended, NIGHTSHADE);
    fixture_close(world);
}

TEST(a_stimulus_gene_adds_chemicals_and_nudges_the_brain_of_one_awake)
{
    fixture *world = lab_open(LOBES ",{'gene':'stimulus','stimulus':'patted','significance':9,"
                                    "'sense':'patted','intensity':70,'doses':[[100,5],[101,6]]}",
                              "");
    sk_bio_mind *mind = lab_self(world, 0).mind;
    sk_bio_stimulate(mind, SK_BIO_ON_PATTED, SK_BIO_KIN);
    mind->asleep = true;
    sk_bio_stimulate(mind, SK_BIO_ON_PATTED, SK_BIO_KIN);
    CU_ASSERT(mind->chemicals[100] == 5 && mind->chemicals[101] == 6);
    CU_ASSERT_EQUAL(sk_bio_states(mind, SK_BIO_SOURCE)[SK_BIO_KIN], 9);
    CU_ASSERT_EQUAL(sk_bio_states(mind, SK_BIO_SENSE)[0], 70);
    fixture_close(world);
}
