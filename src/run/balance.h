/* Measuring what each island costs, and moving islands between ranks when that pays. Nothing here
 * can change a result. */
#ifndef SK_RUN_BALANCE_H
#define SK_RUN_BALANCE_H

#include "run/run.h"

typedef struct {
    sk_running *run;
    int64_t placed, weighed, saved; /* the ticks at which each last happened */
    int64_t saving_interval;        /* between the latest two checkpoints */
    double ticks, weight;           /* of the stretch in hand; no weight if it is not timed */
} sk_balance;

void sk_balance_init(sk_balance *balance, sk_running *run);

/* Before a stretch that ends at `end`; then, if it has a weight, after each deme has been through
 * it. */
void sk_balance_begin(sk_balance *balance, int64_t end);
void sk_balance_weigh(const sk_balance *balance, sk_deme *deme, double seconds);

/* Collective, just after a checkpoint. If it pays, places the islands anew and reads them from
 * that checkpoint, as a resume would. Returns whether it did: every deme is then a new one. */
bool sk_balance_review(sk_balance *balance);

#endif
