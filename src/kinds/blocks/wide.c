/* Building a wide circuit, and keeping it in step with damage. */
#include "kinds/blocks/wide.h"

#include <string.h>

#include "base/maths.h"

bool sk_wide_suits(const sk_blocks *blocks, const sk_circuit *circuit)
{
    size_t senders = (size_t)circuit->neuron_count + circuit->sensor_count;
    size_t receivers = sk_circuit_receiver_count(circuit);
    size_t size = sizeof *circuit + sizeof(uint16_t) + senders * SK_WIDE_SENDER_SIZE +
                  receivers * SK_WIDE_RECEIVER_SIZE;
    return blocks->wide && senders <= SK_WIDE_SILENT && receivers <= SK_WIDE_LANES &&
           size <= blocks->genome_at;
}

static void join(uint16_t *to, const uint16_t *first, size_t count, const uint16_t *rest,
                 size_t total)
{
    for (size_t i = 0; i < total; i++) {
        to[i] = i < count ? first[i] : rest[i - count];
    }
}

static void connect(const sk_blocks *blocks, const sk_wide *wide)
{
    /* A sheet of senders' numbers, with its last column of silence. */
    uint8_t sheet[SK_BLOCKS_LARGEST_SHEET + 2 * SK_BLOCKS_LONGEST_SIDE];
    memset(sheet, SK_WIDE_SILENT, blocks->sheet_size + blocks->column + 1);
    for (size_t i = 0; i < wide->senders; i++) {
        sheet[blocks->places[wide->sender_blocks[i]]] = (uint8_t)i;
    }
    for (size_t i = 0; i < wide->receivers; i++) {
        const uint8_t *corner =
            sheet + blocks->places[wide->receiver_blocks[i]] - blocks->column - 1;
        uint64_t sources = 0;
#pragma GCC unroll 9
        for (unsigned k = 0; k < SK_BLOCK_SOURCES; k++) {
            sources |= (uint64_t)corner[k / 3 * blocks->column + k % 3] << SK_WIDE_SOURCE_BITS * k;
        }
        wide->wiring[i] = (uint32_t)sources;
        sources >>= SK_WIDE_SOURCE_BITS * SK_WIDE_FIRST_SOURCES;
        wide->wiring[wide->receivers + i] = (uint32_t)sources << SK_WIDE_SOURCES_AT;
    }
}

void sk_wide_wire(const sk_blocks *blocks, void *memory, const sk_members *members)
{
    sk_circuit *circuit = memory;
    sk_wide wide = sk_wide_open(circuit);
    memset(wide.codes, 0, (size_t)((char *)wide.innate - (char *)wide.codes));
    ptrdiff_t last = (char *)wide.innate - 1 - (char *)circuit;
    circuit->tail_at = (uint16_t)sk_max(0, last - (SK_CIRCUIT_TAIL - SK_CACHE_LINE));
    size_t neurons = circuit->neuron_count;
    join(wide.sender_blocks, members->neurons, neurons, members->sensors, wide.senders);
    join(wide.receiver_blocks, members->neurons, neurons, members->actions, wide.receivers);
    connect(blocks, &wide);
    const float *genome = sk_blocks_open(blocks, memory).innate;
    for (size_t i = 0; i < wide.receivers; i++) {
        const float *weights = genome + sk_weight_at(wide.receiver_blocks[i], 0);
        for (size_t k = 0; k < SK_BLOCK_SOURCES; k++) {
            wide.live[k * wide.receivers + i] = wide.innate[k * wide.receivers + i] = weights[k];
        }
    }
}

static uint16_t code_of(unsigned reading)
{
    static const uint8_t plain[SK_READING_INTEGRITY] = {
        [SK_BLOCK_NOTHING] = SK_WIDE_ZERO,      [SK_BLOCK_DISTANCE] = SK_WIDE_DISTANCE,
        [SK_BLOCK_COLOUR] = SK_WIDE_COLOUR,     [SK_BLOCK_TYPE] = SK_WIDE_TYPE,
        [SK_BLOCK_ACTIVITY] = SK_WIDE_ACTIVITY, [SK_BLOCK_CROWDING] = SK_WIDE_CROWDING,
        [SK_BLOCK_ENERGY] = SK_WIDE_ENERGY,     [SK_BLOCK_MARK] = SK_WIDE_MARK,
        [SK_BLOCK_BIAS] = SK_WIDE_ONE,          [SK_BLOCK_NOISE] = SK_WIDE_NOISE,
        [SK_BLOCK_LIGHT] = SK_WIDE_LIGHT,       [SK_BLOCK_TEMPERATURE] = SK_WIDE_TEMPERATURE,
        [SK_BLOCK_MOUTH] = SK_WIDE_MOUTH};
    if (reading < SK_READING_INTEGRITY) {
        return plain[reading];
    }
    if (reading < SK_READING_CUES) {
        return (uint16_t)(SK_WIDE_INTEGRITY + reading - SK_READING_INTEGRITY);
    }
    if (reading < SK_READING_PLANTS) {
        return (uint16_t)(SK_WIDE_CUE | (reading - SK_READING_CUES + 1) << SK_WIDE_SOURCE_BITS);
    }
    unsigned way = (reading - SK_READING_PLANTS) % 4, plant = (reading - SK_READING_PLANTS) / 4;
    return (uint16_t)((SK_WIDE_PLANTS + way) | (plant + 1) << SK_WIDE_SOURCE_BITS);
}

void sk_wide_settle(const sk_blocks *blocks, void *memory)
{
    sk_blocks_mind mind = sk_blocks_open(blocks, memory);
    sk_circuit *circuit = memory;
    sk_wide wide = sk_wide_open(circuit);
    for (size_t i = 0; i < wide.senders; i++) {
        uint32_t block = wide.sender_blocks[i];
        if (i >= circuit->neuron_count) {
            wide.codes[i] = code_of(sk_circuit_reading(blocks, &mind, block));
        }
        if (mind.broken[block]) {
            wide.signals[i] = 0;
        }
    }
    for (size_t i = 0; i < wide.receivers; i++) {
        uint32_t block = wide.receiver_blocks[i];
        uint32_t action = (uint32_t)sk_max(0, mind.types[block] - SK_BLOCK_EAT);
        uint32_t duty = mind.broken[block] ? 0 : 1U << action;
        uint32_t *word = &wide.wiring[wide.receivers + i];
        *word &= UINT32_MAX << SK_WIDE_SOURCES_AT;
        *word |= duty << SK_WIDE_DUTY_AT | SK_LUCK_BITS * action;
    }
}

static void carry(float *in_circuit, float *on_grid, bool unfolds)
{
    *(unfolds ? on_grid : in_circuit) = *(unfolds ? in_circuit : on_grid);
}

void sk_wide_carry(sk_circuit *circuit, sk_blocks_levels *levels, bool unfolds)
{
    sk_wide wide = sk_wide_open(circuit);
    for (size_t i = 0; i < wide.senders; i++) {
        carry(&wide.signals[i], &levels->signals[wide.sender_blocks[i]], unfolds);
        carry(&wide.sent[i], &levels->sent[wide.sender_blocks[i]], unfolds);
    }
    for (size_t i = 0; i < wide.receivers; i++) {
        uint32_t block = wide.receiver_blocks[i];
        carry(&wide.received[i], &levels->received[block], unfolds);
        for (size_t k = 0; k < SK_BLOCK_SOURCES; k++) {
            carry(&wide.live[k * wide.receivers + i], &levels->live[sk_weight_at(block, 0) + k],
                  unfolds);
        }
    }
}

/* The sums are taken in the order that they have for a circuit in fours. */
double sk_wide_acquired(sk_circuit *circuit)
{
    sk_wide wide = sk_wide_open(circuit);
    float distances[SK_BLOCK_SOURCES * SK_WIDE_LANES] = {0};
    size_t n = wide.receivers;
    for (size_t i = 0; i < SK_BLOCK_SOURCES * n; i += SK_QUAD) {
        SK_QUAD_AT(distances + i) =
            sk_quad_size(SK_QUAD_AT(wide.live + i) - SK_QUAD_AT(wide.innate + i));
    }
    float sums[SK_QUAD] = {0}, last = 0;
    for (size_t i = 0; i < n; i++) {
        for (size_t k = 0; k < SK_QUAD; k++) {
            sums[k] += distances[k * n + i] + distances[(k + SK_QUAD) * n + i];
        }
        last += distances[(SK_BLOCK_SOURCES - 1) * n + i];
    }
    return (double)sums[0] + sums[1] + sums[2] + sums[3] + last;
}
