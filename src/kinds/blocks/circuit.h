/* A circuit: the blocks of one creature that do anything, packed in fours for vectors.
 *
 * Evolved grids are mostly `nothing`, so a tick touches only this: about a tenth of the mind. It
 * holds the sensors, then the neurons, then the actions, each in the grid's order. A mouth is among
 * both sensors and actions. Spare lanes have no weights and never work.
 *
 * To pass signals, they are laid on a sheet: a scratch copy of the grid, column by column, with a 0
 * between columns and a column of 0s on each side. Three loads then fetch a block's nine sources,
 * in the order of its weights.
 *
 * Where the CPU has AVX-512, a small circuit has another layout after its header: see wide.h. */
#ifndef SK_KINDS_BLOCKS_CIRCUIT_H
#define SK_KINDS_BLOCKS_CIRCUIT_H

#include "base/quad.h"
#include "kinds/blocks/blocks.h"

enum { SK_LUCK_BITS = 7, SK_LUCK_LEVELS = 1 << SK_LUCK_BITS };

typedef struct {
    sk_quad signals;
    sk_quad sent;               /* recent activity: a moving average of each signal */
    uint16_t places[SK_QUAD];   /* on a sheet */
    uint16_t readings[SK_QUAD]; /* in a batch's; SK_BLOCK_NOTHING's, which is 0, if broken */
} sk_sensors;

typedef struct {
    float live[SK_QUAD][SK_BLOCK_SOURCES];
    sk_quad received;    /* a moving average of each input */
    sk_quad_bits duties; /* 0 if broken; otherwise an action's SK_FIRED bit, or 1 */
    uint16_t places[SK_QUAD];
    uint8_t luck_at[SK_QUAD]; /* which bits of its creature's luck an action takes */
} sk_receivers;

typedef struct {
    sk_receivers receivers;
    sk_quad signals;
    sk_quad sent;
} sk_neurons;

/* The bits of a circuit's state, beside SK_HEALING, which it has if any block is broken. */
enum {
    SK_IS_WIDE = 1,    /* laid out as in wide.h, and not in fours */
    SK_IS_CURIOUS = 2, /* can tell the colour or activity of another */
    SK_SENSES_MARKS = 4,
    SK_WORKING_SENSORS_AT = 16
};

enum { SK_CIRCUIT_TAIL = 2 * SK_CACHE_LINE }; /* the last lines that every tick touches */

/* The start of a mind. */
typedef struct {
    uint16_t sensor_count, neuron_count, action_count; /* broken ones too */
    uint16_t neurons_at, actions_at, tail_at;          /* in bytes from here */
    uint32_t state;
    sk_sensors sensors[];
} sk_circuit;

SK_ALWAYS_INLINE bool sk_circuit_is_wide(const sk_circuit *circuit)
{
    return circuit->state & SK_IS_WIDE;
}

/* The parts of a circuit that is in fours, each as a range of them. */
typedef struct {
    sk_sensors *sensors, *sensors_end;
    sk_neurons *neurons, *neurons_end;
    sk_receivers *actions, *actions_end;
} sk_circuit_parts;

SK_ALWAYS_INLINE size_t sk_fours(size_t count)
{
    return (count + SK_QUAD - 1) / SK_QUAD;
}

SK_ALWAYS_INLINE sk_circuit_parts sk_circuit_open(sk_circuit *circuit)
{
    char *start = (char *)circuit;
    sk_receivers *actions = (sk_receivers *)(start + circuit->actions_at);
    return (sk_circuit_parts){circuit->sensors,
                              (sk_sensors *)(start + circuit->neurons_at),
                              (sk_neurons *)(start + circuit->neurons_at),
                              (sk_neurons *)actions,
                              actions,
                              actions + sk_fours(circuit->action_count)};
}

/* One of the blocks that have live weights: the neurons, then the actions. */
typedef struct {
    sk_receivers *four;
    size_t lane;
    uint32_t block;
} sk_receiver;

static inline size_t sk_circuit_receiver_count(const sk_circuit *circuit)
{
    return (size_t)circuit->neuron_count + circuit->action_count;
}

static inline sk_receiver sk_circuit_receiver(const sk_blocks *blocks, sk_circuit *circuit,
                                              size_t i)
{
    sk_circuit_parts parts = sk_circuit_open(circuit);
    bool neuron = i < circuit->neuron_count;
    i -= neuron ? 0 : circuit->neuron_count;
    sk_receivers *four =
        neuron ? &parts.neurons[i / SK_QUAD].receivers : &parts.actions[i / SK_QUAD];
    return (sk_receiver){four, i % SK_QUAD, blocks->block_at[four->places[i % SK_QUAD]]};
}

/* sk_blocks_limit, for values that cannot be out of range, and for any. */
SK_ALWAYS_INLINE sk_quad sk_circuit_flush(sk_quad value)
{
    return sk_quad_where(sk_quad_size(value) >= SK_BLOCKS_TINY, value);
}

SK_ALWAYS_INLINE sk_quad sk_circuit_limit(sk_quad value)
{
    return sk_quad_where(sk_quad_size(value) >= SK_BLOCKS_TINY, sk_quad_clamp(value));
}

SK_ALWAYS_INLINE sk_quad sk_circuit_fade(sk_quad recent, sk_quad now, float keep)
{
    return sk_circuit_flush(now + keep * (recent - now));
}

SK_ALWAYS_INLINE void sk_sheet_lay(float *sheet, const uint16_t places[SK_QUAD],
                                   const sk_quad *values)
{
    SK_OPAQUE(sheet);
#pragma GCC unroll 4
    for (int lane = 0; lane < SK_QUAD; lane++) {
        sheet[places[lane]] = ((const float *)values)[lane];
    }
}

/* The inputs of four blocks. Each adds its rows of sources from the west, then those sums from the
 * north. */
SK_ALWAYS_INLINE sk_quad sk_circuit_receive(const sk_receivers *receivers, const float *sheet,
                                            size_t column)
{
    const float *west = sheet - column - 1, *middle = sheet - 1, *east = sheet + column - 1;
    SK_OPAQUE(west);
    SK_OPAQUE(east);
    sk_quad rows[SK_QUAD];
#pragma GCC unroll 4
    for (int lane = 0; lane < SK_QUAD; lane++) {
        const float *weights = (const float *)receivers + lane * SK_BLOCK_SOURCES;
        size_t place = receivers->places[lane];
        rows[lane] = SK_QUAD_AT(weights) * SK_QUAD_AT(west + place) +
                     SK_QUAD_AT(weights + 3) * SK_QUAD_AT(middle + place) +
                     SK_QUAD_AT(weights + 6) * SK_QUAD_AT(east + place);
    }
    return sk_quad_where(receivers->duties > 0, sk_circuit_limit(sk_quad_sum_threes(rows)));
}

/* What a circuit holds, spread out over the whole grid. Blocks with no inputs have their innate
 * weights, and what a block does not have is 0. */
typedef struct {
    float live[SK_BLOCKS_MOST * SK_BLOCK_SOURCES];
    float signals[SK_BLOCKS_MOST], sent[SK_BLOCKS_MOST], received[SK_BLOCKS_MOST];
} sk_blocks_levels;

/* A genome's blocks of each sort, in the grid's order. */
typedef struct {
    uint16_t sensors[SK_BLOCKS_MOST], neurons[SK_BLOCKS_MOST], actions[SK_BLOCKS_MOST];
} sk_members;

/* circuit.c */

/* Sets the sheet's shape, and returns the most bytes that a circuit can take. */
size_t sk_circuit_plan(sk_blocks *blocks);

/* Builds a newborn's circuit from the genome. It works once the mind is settled. */
void sk_circuit_wire(const sk_blocks *blocks, void *memory);

/* The number of what a sensor reads, given the damage to it and around it. */
unsigned sk_circuit_reading(const sk_blocks *blocks, const sk_blocks_mind *mind, uint32_t block);

void sk_circuit_unfold(const sk_blocks *blocks, void *mind, sk_blocks_levels *levels);
void sk_circuit_fold(const sk_blocks *blocks, void *mind, const sk_blocks_levels *levels);

/* learning.c */

/* Adds gain x received x sent to each live weight. It may leave `sent` on the sheet, which was 0.
 */
void sk_circuit_reinforce(const sk_blocks *blocks, void *mind, float *sheet, float gain);

/* Prefetches the innate weights, which few ticks read. */
void sk_circuit_fetch_genes(const sk_blocks *blocks, void *mind);

/* Moves each live weight this share of the way to the innate one. */
void sk_circuit_relax(const sk_blocks *blocks, void *mind, float share);

/* The summed distance of live weights from innate ones. */
double sk_circuit_acquired(const sk_blocks *blocks, void *mind);

#endif
