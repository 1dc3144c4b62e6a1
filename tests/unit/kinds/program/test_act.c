/* Turns, registers, jumps and signals. */
#include <stdio.h>
#include <string.h>

#include "scene.h"

typedef struct {
    unsigned reg, mem, position;
    bool immune;
} outcome;

/* What one turn leaves, from these registers. */
static outcome after(const char *code, unsigned reg, unsigned mem)
{
    scene s = scene_open(code, "");
    s.mind->reg = (uint8_t)reg;
    s.mind->mem = (uint8_t)mem;
    scene_turn(&s);
    outcome mind = {s.mind->reg, s.mind->mem, s.mind->position, s.mind->immune};
    fixture_close(s.world);
    return mind;
}

TEST(six_commands_end_the_turn_and_each_use_is_counted)
{
    CU_ASSERT_EQUAL(SK_ORIGINAL_COMMANDS, 53);
    for (int command = 0; command < SK_COMMANDS; command++) {
        bool ends = strstr("ENE ATK REP EOT VIR IMM", sk_mnemonics[command]);
        char code[32];
        snprintf(code, sizeof code, "%s EOT EOT EOT EOT", sk_mnemonics[command]);
        for (unsigned reg = 0; reg <= EAST; reg += EAST) {
            scene s = scene_open(code, "");
            s.mind->reg = (uint8_t)reg;
            CU_ASSERT_EQUAL(scene_turn(&s), ends ? 1 : 2);
            CU_ASSERT_EQUAL(s.population->counters[sk_program_use_of(command)], 1);
            fixture_close(s.world);
        }
    }
}

TEST(a_turn_resumes_where_the_last_ended_and_wraps)
{
    scene s = scene_open("TO1 EOT TO2 NOP EOT TO3", "");
    CU_ASSERT(scene_turn(&s) == 2 && s.mind->reg == 1 && s.mind->position == 2);
    CU_ASSERT(scene_turn(&s) == 3 && s.mind->reg == 2 && s.mind->position == 5);
    CU_ASSERT(scene_turn(&s) == 3 && s.mind->reg == 1 && s.mind->position == 2);
    fixture_close(s.world);
}

TEST(a_turn_ends_after_as_many_commands_as_the_genome_is_long)
{
    scene s = scene_open("TO1 GOB EOT EOT EOT", "");
    CU_ASSERT_EQUAL(scene_turn(&s), 5);
    CU_ASSERT_EQUAL(s.population->counters[SK_GOB], 4);
    CU_ASSERT_EQUAL(s.mind->position, 1);
    fixture_close(s.world);
}

TEST(nop_and_eot_change_nothing)
{
    scene s = scene_open("NOP EOT", "");
    s.mind->reg = 3;
    s.mind->mem = 4;
    uint64_t before = fixture_digest(s.world);
    scene_turn(&s);
    CU_ASSERT_EQUAL(fixture_digest(s.world), before);
    fixture_close(s.world);
}

TEST(to0_to_to8_set_reg)
{
    for (unsigned value = 0; value < SK_PLACES; value++) {
        char code[8];
        snprintf(code, sizeof code, "TO%u", value);
        outcome mind = after(code, (value + 1) % SK_PLACES, 7);
        CU_ASSERT(mind.reg == value && mind.mem == 7);
    }
}

TEST(trn_trr_and_trl_turn_any_place_but_0)
{
    static const uint8_t opposite[] = {0, 5, 6, 7, 8, 1, 2, 3, 4};
    static const uint8_t right[] = {0, 2, 3, 4, 5, 6, 7, 8, 1};
    static const uint8_t left[] = {0, 8, 1, 2, 3, 4, 5, 6, 7};
    for (unsigned reg = 0; reg < SK_PLACES; reg++) {
        CU_ASSERT_EQUAL(after("TRN", reg, 0).reg, opposite[reg]);
        CU_ASSERT_EQUAL(after("TRR", reg, 0).reg, right[reg]);
        CU_ASSERT_EQUAL(after("TRL", reg, 0).reg, left[reg]);
    }
}

TEST(swp_wme_and_rme_move_values_between_reg_and_mem)
{
    outcome swapped = after("SWP", 3, 8), written = after("WME", 3, 8);
    outcome read = after("RME", 3, 8);
    CU_ASSERT(swapped.reg == 8 && swapped.mem == 3);
    CU_ASSERT(written.reg == 3 && written.mem == 3);
    CU_ASSERT(read.reg == 8 && read.mem == 8);
}

TEST(rnd_gives_0_to_8_evenly)
{
    scene s = scene_open("RND", "");
    int counts[UINT8_MAX + 1] = {0};
    for (int i = 0; i < 9000; i++) {
        scene_turn(&s);
        counts[s.mind->reg]++;
    }
    for (int value = 0; value < SK_PLACES; value++) {
        CU_ASSERT_DOUBLE_EQUAL(counts[value], 1000, 4 * 30);
    }
    CU_ASSERT_EQUAL(counts[SK_PLACES], 0);
    fixture_close(s.world);
}

TEST(if0_ifn_ife_and_ifd_guard_the_next_command)
{
    CU_ASSERT(after("IF0 IMM EOT", 0, 2).immune && !after("IF0 IMM EOT", 2, 2).immune);
    CU_ASSERT(after("IFN IMM EOT", 2, 2).immune && !after("IFN IMM EOT", 0, 2).immune);
    CU_ASSERT(after("IFE IMM EOT", 2, 2).immune && !after("IFE IMM EOT", 0, 2).immune);
    CU_ASSERT(after("IFD IMM EOT", 0, 2).immune && !after("IFD IMM EOT", 2, 2).immune);
}

TEST(a_skipped_command_is_not_counted_and_a_skip_wraps)
{
    scene s = scene_open("IMM EOT IFN", "");
    s.mind->position = 2;
    CU_ASSERT_EQUAL(scene_turn(&s), 2);
    CU_ASSERT(s.population->counters[SK_IMM] == 0 && s.population->counters[SK_EOT] == 1);
    fixture_close(s.world);
}

/* The turn ends at the EOT that the jump reaches, so the position is one past that. */
TEST(gof_and_gob_jump_reg_commands_from_the_next_and_wrap)
{
    CU_ASSERT_EQUAL(after("GOF EOT EOT EOT EOT", 0, 0).position, 2);
    CU_ASSERT_EQUAL(after("GOF EOT EOT EOT EOT", 2, 0).position, 4);
    CU_ASSERT_EQUAL(after("GOF EOT EOT EOT EOT", 6, 0).position, 3);
    CU_ASSERT_EQUAL(after("GOB EOT EOT EOT EOT", 0, 0).position, 2);
    CU_ASSERT_EQUAL(after("GOB EOT EOT EOT EOT", 3, 0).position, 4);
    CU_ASSERT_EQUAL(after("GOB EOT EOT EOT EOT", 8, 0).position, 4);
    CU_ASSERT_EQUAL(after("GOB", 8, 0).position, 0);
}

TEST(wsi_leaves_a_signal_that_rsi_reads_in_the_same_cell)
{
    scene s = scene_open("TO7 WSI TO2 MOV RSI EOT", "");
    scene_turn(&s);
    CU_ASSERT(s.grid->mark[scene_cell(&s, HERE)] == 7 && s.mind->reg == 0);
    const sk_program_mind *reader = scene_add(&s, HERE, COUSIN, "RSI").mind;
    scene_turn_of(&s, HERE);
    CU_ASSERT_EQUAL(reader->reg, 7);
    s.grid->mark[scene_cell(&s, HERE)] = 255; /* as another kind may write */
    scene_turn_of(&s, HERE);
    CU_ASSERT_EQUAL(reader->reg, 255 % 9);
    fixture_close(s.world);
}

TEST(a_program_pays_no_upkeep_and_dies_at_200_ticks)
{
    scene s = scene_open("NOP", "");
    fixture_tick(s.world, 189);
    CU_ASSERT(s.population->living.count == 1 && s.body->energy == 50);
    fixture_tick(s.world, 1);
    CU_ASSERT_EQUAL(s.population->tallies.deaths[SK_OLD_AGE], 1);
    fixture_close(s.world);
}
