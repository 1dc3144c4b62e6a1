/* The interpreter. */
#include "kinds/program/look.h"
#include "world/energy.h"

/* What a turn keeps in the processor's registers. */
typedef struct {
    uint32_t reg;
    uint32_t position;
    uint32_t length;
    int32_t steps_left;
} machine;

static inline sk_command fetch(const sk_program_mind *mind, machine *state)
{
    sk_command command = mind->code[state->position];
    state->position = state->position + 1 < state->length ? state->position + 1 : 0;
    return command;
}

static inline void skip_if(machine *state, bool condition)
{
    uint32_t next = state->position + condition;
    state->position = next < state->length ? next : 0;
}

static inline void jump(machine *state, uint32_t distance)
{
    state->position = (state->position + distance) % state->length;
}

static inline void rotate(machine *state, uint32_t eighths)
{
    state->reg = state->reg ? (state->reg - 1 + eighths) % SK_DIRECTIONS + 1 : 0;
}

static inline void swap(machine *state, sk_program_mind *mind)
{
    uint8_t reg = (uint8_t)state->reg;
    state->reg = mind->mem;
    mind->mem = reg;
}

static inline void gather(const sk_turn *turn, uint32_t place)
{
    if (place) {
        sk_turn_feed(turn, place);
        return;
    }
    sk_gain(turn->population, turn->body, turn->program->sun_energy);
    turn->population->counters[SK_PROGRAM_SUN_ENERGY] += turn->program->sun_energy;
}

/* False if the step killed it. */
static inline bool move(const sk_turn *turn, machine *state)
{
    if (!state->reg || state->steps_left == 0) {
        return true;
    }
    uint32_t from = turn->body->cell;
    bool lives = sk_turn_move(turn, state->reg);
    state->steps_left -= turn->body->cell != from;
    return lives;
}

static inline uint8_t *signal_here(const sk_turn *turn)
{
    return &turn->island->grid.mark[turn->body->cell];
}

static inline void sense(const sk_turn *turn, machine *state, uint32_t reading)
{
    state->reg = reading;
    turn->population->counters[SK_PROGRAM_SENSOR_READS]++;
}

SK_ALWAYS_INLINE void check(const sk_turn *turn, machine *state, sk_command question)
{
    if (state->reg) {
        sense(turn, state, sk_turn_check(turn, question, state->reg));
    }
}

/* Returns whether the turn goes on. One line a command reads best. */
// clang-format off
SK_ALWAYS_INLINE bool execute(const sk_turn *turn, machine *state, sk_command command)
{
    sk_program_mind *mind = turn->mind;
    uint32_t reg = state->reg;
    switch (command) {
    case SK_ENE: gather(turn, reg); return false;
    case SK_ATK: if (reg) { sk_turn_attack(turn, reg); } return false;
    case SK_VIR: if (reg) { sk_turn_infect(turn, reg); } return false;
    case SK_REP: if (turn->body->energy > turn->program->division_energy) { sk_turn_divide(turn); }
                 return false;
    case SK_IMM: mind->immune = true; return false;
    case SK_EOT: return false;

    case SK_MOV: return move(turn, state);
    case SK_INF: sk_turn_inform(turn, reg); break;
    case SK_WSI: *signal_here(turn) = (uint8_t)reg; break;
    case SK_RSI: sense(turn, state, *signal_here(turn) % SK_PLACES); break;
    case SK_LFN ... SK_LFO: sense(turn, state, sk_turn_search(turn, command)); break;
    case SK_CFN ... SK_CFO: check(turn, state, command - SK_CFN + SK_LFN); break;

    case SK_IF0: skip_if(state, reg != 0); break;
    case SK_IFN: skip_if(state, reg == 0); break;
    case SK_IFE: skip_if(state, reg != mind->mem); break;
    case SK_IFD: skip_if(state, reg == mind->mem); break;
    case SK_GOF: jump(state, reg); break;
    case SK_GOB: jump(state, SK_PLACES * state->length - reg); break;

    case SK_RND: state->reg = sk_random_below(sk_creature_stream(turn->population), SK_PLACES);
                 break;
    case SK_TO0 ... SK_TO8: state->reg = command - SK_TO0; break;
    case SK_TRN: rotate(state, SK_DIRECTIONS / 2); break;
    case SK_TRR: rotate(state, 1); break;
    case SK_TRL: rotate(state, SK_DIRECTIONS - 1); break;
    case SK_SWP: swap(state, mind); break;
    case SK_WME: mind->mem = (uint8_t)reg; break;
    case SK_RME: state->reg = mind->mem; break;
    case SK_NOP: break;
    default: __builtin_unreachable(); /* every way into a genome checks its commands */
    }
    return true;
}
// clang-format on

/* Turns are short and come in a drawn order, so memory is fetched this many turns early. */
enum { LOOKAHEAD = 6, USUAL_LENGTH = 16 };

SK_ALWAYS_INLINE void prefetch_creature(const sk_population *population, uint32_t slot)
{
    const sk_program_mind *mind = sk_mind_at(population, slot);
    __builtin_prefetch(mind);
    __builtin_prefetch(mind->code + USUAL_LENGTH);
    __builtin_prefetch(sk_body_at(population, slot));
}

/* Each command has its own copy of `execute`, and its own jump to the next command, which the
 * processor guesses better than a jump that all share. */
#define ADDRESS(name) &&run_##name,
#define HANDLER(name)                                                                              \
    run_##name : counters[SK_##name]++;                                                            \
    left--;                                                                                        \
    if (execute(&turn, &state, SK_##name) && left > 0) {                                           \
        goto *handlers[fetch(mind, &state)];                                                       \
    }                                                                                              \
    goto done;

void sk_program_act(sk_population *population, const uint32_t *slots, uint32_t count)
{
    static const void *const handlers[SK_COMMANDS] = {SK_EACH_COMMAND(ADDRESS)};
    sk_turn turn = {population, population->species->settings, population->island,
                    sk_faces_of(population)};
    int64_t *counters = population->counters;
    for (const uint32_t *end = slots + count; slots < end; slots++) {
        if (end - slots > LOOKAHEAD) {
            prefetch_creature(population, slots[LOOKAHEAD]);
        }
        turn.slot = *slots;
        turn.body = sk_body_at(population, turn.slot);
        sk_program_mind *mind = turn.mind = sk_mind_at(population, turn.slot);
        if (sk_is_gone(turn.body)) {
            continue;
        }
        machine state = {mind->reg, mind->position, mind->length, turn.island->reach - 1};
        uint32_t left = state.length;
        mind->immune = false;
        turn.body->activity = SK_RESTING;
        goto *handlers[fetch(mind, &state)];
        SK_EACH_COMMAND(HANDLER)
    done:
        mind->reg = (uint8_t)state.reg;
        mind->position = (uint16_t)state.position;
        counters[SK_PROGRAM_INSTRUCTIONS] += state.length - left;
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
