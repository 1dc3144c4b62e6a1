/* The plain form of each kernel: every cell and every dendrite, one at a time. */
#include <string.h>

#include "base/maths.h"
#include "kinds/biochem/kernels.h"

static void decay(sk_bio_mind *mind)
{
    for (unsigned i = 0; i < SK_BIO_CHEMICALS; i++) {
        uint32_t retention = sk_bio_retention(mind->on.half_lives[i], mind->clock);
        mind->chemicals[i] = sk_bio_retain(mind->chemicals[i], retention);
    }
}

static void fire(uint8_t *states, uint8_t *outputs, const sk_bio_tuning *tuning)
{
    memset(outputs, 0, sk_round_up(tuning->size, SK_BIO_LOBE_ROOM));
    for (unsigned cell = 0; cell < tuning->size; cell++) {
        uint8_t state = states[cell];
        outputs[cell] = sk_bio_byte(state - tuning->threshold);
        states[cell] = state > tuning->rest
                           ? tuning->rest + sk_bio_retain(state - tuning->rest, tuning->retention)
                           : tuning->rest - sk_bio_retain(tuning->rest - state, tuning->retention);
    }
}

static void conjoin(sk_bio_mind *mind, const sk_bio_pulse *pulse)
{
    uint8_t *states = sk_bio_states(mind, SK_BIO_CONCEPT);
    for (unsigned cell = 0; cell < mind->on.sizes[SK_BIO_CONCEPT]; cell++) {
        int32_t least = 255;
        for (unsigned i = 0; i < SK_BIO_CONCEPT_INPUTS; i++) {
            least = (int32_t)sk_min(least, pulse->outputs[mind->inputs[i][cell]]);
        }
        states[cell] = (uint8_t)sk_max(states[cell], sk_bio_gained(mind, SK_BIO_CONCEPT, least));
    }
}

static void list_firing(sk_bio_pulse *pulse, uint32_t size)
{
    pulse->firing_count = 0;
    for (uint32_t cell = 0; cell < size; cell++) {
        if (pulse->outputs[SK_BIO_FIRST_CONCEPT + cell]) {
            pulse->firing[pulse->firing_count++] = (uint16_t)cell;
        }
    }
}

static unsigned input(const sk_bio_mind *mind, const sk_bio_pulse *pulse, unsigned row,
                      unsigned bank)
{
    unsigned cell = bank * SK_BIO_ROWS + row;
    return cell < mind->on.sizes[SK_BIO_CONCEPT] ? pulse->outputs[SK_BIO_FIRST_CONCEPT + cell] : 0;
}

static void sum(const sk_bio_mind *mind, const sk_bio_pulse *pulse,
                uint16_t sums[SK_BIO_SIGNS][SK_BIO_ACTIONS])
{
    for (unsigned sign = 0; sign < SK_BIO_SIGNS; sign++) {
        for (unsigned cell = 0; cell < SK_BIO_ACTIONS; cell++) {
            unsigned total = 0;
            for (unsigned r = 0; r < SK_BIO_ROWS; r++) {
                const sk_bio_row *row = &mind->rows[r];
                total +=
                    input(mind, pulse, r, row->bank[sign][cell]) * row->weight[sign][cell] >> 8;
            }
            sums[sign][cell] = (uint16_t)total;
        }
    }
}

static void follow(sk_bio_mind *mind, const sk_bio_pulse *pulse, unsigned row, unsigned sign,
                   unsigned cell)
{
    uint8_t *bank = &mind->rows[row].bank[sign][cell];
    for (unsigned b = 0; b < SK_BIO_BANKS && sk_bio_is_loose(mind, row, sign, cell); b++) {
        *bank = input(mind, pulse, row, b) ? (uint8_t)b : *bank;
    }
    uint8_t *susceptibility = &mind->susceptibility[cell][sign][row];
    *susceptibility = (uint8_t)((7 * *susceptibility + input(mind, pulse, row, *bank)) / 8);
}

static void reinforce(sk_bio_mind *mind, const sk_bio_pulse *pulse, unsigned winner,
                      uint32_t retention, const uint8_t chemicals[SK_BIO_SIGNS])
{
    for (unsigned cell = 0; cell < SK_BIO_ACTIONS; cell++) {
        for (unsigned sign = 0; sign < SK_BIO_SIGNS; sign++) {
            uint8_t *susceptibility = mind->susceptibility[cell][sign];
            for (unsigned row = 0; row < SK_BIO_ROWS; row++) {
                if (cell == winner) {
                    follow(mind, pulse, row, sign, cell);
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

const sk_bio_kernels sk_bio_reference = {decay, fire, conjoin, list_firing, sum, reinforce, drift};
