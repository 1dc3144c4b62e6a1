/* The interpreter. */
#include "kinds/program/look.h"
#include "world/energy.h"

/* What a turn keeps in the processor's registers. */
typedef struct {
    sk_program_mind *mind;
    sk_body *body;
    const uint8_t *end; /* of the code */
    ptrdiff_t next;     /* from there, so below 0 */
    uint32_t reg;
    int64_t *counters;
} machine;

/* Few turns leave the interpreter, so `turn` learns whose it is only when one does. */
__attribute__((noinline)) static sk_turn *join(sk_turn *turn, sk_body *body)
{
    if (turn->body != body) {
        turn->body = body;
        turn->slot = (uint32_t)(body - turn->population->living.bodies);
        turn->mind = sk_mind_at(turn->population, turn->slot);
        turn->steps_left = turn->island->reach - 1;
    }
    return turn;
}

/* The commands so far foretell the wrap, so a branch is cheaper than the select that the empty
 * statement rules out. */
SK_ALWAYS_INLINE void skip_if(machine *state, bool condition)
{
    state->next += condition;
    if (__builtin_expect(state->next == 0, 0)) {
        __asm__ volatile("");
        state->next = -(ptrdiff_t)state->mind->length;
    }
}

static inline void jump(machine *state, uint32_t distance)
{
    uint32_t length = state->mind->length;
    state->next = (ptrdiff_t)(((uint32_t)(state->next + length) + distance) % length) - length;
}

static inline void rotate(machine *state, uint32_t eighths)
{
    state->reg = state->reg ? (state->reg - 1 + eighths) % SK_DIRECTIONS + 1 : 0;
}

static inline void swap(machine *state)
{
    uint8_t reg = (uint8_t)state->reg;
    state->reg = state->mind->mem;
    state->mind->mem = reg;
}

/* One who can now divide soon will, and its child needs columns that nothing has touched of late.
 */
static void ripen(const sk_turn *turn)
{
    sk_gain(turn->population, turn->body, turn->program->sun_energy);
    sk_creature mother = sk_creature_at(turn->population, turn->slot);
    __builtin_prefetch(mother.life);
    __builtin_prefetch(&mother.life->generation);
    __builtin_prefetch(mother.traits);
    __builtin_prefetch(mother.genes);
    __builtin_prefetch(mother.ancestry);
}

SK_ALWAYS_INLINE void gather(sk_turn *turn, machine *state)
{
    if (state->reg) {
        sk_turn_feed(join(turn, state->body), state->reg);
        return;
    }
    int32_t sun = turn->program->sun_energy, energy = state->body->energy + sun;
    state->counters[SK_PROGRAM_SUN_ENERGY] += sun;
    if (energy <= turn->program->sure_room) {
        state->body->energy = energy;
    } else {
        ripen(join(turn, state->body));
    }
}

static inline uint8_t *signal_here(const sk_turn *turn, const machine *state)
{
    return &turn->island->grid.mark[state->body->cell];
}

static inline void sense(machine *state, uint32_t reading)
{
    state->reg = reading;
    state->counters[SK_PROGRAM_SENSOR_READS]++;
}

SK_ALWAYS_INLINE void search(sk_turn *turn, machine *state, sk_command question)
{
    unsigned found = sk_faces_answer(question) && __builtin_expect(turn->faces.ids != NULL, 1)
                         ? sk_faces_ask_around(turn, state->mind, question, state->body->cell)
                         : sk_turn_ask_around(join(turn, state->body), question);
    sense(state, found ? sk_turn_pick(turn, found) : 0);
}

SK_ALWAYS_INLINE void check(sk_turn *turn, machine *state, sk_command question)
{
    if (!state->reg) {
        return;
    }
    const sk_grid *grid = &turn->island->grid;
    uint32_t cell = sk_neighbour(grid, state->body->cell, state->reg);
    bool passes = question == SK_LFN ? sk_cell_is_free(grid, cell)
                  : sk_faces_answer(question) && turn->faces.ids
                      ? sk_face_passes(turn, state->mind, question, cell)
                      : sk_turn_ask(join(turn, state->body), question, state->reg);
    sense(state, state->reg & -(uint32_t)passes);
}

static inline void search_world(sk_turn *turn, machine *state, sk_command question)
{
    unsigned found = sk_turn_ask_world(join(turn, state->body), question, UINT8_MAX);
    sense(state, found ? sk_turn_pick(turn, found) : 0);
}

static inline void check_world(sk_turn *turn, machine *state, sk_command question)
{
    if (state->reg) {
        unsigned way = 1U << state->reg % SK_DIRECTIONS;
        sense(state, sk_turn_ask_world(join(turn, state->body), question, way) ? state->reg : 0);
    }
}

typedef enum { GOES_ON, ENDS, INFECTS } outcome;

/* One line a command reads best. */
// clang-format off
SK_ALWAYS_INLINE outcome execute(sk_turn *turn, machine *state, sk_command command)
{
    sk_program_mind *mind = state->mind;
    uint32_t reg = state->reg;
    switch (command) {
    case SK_ENE: gather(turn, state); return ENDS;
    case SK_ATK: if (reg) { sk_turn_attack(join(turn, state->body), reg); } return ENDS;
    case SK_VIR: return reg && sk_turn_infect(join(turn, state->body), reg) ? INFECTS : ENDS;
    case SK_REP: if (state->body->energy > turn->program->division_energy) {
                     sk_turn_divide(join(turn, state->body));
                 }
                 return ENDS;
    case SK_IMM: mind->immune = true; return ENDS;
    case SK_EOT: return ENDS;

    case SK_MOV: return !reg || sk_turn_move(join(turn, state->body), reg) ? GOES_ON : ENDS;
    case SK_INF: sk_turn_inform(join(turn, state->body), reg); break;
    case SK_WSI: *signal_here(turn, state) = (uint8_t)reg; break;
    case SK_RSI: sense(state, *signal_here(turn, state) % SK_PLACES); break;
    case SK_LFN ... SK_LFO: search(turn, state, command); break;
    case SK_CFN ... SK_CFO: check(turn, state, command - SK_CFN + SK_LFN); break;
    case SK_LFT: case SK_LFP: search_world(turn, state, command); break;
    case SK_CFT: case SK_CFP ... SK_CC5: check_world(turn, state, command); break;

    case SK_IF0: skip_if(state, reg != 0); break;
    case SK_IFN: skip_if(state, reg == 0); break;
    case SK_IFE: skip_if(state, reg != mind->mem); break;
    case SK_IFD: skip_if(state, reg == mind->mem); break;
    case SK_GOF: jump(state, reg); break;
    case SK_GOB: jump(state, SK_PLACES * mind->length - reg); break;

    case SK_RND: state->reg = sk_random_below(sk_creature_stream(turn->population), SK_PLACES);
                 break;
    case SK_TO0 ... SK_TO8: state->reg = command - SK_TO0; break;
    case SK_TRN: rotate(state, SK_DIRECTIONS / 2); break;
    case SK_TRR: rotate(state, 1); break;
    case SK_TRL: rotate(state, SK_DIRECTIONS - 1); break;
    case SK_SWP: swap(state); break;
    case SK_WME: mind->mem = (uint8_t)reg; break;
    case SK_RME: state->reg = mind->mem; break;
    case SK_NOP: break;
    default: __builtin_unreachable(); /* every way into a genome checks its commands */
    }
    return GOES_ON;
}
// clang-format on

/* Turns are short and come in a drawn order, so memory is fetched this many turns early. */
enum { LOOKAHEAD = 24, USUAL_LENGTH = 16 };

SK_ALWAYS_INLINE void prefetch_creature(const sk_pool *living, uint32_t slot)
{
    sk_creature creature = sk_pool_at(living, slot);
    const sk_program_mind *mind = creature.mind;
    __builtin_prefetch(mind);
    __builtin_prefetch(mind->code + USUAL_LENGTH);
    __builtin_prefetch(creature.body);
}

static inline sk_command first_command(const sk_program_mind *mind)
{
    return mind->code[mind->position];
}

/* Each command has its own copy of `execute`, and its own jump to the next command, which the
 * processor guesses better than a jump that all share. */
#define ADDRESS(name) &&run_##name,
#define HANDLER(name)                                                                              \
    run_##name : counters[sk_program_use_of(SK_##name)]++;                                         \
    skip_if(&state, true);                                                                         \
    result = execute(&turn, &state, SK_##name);                                                    \
    if (--left > 0 && result == GOES_ON) {                                                         \
        goto *handlers[state.end[state.next]];                                                     \
    }                                                                                              \
    if (result == INFECTS) {                                                                       \
        opening = handlers[first_command(coming)];                                                 \
    }                                                                                              \
    goto done;

/* The processor seldom guesses how a turn opens, and the sooner it finds out the less it loses. So
 * that is looked up a turn early, and again if an infection may have changed it. */
void sk_program_act(sk_population *population, const uint32_t *slots, uint32_t count)
{
    static const void *const handlers[SK_COMMANDS] = {SK_EACH_COMMAND(ADDRESS)};
    sk_island *island = population->island;
    sk_turn turn = {population,
                    population->species->settings,
                    island,
                    sk_faces_of(population),
                    island->grid.edge,
                    island->grid.stride};
    const sk_pool living = population->living;
    int64_t *counters = population->counters;
    for (uint32_t i = 0; i < LOOKAHEAD && i < count; i++) {
        prefetch_creature(&living, slots[i]);
    }
    sk_program_mind *coming = sk_pool_at(&living, slots[0]).mind;
    const void *opening = handlers[first_command(coming)];
    for (const uint32_t *end = slots + count; slots < end; slots++) {
        sk_program_mind *mind = coming;
        const void *handler = opening;
        if (__builtin_expect(end - slots > LOOKAHEAD, 1)) {
            prefetch_creature(&living, slots[LOOKAHEAD]);
            coming = sk_pool_at(&living, slots[1]).mind;
        } else {
            coming = sk_pool_at(&living, slots[slots + 1 < end]).mind;
        }
        opening = handlers[first_command(coming)];
        sk_body *body = &living.bodies[*slots];
        if (__builtin_expect(sk_is_gone(body), 0)) {
            continue;
        }
        ptrdiff_t left = mind->length;
        machine state = {mind, body, mind->code + left, mind->position - left, mind->reg, counters};
        outcome result = GOES_ON;
        mind->immune = false;
        body->activity = SK_RESTING;
        goto *handler;
        SK_EACH_COMMAND(HANDLER)
    done:
        counters[SK_PROGRAM_INSTRUCTIONS] += mind->length - left;
        mind->position = (uint16_t)(mind->length + state.next);
        mind->reg = (uint8_t)state.reg;
    }
}

/* Every command but MOV reaches one cell from wherever the steps have led. A genome may hold any
 * number of those, so this asks only for enough of them, and a turn keeps to what it is given. */
int32_t sk_program_reach(const sk_species *species, int32_t speed, int32_t sight)
{
    enum { FEWEST_STEPS = 7 };
    (void)speed;
    (void)sight;
    const sk_program *program = species->settings;
    return (int32_t)sk_min(program->max_length, FEWEST_STEPS) + 1;
}
