/* Carrying out what the brains decided: eat, turn, deal with whatever is ahead, then move. */
#include "kinds/blocks/blocks.h"
#include "world/birth.h"
#include "world/creature.h"
#include "world/energy.h"
#include "world/moves.h"

enum {
    COMMON =
        SK_FIRED(SK_BLOCK_EAT) | SK_FIRED(SK_BLOCK_MOVE) | SK_FIRED(SK_BLOCK_TURN) | SK_TURNED_LEFT,
};

/* A push moves its neighbour to two cells away. A mate may be anywhere in sight. */
int32_t sk_blocks_reach(const sk_species *species, int32_t speed, int32_t sight)
{
    return (int32_t)sk_max(2, sk_max(speed, species->reproduction == SK_SEXUAL ? sight : 0));
}

static void break_a_block(sk_population *population, uint32_t slot)
{
    const sk_blocks *blocks = population->species->settings;
    sk_blocks_mind mind = sk_blocks_open(blocks, sk_mind_at(population, slot));
    uint16_t working[SK_BLOCKS_MOST];
    uint32_t count = 0;
    for (uint32_t block = 0; block < blocks->count; block++) {
        if (mind.types[block] != SK_BLOCK_NOTHING && !mind.broken[block]) {
            working[count++] = (uint16_t)block;
        }
    }
    if (count > 0) {
        mind.broken[working[sk_random_below(sk_creature_stream(population), count)]] = 1;
        sk_creature_settle(population->species, sk_creature_at(population, slot));
    }
}

static void heal(sk_population *population, uint32_t slot)
{
    const sk_blocks *blocks = population->species->settings;
    uint32_t time = (uint32_t)blocks->healing_time;
    if (time == 0 || sk_body_at(population, slot)->age % time != 0) {
        return;
    }
    sk_blocks_mind mind = sk_blocks_open(blocks, sk_mind_at(population, slot));
    uint32_t block = 0;
    while (!mind.broken[block]) {
        block++;
    }
    mind.broken[block] = 0;
    sk_creature_settle(population->species, sk_creature_at(population, slot));
}

static void bite(sk_population *population, uint32_t slot, sk_ref victim)
{
    const sk_species *species = population->species;
    const sk_blocks *blocks = species->settings;
    sk_population *others = sk_ref_population(population->island, victim);
    population->counters[SK_BLOCKS_BITES]++;
    sk_attack(population, slot, victim, blocks->bite_energy,
              sk_eats_species(species, sk_ref_species(victim)));
    if (others->species->kind == species->kind &&
        !sk_is_gone(sk_ref_body(population->island, victim))) {
        break_a_block(others, sk_ref_slot(victim));
    }
}

static void act_ahead(sk_population *population, uint32_t slot, unsigned fired)
{
    const sk_blocks *blocks = population->species->settings;
    sk_island *island = population->island;
    sk_body *body = sk_body_at(population, slot);
    uint32_t ahead = sk_neighbour(&island->grid, body->cell, body->heading);
    /* On a wrapped island one cell wide, a creature can face itself. */
    bool someone = (island->grid.content[ahead] & SK_CREATURE) && ahead != body->cell;
    if (fired & SK_FIRED(SK_BLOCK_EJECT_ENERGY)) {
        if (someone) {
            sk_transfer_energy(island, island->grid.occupant[body->cell],
                               island->grid.occupant[ahead], blocks->eject_energy);
        } else {
            sk_gain(population, body, -blocks->eject_energy);
        }
    }
    if (someone && (fired & SK_FIRED(SK_BLOCK_BITE))) {
        bite(population, slot, island->grid.occupant[ahead]);
    }
    if (someone && (fired & SK_FIRED(SK_BLOCK_PUSH))) {
        sk_push(island, body->cell, body->heading);
    }
}

__attribute__((noinline)) static void act_rarely(sk_population *population, uint32_t slot,
                                                 sk_blocks_intent intent)
{
    const sk_blocks *blocks = population->species->settings;
    sk_body *body = sk_body_at(population, slot);
    for (unsigned rare = intent.fired & ~(unsigned)(COMMON | SK_HEALING); rare; rare &= rare - 1) {
        sk_spend(body, blocks->costs[__builtin_ctz(rare)]);
    }
    if (intent.fired & SK_HEALING) {
        heal(population, slot);
    }
    if (intent.fired & SK_FIRED(SK_BLOCK_EJECT_MARK)) {
        population->island->grid.mark[body->cell] = intent.mark;
    }
    if (intent.fired & SK_FIRED(SK_BLOCK_CHANGE_COLOUR)) {
        body->colour = intent.colour;
    }
    act_ahead(population, slot, intent.fired);
    if ((intent.fired & SK_FIRED(SK_BLOCK_MATE)) &&
        population->species->reproduction == SK_SEXUAL && sk_breed_nearby(population, slot)) {
        body->activity = SK_MATING;
    }
}

SK_ALWAYS_INLINE void act(sk_population *population, uint32_t slot, const sk_blocks_intent *intent)
{
    const sk_blocks *blocks = population->species->settings;
    sk_body *body = sk_body_at(population, slot);
    unsigned fired = intent->fired;
    unsigned eats = fired / SK_FIRED(SK_BLOCK_EAT) & 1;
    unsigned right = fired / SK_FIRED(SK_BLOCK_TURN) & 1;
    unsigned left = fired / SK_TURNED_LEFT & 1;
    unsigned steps = intent->steps & -(fired / SK_FIRED(SK_BLOCK_MOVE) & 1);
    unsigned underfoot = population->island->grid.content[body->cell];
    body->activity = steps > 0 ? SK_MOVING : SK_RESTING;
    if (__builtin_expect((underfoot & SK_PLANT & -eats) != 0, 0) &&
        sk_eat(population, slot, body->cell) && sk_is_gone(body)) {
        return;
    }
    unsigned heading = body->heading = (body->heading + right - left) % SK_DIRECTIONS;
    if (__builtin_expect((fired & ~(unsigned)COMMON) != 0, 0)) {
        act_rarely(population, slot, *intent);
    }
    sk_spend(body, (eats + (right | left)) * blocks->costs[0] + steps * blocks->cost_of_step);
    unsigned more = (steps - 1) & -(unsigned)sk_step_if(population, slot, heading, steps > 0);
    while (__builtin_expect(more > 0, 0) && sk_step(population, slot, heading)) {
        more--;
    }
}

void sk_blocks_act(sk_population *population, const uint32_t *slots, uint32_t count)
{
    enum { AHEAD = 8 };
    const sk_blocks_intent *intents = population->scratch;
    const sk_body *bodies = population->living.bodies;
    for (uint32_t i = 0; i < count; i++) {
        if (i + AHEAD < count) {
            __builtin_prefetch(&bodies[slots[i + AHEAD]]);
            __builtin_prefetch(&intents[slots[i + AHEAD]]);
        }
        if (!sk_is_gone(&bodies[slots[i]])) {
            act(population, slots[i], &intents[slots[i]]);
        }
    }
}
