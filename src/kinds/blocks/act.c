/* Carrying out what the brains decided: eat, turn, deal with whatever is ahead, then move. */
#include "kinds/blocks/blocks.h"
#include "world/creature.h"
#include "world/energy.h"
#include "world/mating.h"
#include "world/moves.h"

enum {
    COMMON =
        SK_FIRED(SK_BLOCK_EAT) | SK_FIRED(SK_BLOCK_MOVE) | SK_FIRED(SK_BLOCK_TURN) | SK_TURNED_LEFT,
    RARE = (2 * SK_HEALING - 1) & ~COMMON,
    MANY_STEPS = (1 << SK_MARK_AT) - (2 << SK_STEPS_AT),
    UNUSUAL = (RARE & ~SK_AIMED) | MANY_STEPS
};

enum { AHEAD = 16 }; /* how many turns before its own a creature is fetched */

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
    bool feeds = sk_eats_species(species, sk_ref_species(victim));
    sk_attack(population, slot, victim, blocks->bite_energy, feeds);
    if (others->species->kind == species->kind &&
        !(feeds && sk_is_too_large(population, slot, victim)) &&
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
                                                 uint32_t deeds)
{
    const sk_blocks *blocks = population->species->settings;
    sk_body *body = sk_body_at(population, slot);
    for (unsigned rare = deeds & RARE & ~SK_HEALING; rare; rare &= rare - 1) {
        sk_spend(body, blocks->costs[__builtin_ctz(rare)]);
    }
    if (deeds & SK_HEALING) {
        heal(population, slot);
    }
    if (deeds & SK_FIRED(SK_BLOCK_EJECT_MARK)) {
        population->island->grid.mark[body->cell] = (uint8_t)(deeds >> SK_MARK_AT);
    }
    if (deeds & SK_FIRED(SK_BLOCK_CHANGE_COLOUR)) {
        body->colour = (uint8_t)(deeds >> SK_COLOUR_AT);
    }
    act_ahead(population, slot, deeds);
    if ((deeds & SK_FIRED(SK_BLOCK_MATE)) && population->species->reproduction == SK_SEXUAL &&
        sk_breed_nearby(population, slot)) {
        body->activity = SK_MATING;
    }
}

SK_ALWAYS_INLINE unsigned steps_of(uint32_t deeds)
{
    return (uint16_t)deeds >> SK_STEPS_AT;
}

SK_ALWAYS_INLINE unsigned turned(unsigned heading, uint32_t deeds)
{
    return (heading + deeds / SK_FIRED(SK_BLOCK_TURN) % 2 - deeds / SK_TURNED_LEFT % 2) %
           SK_DIRECTIONS;
}

__attribute__((noinline)) static void act(sk_population *population, uint32_t slot,
                                          sk_blocks_intent intent)
{
    sk_body *body = sk_body_at(population, slot);
    if (sk_is_gone(body)) {
        return;
    }
    unsigned steps = steps_of(intent.deeds);
    body->activity = steps > 0 ? SK_MOVING : SK_RESTING;
    unsigned underfoot = population->island->grid.content[body->cell];
    if ((underfoot & SK_PLANT & -(intent.deeds & SK_FIRED(SK_BLOCK_EAT))) &&
        sk_eat(population, slot, body->cell) && sk_is_gone(body)) {
        return;
    }
    unsigned heading = body->heading = (uint8_t)turned(body->heading, intent.deeds);
    if (intent.deeds & RARE) {
        act_rarely(population, slot, intent.deeds); /* which pays before it acts */
        intent.cost -= sk_blocks_aimed_cost(population->species->settings, intent.deeds);
    }
    sk_spend(body, intent.cost);
    unsigned more = (steps - 1) & -(unsigned)sk_step_if(population, slot, heading, steps > 0);
    while (more > 0 && sk_step(population, slot, heading)) {
        more--;
    }
}

SK_ALWAYS_INLINE uint32_t slot_ahead(const uint32_t *at, const uint32_t *end, ptrdiff_t turns)
{
    return at[turns < end - at ? turns : 0];
}

SK_ALWAYS_INLINE void fetch_creature(const sk_body *bodies, const sk_blocks_intent *intents,
                                     uint32_t slot)
{
    __builtin_prefetch(&bodies[slot]);
    __builtin_prefetch(&intents[slot]);
}

SK_ALWAYS_INLINE void fetch_cell(const sk_grid *grid, uint32_t cell)
{
    __builtin_prefetch(grid->content + cell);
    __builtin_prefetch(grid->edge + cell);
    __builtin_prefetch(grid->occupant + cell);
}

/* As `act`, for a creature that turns and takes a step at most, and touches nothing else. For any
 * other it does nothing, and returns false. Below `mating_energy` it is not fertile. */
SK_ALWAYS_INLINE bool step_alone(const sk_grid *grid, sk_body *body, sk_ref ref,
                                 sk_blocks_intent intent, int32_t mating_energy)
{
    const uint32_t deeds = intent.deeds;
    if (__builtin_expect((deeds & UNUSUAL) || sk_is_gone(body), 0)) {
        return false;
    }
    uint8_t *content = grid->content;
    uint32_t from = body->cell, heading = turned(body->heading, deeds);
    uint32_t ahead = sk_neighbour(grid, from, heading);
    uint32_t here = content[from], there = content[ahead];
    SK_OPAQUE(there); /* or gcc spills a byte and reloads a word, which stalls */
    uint32_t effective =
        (here & SK_PLANT ? SK_FIRED(SK_BLOCK_EAT) : 0) |
        (-(there / SK_CREATURE) & (SK_FIRED(SK_BLOCK_BITE) | SK_FIRED(SK_BLOCK_PUSH))) |
        (uint32_t)(body->energy >= mating_energy) * SK_FIRED(SK_BLOCK_MATE);
    if (__builtin_expect(deeds & effective, 0)) {
        return false;
    }
    uint32_t steps = deeds >> SK_STEPS_AT;
    uint32_t to = from ^ ((from ^ ahead) & -(steps & !(there & SK_BLOCKED)));
    grid->occupant[to] = ref;
    content[from] = (uint8_t)(here & ~SK_CREATURE);
    content[to] |= SK_CREATURE;
    body->cell = to;
    body->heading = (uint8_t)heading;
    body->activity = (uint8_t)(steps * SK_MOVING);
    sk_spend(body, intent.cost);
    return true;
}

/* Gives turns for as long as step_alone will do, and returns where it stopped. It makes no call, so
 * what it needs stays in registers. */
SK_ALWAYS_INLINE const uint32_t *walk(const sk_population *population, const uint32_t *at,
                                      const uint32_t *end, bool fetches_cells)
{
    const sk_species *species = population->species;
    const sk_blocks_intent *intents = population->scratch;
    const sk_grid *grid = &population->island->grid;
    sk_body *bodies = population->living.bodies;
    const sk_ref first = sk_ref_of(species->index, 0);
    int32_t mating_energy =
        species->reproduction == SK_SEXUAL ? species->breeding.energy : INT32_MAX;
    for (; at < end; at++) {
        fetch_creature(bodies, intents, slot_ahead(at, end, AHEAD));
        if (fetches_cells) {
            fetch_cell(grid, bodies[slot_ahead(at, end, AHEAD / 2)].cell);
        }
        if (!step_alone(grid, &bodies[*at], first | *at, intents[*at], mating_energy)) {
            break;
        }
    }
    return at;
}

__attribute__((noinline)) static const uint32_t *walk_on(const sk_population *population,
                                                         const uint32_t *at, const uint32_t *end)
{
    enum { CELLS_IN_CACHE = 128 * 128 };
    return population->island->grid.cell_count > CELLS_IN_CACHE ? walk(population, at, end, true)
                                                                : walk(population, at, end, false);
}

void sk_blocks_act(sk_population *population, const uint32_t *slots, uint32_t count)
{
    const sk_blocks_intent *intents = population->scratch;
    const sk_body *bodies = population->living.bodies;
    const bool leaves_spoor = population->species->spoor;
    for (uint32_t i = 0; i < AHEAD && i < count; i++) {
        fetch_creature(bodies, intents, slots[i]);
    }
    for (const uint32_t *at = slots, *end = slots + count; at < end; at++) {
        if (leaves_spoor || (intents[*at].deeds & UNUSUAL)) {
            fetch_creature(bodies, intents, slot_ahead(at, end, AHEAD));
        } else if ((at = walk_on(population, at, end)) == end) {
            return;
        }
        act(population, *at, intents[*at]);
    }
}
