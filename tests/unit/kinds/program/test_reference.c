/* The kind's interpreter and the plain one run the same random programs on twin islands, which
 * must agree bit for bit after every tick. */
#include <string.h>

#include "fixture.h"
#include "reference.h"
#include "world/creature.h"

enum { TICKS = 30, LONGEST = 20, COUNTERS = SK_PROGRAM_SUN_SHARE };

#define LIVELY "'kind': 'program', 'mutation': 5, 'energy': {'initial': 98}, "
#define DENSE "'a': {" LIVELY "'founders': {'density': 0.9}}"

/* A neighbour in the pool often has the same code, so that IDs match too. */
static void write_random_programs(sk_population *population, sk_random *random)
{
    const sk_program *program = population->species->settings;
    uint32_t longest = program->max_length < LONGEST ? (uint32_t)program->max_length : LONGEST;
    for (uint32_t slot = 0; slot < population->living.count; slot++) {
        sk_program_mind *mind = sk_mind_at(population, slot);
        mind->length = 1 + sk_random_below(random, longest);
        for (uint32_t i = 0; i < mind->length; i++) {
            mind->code[i] = (uint8_t)sk_random_below(random, SK_COMMANDS);
        }
        if (slot > 0 && sk_random_chance(random, 0.6)) {
            memcpy(mind, sk_mind_at(population, slot - 1), population->living.mind_size);
        }
        sk_body_at(population, slot)->age = sk_random_below(random, 5);
        sk_body_at(population, slot)->energy = 1 + (int32_t)sk_random_below(random, 130);
        sk_creature_settle(population->species, sk_creature_at(population, slot));
    }
}

static fixture *open_twin(const char *world, const char *species, int seed, const sk_kind *kind)
{
    fixture *twin =
        fixture_open("{'seed': %d, 'islands': {'count': 1}, 'world': {%s}, 'species': {%s}}", seed,
                     world, species);
    sk_random random = sk_random_keyed((uint64_t)seed, 0, 0, "programs");
    sk_model *model = &twin->config.plan.model;
    for (uint32_t s = 0; s < model->species_count; s++) {
        if (model->species[s].kind == &sk_kind_program) {
            write_random_programs(&twin->island->populations[s], &random);
            model->species[s].kind = kind;
        }
    }
    return twin;
}

/* Adds the first species' counters to `totals`. */
static void compare(const char *world, const char *species, int seed, int64_t totals[COUNTERS])
{
    sk_kind plain = sk_kind_program;
    plain.act = reference_act;
    fixture *fast = open_twin(world, species, seed, &sk_kind_program);
    fixture *slow = open_twin(world, species, seed, &plain);
    bool agree = true;
    for (int tick = 0; tick < TICKS && agree; tick++) {
        fixture_tick(fast, 1);
        fixture_tick(slow, 1);
        agree = fixture_digest(fast) == fixture_digest(slow);
    }
    CU_ASSERT(agree);
    CU_ASSERT(!memcmp(&fast->population->tallies, &slow->population->tallies, sizeof(sk_tallies)));
    for (int i = 0; i < COUNTERS; i++) {
        CU_ASSERT_EQUAL(fast->population->counters[i], slow->population->counters[i]);
        totals[i] += fast->population->counters[i];
    }
    fixture_close(fast);
    fixture_close(slow);
}

/* Every command must have run, and every counter moved. */
static void compare_seeds(const char *world, const char *species)
{
    int64_t totals[COUNTERS] = {0};
    for (int seed = 1; seed <= 6; seed++) {
        compare(world, species, seed, totals);
    }
    for (int i = 0; i < COUNTERS; i++) {
        CU_ASSERT(totals[i] > 0);
    }
}

TEST(they_agree_on_a_crowded_torus)
{
    compare_seeds("'width': 16, 'height': 13, 'plants': {}", DENSE);
}

TEST(they_agree_beside_the_sea_plants_blocks_and_other_programs)
{
    compare_seeds("'width': 16, 'height': 16, 'edges': 'sea'",
                  "'a': {" LIVELY "'founders': {'density': 0.4}, 'eats': ['berry', 'c'], "
                  "'program': {'infection_chance': 0.7, 'move_cost': 0.3}},"
                  "'b': {" LIVELY "'founders': {'density': 0.3}, 'eats': ['nightshade', 'a'], "
                  "'program': {'max_length': 6, 'eats_programs': false}},"
                  "'c': {'kind': 'blocks'}");
}

TEST(they_agree_where_one_species_has_a_shore_and_poison_to_itself)
{
    compare_seeds("'width': 16, 'height': 16, 'edges': 'sea', 'plants': {'toadstool': {'energy': "
                  "-500, 'rate': 0.05}}",
                  "'a': {" LIVELY "'founders': {'density': 0.7}, 'eats': ['toadstool'], "
                  "'program': {'infection_chance': 0.7, 'move_cost': 20}}");
}

TEST(they_agree_where_a_creature_is_its_own_neighbour)
{
    compare_seeds("'width': 1, 'height': 200, 'plants': {}", DENSE);
}

TEST(they_agree_where_an_id_is_the_first_command)
{
    compare_seeds("'width': 16, 'height': 13, 'plants': {}",
                  "'a': {" LIVELY "'founders': {'density': 0.9}, 'program': {'id_length': 1}}");
}

TEST(they_agree_among_threats_and_cues)
{
    compare_seeds(
        "'width': 16, 'height': 16, 'plants': {'moss': {'rate': 0.1}, 'fig': {'rate': 0.2, "
        "'cues': ['a', 'b', 'c', 'd', 'e'], 'rule': 'a xor d'}}",
        "'p': {" LIVELY "'founders': {'density': 0.4}, 'eats': ['fig'], 'wary': true, "
        "'program': {'infection_chance': 0.7}},"
        "'q': {" LIVELY "'founders': {'density': 0.2}},"
        "'r': {'kind': 'blocks', 'eats': ['q', 'moss']}");
}
