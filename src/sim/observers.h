/* What may observe a replay as it steps: a diary, a pedigree and a log of genomes. */
#ifndef SK_SIM_OBSERVERS_H
#define SK_SIM_OBSERVERS_H

#include "sim/live.h"

/* Has the islands feed those that it now has. */
void sk_observers_connect(const sk_simulation *live);

/* Gives them the births of the stretch that has just ended. */
void sk_observers_feed(sk_simulation *live);

/* Hands them to a simulation that is about to take this one's place. */
void sk_observers_move(sk_simulation *to, sk_simulation *from);

void sk_observers_free(sk_simulation *live);

/* Adds the JSON of sk_replay_genomes. */
void sk_observe_genomes(sk_simulation *live, const int64_t *ids, size_t count, sk_buffer *out);

#endif
