/* Carrying out what the brains decided: eat, turn, deal with whatever is ahead, then move. */
#include "kinds/blocks/blocks.h"
#include "world/birth.h"
#include "world/creature.h"
#include "world/energy.h"
#include "world/moves.h"

enum {
    COMMON = SK_FIRED(SK_BLOCK_EAT) | SK_FIRED(SK_BLOCK_MOVE) | SK_FIRED(SK_BLOCK_TURN),
};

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

static void act_rarely(sk_population *population, uint32_t slot, sk_blocks_intent intent)
{
    const sk_blocks *blocks = population->species->settings;
    sk_body *body = sk_body_at(population, slot);
    for (unsigned rare = intent.fired & ~(unsigned)COMMON; rare; rare &= rare - 1) {
        sk_spend(body, blocks->costs[__builtin_ctz(rare)]);
    }
    if (intent.healing) {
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

void sk_blocks_act(sk_population *population, const uint32_t *slots, uint32_t count)
{
    const sk_blocks *blocks = population->species->settings;
    const sk_blocks_intent *intents = population->scratch;
    const uint8_t *content = population->island->grid.content;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t slot = slots[i];
        sk_blocks_intent intent = intents[slot];
        sk_body *body = sk_body_at(population, slot);
        if (sk_is_gone(body)) {
            continue;
        }
        bool eats = intent.fired & SK_FIRED(SK_BLOCK_EAT);
        bool turns = intent.fired & SK_FIRED(SK_BLOCK_TURN);
        body->activity = intent.steps > 0 ? SK_MOVING : SK_RESTING;
        if ((eats & ((content[body->cell] & SK_PLANT) != 0)) &&
            sk_eat(population, slot, body->cell) && sk_is_gone(body)) {
            continue;
        }
        body->heading = (uint8_t)(body->heading + intent.turn) % SK_DIRECTIONS;
        if ((intent.fired & ~(unsigned)COMMON) | intent.healing) {
            act_rarely(population, slot, intent);
        }
        for (unsigned step = 0; step < intent.steps && sk_step(population, slot, body->heading);) {
            step++;
        }
        sk_spend(body,
                 (uint32_t)(eats + turns) * blocks->costs[0] + intent.steps * blocks->cost_of_step);
    }
}
