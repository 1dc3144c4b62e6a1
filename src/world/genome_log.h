/* The genomes of chosen creatures, taken at the moment that they get them. One that breeds and dies
 * within a tick is in no state between ticks. It has no effect on the island.
 *
 * All islands share one log. Each creature has entries of its own, and one thread at a time may
 * reach it, so they need no lock. */
#ifndef SK_WORLD_GENOME_LOG_H
#define SK_WORLD_GENOME_LOG_H

#include "world/island.h"

/* An id may be given more than once. */
sk_genome_log *sk_genome_log_new(const int64_t *ids, size_t count);

/* Safe on NULL. */
void sk_genome_log_free(sk_genome_log *log);

bool sk_genome_log_has(const sk_genome_log *log, int64_t id);

/* Adds the entries, each after a comma: objects of the `tick`, the `parent` whose genome it got,
 * and the `creature`. One creature's are in order of time. */
void sk_genome_log_print(const sk_genome_log *log, sk_buffer *out);

/* As one JSON object: who it is and what it can pass on, under the keys of sk_creature_print. */
void sk_heritable_print(const sk_species *species, sk_creature creature, sk_buffer *out);

static inline bool sk_logs_genomes(const sk_island *island)
{
    return __builtin_expect(island->genome_log != NULL, 0);
}

/* Adds an entry, if the creature is one of those chosen. The island must have a log. */
void sk_log_genome(const sk_population *population, sk_creature creature, int64_t parent);

/* Replaces the entry of a founder that was changed after sk_found, if there is one. */
void sk_log_founder_again(const sk_population *population, uint32_t slot);

#endif
