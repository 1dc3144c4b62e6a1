#include <string.h>

#include "lab.h"
#include "world/energy.h"

enum { A = 100, B, C, D };

static int updates_to_half(unsigned step)
{
    uint8_t value = 255;
    uint32_t clock = 0;
    while (value > 127) {
        value = sk_bio_retain(value, sk_bio_retention(8 * step, clock++));
    }
    return (int)clock;
}

TEST(steps_three_to_nine_halve_in_the_published_times)
{
    const int times[] = {2, 4, 7, 13, 25, 50, 100};
    for (unsigned step = 3; step <= 9; step++) {
        CU_ASSERT_EQUAL(updates_to_half(step), times[step - 3]);
    }
}

TEST(slow_steps_decay_only_when_the_low_bits_of_the_clock_are_ones)
{
    CU_ASSERT_EQUAL(sk_bio_retention(7, 0), 0);
    CU_ASSERT_EQUAL(sk_bio_retention(8, 0), 12965);
    CU_ASSERT_EQUAL(sk_bio_retention(80, 6), SK_BIO_WHOLE);
    CU_ASSERT_EQUAL(sk_bio_retention(80, 7), 63897);
    CU_ASSERT_EQUAL(sk_bio_retention(255, 0x7fffff), SK_BIO_WHOLE);
    CU_ASSERT_EQUAL(sk_bio_retention(255, 0xffffff), 65535);
}

TEST(a_half_life_gene_covers_its_run_and_other_chemicals_last)
{
    fixture *world = lab_open("{'gene':'half_life','chemical':100,'further':1,'rate':24}", "");
    sk_bio_self self = lab_self(world, 0);
    memset(&self.mind->chemicals[A], 255, 3);
    sk_bio_update_chemistry(self.settings, self.mind, NULL);
    CU_ASSERT_EQUAL(memcmp(&self.mind->chemicals[A], (uint8_t[]){170, 170, 255}, 3), 0);
    fixture_close(world);
}

/* What one emitter on free.0 makes of a signal, on top of 10; `left` is the locus afterwards. */
static int emitted(const char *keys, uint8_t signal, uint32_t clock, int left)
{
    sk_buffer gene = {0};
    sk_buffer_print(&gene, "{'gene':'emitter','locus':'free.0','chemical':100,%s}", keys);
    fixture *world = lab_open(gene.data, "");
    sk_bio_mind *mind = lab_self(world, 0).mind;
    mind->loci[SK_BIO_AT_FREE] = signal;
    mind->chemicals[A] = 10;
    mind->clock = clock;
    lab_self(world, 0).settings->kernels->emit(mind);
    CU_ASSERT_EQUAL(mind->loci[SK_BIO_AT_FREE], left);
    int result = mind->chemicals[A];
    fixture_close(world);
    sk_buffer_free(&gene);
    return result;
}

TEST(an_analogue_emitter_adds_gain_times_excess)
{
    CU_ASSERT_EQUAL(emitted("'threshold':50,'gain':64", 150, 0, 150), 35);
    CU_ASSERT_EQUAL(emitted("'gain':255", 255, 0, 255), 255);
}

TEST(a_digital_emitter_adds_its_gain_only_above_its_threshold)
{
    const char *keys = "'threshold':50,'gain':64,'effects':['digital']";
    CU_ASSERT_EQUAL(emitted(keys, 51, 0, 51), 74);
    CU_ASSERT_EQUAL(emitted(keys, 50, 0, 50), 10);
}

TEST(an_emitter_can_invert_its_signal)
{
    CU_ASSERT_EQUAL(emitted("'gain':128,'effects':['invert']", 55, 0, 55), 110);
}

TEST(an_emitter_fires_and_clears_only_on_its_beat)
{
    const char *keys = "'rate':5,'gain':128,'effects':['clear']";
    CU_ASSERT_EQUAL(emitted(keys, 40, 15, 0), 30);
    CU_ASSERT_EQUAL(emitted(keys, 40, 16, 40), 10);
}

TEST(receptors_move_a_nominal_value_by_their_signal)
{
    fixture *world = lab_open(
        "{'gene':'receptor','locus':'free.0','chemical':100,'threshold':20,'nominal':7,'gain':128},"
        "{'gene':'receptor','locus':'free.1','chemical':100,'threshold':120,'nominal':7},"
        "{'gene':'receptor','locus':'free.2','chemical':100,'nominal':7,'gain':9,"
        "'effects':['digital']},"
        "{'gene':'receptor','locus':'free.3','chemical':100,'nominal':90,'gain':64,"
        "'effects':['reduce']},"
        "{'gene':'receptor','locus':'free.4','chemical':100,'nominal':90,'effects':['reduce']},"
        "{'gene':'receptor','locus':'free.5','chemical':100,'nominal':200}",
        "");
    sk_bio_mind *mind = lab_self(world, 0).mind;
    mind->chemicals[A] = 120;
    lab_self(world, 0).settings->kernels->receive(mind);
    CU_ASSERT_EQUAL(memcmp(&mind->loci[SK_BIO_AT_FREE], (uint8_t[]){57, 7, 16, 60, 0, 255}, 6), 0);
    fixture_close(world);
}

static bool reacts(const char *keys, const uint8_t before[4], const uint8_t after[4])
{
    sk_buffer gene = {0};
    sk_buffer_print(&gene, "{'gene':'reaction',%s}", keys);
    fixture *world = lab_open(gene.data, "");
    sk_bio_mind *mind = lab_self(world, 0).mind;
    memcpy(&mind->chemicals[A], before, 4);
    lab_self(world, 0).settings->kernels->react(mind);
    bool same = memcmp(&mind->chemicals[A], after, 4) == 0;
    fixture_close(world);
    sk_buffer_free(&gene);
    return same;
}

/* Availabilities are 50 and 30, and 30 decays to 20, so it runs 10 times. */
TEST(a_reaction_runs_as_far_as_its_scarcer_reactant_decays)
{
    CU_ASSERT(reacts("'reactants':[[100,2],[101,3]],'products':[[102,1],[103,4]],'rate':24",
                     (uint8_t[]){100, 90, 5, 250}, (uint8_t[]){80, 60, 15, 255}));
}

TEST(a_reactant_named_twice_is_not_overdrawn)
{
    CU_ASSERT(reacts("'reactants':[[100,2],[100,3]],'products':[[102,1]],'rate':0",
                     (uint8_t[]){23, 0, 0, 0}, (uint8_t[]){3, 0, 4, 0}));
}

TEST(nothing_comes_from_nothing_and_a_slow_reaction_waits)
{
    const uint8_t same[4] = {200};
    CU_ASSERT(reacts("'products':[[102,1]],'rate':0", same, same));
    CU_ASSERT(reacts("'reactants':[[100,1]],'products':[[102,1]],'rate':64", same, same));
}

TEST(a_meal_passes_from_starch_to_glycogen_and_keeps_its_energy)
{
    fixture *world = lab_open(
        "{'gene':'reaction','reactants':[['starch',1]],'products':[['glucose',2]],'rate':0},"
        "{'gene':'reaction','reactants':[['glucose',3]],'products':[['glycogen',1]],'rate':24}",
        ",'energy':{'initial':300}");
    sk_bio_self self = lab_self(world, 0);
    sk_gain(world->population, self.body, 60);
    sk_bio_digest(&self, BERRY, 300);
    CU_ASSERT_EQUAL(self.mind->chemicals[SK_BIO_STARCH], 15);
    sk_bio_metabolise(&self, NULL);
    CU_ASSERT_EQUAL(self.mind->chemicals[SK_BIO_GLUCOSE], 18);
    CU_ASSERT_EQUAL(self.mind->chemicals[SK_BIO_GLYCOGEN], 54);
    CU_ASSERT_EQUAL(self.body->energy, 360);
    fixture_close(world);
}

TEST(the_largest_meal_fills_the_starch_and_stores_the_rest)
{
    fixture *world = lab_open("", "");
    sk_bio_self self = lab_self(world, 0);
    self.body->energy = SK_MOST_ENERGY;
    sk_bio_digest(&self, BERRY, 1);
    CU_ASSERT(self.mind->chemicals[SK_BIO_STARCH] == 255 && self.mind->circulating == 255 * 4);
    fixture_close(world);
}

TEST(what_circulates_beyond_its_share_is_stored_and_none_is_lost)
{
    fixture *world = lab_open("{'gene':'amount','chemical':'glucose','amount':30}",
                              ",'energy':{'initial':600},'biochem':{'circulating_share':0.5}");
    sk_bio_self self = lab_self(world, 0);
    sk_bio_digest(&self, BERRY, 60);
    sk_bio_metabolise(&self, NULL);
    CU_ASSERT_EQUAL(self.mind->chemicals[SK_BIO_GLUCOSE], 30);
    CU_ASSERT_EQUAL(self.mind->chemicals[SK_BIO_STARCH], 60);
    CU_ASSERT_EQUAL(self.mind->chemicals[SK_BIO_GLYCOGEN], 50);
    CU_ASSERT_EQUAL(self.body->energy, 600);
    fixture_close(world);
}

TEST(glycogen_that_is_used_up_costs_energy_and_emitted_glycogen_gives_none)
{
    fixture *world = lab_open("{'gene':'reaction','reactants':[['glycogen',1]],'rate':24}",
                              ",'energy':{'initial':300}");
    sk_bio_self self = lab_self(world, 0);
    sk_bio_metabolise(&self, NULL);
    CU_ASSERT_EQUAL(self.body->energy, 33 * 6);
    fixture_close(world);

    world = lab_open("{'gene':'emitter','locus':'always','chemical':'glycogen'}",
                     ",'energy':{'initial':300}");
    self = lab_self(world, 0);
    sk_bio_metabolise(&self, NULL);
    CU_ASSERT_EQUAL(self.body->energy, 300);
    CU_ASSERT_EQUAL(self.mind->chemicals[SK_BIO_GLYCOGEN], 50);
    fixture_close(world);
}

/* A reference that reads the genes themselves, in whole numbers. */
typedef struct {
    int chemicals[SK_BIO_CHEMICALS], loci[256];
} flask;

static void pour(flask *plain, int chemical, int amount)
{
    plain->chemicals[chemical] = chemical ? sk_bio_byte(plain->chemicals[chemical] + amount) : 0;
}

static void plain_emit(flask *plain, sk_bio_emitter gene, uint32_t clock)
{
    int signal = gene.effects & 4 ? 255 - plain->loci[gene.locus] : plain->loci[gene.locus];
    if (sk_bio_takes_emitter(gene.locus) && clock % (gene.rate ? gene.rate : 1) == 0 &&
        signal > gene.threshold) {
        pour(plain, gene.chemical,
             gene.effects & 2 ? gene.gain : gene.gain * (signal - gene.threshold) / 256);
        plain->loci[gene.locus] *= !(gene.effects & 1);
    }
}

static void plain_receive(flask *plain, sk_bio_receptor gene)
{
    int signal = sk_bio_byte(plain->chemicals[gene.chemical] - gene.threshold);
    signal = gene.effects & 2 ? gene.gain * (signal > 0) : signal * gene.gain / 256;
    if (sk_bio_takes_receptor(gene.locus)) {
        plain->loci[gene.locus] = sk_bio_byte(gene.nominal + (gene.effects & 1 ? -signal : signal));
    }
}

static void plain_react(flask *plain, sk_bio_reaction gene, uint32_t clock)
{
    int needed[SK_BIO_CHEMICALS] = {0}, least = 256;
    for (int i = 0; i < 2; i++) {
        needed[gene.reactants[i].chemical] += (int)sk_max(1, gene.reactants[i].amount);
    }
    for (int c = 1; c < SK_BIO_CHEMICALS; c++) {
        least = needed[c] ? (int)sk_min(least, plain->chemicals[c] / needed[c]) : least;
    }
    int times = least == 256 ? 0 : least - (int)(least * sk_bio_retention(gene.rate, clock) >> 16);
    for (int c = 1; c < SK_BIO_CHEMICALS; c++) {
        plain->chemicals[c] -= times * needed[c];
    }
    for (int i = 0; i < 2; i++) {
        pour(plain, gene.products[i].chemical, times * gene.products[i].amount);
    }
}

static void plain_update(flask *plain, const sk_bio_genome *genome, uint32_t clock)
{
    const int order[] = {SK_BIO_GENE_EMITTER, SK_BIO_GENE_RECEPTOR, SK_BIO_GENE_REACTION};
    plain->loci[SK_BIO_AT_ALWAYS] = 255;
    plain->loci[SK_BIO_AT_ASLEEP] = 0;
    for (int pass = 0; pass < 3; pass++) {
        for (const sk_bio_gene *gene = genome->genes; gene < genome->genes + genome->count;
             gene++) {
            if (gene->type != order[pass] || gene->stage > 0 || (gene->flags & 24) == SK_BIO_MALE) {
                continue;
            }
            if (pass == 0) {
                plain_emit(plain, gene->emitter, clock);
            } else if (pass == 1) {
                plain_receive(plain, gene->receptor);
            } else {
                plain_react(plain, gene->reaction, clock);
            }
        }
    }
}

static int disagreements(const sk_bio_self *self, flask *plain)
{
    sk_bio_mind *mind = self->mind;
    int count = 0;
    plain_update(plain, &mind->genome, mind->clock);
    sk_bio_update_chemistry(self->settings, mind, NULL);
    for (int c = 0; c < SK_BIO_CHEMICALS; c++) {
        plain->chemicals[c] =
            (int)(plain->chemicals[c] * sk_bio_retention(mind->on.half_lives[c], mind->clock) >>
                  16);
        count += plain->chemicals[c] != mind->chemicals[c];
        count += c < SK_BIO_LOCI && plain->loci[c] != mind->loci[c];
    }
    return count;
}

TEST(chemistry_agrees_with_a_plain_reading_of_random_genomes)
{
    fixture *world = lab_open("", "");
    sk_bio_self self = lab_self(world, 0);
    for (int trial = 0; trial < 40; trial++) {
        lab_randomise(&self.mind->genome, 0, 300, self.random);
        sk_bio_express(self.mind, SK_FEMALE);
        flask plain = {0};
        memset(self.mind->loci, 0, sizeof self.mind->loci);
        for (int c = 1; c < SK_BIO_CHEMICALS; c++) {
            plain.chemicals[c] = self.mind->chemicals[c] = (uint8_t)sk_random_bits(self.random);
        }
        for (int update = 0; update < 16; update++, self.mind->clock++) {
            CU_ASSERT_EQUAL(disagreements(&self, &plain), 0);
        }
    }
    fixture_close(world);
}
