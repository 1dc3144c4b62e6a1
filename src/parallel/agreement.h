/* A non-blocking tree reduction, by which clocks and signals act on all ranks at one tick.
 *
 * Writing files is collective, and would deadlock against a rank that is waiting for migrants. So
 * at sync ticks that all ranks know, each posts its requests, and one sync later all act on the
 * combined requests. No rank waits for another unless that one is a whole sync behind. */
#ifndef SK_PARALLEL_AGREEMENT_H
#define SK_PARALLEL_AGREEMENT_H

#include <stdint.h>

#include "parallel/team.h"

/* Reduced by maximum. */
typedef enum {
    SK_REQUEST_COMMIT,
    SK_REQUEST_CHECKPOINT,
    SK_REQUEST_STOP,      /* the reason, or 0 */
    SK_REQUEST_SYNC_RATE, /* syncs a tick: the slowest rank needs the most */
    SK_REQUESTS
} sk_request;

/* Reduced by sum, for reports of progress. */
typedef enum { SK_NEWS_POPULATION, SK_NEWS_AT_SEA, SK_NEWS_STEPS, SK_NEWS } sk_news;

/* One rank's contribution to the reduction, or its result. */
typedef struct {
    double requests[SK_REQUESTS];
    double news[SK_NEWS];
} sk_ballot;

/* The most children that a rank has in the tree. */
enum { SK_BRANCHES = 8 };

typedef struct {
    const sk_team *team;
    sk_ballot ballot, children[SK_BRANCHES], outcome;
    /* It counts down: gather from the children, exchange with the parent, broadcast the result. */
    enum { SK_STAGE_DONE, SK_STAGE_BROADCAST, SK_STAGE_PARENT, SK_STAGE_GATHER } stage;
    sk_handle requests[SK_BRANCHES];
    int pending;
    bool open;
} sk_agreement;

/* It must not move until it is closed. */
void sk_agreement_post(sk_agreement *agreement, const sk_ballot *ballot);

/* Waits for the outcome of what was last posted. All zero if nothing was. */
sk_ballot sk_agreement_close(sk_agreement *agreement);

/* Polls an open reduction, without waiting. Other ranks depend on this being called often. */
void sk_agreement_nudge(sk_agreement *agreement);

#endif
