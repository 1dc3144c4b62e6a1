#include <string.h>

#include "lab.h"
#include "world/creature.h"

/* Random genes follow nothing, or the founder's, whose brain makes sure that they get exercise. */
static void scramble(fixture *world, uint32_t slot, sk_random *random)
{
    sk_creature creature = sk_creature_at(world->population, slot);
    sk_bio_mind *mind = creature.mind;
    sk_bio_genome genome = mind->genome;
    uint32_t kept = slot % 3 ? genome.count : 0;
    uint32_t added = sk_random_below(random, slot % 3 == 1 ? 20 : 120);
    sk_bio_mutate(&genome, 0.01, random);
    lab_randomise(&genome, kept, kept + added, random);
    memset(mind, 0, sizeof *mind);
    mind->genome = genome;
    sk_bio_develop(world->population->species, creature, random);
    sk_creature_settle(world->population->species, creature);
}

static uint64_t digest_after_life(sk_simd simd, int seed, bool reloads)
{
    fixture *world = fixture_open(
        "{'seed':%d,'islands':{'count':1},'world':{'width':7,'height':5},'species':{'x':{"
        "'kind':'biochem','founders':{'count':0},'mutation':30,'traits':{'sight':{'variation':6}},"
        "'biochem':{'slow_period':16,'bacteria':{'infection':0.1}}}}}",
        seed);
    sk_biochem *settings = world->population->species->settings;
    settings->kernels = sk_bio_choose_kernels(simd);
    sk_random random = sk_random_keyed((uint64_t)seed, 0, 0, "genomes");
    for (int32_t x = 0; x < 6; x++) {
        scramble(world, fixture_add(world, 0, x, 2), &random);
    }
    fixture_tick(world, 150);
    if (reloads) {
        fixture_reload(world);
    }
    fixture_tick(world, 150);
    uint64_t digest = fixture_digest(world);
    fixture_close(world);
    return digest;
}

TEST(every_kernel_agrees_with_the_reference_on_random_genomes)
{
    for (int seed = 1; seed <= 4; seed++) {
        uint64_t plain = digest_after_life(SK_SIMD_SCALAR, seed, false);
        for (int simd = 0; simd < SK_SIMD_COUNT; simd++) {
            if (simd != SK_SIMD_SCALAR && sk_simd_available((sk_simd)simd)) {
                CU_ASSERT_EQUAL(digest_after_life((sk_simd)simd, seed, false), plain);
            }
        }
    }
}

static uint64_t digest_with_lobes(sk_simd simd, const char *genes)
{
    fixture *world = lab_open(genes, "");
    sk_biochem *settings = world->population->species->settings;
    settings->kernels = sk_bio_choose_kernels(simd);
    lab_plant(world, 12, 10, BERRY);
    fixture_tick(world, 140);
    uint64_t digest = fixture_digest(world);
    fixture_close(world);
    return digest;
}

/* Every percept fires at rest, and a reward that comes and goes also sets the concepts' leak. */
#define BUSY(concept)                                                                              \
    LOBES ",{'gene':'lobe','lobe':'perception','width':128,'rest':60},"                            \
          "{'gene':'emitter','locus':'always','chemical':'reward','rate':6},"                      \
          "{'gene':'half_life','chemical':'reward','rate':8},"                                     \
          "{'gene':'receptor','locus':'decision.chemical_0','chemical':'reward'},"                 \
          "{'gene':'receptor','locus':'concept.leak','chemical':'reward','gain':40},"              \
          "{'gene':'lobe','lobe':'decision','width':15,'rest':9,'relaxation':48,'fading':64},"     \
          "{'gene':'lobe','lobe':'concept'," concept "}"

TEST(every_kernel_agrees_when_all_concepts_fire_or_linger_or_stay_below_threshold)
{
    const char *const genomes[] = {BUSY("'width':48,'height':16"),
                                   BUSY("'width':41,'height':7,'threshold':50,'gain':200"),
                                   BUSY("'width':41,'height':7,'rest':70,'threshold':65")};
    for (size_t i = 0; i < SK_COUNT(genomes); i++) {
        uint64_t plain = digest_with_lobes(SK_SIMD_SCALAR, genomes[i]);
        for (int simd = 0; simd < SK_SIMD_COUNT; simd++) {
            if (simd != SK_SIMD_SCALAR && sk_simd_available((sk_simd)simd)) {
                CU_ASSERT_EQUAL(digest_with_lobes((sk_simd)simd, genomes[i]), plain);
            }
        }
    }
}

TEST(random_genomes_run_and_survive_packing)
{
    sk_simd simd = SK_SIMD_SCALAR;
    sk_error error;
    CU_ASSERT_EQUAL_FATAL(sk_simd_choose(&simd, &error), SK_OK);
    for (int seed = 10; seed < 30; seed++) {
        CU_ASSERT_EQUAL(digest_after_life(simd, seed, true), digest_after_life(simd, seed, false));
    }
}

TEST(every_kernel_decays_every_rate_alike_even_on_the_rarest_beat)
{
    fixture *world = lab_open("", "");
    sk_bio_mind *mind = lab_self(world, 0).mind;
    for (int simd = 0; simd < SK_SIMD_COUNT; simd++) {
        for (unsigned ones = 0; ones <= 26 && sk_simd_available((sk_simd)simd); ones++) {
            mind->clock = (1U << ones) - 1;
            for (unsigned i = 0; i < SK_BIO_CHEMICALS; i++) {
                mind->on.half_lives[i] = (uint8_t)i;
                mind->chemicals[i] = (uint8_t)(37 * i + ones);
            }
            sk_bio_choose_kernels((sk_simd)simd)->decay(mind);
            unsigned wrong = 0;
            for (unsigned i = 0; i < SK_BIO_CHEMICALS; i++) {
                wrong += mind->chemicals[i] !=
                         sk_bio_retain((uint8_t)(37 * i + ones), sk_bio_retention(i, mind->clock));
            }
            CU_ASSERT_EQUAL(wrong, 0);
        }
    }
    fixture_close(world);
}

TEST(a_full_genome_of_one_type_is_expressed_only_as_far_as_there_is_room)
{
    fixture *world = lab_open(LOBES, "");
    sk_bio_self self = lab_self(world, 0);
    sk_bio_genome *genome = &self.mind->genome;
    for (unsigned type = 0; type < SK_BIO_GENE_TYPES; type++) {
        for (genome->count = 9; genome->count < SK_BIO_MOST_GENES; genome->count++) {
            sk_bio_gene *gene = &genome->genes[genome->count];
            *gene = (sk_bio_gene){.type = type, .bytes = {SK_BIO_AT_FREE, 255, 255, 255}};
            sk_bio_gene_wrap(gene);
        }
        sk_bio_express(self.mind, SK_FEMALE);
        const sk_bio_expressed *on = &self.mind->on;
        int total =
            on->emitter_count + on->receptor_count + on->reaction_count + on->instinct_count;
        CU_ASSERT(total == 0 || total == SK_BIO_MOST_OF_A_TYPE);
        fixture_tick(world, 8);
    }
    fixture_close(world);
}
