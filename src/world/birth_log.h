/* The lineage log as an island holds it until it is written: who was born to whom and, for a tree
 * sequence, where each of the two gametes changed between its parent's haplotypes. */
#ifndef SK_WORLD_BIRTH_LOG_H
#define SK_WORLD_BIRTH_LOG_H

#include <stdbool.h>
#include <stdint.h>

#include "base/memory.h"

typedef enum {
    SK_BORN,
    SK_INTRODUCED,
    SK_REWRITTEN /* its genome was replaced by that of `mother`, the donor */
} sk_origin;

/* One line of the log. */
typedef struct {
    int64_t id, mother, father;
    uint32_t tick;
    uint8_t species;
    uint8_t origin;
} sk_descent;

/* A gamete starts on the haplotype that its parent had from its own mother, and changes to the
 * other at each breakpoint. So one that starts on the other has a breakpoint at 0. */
typedef struct {
    int32_t counts[2]; /* in the gamete from the mother, and in that from the father */
    const int64_t *at; /* in bases along the whole genome: the mother's, and then the father's */
} sk_breakpoints;

/* Starts as {0}. */
typedef struct {
    sk_buffer descents; /* of sk_descent */
    sk_buffer counts;   /* if it has breakpoints: two int32_t for each descent */
    sk_buffer at;       /* of int64_t */
} sk_birth_log;

/* `breakpoints` is NULL for every line of a log, or for none. */
void sk_birth_log_add(sk_birth_log *log, const sk_descent *descent,
                      const sk_breakpoints *breakpoints);

void sk_birth_log_append(sk_birth_log *log, const sk_birth_log *later);

/* Keeps its room. */
void sk_birth_log_clear(sk_birth_log *log);
void sk_birth_log_free(sk_birth_log *log);

static inline size_t sk_birth_log_count(const sk_birth_log *log)
{
    return log->descents.size / sizeof(sk_descent);
}

static inline size_t sk_birth_log_bytes(const sk_birth_log *log)
{
    return log->descents.size + log->counts.size + log->at.size;
}

static inline size_t sk_breakpoint_count(const sk_breakpoints *breakpoints)
{
    return (size_t)breakpoints->counts[0] + (size_t)breakpoints->counts[1];
}

#endif
