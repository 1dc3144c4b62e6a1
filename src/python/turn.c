/* A tick: one call of Python for all of a species on an island, and carrying out what it gave.
 * The scratch holds the actions, and then the senses. */
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "python/mind.h"
#include "world/energy.h"
#include "world/moves.h"

static size_t actions_size(const sk_population *population)
{
    return (size_t)population->acting * SK_PYTHON_ACTIONS * sizeof(float);
}

static sk_status copy_memory(void *context, sk_error *error)
{
    (void)error;
    sk_population *batch = context;
    sk_pool *pool = &batch->living;
    const void *minds = pool->minds, *actions = batch->scratch;
    pool->minds = batch->scratch = NULL;
    batch->scratch_capacity = 0;
    memcpy(sk_population_scratch(batch, actions_size(batch)), actions, actions_size(batch));
    pool->minds = memcpy(sk_alloc_aligned(pool->capacity, pool->mind_size), minds,
                         pool->count * pool->mind_size);
    return SK_OK;
}

/* A fault may not jump over Python's frames. */
void sk_python_give_up(sk_population *batch, void *blocks[2])
{
    blocks[0] = batch->living.minds;
    blocks[1] = batch->scratch;
    (void)sk_try(copy_memory, batch, &(sk_error){0});
}

/* With no branch, so that it is done in vectors. */
static bool all_finite(const float *values, size_t count)
{
    enum { EXPONENT = 0x7f800000, LEAST_EXPONENT = 0x00800000 };
    uint32_t carries = 0;
    for (size_t i = 0; i < count; i++) {
        uint32_t bits = 0;
        memcpy(&bits, values + i, sizeof bits);
        carries |= (bits & EXPONENT) + LEAST_EXPONENT;
    }
    return !(carries >> 31);
}

static const char *word_for(float value)
{
    return isnan(value) ? "NaN" : "infinite";
}

static sk_status check_actions(const sk_population *population, sk_error *error)
{
    static const char *const names[] = {"eat", "turn", "bite", "move"};
    const float *actions = population->scratch;
    if (all_finite(actions, (size_t)population->acting * SK_PYTHON_ACTIONS)) {
        return SK_OK;
    }
    size_t at = 0;
    while (isfinite(actions[at])) {
        at++;
    }
    return sk_fail(error, SK_FAILED, "the action \"%s\" is %s in row %zu (creature %" PRId64 ")",
                   names[at % SK_PYTHON_ACTIONS], word_for(actions[at]), at / SK_PYTHON_ACTIONS,
                   population->living.lives[at / SK_PYTHON_ACTIONS].id);
}

/* A checkpoint that held such a value could not be read. */
static sk_status check_learned(const sk_population *population, sk_error *error)
{
    const sk_python_setup *setup = population->species->settings;
    for (uint32_t slot = 0; setup->learned_size > 0 && slot < population->acting; slot++) {
        const float *learned = (const float *)sk_mind_at(population, slot) + setup->genome_size;
        if (all_finite(learned, setup->learned_size)) {
            continue;
        }
        uint32_t at = 0;
        while (isfinite(learned[at])) {
            at++;
        }
        return sk_fail(error, SK_FAILED, "learned[%u, %u] is %s (creature %" PRId64 ")", slot, at,
                       word_for(learned[at]), population->living.lives[slot].id);
    }
    return SK_OK;
}

static sk_status ask(sk_population *population, sk_error *error)
{
    const sk_species *species = population->species;
    const sk_python_setup *setup = species->settings;
    char *scratch = sk_population_scratch(population, population->acting * species->scratch_size +
                                                          SK_CACHE_LINE);
    /* Some libraries round sums differently with an array's alignment, so that never varies. */
    char *after = scratch + actions_size(population);
    float *senses = (float *)(after + -(uintptr_t)after % SK_CACHE_LINE);
    sk_python_sense(population, senses);
    uint64_t seed = sk_random_bits(sk_creature_stream(population));
    if (sk_python_class_of(species)->act(setup->key, setup, seed, population, population->acting,
                                         population->living.minds, senses, (float *)scratch,
                                         error) != SK_OK) {
        return error->status;
    }
    if (!population->living.minds) {
        return sk_fail(error, SK_FAILED, "out of memory, with arrays that the mind has kept");
    }
    return check_learned(population, error) == SK_OK ? check_actions(population, error)
                                                     : error->status;
}

void sk_python_decide(sk_population *population)
{
    sk_error error;
    if (ask(population, &error) != SK_OK) {
        sk_fatal("%s on island %u at tick %" PRId64 ": %s", population->species->name,
                 population->island->index, population->island->tick, error.message);
    }
}

static void bite(sk_population *population, uint32_t slot)
{
    const sk_python_setup *setup = population->species->settings;
    const sk_grid *grid = &population->island->grid;
    sk_body *body = sk_body_at(population, slot);
    uint32_t ahead = sk_neighbour(grid, body->cell, body->heading);
    sk_spend(body, sk_cost(setup->values[SK_PYTHON_BITE_COST].real));
    /* On a wrapped island one cell wide, a creature can face itself. */
    if ((grid->content[ahead] & SK_CREATURE) && ahead != body->cell) {
        sk_ref victim = grid->occupant[ahead];
        population->counters[SK_PYTHON_BITES]++;
        sk_attack(population, slot, victim, setup->values[SK_PYTHON_BITE_ENERGY].whole,
                  sk_eats_species(population->species, sk_ref_species(victim)));
    }
}

/* The nearest whole number of eighths, up to half a turn either way. */
static unsigned eighths(float turn)
{
    enum { HALF = SK_DIRECTIONS / 2 };
    return (unsigned)(sk_clamp(turn, -HALF, HALF) + SK_DIRECTIONS + 0.5);
}

static void take_turn(sk_population *population, uint32_t slot, const float *actions,
                      uint32_t step_cost)
{
    sk_body *body = sk_body_at(population, slot);
    bool moves = actions[SK_PYTHON_MOVE] > 0;
    body->activity = moves ? SK_MOVING : SK_RESTING;
    bool has_plant = population->island->grid.content[body->cell] & SK_PLANT;
    if ((has_plant & (actions[SK_PYTHON_EAT] > 0)) && sk_eat(population, slot, body->cell) &&
        sk_is_gone(body)) {
        return;
    }
    body->heading = (body->heading + eighths(actions[SK_PYTHON_TURN])) % SK_DIRECTIONS;
    if (actions[SK_PYTHON_BITE] > 0) {
        bite(population, slot);
    }
    float speed = sk_traits_at(population, slot)[SK_SPEED];
    uint32_t steps = moves * sk_random_round(sk_creature_stream(population), speed);
    sk_spend(body, steps * step_cost);
    uint32_t more = sk_step_if(population, slot, body->heading, steps > 0) * (steps - 1);
    while (more > 0 && sk_step(population, slot, body->heading)) {
        more--;
    }
}

void sk_python_act(sk_population *population, const uint32_t *slots, uint32_t count)
{
    const sk_python_setup *setup = population->species->settings;
    const float *actions = population->scratch;
    uint32_t step_cost = sk_cost(setup->values[SK_PYTHON_STEP_COST].real);
    for (const uint32_t *slot = slots; slot < slots + count; slot++) {
        if (!sk_is_gone(sk_body_at(population, *slot))) {
            take_turn(population, *slot, actions + (size_t)*slot * SK_PYTHON_ACTIONS, step_cost);
        }
    }
}
