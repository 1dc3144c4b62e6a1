/* The commands that change the island or a neighbour. */

#include "scene.h"

#define SURE_VIRUS "'program': {'infection_chance': 1},"

static void take_turns(const scene *s, int count)
{
    for (int i = 0; i < count; i++) {
        scene_turn(s);
    }
}

TEST(ene_feeds_itself_at_0_and_otherwise_only_a_full_place)
{
    scene s = scene_open("TO0 ENE TO2 ENE TO4 ENE TO6 ENE", "");
    const sk_body *kin = scene_add(&s, EAST, OWN, "NOP").body;
    const sk_body *stranger = scene_add(&s, SOUTH, BLOCKS, NULL).body;
    scene_turn(&s);
    CU_ASSERT(s.body->energy == 54 && kin->energy == 50);
    take_turns(&s, 3);
    CU_ASSERT(s.body->energy == 54 && kin->energy == 54 && stranger->energy == 54);
    CU_ASSERT_EQUAL(s.population->counters[SK_PROGRAM_SUN_ENERGY], 12);
    fixture_close(s.world);
}

TEST(mov_steps_clockwise_from_north_east_and_0_is_nowhere)
{
    for (unsigned place = 0; place < SK_PLACES; place++) {
        scene s = scene_open("MOV", "");
        s.mind->reg = (uint8_t)place;
        scene_turn(&s);
        CU_ASSERT_EQUAL(s.body->cell, scene_cell(&s, place));
        CU_ASSERT_EQUAL(s.body->energy, place ? 49 : 50);
        fixture_close(s.world);
    }
}

TEST(a_blocked_mov_costs_nothing)
{
    scene s = scene_open("TO2 MOV TO4 MOV TO6 MOV", "");
    scene_add(&s, EAST, OWN, "NOP");
    s.grid->content[scene_cell(&s, SOUTH)] = SK_WATER;
    s.grid->content[scene_cell(&s, WEST)] = SK_ROCK;
    scene_turn(&s);
    CU_ASSERT(s.body->cell == scene_cell(&s, HERE) && s.body->energy == 50);
    fixture_close(s.world);
}

TEST(spending_the_last_energy_kills_at_once)
{
    static const char *const codes[] = {"TO6 MOV TO0 ENE", "TO2 ATK"};
    for (size_t i = 0; i < SK_COUNT(codes); i++) {
        scene s = scene_open(codes[i], "");
        const sk_body *victim = scene_add(&s, EAST, OWN, "NOP").body;
        s.body->energy = 1;
        CU_ASSERT_EQUAL(scene_turn(&s), 2);
        CU_ASSERT(s.population->tallies.deaths[SK_STARVATION] == 1 && victim->energy == 50);
        CU_ASSERT_EQUAL(scene_turn(&s), 0);
        fixture_close(s.world);
    }
}

TEST(atk_takes_up_to_40_and_moves_in_only_if_the_victim_dies)
{
    scene s = scene_open("TO2 ATK", "");
    const sk_body *victim = scene_add(&s, EAST, OWN, "NOP").body;
    scene_turn(&s);
    CU_ASSERT(s.body->energy == 50 - 3 + 40 && victim->energy == 10);
    CU_ASSERT_EQUAL(s.body->cell, scene_cell(&s, HERE));
    scene_turn(&s);
    CU_ASSERT(s.body->energy == 87 - 3 + 10 && s.body->cell == scene_cell(&s, EAST));
    CU_ASSERT_EQUAL(s.population->tallies.deaths[SK_ATTACK], 1);
    CU_ASSERT_EQUAL(s.population->counters[SK_PROGRAM_ATTACK_ENERGY], 50);
    fixture_close(s.world);
}

TEST(atk_is_free_at_0_wasted_on_rock_and_a_step_to_an_empty_place)
{
    scene s = scene_open("TO0 ATK TO4 ATK TO2 ATK", "");
    s.grid->content[scene_cell(&s, SOUTH)] = SK_ROCK;
    scene_turn(&s);
    CU_ASSERT_EQUAL(s.body->energy, 50);
    scene_turn(&s);
    CU_ASSERT(s.body->energy == 47 && s.body->cell == scene_cell(&s, HERE));
    scene_turn(&s);
    CU_ASSERT(s.body->energy == 44 && s.body->cell == scene_cell(&s, EAST));
    fixture_close(s.world);
}

static int32_t gain_from(uint32_t species, const char *settings)
{
    scene s = scene_open("TO2 ATK", settings);
    const sk_body *victim = scene_add(&s, EAST, species, species == BLOCKS ? NULL : "NOP").body;
    scene_turn(&s);
    CU_ASSERT_EQUAL(victim->energy, 10);
    int32_t gain = s.body->energy - 47;
    CU_ASSERT_EQUAL(s.population->counters[SK_PROGRAM_ATTACK_ENERGY], gain);
    fixture_close(s.world);
    return gain;
}

TEST(atk_wounds_anyone_but_feeds_only_on_programs_and_what_it_eats)
{
    const char *choosy = "'eats': ['b'], 'program': {'eats_programs': false},";
    CU_ASSERT_EQUAL(gain_from(COUSIN, ""), 40);
    CU_ASSERT_EQUAL(gain_from(BLOCKS, ""), 0);
    CU_ASSERT_EQUAL(gain_from(BLOCKS, "'eats': ['c'],"), 40);
    CU_ASSERT_EQUAL(gain_from(COUSIN, choosy), 40);
    CU_ASSERT_EQUAL(gain_from(OWN, choosy), 0);
}

TEST(atk_eats_a_plant_only_if_it_is_in_the_diet)
{
    for (int eats = 0; eats < 2; eats++) {
        scene s = scene_open("TO2 ATK", eats ? "'eats': ['berry']," : "");
        sk_plant_add(s.world->island, scene_cell(&s, EAST), 0);
        scene_turn(&s);
        CU_ASSERT_EQUAL(s.body->energy, 47 + 60 * eats);
        CU_ASSERT_EQUAL(s.population->tallies.meals[0], eats);
        fixture_close(s.world);
    }
}

TEST(rep_divides_above_100_into_25_each_and_the_child_starts_afresh)
{
    scene s = scene_open("TO5 WME REP NOP", "'mutation': 0,");
    s.body->energy = 100;
    scene_turn(&s);
    CU_ASSERT(s.population->living.count == 1 && s.body->energy == 100);
    s.body->energy = 101;
    scene_turn(&s);
    CU_ASSERT_EQUAL_FATAL(s.population->living.count, 2);
    sk_creature child = sk_creature_at(s.population, 1);
    const sk_program_mind *mind = child.mind;
    CU_ASSERT(s.body->energy == 25 && child.body->energy == 25 && s.body->age == 10);
    CU_ASSERT_EQUAL(sk_cell_distance(s.grid, s.body->cell, child.body->cell), 1);
    CU_ASSERT(scene_code_is(mind, "TO5 WME REP NOP") && mind->id == s.mind->id);
    CU_ASSERT(mind->reg == 0 && mind->mem == 0 && mind->position == 0);
    fixture_close(s.world);
}

TEST(rep_with_enough_energy_and_no_empty_place_kills)
{
    scene s = scene_open("REP", "");
    s.grid->content[scene_cell(&s, NORTH)] = SK_WATER;
    for (unsigned place = 1; place < NORTH; place++) {
        scene_add(&s, place, OWN, "NOP");
    }
    scene_turn(&s);
    CU_ASSERT_FALSE(sk_is_gone(s.body));
    s.body->energy = 101;
    s.world->config.plan.model.species[OWN].most_young = 0; /* unless births are barred */
    scene_turn(&s);
    CU_ASSERT(!sk_is_gone(s.body) && s.body->energy == 101);
    s.world->config.plan.model.species[OWN].most_young = 1;
    scene_turn(&s);
    CU_ASSERT(sk_is_gone(s.body) && s.population->tallies.deaths[SK_CROWDING] == 1);
    fixture_close(s.world);
}

TEST(inf_sets_reg_in_every_neighbouring_program)
{
    scene s = scene_open("TO6 INF", "");
    const sk_program_mind *kin = scene_add(&s, NORTH, OWN, "NOP").mind;
    const sk_program_mind *cousin = scene_add(&s, NORTH_EAST, COUSIN, "NOP").mind;
    const sk_program_mind *far = sk_mind_at(s.population, fixture_add(s.world, OWN, 6, 4));
    scene_turn(&s);
    CU_ASSERT(kin->reg == 6 && cousin->reg == 6 && kin->mem == 0 && far->reg == 0);
    fixture_close(s.world);
}

TEST(vir_rewrites_a_neighbour_and_the_log_names_the_donor)
{
    scene s = scene_open("TO2 VIR", SURE_VIRUS);
    sk_creature host = scene_add(&s, EAST, COUSIN, "TO5 NOP EOT NOP");
    const sk_program_mind *mind = host.mind;
    scene_turn_of(&s, EAST);
    s.world->island->logs_descent = true;
    take_turns(&s, 2); /* the second finds its own code there */
    CU_ASSERT(scene_code_is(mind, "TO2 VIR") && mind->id == s.mind->id);
    CU_ASSERT(mind->position == 0 && mind->reg == 5 && host.body->energy == 50);
    CU_ASSERT_EQUAL(s.population->counters[SK_PROGRAM_INFECTIONS], 1);
    CU_ASSERT_EQUAL_FATAL(s.world->island->log.descents.size, sizeof(sk_descent));
    const sk_descent *line = (const sk_descent *)s.world->island->log.descents.data;
    CU_ASSERT(line->origin == SK_REWRITTEN && line->id == host.life->id);
    CU_ASSERT(line->mother == s.population->living.lives[0].id && line->species == COUSIN);
    fixture_close(s.world);
}

TEST(vir_leaves_alone_other_kinds_empty_places_and_hosts_too_small_for_it)
{
    scene s = scene_open("TO0 VIR TO2 VIR TO4 VIR TO6 VIR", SURE_VIRUS);
    scene_add(&s, EAST, BLOCKS, NULL);
    scene_add(&s, SOUTH, COUSIN, "NOP");
    scene_add(&s, NORTH, OWN, "NOP");
    s.mind->reg = WEST; /* as the four turns leave it */
    uint64_t before = fixture_digest(s.world);
    take_turns(&s, 4);
    CU_ASSERT_EQUAL(fixture_digest(s.world), before);
    fixture_close(s.world);
}

TEST(imm_protects_until_the_next_turn)
{
    scene s = scene_open("TO2 VIR", SURE_VIRUS);
    const sk_program_mind *host = scene_add(&s, EAST, OWN, "IMM EOT").mind;
    scene_turn_of(&s, EAST);
    take_turns(&s, 2);
    CU_ASSERT(scene_code_is(host, "IMM EOT"));
    CU_ASSERT_EQUAL(s.population->counters[SK_PROGRAM_INFECTIONS_RESISTED], 2);
    scene_turn_of(&s, EAST);
    scene_turn(&s);
    CU_ASSERT(scene_code_is(host, "TO2 VIR"));
    fixture_close(s.world);
}

TEST(vir_succeeds_with_the_set_chance)
{
    scene s = scene_open("TO2 VIR", "'program': {'infection_chance': 0.25},");
    sk_creature host = scene_add(&s, EAST, OWN, "NOP");
    for (int i = 0; i < 4000; i++) {
        ((sk_program_mind *)host.mind)->code[0] = SK_NOP;
        sk_program_settle(s.population->species, host);
        scene_turn(&s);
    }
    CU_ASSERT_DOUBLE_EQUAL(s.population->counters[SK_PROGRAM_INFECTIONS], 1000, 4 * 28);
    fixture_close(s.world);
}
