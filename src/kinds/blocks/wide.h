/* A wide circuit: a small one, laid out so that AVX-512 can think it through in registers.
 *
 * Its senders (the neurons, then the sensors) fit in two vectors, and its receivers (the neurons,
 * then the actions) in one. A pass is then nine permutes, one for each source, and needs no sheet.
 * Nothing is padded, since fetching circuits costs as much as working them out. Larger circuits,
 * and all those on other CPUs, are in fours. No result and no stored byte shows which it was. */
#ifndef SK_KINDS_BLOCKS_WIDE_H
#define SK_KINDS_BLOCKS_WIDE_H

#include "kinds/blocks/circuit.h"

/* Whether this build has wide_avx512.c's functions. */
#if defined(__x86_64__)
#define SK_WIDE_KERNELS true
#else
#define SK_WIDE_KERNELS false
#endif

enum { SK_WIDE_LANES = 16, SK_WIDE_SILENT = 2 * SK_WIDE_LANES - 1 /* a sender that is always 0 */ };

/* A receiver has two words of wiring. The first holds six of its sources, as numbers of senders.
 * The second holds which bits of luck it takes, its duty (as in sk_receivers), and the other three.
 */
enum {
    SK_WIDE_SOURCE_BITS = 5,
    SK_WIDE_FIRST_SOURCES = 6,
    SK_WIDE_DUTY_AT = 6,
    SK_WIDE_SOURCES_AT = 16
};

/* A sensor's code is the number of one of these readings, and above that the content that its
 * direction must show: a plant's type plus one, or 0 for any other sensor. */
enum {
    SK_WIDE_PLANTS, /* the nearness of what is here, ahead, to the left and to the right */
    SK_WIDE_DISTANCE = SK_WIDE_PLANTS + 4,
    SK_WIDE_COLOUR,
    SK_WIDE_TYPE,
    SK_WIDE_ACTIVITY,
    SK_WIDE_CROWDING,
    SK_WIDE_ENERGY,
    SK_WIDE_MARK,
    SK_WIDE_NOISE,
    SK_WIDE_MOUTH,
    SK_WIDE_TEMPERATURE,
    SK_WIDE_CONTENTS, /* no reading, but a byte for each of the four directions */
    SK_WIDE_CUE,      /* has the number of its cue, plus one, in place of a content */

    /* Those from here on are the same for all. None shares its low four bits with a plant's. */
    SK_WIDE_LIGHT = SK_WIDE_LANES + 4,
    SK_WIDE_INTEGRITY, /* plus the number of broken neighbours */
    SK_WIDE_ONE = SK_WIDE_INTEGRITY,
    SK_WIDE_ZERO = SK_WIDE_INTEGRITY + 4
};

/* Where its arrays lie, in order. Floats follow floats, since integers in a vector's spare lanes
 * would pass for subnormal numbers, which are slow. */
typedef struct {
    size_t senders, receivers;
    uint16_t *codes;
    uint32_t *wiring; /* [2][receivers] */
    float *live;      /* [SK_BLOCK_SOURCES][receivers], in the order of a block's weights */
    float *signals, *sent, *received;
    float *innate; /* a copy, in the order of `live`; most ticks touch nothing from here on */
    uint16_t *sender_blocks, *receiver_blocks;
} sk_wide;

enum {
    SK_WIDE_SENDER_SIZE = 2 * sizeof(uint16_t) + 2 * sizeof(float),
    SK_WIDE_RECEIVER_SIZE =
        2 * sizeof(uint32_t) + (2 * SK_BLOCK_SOURCES + 1) * sizeof(float) + sizeof(uint16_t)
};

SK_ALWAYS_INLINE sk_wide sk_wide_open(sk_circuit *circuit)
{
    size_t senders = (size_t)circuit->neuron_count + circuit->sensor_count;
    size_t receivers = sk_circuit_receiver_count(circuit);
    uint32_t *start = (uint32_t *)(circuit + 1);
    sk_wide wide = {senders, receivers, (uint16_t *)start, start + (senders + 1) / 2};
    wide.live = (float *)(wide.wiring + 2 * receivers);
    wide.signals = wide.live + SK_BLOCK_SOURCES * receivers;
    wide.sent = wide.signals + senders;
    wide.received = wide.sent + senders;
    wide.innate = wide.received + receivers;
    wide.sender_blocks = (uint16_t *)(wide.innate + SK_BLOCK_SOURCES * receivers);
    wide.receiver_blocks = wide.sender_blocks + senders;
    return wide;
}

/* Whether a circuit with these counts is to be wide. */
bool sk_wide_suits(const sk_blocks *blocks, const sk_circuit *circuit);

/* wide.c: each does for a wide circuit what circuit.h offers for any. */
void sk_wide_wire(const sk_blocks *blocks, void *memory, const sk_members *members);
void sk_wide_settle(const sk_blocks *blocks, void *memory);
void sk_wide_carry(sk_circuit *circuit, sk_blocks_levels *levels, bool unfolds);
double sk_wide_acquired(sk_circuit *circuit);

/* wide_avx512.c, likewise. */
void sk_wide_reinforce(sk_circuit *circuit, float gain);
void sk_wide_relax(sk_circuit *circuit, float share);

#endif
