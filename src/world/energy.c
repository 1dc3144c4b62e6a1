#include "world/energy.h"

#include "world/cues.h"
#include "world/cues_met.h"
#include "world/diary.h"
#include "world/helpers.h"

void sk_kill(sk_population *population, uint32_t slot, sk_cause cause)
{
    const sk_body *body = sk_body_at(population, slot);
    if (sk_is_gone(body)) {
        return;
    }
    if (body->cell != SK_NO_CELL) {
        sk_stimulate(population->island, body->cell, SK_STIMULUS_DEATH, population->species->index);
    }
    population->tallies.deaths[cause]++;
    SK_DIARY_NOTE(population, slot, SK_DIED, (int32_t)cause);
    sk_population_remove(population, slot);
}

static void digest(sk_population *population, uint32_t slot, int type, int32_t energy)
{
    sk_body *body = sk_body_at(population, slot);
    unsigned age_class = sk_age_class(body->age);
    population->tallies.meals[type]++;
    population->tallies.meals_by_age[age_class]++;
    population->tallies.poison_meals_by_age[age_class] += energy < 0;
    SK_DIARY_NOTE(population, slot, SK_ATE, type, energy);
    body->activity = SK_EATING;
    sk_feel(&body->meal, energy);
    sk_gain(population, body, energy);
    sk_stimulate(population->island, body->cell, SK_STIMULUS_MEAL, population->species->index);
    if (energy < 0 && body->energy == 0) {
        sk_kill(population, slot, SK_POISON);
    }
}

static bool cracks(sk_population *population, uint32_t slot, uint32_t cell)
{
    return !sk_feeding_matters(&population->species->feeding) ||
           sk_feeding_cracks(population, slot, cell);
}

static bool is_puzzle(const sk_island *island, int type)
{
    const sk_plant_type *plant = &island->world.plant_types[type];
    return island->model->cues_of[type] || plant->eaters > 1 || (plant->rule && *plant->rule);
}

static int32_t wrong_meal(sk_population *population, int type, int32_t energy)
{
    population->tallies.wrong_meals[type]++;
    return -(int32_t)(population->island->world.plant_types[type].harm * fabs((double)energy) +
                      0.5);
}

/* Turns what the plant would give into what its eater gets. False if too few help. Harm is not
 * shared. */
static bool try_puzzle(sk_population *population, uint32_t slot, uint32_t cell, int32_t *energy)
{
    sk_island *island = population->island;
    int type = sk_cell_plant(&island->grid, cell);
    const sk_plant_type *plant = &island->world.plant_types[type];
    sk_helpers helpers;
    helpers.count = 0;
    if (plant->eaters > 1 &&
        (helpers = sk_helpers_find(population, slot, cell)).count + 1 < plant->eaters) {
        population->tallies.misses[type]++;
        return false;
    }
    if (island->plants.cues && !sk_cues_judge(population, slot, cell)) {
        *energy = wrong_meal(population, type, *energy);
    } else if (helpers.count > 0 && *energy > 0) {
        *energy = sk_helpers_share(island, &helpers, *energy);
    }
    return true;
}

bool sk_eat(sk_population *population, uint32_t slot, uint32_t cell)
{
    sk_island *island = population->island;
    int type = sk_cell_plant(&island->grid, cell);
    bool jolted =
        (sk_body_at(population, slot)->flags & SK_PUSHED) && !island->world.eat_when_pushed;
    if (jolted || !sk_eats_plant(population->species, type) || !cracks(population, slot, cell)) {
        return false;
    }
    int32_t energy = sk_plant_energy(island, cell);
    if (is_puzzle(island, type) && !try_puzzle(population, slot, cell, &energy)) {
        return false;
    }
    sk_plant_remove(island, cell);
    digest(population, slot, type, energy);
    return true;
}

bool sk_eat_carried(sk_population *population, uint32_t slot)
{
    sk_body *body = sk_body_at(population, slot);
    int type = body->carried - 1;
    if (!sk_eats_plant(population->species, type)) {
        return false;
    }
    body->carried = 0;
    const sk_island *island = population->island;
    int32_t energy = island->world.plant_types[type].energy;
    /* It had no rule where and when it was picked, but may have one here and now. */
    if (island->plants.cues && !sk_rule_holds(island->plants.rules[type], sk_cues_met(body))) {
        energy = wrong_meal(population, type, energy);
    }
    digest(population, slot, type, energy);
    return true;
}

bool sk_pick_up(sk_population *population, uint32_t slot, uint32_t cell)
{
    sk_body *body = sk_body_at(population, slot);
    int type = sk_cell_plant(&population->island->grid, cell);
    if (body->carried || type < 0 || is_puzzle(population->island, type) ||
        !cracks(population, slot, cell)) {
        return false;
    }
    body->carried = (uint8_t)(type + 1);
    sk_plant_remove(population->island, cell);
    return true;
}

bool sk_put_down(sk_population *population, uint32_t slot)
{
    sk_body *body = sk_body_at(population, slot);
    if (!body->carried || sk_cell_plant(&population->island->grid, body->cell) >= 0) {
        return false;
    }
    sk_plant_add(population->island, body->cell, body->carried - 1);
    body->carried = 0;
    return true;
}

int32_t sk_transfer_energy(sk_island *island, sk_ref from, sk_ref to, int32_t amount)
{
    sk_body *giver = sk_ref_body(island, from);
    int32_t moved = (int32_t)sk_min(amount, giver->energy);
    giver->energy -= moved;
    sk_gain(sk_ref_population(island, to), sk_ref_body(island, to), moved);
    return moved;
}

static void note_attack(const sk_population *population, uint32_t slot, sk_ref victim, int32_t lost,
                        bool feeds)
{
    const sk_island *island = population->island;
    int64_t attacker = population->living.lives[slot].id;
    int64_t wounded = sk_ref_population(island, victim)->living.lives[sk_ref_slot(victim)].id;
    int32_t prey = feeds ? (int32_t)sk_ref_species(victim) : -1;
    sk_diary_add(island, attacker, (sk_diary_entry){SK_BIT, prey, lost, wounded});
    sk_diary_add(island, wounded, (sk_diary_entry){SK_WAS_BITTEN, 0, lost, attacker});
}

int32_t sk_attack(sk_population *population, uint32_t slot, sk_ref victim, int32_t damage,
                  bool feeds)
{
    sk_island *island = population->island;
    sk_body *attacker = sk_body_at(population, slot);
    sk_body *body = sk_ref_body(island, victim);
    attacker->activity = SK_ATTACKING;
    if (feeds && sk_is_too_large(population, slot, victim)) {
        return 0;
    }
    int32_t lost = (int32_t)sk_min(damage, body->energy);
    body->energy -= lost;
    sk_feel(&body->wound, lost);
    if (sk_keeps_diary(island)) {
        note_attack(population, slot, victim, lost, feeds);
    }
    if (feeds) {
        sk_gain(population, attacker, lost);
        sk_feel(&attacker->meal, lost);
    }
    if (body->energy == 0) {
        sk_kill(sk_ref_population(island, victim), sk_ref_slot(victim), SK_ATTACK);
    }
    sk_stimulate(island, body->cell, SK_STIMULUS_WOUND, population->species->index);
    return lost;
}
