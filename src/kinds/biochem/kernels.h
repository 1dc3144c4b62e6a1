/* The byte arithmetic of chemistry and brain, as a plain reference and as vector kernels. */
#ifndef SK_KINDS_BIOCHEM_KERNELS_H
#define SK_KINDS_BIOCHEM_KERNELS_H

#include "kinds/biochem/rules.h"

/* The outputs of one brain update. Perception's are 0 past its size. */
typedef struct {
    alignas(64) uint8_t outputs[SK_BIO_FIRST_CONCEPT];

    /* The concept cells with any output, in order. */
    uint8_t rows[SK_BIO_MOST_CONCEPTS], banks[SK_BIO_MOST_CONCEPTS], levels[SK_BIO_MOST_CONCEPTS];
    uint32_t firing_count;

    uint64_t percepts[SK_BIO_MOST_PERCEPTS / 64]; /* a bit for each that has any output */
} sk_bio_pulse;

/* Retentions: of the gap between the two weights, as each moves; and of the long-term weight. */
typedef struct {
    uint32_t relaxation, consolidation, fading[SK_BIO_SIGNS];
} sk_bio_drift;

/* When a lobe fires, its outputs are its states above the threshold, and they leak toward rest. */
typedef struct {
    void (*emit)(sk_bio_mind *mind);
    void (*receive)(sk_bio_mind *mind);
    void (*react)(sk_bio_mind *mind);

    /* Decays every chemical by its half-life. */
    void (*decay)(sk_bio_mind *mind);

    /* Fires the input lobes, raises perception to its copies of them, and fires that. */
    void (*perceive)(sk_bio_mind *mind, sk_bio_pulse *pulse);

    /* Raises each concept cell's state to the least of its inputs, after gain, and fires them. */
    void (*conceive)(sk_bio_mind *mind, sk_bio_pulse *pulse);

    /* Each decision cell competes with the sum of (input x weight) >> 8 over its excitatory
     * dendrites, less that over its inhibitory ones. Returns the winner. */
    unsigned (*decide)(sk_bio_mind *mind, const sk_bio_pulse *pulse, uint32_t spin);

    void (*fire_decision)(sk_bio_mind *mind, sk_bio_pulse *pulse);

    /* The winner's loose dendrites attach to firing concepts, and its susceptibilities follow their
     * inputs; those of other cells decay. Then each sign's chemical raises its weights. */
    void (*reinforce)(sk_bio_mind *mind, const sk_bio_pulse *pulse, unsigned winner,
                      uint32_t retention, const uint8_t chemicals[SK_BIO_SIGNS]);

    void (*drift)(sk_bio_mind *mind, const sk_bio_drift *drift);
} sk_bio_kernels;

extern const sk_bio_kernels sk_bio_reference;

const sk_bio_kernels *sk_bio_choose_kernels(sk_simd simd);

static inline void sk_bio_set_firing(sk_bio_pulse *pulse, uint32_t place, unsigned cell,
                                     unsigned output)
{
    pulse->rows[place] = (uint8_t)(cell % SK_BIO_ROWS);
    pulse->banks[place] = (uint8_t)(cell / SK_BIO_ROWS);
    pulse->levels[place] = (uint8_t)output;
}

#endif
