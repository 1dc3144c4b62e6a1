/* The ten searches and the ten checks. */
#include <stdio.h>
#include <string.h>

#include "scene.h"

/* A neighbour of a subject that has three commands and is 10 ticks old. */
typedef struct {
    uint8_t ground;
    uint32_t species;
    const char *code; /* "" for the subject's own */
    uint32_t age;     /* 0 for nobody */
    const char *passes;
} neighbour;

/* Each question is named by the last two letters that its search and its check share. */
static const neighbour NEIGHBOURS[] = {
    {0, OWN, NULL, 0, "FN"},
    {SK_WATER, OWN, NULL, 0, ""},
    {SK_ROCK, OWN, NULL, 0, ""},
    {0, OWN, "", 10, "FF FE EI"},
    {0, OWN, "NOP NOP NOP", 9, "FF FE DI FY"},
    {0, OWN, "NOP NOP", 11, "FF FD FS DI FO"},
    {0, OWN, "NOP NOP NOP NOP", 10, "FF FD FB DI"},
    {0, COUSIN, "", 11, "FF FE EI FO"},
    {0, COUSIN, "NOP NOP NOP NOP", 9, "FF FD FB DI FY"},
    {0, BLOCKS, NULL, 9, "FF FD FS DI FY"},
    {0, BLOCKS, NULL, 11, "FF FD FS DI FO"},
};

/* Runs a command with rock all round but for one neighbour, and returns `reg`. */
static unsigned answer(sk_command command, const neighbour *other, unsigned place, unsigned reg)
{
    char code[16];
    snprintf(code, sizeof code, "%s EOT EOT", sk_mnemonics[command]);
    scene s = scene_open(code, "");
    for (unsigned around = 1; around < SK_PLACES; around++) {
        s.grid->content[scene_cell(&s, around)] = around == place ? other->ground : SK_ROCK;
    }
    if (other->age > 0) {
        const char *theirs = other->code && !*other->code ? code : other->code;
        scene_add(&s, place, other->species, theirs).body->age = other->age;
    }
    s.mind->reg = (uint8_t)reg;
    scene_turn(&s);
    reg = s.mind->reg;
    fixture_close(s.world);
    return reg;
}

static void ask_of_every_neighbour(sk_command first, sk_command last, bool aimed)
{
    for (sk_command command = first; command <= last; command++) {
        for (size_t i = 0; i < SK_COUNT(NEIGHBOURS); i++) {
            unsigned place = 1 + (command + i) % SK_DIRECTIONS;
            unsigned reg = aimed ? place : place % SK_DIRECTIONS + 1;
            bool passes = strstr(NEIGHBOURS[i].passes, sk_mnemonics[command] + 1);
            CU_ASSERT_EQUAL(answer(command, &NEIGHBOURS[i], place, reg), passes ? place : 0);
        }
    }
}

TEST(each_search_finds_the_place_that_passes_or_gives_0)
{
    ask_of_every_neighbour(SK_LFN, SK_LFO, false);
}

TEST(each_check_keeps_reg_only_if_its_place_passes)
{
    ask_of_every_neighbour(SK_CFN, SK_CFO, true);
}

TEST(a_check_of_place_0_leaves_0)
{
    for (sk_command command = SK_CFN; command <= SK_CFO; command++) {
        CU_ASSERT_EQUAL(answer(command, &NEIGHBOURS[0], NORTH, 0), 0);
        CU_ASSERT_EQUAL(answer(command, &NEIGHBOURS[5], NORTH, 0), 0);
    }
}

/* East is first from seven of the eight starts. */
TEST(a_search_goes_clockwise_from_a_random_start)
{
    scene s = scene_open("LFF", "");
    scene_add(&s, EAST, OWN, "NOP");
    scene_add(&s, SOUTH_EAST, OWN, "NOP");
    int counts[SK_PLACES] = {0};
    for (int i = 0; i < 8000; i++) {
        scene_turn(&s);
        counts[s.mind->reg]++;
    }
    CU_ASSERT_EQUAL(counts[EAST] + counts[SOUTH_EAST], 8000);
    CU_ASSERT_DOUBLE_EQUAL(counts[SOUTH_EAST], 1000, 4 * 30);
    fixture_close(s.world);
}

TEST(a_search_does_not_find_one_who_has_left)
{
    scene s = scene_open("LDI", "");
    scene_add(&s, EAST, OWN, "TO2 MOV");
    scene_turn(&s);
    CU_ASSERT_EQUAL(s.mind->reg, EAST);
    scene_turn_of(&s, EAST);
    scene_turn(&s);
    CU_ASSERT_EQUAL(s.mind->reg, 0);
    fixture_close(s.world);
}

static bool finds_the_same_id(const char *settings, const char *other)
{
    scene s = scene_open("LEI EOT NOP NOP", settings);
    scene_add(&s, EAST, OWN, other);
    scene_turn(&s);
    bool found = s.mind->reg == EAST;
    fixture_close(s.world);
    return found;
}

TEST(an_id_is_that_of_the_first_commands)
{
    const char *three = "'program': {'id_length': 3},";
    CU_ASSERT(finds_the_same_id(three, "LEI EOT NOP ATK ATK"));
    CU_ASSERT(!finds_the_same_id(three, "LEI EOT ATK NOP"));
    CU_ASSERT(!finds_the_same_id("", "LEI EOT NOP ATK"));
}

TEST(the_wary_take_programs_of_another_species_for_a_threat)
{
    for (int wary = 0; wary < 2; wary++) {
        scene s = scene_open("LFT EOT", wary ? "'wary': true," : "");
        scene_add(&s, NORTH, OWN, "EOT");
        scene_add(&s, SOUTH, BLOCKS, NULL);
        scene_add(&s, WEST, COUSIN, "EOT");
        scene_turn(&s);
        CU_ASSERT_EQUAL(s.mind->reg, wary ? WEST : HERE);
        fixture_close(s.world);
    }
}
