/* Going over all who are alive, on land or at sea. */
#ifndef SK_SIM_EVERYBODY_H
#define SK_SIM_EVERYBODY_H

#include "sim/sim.h"

/* `population` is NULL for one who is on the way to the deme, and `slot` then its place among the
 * harbour's inbound. */
typedef struct {
    sk_life life;
    sk_deme *deme;
    sk_population *population;
    uint32_t slot, species;
} sk_somebody;

void sk_for_everybody(const sk_sim *sim, void (*meet)(void *context, const sk_somebody *one),
                      void *context);

/* Unpacks one who is at sea into slot 0 of a new population, which the caller frees. */
void sk_somebody_unpack(const sk_somebody *one, sk_population *aboard);

#endif
