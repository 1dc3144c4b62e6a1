/* The one law of decay, for chemicals, reactions, neurons and dendrites. */
#ifndef SK_KINDS_BIOCHEM_DECAY_H
#define SK_KINDS_BIOCHEM_DECAY_H

#include <stdint.h>

/* A retention is the share that is kept, out of this. */
enum { SK_BIO_WHOLE = 1 << 16 };

/* A rate's top five bits choose its step. Steps above the last of these wait between decays. */
enum { SK_BIO_LAST_FAST_STEP = 7, SK_BIO_LAST_STEP = 31 };

/* For each step, when it is due. */
extern const uint16_t sk_bio_retentions[SK_BIO_LAST_STEP + 1];

/* The slowest step that decays at this time. */
static inline unsigned sk_bio_due_step(uint32_t clock)
{
    return SK_BIO_LAST_FAST_STEP + (unsigned)__builtin_ctz(~clock | 1U << 24);
}

static inline uint32_t sk_bio_retention(unsigned rate, uint32_t clock)
{
    uint32_t when_due = sk_bio_retentions[rate >> 3];
    return rate >> 3 > sk_bio_due_step(clock) ? SK_BIO_WHOLE : when_due;
}

static inline uint8_t sk_bio_retain(uint8_t value, uint32_t retention)
{
    return (uint8_t)(value * retention >> 16);
}

#endif
