/* The commands that change the island or a neighbour. */
#include <string.h>

#include "kinds/program/turn.h"
#include "world/birth.h"
#include "world/creature.h"
#include "world/energy.h"
#include "world/moves.h"

static uint32_t cell_at(const sk_turn *turn, unsigned place)
{
    return sk_neighbour(&turn->island->grid, turn->body->cell, place);
}

/* The creature on a cell, unless that is this one: a tiny island wraps round to itself. */
static bool has_another(const sk_turn *turn, uint32_t cell)
{
    return (turn->island->grid.content[cell] & SK_CREATURE) && cell != turn->body->cell;
}

static void update_face(const sk_turn *turn, uint32_t cell)
{
    sk_faces_update(turn->faces, turn->population, cell);
}

static void die(const sk_turn *turn, sk_cause cause)
{
    sk_kill(turn->population, turn->slot, cause);
    update_face(turn, turn->body->cell);
}

static void move_to(const sk_turn *turn, uint32_t cell)
{
    uint32_t from = turn->body->cell;
    sk_relocate(turn->population, turn->slot, cell);
    update_face(turn, from);
    update_face(turn, cell);
}

/* False if that took its last energy. It dies at once, or the sun could revive it. */
static bool pay(const sk_turn *turn, uint32_t cost)
{
    sk_spend(turn->body, cost);
    if (turn->body->energy == 0) {
        die(turn, SK_STARVATION);
    }
    return turn->body->energy > 0;
}

void sk_turn_feed(const sk_turn *turn, unsigned place)
{
    uint32_t cell = cell_at(turn, place);
    if (has_another(turn, cell)) {
        sk_ref other = turn->island->grid.occupant[cell];
        sk_gain(sk_ref_population(turn->island, other), sk_ref_body(turn->island, other),
                turn->program->sun_energy);
        turn->population->counters[SK_PROGRAM_SUN_ENERGY] += turn->program->sun_energy;
    }
}

bool sk_turn_move(sk_turn *turn, unsigned place)
{
    uint32_t cell = cell_at(turn, place);
    if (!sk_cell_is_free(&turn->island->grid, cell) || turn->steps_left == 0) {
        return true;
    }
    turn->steps_left--;
    move_to(turn, cell);
    turn->body->activity = SK_MOVING;
    return pay(turn, turn->program->cost_of_move);
}

void sk_turn_attack(const sk_turn *turn, unsigned place)
{
    if (!pay(turn, turn->program->cost_of_attack)) {
        return;
    }
    sk_population *population = turn->population;
    const sk_grid *grid = &turn->island->grid;
    uint32_t cell = cell_at(turn, place);
    turn->body->activity = SK_ATTACKING;
    if (has_another(turn, cell)) {
        sk_ref victim = grid->occupant[cell];
        bool feeds = turn->program->prey >> sk_ref_species(victim) & 1;
        int32_t taken =
            sk_attack(population, turn->slot, victim, turn->program->attack_energy, feeds);
        population->counters[SK_PROGRAM_ATTACK_ENERGY] += feeds ? taken : 0;
    }
    if (sk_cell_is_free(grid, cell)) {
        move_to(turn, cell);
        if (population->species->plant_diet && sk_plant_suits(population, turn->slot, cell)) {
            sk_eat(population, turn->slot, cell);
            update_face(turn, cell); /* poison may have killed it */
        }
    }
}

static void rewrite(const sk_turn *turn, sk_population *hosts, uint32_t slot)
{
    sk_program_mind *host = sk_mind_at(hosts, slot);
    memcpy(host->code, turn->mind->code, turn->mind->length);
    host->length = turn->mind->length;
    host->position = 0;
    sk_creature_settle(hosts->species, sk_creature_at(hosts, slot));
    sk_log_rewrite(hosts, slot, turn->population->living.lives[turn->slot].id);
    turn->population->counters[SK_PROGRAM_INFECTIONS]++;
}

static bool is_same_code(const sk_program_mind *a, const sk_program_mind *b)
{
    return a->id == b->id && a->length == b->length && memcmp(a->code, b->code, a->length) == 0;
}

bool sk_turn_infect(const sk_turn *turn, unsigned place)
{
    uint32_t cell = cell_at(turn, place);
    const sk_program_mind *host = has_another(turn, cell) ? sk_turn_mind_on(turn, cell) : NULL;
    if (!host || is_same_code(host, turn->mind)) {
        return false;
    }
    sk_ref ref = turn->island->grid.occupant[cell];
    sk_population *hosts = sk_ref_population(turn->island, ref);
    const sk_program *limits = hosts->species->settings;
    if (host->immune) {
        turn->population->counters[SK_PROGRAM_INFECTIONS_RESISTED]++;
    } else if (turn->mind->length <= (uint32_t)limits->max_length &&
               sk_random_chance(sk_creature_stream(turn->population),
                                turn->program->infection_chance)) {
        rewrite(turn, hosts, sk_ref_slot(ref));
        update_face(turn, cell);
        return true;
    }
    return false;
}

void sk_turn_divide(const sk_turn *turn)
{
    sk_population *population = turn->population;
    if (!sk_has_room(population)) {
        return; /* births are barred, so nobody dies for want of room either */
    }
    uint32_t cell =
        sk_free_neighbour(&turn->island->grid, turn->body->cell, sk_creature_stream(population));
    if (cell == SK_NO_CELL) {
        die(turn, SK_CROWDING);
    } else if (sk_bear(population, turn->slot, SK_NO_SLOT, cell, turn->program->newborn_energy) !=
               SK_NO_SLOT) {
        turn->body->energy = turn->program->newborn_energy;
        update_face(turn, cell);
    }
}

/* Where all are of its species, it stands in for an empty cell, so that no branch waits on which
 * are full. Its own `reg` is written again when its turn ends. */
static void inform_kin(const sk_turn *turn, unsigned reg)
{
    const sk_grid *grid = &turn->island->grid;
    const sk_pool living = turn->population->living;
    const uint8_t *content = grid->content;
    const uint32_t *occupant = grid->occupant;
    uint32_t here = turn->body->cell;
    const uint32_t *steps = grid->steps[grid->edge[here]];
#pragma GCC unroll 8
    for (unsigned direction = 0; direction < SK_DIRECTIONS; direction++) {
        uint32_t full = content[here + steps[direction]] / SK_CREATURE;
        sk_ref ref = occupant[here + (steps[direction] & -full)];
        sk_program_mind *other = sk_pool_at(&living, sk_ref_slot(ref)).mind;
        other->reg = (uint8_t)reg;
    }
}

void sk_turn_inform(const sk_turn *turn, unsigned reg)
{
    if (turn->faces.ids) {
        inform_kin(turn, reg);
        return;
    }
    for (unsigned place = 1; place < SK_PLACES; place++) {
        uint32_t cell = cell_at(turn, place);
        sk_program_mind *other = has_another(turn, cell) ? sk_turn_mind_on(turn, cell) : NULL;
        if (other) {
            other->reg = (uint8_t)reg;
        }
    }
}
