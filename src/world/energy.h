/* How energy is gained and lost, and how creatures die. Meals and deaths are counted here. */
#ifndef SK_WORLD_ENERGY_H
#define SK_WORLD_ENERGY_H

#include <math.h>

#include "base/maths.h"
#include "world/island.h"

/* An amount of energy, in cost units. */
static inline uint32_t sk_cost(double energy)
{
    return (uint32_t)(sk_clamp(energy, 0, 30000) * SK_COST_UNIT + 0.5);
}

/* What a tick at this temperature costs. */
static inline uint32_t sk_exposure(const sk_species *species, double temperature)
{
    double degrees = temperature - species->energy.preferred_temperature;
    return sk_cost(fabs(degrees) * species->energy.temperature_cost);
}

/* Adds to a body's `meal` or `wound`. */
static inline void sk_feel(int16_t *feeling, int32_t energy)
{
    *feeling = (int16_t)sk_max(-INT16_MAX, sk_min((int64_t)*feeling + energy, INT16_MAX));
}

/* Energy stops at 0. Whoever is still there when the tick ends, starves. */
static inline void sk_spend(sk_body *body, uint32_t cost)
{
    uint32_t owed = body->debt + cost;
    body->debt = (uint16_t)owed;
    body->energy = (int32_t)sk_max(0, body->energy - (int32_t)(owed / SK_COST_UNIT));
}

/* The most that a creature with these traits can hold. */
static inline int32_t sk_capacity(const sk_species *species, const float *traits)
{
    int32_t usual = species->energy.capacity;
    return sk_size_matters(&species->size)
               ? sk_size_reserves(species, traits[species->size.trait], usual)
               : usual;
}

/* Of `energy`, what a newborn or a founder starts with. Only a size limits it. */
static inline int32_t sk_first_energy(const sk_species *species, const float *traits,
                                      int32_t energy)
{
    return sk_size_matters(&species->size) ? (int32_t)sk_min(energy, sk_capacity(species, traits))
                                           : energy;
}

/* Adds whole energy to one of the living, or takes it if negative, within 0 and its capacity. */
static inline void sk_gain(const sk_population *population, sk_body *body, int32_t energy)
{
    int64_t total = (int64_t)body->energy + energy;
    const float *traits = sk_traits_at(population, (uint32_t)(body - population->living.bodies));
    body->energy = (int32_t)sk_max(0, sk_min(total, sk_capacity(population->species, traits)));
}

static inline bool sk_eats_plant(const sk_species *species, int type)
{
    return type >= 0 && (species->plant_diet >> type & 1);
}

/* Whether a creature's senses take the plant on this cell for one that it could crack. */
static inline bool sk_plant_suits(const sk_population *population, uint32_t slot, uint32_t cell)
{
    return !sk_feeding_matters(&population->species->feeding) ||
           sk_feeding_suits(population, slot, cell);
}

static inline bool sk_eats_species(const sk_species *species, uint32_t prey)
{
    return species->prey_diet >> prey & 1;
}

static inline bool sk_is_too_large(const sk_population *hunters, uint32_t slot, sk_ref prey)
{
    return sk_size_matters(&hunters->species->size) && sk_size_spares(hunters, slot, prey);
}

/* Does nothing to one that is already gone. */
void sk_kill(sk_population *population, uint32_t slot, sk_cause cause);

/* Eats the plant on a cell, if there is one in its diet. With `feeding`, or too few helpers, it
 * may miss, which leaves the plant standing. Poison or a rule may kill the eater. Only `meal` in
 * its body tells what came of it. */
bool sk_eat(sk_population *population, uint32_t slot, uint32_t cell);

/* Eats the plant that it carries, which it cracked as it picked it up. */
bool sk_eat_carried(sk_population *population, uint32_t slot);

/* Picks up the plant on a cell, if it carries none. It may miss, as in sk_eat. One with
 * cues, a rule or several `eaters` cannot be picked up. */
bool sk_pick_up(sk_population *population, uint32_t slot, uint32_t cell);

/* Plants what it carries on its own cell, if that is bare. */
bool sk_put_down(sk_population *population, uint32_t slot);

/* Moves up to `amount` from one creature to another, and returns how much left the first. */
int32_t sk_transfer_energy(sk_island *island, sk_ref from, sk_ref to, int32_t amount);

/* Wounds a creature by up to `damage`, and kills it if that was all it had. If the attacker
 * `feeds`, which is for its kind to say (see sk_eats_species), the energy is its meal, but
 * prey that is too large comes to no harm. Returns what the victim lost. */
int32_t sk_attack(sk_population *population, uint32_t slot, sk_ref victim, int32_t damage,
                  bool feeds);

#endif
