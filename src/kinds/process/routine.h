/* What every creature's mind does in every tick, four creatures at a time and without a branch.
 * The few that need more are listed, for `think` to see to between the two halves. */
#ifndef SK_KINDS_PROCESS_ROUTINE_H
#define SK_KINDS_PROCESS_ROUTINE_H

#include "kinds/process/process.h"

enum { SK_PROCESS_BATCH = 128 };

typedef struct {
    uint32_t first, count;                             /* slots */
    float pressures[SK_NECESSITIES][SK_PROCESS_BATCH]; /* all but that of SK_NECESSITY_NONE */
    uint8_t roused[SK_PROCESS_BATCH + 1];              /* counted from `first` */
    uint32_t roused_count;
} sk_process_batch;

/* Lets a tick pass for the necessities, and weighs them. A creature is roused if a clock runs out,
 * a necessity outweighs its process, or it is wounded, fleeing or parched. It runs the clocks of
 * the others. */
void sk_process_feel(const sk_population *population, bool thirsts, sk_process_batch *batch);

/* Advances strides and pregnancies, completes the intents, and counts the time in each process. */
void sk_process_intend(const sk_population *population, const sk_process_batch *batch);

#endif
