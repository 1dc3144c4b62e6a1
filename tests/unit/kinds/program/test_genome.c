/* Mutation, the stored form and the statistics. */
#include <math.h>
#include <string.h>

#include "scene.h"
#include "world/creature.h"
#include "world/visit.h"

enum { BIRTHS = 6000, SHORTER = 0, CHANGED, LONGER, SAME, OUTCOMES };

/* Checks that the child is at most one edit from its parent, and says which. */
static int edit_between(const sk_program_mind *parent, const sk_program_mind *child)
{
    const sk_program_mind *longer = child->length > parent->length ? child : parent;
    const sk_program_mind *shorter = longer == child ? parent : child;
    uint32_t extra = longer->length - shorter->length, at = 0;
    while (at < shorter->length && longer->code[at] == shorter->code[at]) {
        at++;
    }
    if (at == longer->length) {
        return SAME;
    }
    CU_ASSERT_FATAL(extra <= 1 && child->code[at < child->length ? at : 0] < SK_COMMANDS);
    CU_ASSERT(!memcmp(longer->code + at + 1, shorter->code + at + !extra, longer->length - at - 1));
    return CHANGED + (int)child->length - (int)parent->length;
}

/* Checks each outcome's count within four standard errors. Returns the commands seen, a bit each.
 */
static uint64_t breed(const char *code, const char *settings, const double shares[OUTCOMES])
{
    scene s = scene_open(code, settings);
    sk_creature parent = sk_creature_at(s.population, 0), child = scene_add(&s, EAST, OWN, code);
    const sk_program_mind *mind = child.mind;
    int counts[OUTCOMES] = {0};
    uint64_t seen = 0;
    for (int i = 0; i < BIRTHS; i++) {
        sk_creature_inherit(s.population, child, &parent, NULL, sk_creature_stream(s.population));
        int outcome = edit_between(s.mind, mind);
        counts[outcome]++;
        CU_ASSERT_EQUAL(mind->id == s.mind->id, outcome == SAME);
        seen |= UINT64_C(1) << mind->code[mind->length - 1];
    }
    for (int i = 0; i < OUTCOMES; i++) {
        double mean = BIRTHS * shares[i];
        CU_ASSERT_DOUBLE_EQUAL(counts[i], mean, 4 * sqrt(mean * (1 - shares[i])));
    }
    fixture_close(s.world);
    return seen;
}

TEST(one_child_in_ten_has_a_command_substituted_inserted_or_deleted)
{
    breed("TO0 ENE REP", "", (double[]){0.1 / 3, 0.1 / 3, 0.1 / 3, 0.9});
}

TEST(the_species_mutation_scales_that_chance_and_any_command_can_arise)
{
    breed("TO0 ENE REP", "'mutation': 0,", (double[]){0, 0, 0, 1});
    uint64_t seen = breed("TO0 ENE REP", "'mutation': 10,", (double[]){1. / 3, 1. / 3, 1. / 3, 0});
    CU_ASSERT_EQUAL(seen, (UINT64_C(1) << SK_ORIGINAL_COMMANDS) - 1);
}

TEST(mutation_writes_the_commands_for_threats_only_where_there_are_any_to_tell)
{
    uint64_t seen = breed("LFT CC1 REP", "'mutation': 10, 'wary': true,",
                          (double[]){1. / 3, 1. / 3, 1. / 3, 0});
    CU_ASSERT_EQUAL(seen & ~(UINT64_C(1) << SK_CC1), (UINT64_C(1) << SK_LFP) - 1);
}

TEST(mutation_never_empties_a_genome_or_makes_it_overlong)
{
    breed("ENE", "'mutation': 10,", (double[]){0, 2. / 3, 1. / 3, 0});
    breed("TO0 ENE REP", "'program': {'max_length': 3, 'mutation_chance': 1},",
          (double[]){1. / 3, 2. / 3, 0, 0});
}

TEST(a_mind_prints_as_mnemonics_and_survives_packing)
{
    scene s = scene_open("TO3 WME TO7 IMM NOP", "");
    scene_turn(&s);
    uint32_t id = s.mind->id;
    fixture_reload(s.world);
    sk_buffer line = {0};
    sk_creature_print(s.world->population, 0, &line);
    ASSERT_CONTAINS(line.data, "\"genome\":{\"code\":\"TO3 WME TO7 IMM NOP\"},"
                               "\"learned\":{\"reg\":7,\"mem\":3,\"position\":4},"
                               "\"state\":{\"immune\":true}");
    CU_ASSERT_EQUAL(((sk_program_mind *)sk_mind_at(s.world->population, 0))->id, id);
    sk_buffer_free(&line);
    fixture_close(s.world);
}

TEST(unpacking_refuses_what_the_interpreter_could_not_run)
{
    /* A length, two commands, `reg`, `mem` and the position. */
    static const uint8_t good[] = {2, 0, 0, 0, SK_IMM, SK_NOP, 8, 8, 1, 0};
    static const uint8_t faults[][2] = {{0, 2}, {0, 0}, {0, 65}, {4, SK_COMMANDS},
                                        {6, 9}, {7, 9}, {8, 2}};
    scene s = scene_open("NOP", "");
    for (size_t i = 0; i < SK_COUNT(faults); i++) {
        uint8_t bytes[128] = {0};
        memcpy(bytes, good, sizeof good);
        bytes[faults[i][0]] = faults[i][1];
        sk_codec codec;
        sk_error error;
        sk_codec_unpack(&codec, bytes, sizeof bytes, &error);
        sk_mind_visit(s.population->species, s.mind, SK_GENOME, &codec);
        sk_mind_visit(s.population->species, s.mind, SK_LEARNED, &codec);
        CU_ASSERT_EQUAL(codec.failed, i > 0);
    }
    fixture_close(s.world);
}

TEST(forgetting_resets_the_registers_and_the_position)
{
    scene s = scene_open("TO3 WME IMM NOP", "");
    scene_turn(&s);
    sk_creature_forget(s.population->species, sk_creature_at(s.population, 0), NULL);
    CU_ASSERT(s.mind->reg == 0 && s.mind->mem == 0 && s.mind->position == 0);
    CU_ASSERT(s.mind->immune && scene_code_is(s.mind, "TO3 WME IMM NOP"));
    fixture_close(s.world);
}

TEST(the_report_gives_lengths_diversity_and_shares_of_energy)
{
    scene s = scene_open("ENE TO2 ATK", "");
    scene_add(&s, EAST, OWN, "NOP");
    scene_add(&s, SOUTH, OWN, "NOP");
    scene_add(&s, WEST, OWN, "NOP NOP NOP NOP NOP");
    scene_turn(&s);
    scene_turn(&s);
    double values[SK_MOST_STATISTICS] = {0};
    sk_kind_program.report(s.population, values);
    CU_ASSERT(values[SK_PROGRAM_GENOME_LENGTH] == 2.5 && values[SK_PROGRAM_LONGEST_GENOME] == 5);
    CU_ASSERT(values[SK_PROGRAM_GENOTYPES] == 3 && values[SK_PROGRAM_DIVERSITY] == 1 - 6. / 16);
    CU_ASSERT_DOUBLE_EQUAL(values[SK_PROGRAM_SUN_SHARE], 4. / 44, 1e-12);
    CU_ASSERT_DOUBLE_EQUAL(values[SK_PROGRAM_ATTACK_SHARE], 40. / 44, 1e-12);
    const sk_statistic *statistics = s.population->species->statistics;
    CU_ASSERT_STRING_EQUAL(statistics[SK_IF0].name, "program_use_if0");
    CU_ASSERT_STRING_EQUAL(statistics[SK_PROGRAM_DIVERSITY].name, "program_diversity");
    fixture_close(s.world);
}

TEST(division_that_makes_energy_or_can_never_happen_is_refused)
{
    const char *start = "{'islands': {'count': 1}, 'species': {'a': {'kind': 'program', 'program':";
    ASSERT_CONTAINS(fixture_refusal("%s {'newborn_energy': 51}}}}", start),
                    "species.a.program.newborn_energy: 51 is above half of division_energy, 100");
    ASSERT_CONTAINS(fixture_refusal("%s {'division_energy': 1000}}}}", start),
                    "species.a.program.division_energy: 1000 is not below energy.capacity");
}
