/* The byte arithmetic of chemistry and brain, as a plain reference and as vector kernels. */
#ifndef SK_KINDS_BIOCHEM_KERNELS_H
#define SK_KINDS_BIOCHEM_KERNELS_H

#include "base/cpu.h"
#include "kinds/biochem/decay.h"
#include "kinds/biochem/mind.h"

/* The outputs of one brain update. Those past a lobe's size, up to a multiple of 64, are 0. */
typedef struct {
    alignas(64) uint8_t outputs[SK_BIO_CELLS];
    uint32_t firing_count;
    uint16_t firing[SK_BIO_MOST_CONCEPTS]; /* the concept cells with any output, in order */
} sk_bio_pulse;

typedef struct {
    uint32_t size;
    uint32_t retention;
    uint8_t threshold, rest;
} sk_bio_tuning;

/* Retentions: of the gap between the two weights, as each moves; and of the long-term weight. */
typedef struct {
    uint32_t relaxation, consolidation, fading[SK_BIO_SIGNS];
} sk_bio_drift;

typedef struct {
    /* Decays every chemical by its half-life. */
    void (*decay)(sk_bio_mind *mind);

    /* Outputs are states above the threshold. States then leak toward rest. */
    void (*fire)(uint8_t *states, uint8_t *outputs, const sk_bio_tuning *tuning);

    /* Raises each concept cell's state to the least of its inputs, after gain. */
    void (*conjoin)(sk_bio_mind *mind, const sk_bio_pulse *pulse);

    void (*list_firing)(sk_bio_pulse *pulse, uint32_t size);

    /* For each decision cell, the sum of (input x weight) >> 8 over its dendrites of each sign. */
    void (*sum)(const sk_bio_mind *mind, const sk_bio_pulse *pulse,
                uint16_t sums[SK_BIO_SIGNS][SK_BIO_ACTIONS]);

    /* The winner's loose dendrites attach to firing concepts, and its susceptibilities follow their
     * inputs; those of other cells decay. Then each sign's chemical raises its weights. */
    void (*reinforce)(sk_bio_mind *mind, const sk_bio_pulse *pulse, unsigned winner,
                      uint32_t retention, const uint8_t chemicals[SK_BIO_SIGNS]);

    void (*drift)(sk_bio_mind *mind, const sk_bio_drift *drift);
} sk_bio_kernels;

extern const sk_bio_kernels sk_bio_reference;

const sk_bio_kernels *sk_bio_choose_kernels(sk_simd simd);

/* A dendrite is loose while it has neither weight nor susceptibility. */
static inline bool sk_bio_is_loose(const sk_bio_mind *mind, unsigned row, unsigned sign,
                                   unsigned cell)
{
    return !(mind->rows[row].weight[sign][cell] | mind->susceptibility[cell][sign][row]);
}

#endif
