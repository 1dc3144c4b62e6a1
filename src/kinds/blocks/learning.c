/* How a circuit's live weights change. */
#include <math.h>
#include <string.h>

#include "base/prefetch.h"
#include "kinds/blocks/wide.h"

static void reinforce_four(sk_receivers *four, const float *sheet, size_t column, float gain)
{
    const sk_quad_bits first_three = {-1, -1, -1, 0};
    for (int lane = 0; lane < SK_QUAD; lane++) {
        float push = gain * four->received[lane];
        const float *north_west = sheet + four->places[lane] - column - 1;
        float *live = (float *)four + lane * SK_BLOCK_SOURCES;
        sk_quad moved[3];
        for (size_t x = 0; x < 3; x++) {
            sk_quad sent = sk_quad_where(first_three, SK_QUAD_AT(north_west + x * column));
            moved[x] = sk_circuit_limit(SK_QUAD_AT(live + 3 * x) + push * sent);
        }
        /* Each store's fourth lane is written over by the next. */
        SK_QUAD_AT(live) = moved[0];
        SK_QUAD_AT(live + 3) = moved[1];
        memcpy(live + 6, &moved[2], 3 * sizeof(float));
    }
}

void sk_circuit_reinforce(const sk_blocks *blocks, void *mind, float *sheet, float gain)
{
    if (SK_WIDE_KERNELS && sk_circuit_is_wide(mind)) {
        sk_wide_reinforce(mind, gain);
        return;
    }
    sk_circuit_parts parts = sk_circuit_open(mind);
    for (sk_sensors *four = parts.sensors; four < parts.sensors_end; four++) {
        sk_sheet_lay(sheet, four->places, &four->sent);
    }
    for (sk_neurons *four = parts.neurons; four < parts.neurons_end; four++) {
        sk_sheet_lay(sheet, four->receivers.places, &four->sent);
    }
    for (sk_neurons *four = parts.neurons; four < parts.neurons_end; four++) {
        reinforce_four(&four->receivers, sheet, blocks->column, gain);
    }
    for (sk_receivers *four = parts.actions; four < parts.actions_end; four++) {
        reinforce_four(four, sheet, blocks->column, gain);
    }
}

void sk_circuit_fetch_genes(const sk_blocks *blocks, void *mind)
{
    if (sk_circuit_is_wide(mind)) {
        enum { USUAL_SIZE = 7 * SK_CACHE_LINE };
        sk_prefetch(sk_wide_open(mind).innate, USUAL_SIZE);
        return;
    }
    const float *genome = sk_blocks_open(blocks, mind).innate;
    for (size_t i = 0, count = sk_circuit_receiver_count(mind); i < count; i++) {
        const float *innate = genome + sk_weight_at(sk_circuit_receiver(blocks, mind, i).block, 0);
        __builtin_prefetch(innate);
        __builtin_prefetch(innate + SK_BLOCK_SOURCES - 1);
    }
}

void sk_circuit_relax(const sk_blocks *blocks, void *mind, float share)
{
    if (SK_WIDE_KERNELS && sk_circuit_is_wide(mind)) {
        sk_wide_relax(mind, share);
        return;
    }
    const float *genome = sk_blocks_open(blocks, mind).innate;
    for (size_t i = 0, count = sk_circuit_receiver_count(mind); i < count; i++) {
        sk_receiver receiver = sk_circuit_receiver(blocks, mind, i);
        const float *innate = genome + sk_weight_at(receiver.block, 0);
        float *live = receiver.four->live[receiver.lane];
        sk_quad moved[3];
        static const size_t starts[3] = {0, SK_QUAD, SK_BLOCK_SOURCES - SK_QUAD};
        for (size_t k = 0; k < 3; k++) {
            sk_quad now = SK_QUAD_AT(live + starts[k]);
            moved[k] = sk_circuit_limit(now + share * (SK_QUAD_AT(innate + starts[k]) - now));
        }
        for (size_t k = 0; k < 3; k++) {
            SK_QUAD_AT(live + starts[k]) = moved[k];
        }
    }
}

void sk_blocks_forget(const sk_species *species, sk_creature creature, sk_random *random)
{
    (void)random;
    if (sk_circuit_is_wide(creature.mind)) {
        sk_wide wide = sk_wide_open(creature.mind);
        memcpy(wide.live, wide.innate, SK_BLOCK_SOURCES * wide.receivers * sizeof(float));
        return;
    }
    const sk_blocks *blocks = species->settings;
    const float *genome = sk_blocks_open(blocks, creature.mind).innate;
    for (size_t i = 0; i < sk_circuit_receiver_count(creature.mind); i++) {
        sk_receiver receiver = sk_circuit_receiver(blocks, creature.mind, i);
        memcpy(receiver.four->live[receiver.lane], genome + sk_weight_at(receiver.block, 0),
               SK_BLOCK_SOURCES * sizeof(float));
    }
}

double sk_circuit_acquired(const sk_blocks *blocks, void *mind)
{
    if (sk_circuit_is_wide(mind)) {
        return sk_wide_acquired(mind);
    }
    const float *genome = sk_blocks_open(blocks, mind).innate;
    sk_quad lanes = {0};
    float last = 0;
    for (size_t i = 0, count = sk_circuit_receiver_count(mind); i < count; i++) {
        sk_receiver receiver = sk_circuit_receiver(blocks, mind, i);
        const float *innate = genome + sk_weight_at(receiver.block, 0);
        const float *live = receiver.four->live[receiver.lane];
        lanes += sk_quad_size(SK_QUAD_AT(live) - SK_QUAD_AT(innate)) +
                 sk_quad_size(SK_QUAD_AT(live + SK_QUAD) - SK_QUAD_AT(innate + SK_QUAD));
        last += fabsf(live[SK_BLOCK_SOURCES - 1] - innate[SK_BLOCK_SOURCES - 1]);
    }
    return (double)lanes[0] + lanes[1] + lanes[2] + lanes[3] + last;
}
