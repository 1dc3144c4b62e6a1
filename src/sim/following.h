/* Following one creature of a replay: where it is, what is around it, its family and its diary. */
#ifndef SK_SIM_FOLLOWING_H
#define SK_SIM_FOLLOWING_H

#include "sim/live.h"

/* Starts an empty diary, unless it is for this creature already; a negative id ends it. */
void sk_follow(sk_simulation *live, int64_t id);

/* Adds the JSON of sk_replay_follow, and empties the diary. */
void sk_following_print(sk_simulation *live, sk_buffer *out);

#endif
