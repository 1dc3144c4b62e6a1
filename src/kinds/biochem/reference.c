/* The plain form of each kernel: every cell and every dendrite, one at a time. */
#include <string.h>

#include "base/maths.h"
#include "kinds/biochem/kernels.h"

static void emit(sk_bio_mind *mind)
{
    for (unsigned i = 0; i < mind->on.emitter_count; i++) {
        sk_bio_run_emitter(mind, mind->on.emitters[i], mind->clock);
    }
    mind->chemicals[SK_BIO_NO_CHEMICAL] = 0;
}

static void receive(sk_bio_mind *mind)
{
    const sk_bio_body_receptors *genes = &mind->on.body_receptors;
    for (unsigned i = 0; i < SK_BIO_AT_MUSCLES; i++) {
        if (genes->effects[i]) {
            sk_bio_run_receptor(mind, (sk_bio_receptor){i, genes->chemical[i], genes->threshold[i],
                                                        genes->nominal[i], genes->gain[i],
                                                        genes->effects[i]});
        }
    }
    sk_bio_run_lobe_receptors(mind);
}

static void react(sk_bio_mind *mind)
{
    for (unsigned i = 0; i < mind->on.reaction_count; i++) {
        sk_bio_run_reaction(mind->chemicals, &mind->on.reactions[i], mind->clock);
    }
    mind->chemicals[SK_BIO_NO_CHEMICAL] = 0;
}

static void decay(sk_bio_mind *mind)
{
    for (unsigned i = 0; i < SK_BIO_CHEMICALS; i++) {
        uint32_t retention = sk_bio_retention(mind->on.half_lives[i], mind->clock);
        mind->chemicals[i] = sk_bio_retain(mind->chemicals[i], retention);
    }
}

static void fire(sk_bio_mind *mind, unsigned lobe, uint8_t *outputs)
{
    uint8_t *states = sk_bio_states(mind, lobe), rest = mind->on.lobes[lobe].rest;
    uint8_t threshold = sk_bio_lobe_level(mind, lobe, SK_BIO_LOBE_THRESHOLD);
    uint32_t retention =
        sk_bio_retention(sk_bio_lobe_level(mind, lobe, SK_BIO_LOBE_LEAK), mind->clock);
    for (unsigned cell = 0; cell < mind->on.sizes[lobe]; cell++) {
        uint8_t state = states[cell];
        outputs[cell] = sk_bio_byte(state - threshold);
        states[cell] = state > rest ? rest + sk_bio_retain(state - rest, retention)
                                    : rest - sk_bio_retain(rest - state, retention);
    }
}

static void raise_state(sk_bio_mind *mind, unsigned lobe, unsigned cell, int32_t input)
{
    uint8_t *state = &sk_bio_states(mind, lobe)[cell];
    *state = (uint8_t)sk_max(*state, sk_bio_gained(mind, lobe, input));
}

static void perceive(sk_bio_mind *mind, sk_bio_pulse *pulse)
{
    memset(pulse->outputs, 0, sizeof pulse->outputs);
    for (unsigned lobe = SK_BIO_DRIVE; lobe < SK_BIO_CONCEPT; lobe++) {
        if (lobe == SK_BIO_DECISION) {
            continue;
        }
        uint8_t *outputs = pulse->outputs + sk_bio_first_cell(lobe);
        fire(mind, lobe, outputs);
        for (unsigned cell = 0; mind->on.lobes[lobe].copied && cell < SK_BIO_LOBE_ROOM; cell++) {
            unsigned percept = mind->on.copied_to[lobe] + cell;
            int32_t output =
                lobe == SK_BIO_ATTENTION ? 255 * (cell == mind->attended) : outputs[cell];
            if (percept < SK_BIO_MOST_PERCEPTS) {
                raise_state(mind, SK_BIO_PERCEPTION, percept, output);
            }
        }
    }
    fire(mind, SK_BIO_PERCEPTION, pulse->outputs);
    memset(pulse->percepts, 0, sizeof pulse->percepts);
    for (unsigned cell = 0; cell < SK_BIO_MOST_PERCEPTS; cell++) {
        pulse->percepts[cell / 64] |= (uint64_t)(pulse->outputs[cell] != 0) << cell % 64;
    }
}

static void conceive(sk_bio_mind *mind, sk_bio_pulse *pulse)
{
    unsigned size = mind->on.sizes[SK_BIO_CONCEPT];
    for (unsigned cell = 0; cell < size; cell++) {
        int32_t least = 255;
        for (unsigned i = 0; i < SK_BIO_CONCEPT_INPUTS; i++) {
            least = (int32_t)sk_min(least, pulse->outputs[mind->inputs[i][cell]]);
        }
        raise_state(mind, SK_BIO_CONCEPT, cell, least);
    }
    uint8_t outputs[SK_BIO_MOST_CONCEPTS] = {0};
    fire(mind, SK_BIO_CONCEPT, outputs);
    pulse->firing_count = 0;
    for (unsigned cell = 0; cell < size; cell++) {
        if (outputs[cell]) {
            sk_bio_set_firing(pulse, pulse->firing_count++, cell, outputs[cell]);
        }
    }
    sk_bio_visit_everything(mind);
}

typedef struct {
    uint8_t at[SK_BIO_ROWS][SK_BIO_BANKS];
} concepts;

static concepts outputs_of(const sk_bio_pulse *pulse)
{
    concepts outputs = {0};
    for (uint32_t i = 0; i < pulse->firing_count; i++) {
        outputs.at[pulse->rows[i]][pulse->banks[i]] = pulse->levels[i];
    }
    return outputs;
}

static int32_t sum(const sk_bio_mind *mind, const concepts *outputs, unsigned sign, unsigned cell)
{
    int32_t total = 0;
    for (unsigned r = 0; r < SK_BIO_ROWS; r++) {
        const sk_bio_row *row = &mind->rows[r];
        total += outputs->at[r][row->bank[sign][cell]] * row->weight[sign][cell] >> 8;
    }
    return total;
}

static unsigned decide(sk_bio_mind *mind, const sk_bio_pulse *pulse, uint32_t spin)
{
    concepts outputs = outputs_of(pulse);
    int32_t best = 0;
    for (unsigned cell = 0; cell < mind->on.sizes[SK_BIO_DECISION]; cell++) {
        int32_t input = sum(mind, &outputs, SK_BIO_EXCITATORY, cell) -
                        sum(mind, &outputs, SK_BIO_INHIBITORY, cell);
        int32_t score = sk_bio_compete(sk_bio_states(mind, SK_BIO_DECISION), cell,
                                       sk_bio_gained(mind, SK_BIO_DECISION, input), spin);
        best = score > best ? score : best;
    }
    return sk_bio_winner(mind, SK_BIO_DECISION, best, spin);
}

static void fire_decision(sk_bio_mind *mind, sk_bio_pulse *pulse)
{
    fire(mind, SK_BIO_DECISION, pulse->outputs + sk_bio_first_cell(SK_BIO_DECISION));
}

static void follow(sk_bio_mind *mind, const uint8_t *inputs, unsigned row, unsigned sign,
                   unsigned cell)
{
    uint8_t *bank = &mind->rows[row].bank[sign][cell];
    for (unsigned b = 0; b < SK_BIO_BANKS && sk_bio_is_loose(mind, row, sign, cell); b++) {
        *bank = inputs[b] ? (uint8_t)b : *bank;
    }
    uint8_t *susceptibility = &mind->susceptibility[cell][sign][row];
    *susceptibility = (uint8_t)((7 * *susceptibility + inputs[*bank]) / 8);
}

static void reinforce(sk_bio_mind *mind, const sk_bio_pulse *pulse, unsigned winner,
                      uint32_t retention, const uint8_t chemicals[SK_BIO_SIGNS])
{
    concepts outputs = outputs_of(pulse);
    for (unsigned cell = 0; cell < SK_BIO_ACTIONS; cell++) {
        for (unsigned sign = 0; sign < SK_BIO_SIGNS; sign++) {
            uint8_t *susceptibility = mind->susceptibility[cell][sign];
            for (unsigned row = 0; row < SK_BIO_ROWS; row++) {
                if (cell == winner) {
                    follow(mind, outputs.at[row], row, sign, cell);
                } else {
                    susceptibility[row] = sk_bio_retain(susceptibility[row], retention);
                }
            }
            for (unsigned row = 0; chemicals[sign] && row < SK_BIO_ROWS; row++) {
                uint8_t raised = sk_bio_byte(mind->long_term[row][sign][cell] +
                                             (susceptibility[row] * chemicals[sign] >> 8));
                uint8_t *weight = &mind->rows[row].weight[sign][cell];
                *weight = (uint8_t)sk_max(*weight, raised);
            }
        }
    }
}

static void drift(sk_bio_mind *mind, const sk_bio_drift *rates)
{
    for (unsigned row = 0; row < SK_BIO_ROWS; row++) {
        for (unsigned sign = 0; sign < SK_BIO_SIGNS; sign++) {
            for (unsigned cell = 0; cell < SK_BIO_ACTIONS; cell++) {
                uint8_t *weight = &mind->rows[row].weight[sign][cell];
                uint8_t *long_term = &mind->long_term[row][sign][cell];
                uint8_t relaxed = sk_bio_retain(*weight - *long_term, rates->relaxation);
                uint8_t gap = sk_bio_retain(relaxed, rates->consolidation);
                *long_term = sk_bio_retain(*long_term + relaxed - gap, rates->fading[sign]);
                *weight = *long_term + gap;
            }
        }
    }
}

const sk_bio_kernels sk_bio_reference = {emit,     receive, react,         decay,     perceive,
                                         conceive, decide,  fire_decision, reinforce, drift};
