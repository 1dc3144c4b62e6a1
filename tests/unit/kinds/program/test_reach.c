/* How far a turn goes, where tiles bound it. */
#include "scene.h"

#define NINE_STEPS "TO2 MOV MOV MOV MOV MOV MOV MOV MOV MOV "

/* How far east of the middle a turn ends, on a torus of nine columns. */
static int32_t walked(const char *code, int32_t reach)
{
    scene s = scene_open(code, "");
    s.world->island->reach = reach;
    scene_turn(&s);
    int32_t steps = (sk_cell_point(s.grid, s.body->cell).x + 5) % 9;
    fixture_close(s.world);
    return steps;
}

TEST(steps_stop_one_cell_short_of_the_reach_which_an_attack_takes)
{
    CU_ASSERT_EQUAL(walked(NINE_STEPS "EOT", 8), 7);
    CU_ASSERT_EQUAL(walked(NINE_STEPS "ATK", 8), 8);
    CU_ASSERT_EQUAL(walked(NINE_STEPS "MOV MOV", INT32_MAX), 11 % 9);
}

TEST(a_step_past_the_bound_is_free_and_a_blocked_one_does_not_count)
{
    scene s = scene_open("TO6 MOV MOV TO2 MOV MOV MOV", "");
    scene_add(&s, WEST, OWN, "EOT");
    s.world->island->reach = 3;
    CU_ASSERT_EQUAL(scene_turn(&s), 7);
    CU_ASSERT_EQUAL(s.body->cell, scene_cell(&s, HERE) + 2);
    CU_ASSERT_EQUAL(s.body->energy, 48);
    fixture_close(s.world);
}

TEST(it_asks_for_seven_steps_or_as_many_as_a_genome_can_hold)
{
    scene s = scene_open("EOT", "");
    const sk_species *species = s.world->island->model->species;
    CU_ASSERT_EQUAL(sk_kind_program.reach(&species[OWN], 0, 0), 8);
    CU_ASSERT_EQUAL(sk_kind_program.reach(&species[COUSIN], 0, 0), 5);
    fixture_close(s.world);
}
