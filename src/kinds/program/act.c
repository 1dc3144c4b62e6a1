/* The interpreter. */
#include "kinds/program/turn.h"
#include "world/energy.h"

/* What a turn keeps in the processor's registers. */
typedef struct {
    uint32_t reg;
    uint32_t position;
    uint32_t length;
} machine;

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

static inline uint8_t *signal_here(const sk_turn *turn)
{
    return &turn->island->grid.mark[turn->body->cell];
}

static inline void sense(const sk_turn *turn, machine *state, uint32_t reading)
{
    state->reg = reading;
    turn->population->counters[SK_PROGRAM_SENSOR_READS]++;
}

/* Returns whether the turn goes on. One line a command reads best, and makes one jump table. */
// clang-format off
static inline bool execute(const sk_turn *turn, machine *state, sk_command command)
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

    case SK_MOV: return !reg || sk_turn_move(turn, reg);
    case SK_INF: sk_turn_inform(turn, reg); break;
    case SK_WSI: *signal_here(turn) = (uint8_t)reg; break;
    case SK_RSI: sense(turn, state, *signal_here(turn) % SK_PLACES); break;
    case SK_LFN ... SK_LFO: sense(turn, state, sk_turn_search(turn, command)); break;
    case SK_CFN ... SK_CFO: if (reg) { sense(turn, state, sk_turn_check(turn, command, reg)); }
                            break;

    case SK_IF0: jump(state, reg != 0); break;
    case SK_IFN: jump(state, reg == 0); break;
    case SK_IFE: jump(state, reg != mind->mem); break;
    case SK_IFD: jump(state, reg == mind->mem); break;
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

/* Returns how many commands it executed. */
static inline uint32_t take_turn(const sk_turn *turn, int64_t *uses)
{
    sk_program_mind *mind = turn->mind;
    machine state = {mind->reg, mind->position, mind->length};
    mind->immune = false;
    turn->body->activity = SK_RESTING;
    uint32_t executed = 0;
    sk_command command = SK_NOP;
    do {
        command = mind->code[state.position];
        state.position = state.position + 1 < state.length ? state.position + 1 : 0;
        uses[command]++;
        executed++;
    } while (execute(turn, &state, command) && executed < state.length);
    mind->reg = (uint8_t)state.reg;
    mind->position = (uint16_t)state.position;
    return executed;
}

/* Turns are short and come in a drawn order, so memory is fetched this many turns early. */
enum { LOOKAHEAD = 4 };

void sk_program_act(sk_population *population, const uint32_t *slots, uint32_t count)
{
    sk_turn turn = {population, population->species->settings, population->island};
    int64_t *counters = population->counters;
    int64_t executed = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (i + LOOKAHEAD < count) {
            __builtin_prefetch(sk_mind_at(population, slots[i + LOOKAHEAD]));
            __builtin_prefetch(sk_body_at(population, slots[i + LOOKAHEAD]));
        }
        turn.slot = slots[i];
        turn.body = sk_body_at(population, turn.slot);
        turn.mind = sk_mind_at(population, turn.slot);
        if (!sk_is_gone(turn.body)) {
            executed += take_turn(&turn, counters);
        }
    }
    counters[SK_PROGRAM_INSTRUCTIONS] += executed;
}
