/* A claim gives one process, among all the nodes, the use of something on a shared disk. It needs
 * no file locks, which on some cluster file systems hold only within a node.
 *
 * A claim is a file that is created exclusively, and that a thread touches every second. It lapses
 * when its process is known to be dead, or when it has not been touched for SK_CLAIM_LAPSE. A
 * holder that was only stalled finds out from sk_claim_holds. */
#ifndef SK_STORE_CLAIM_H
#define SK_STORE_CLAIM_H

#include <pthread.h>
#include <semaphore.h>
#include <stdbool.h>

#include "base/memory.h"

enum { SK_CLAIM_LAPSE = 60 }; /* seconds */

typedef struct {
    char *stem;        /* the file is STEM-PLACE; NULL if nothing is claimed */
    _Atomic int place; /* how many lapsed claims lie before it */
    /* If the holder sets this, the thread prints it and ends the process once the claim has been
     * lost for some seconds. It must outlive the claim. */
    const char *_Atomic last_words;
    int descriptor;
    pthread_t keeper;
    sem_t released;
} sk_claim;

/* The time of day, by which claims are judged. */
double sk_claim_clock(void);

/* Takes the claim unless a living process has it, and claim->stem then says which. A claim that was
 * touched after `since` is a living one's; for any other, this waits until it is touched or lapses.
 * Only the new file is written. The claim must not move. */
sk_status sk_claim_take(sk_claim *claim, const char *stem, double since, sk_error *error);

/* Removes the lapsed claims. Call it before changing what was claimed. */
sk_status sk_claim_settle(sk_claim *claim, sk_error *error);

/* False once the file has been removed or replaced, or its folder moved. */
bool sk_claim_holds(const sk_claim *claim);

/* Safe on {0}. */
void sk_claim_release(sk_claim *claim);

/* The seconds since the holder last touched it; infinite if there is none that may be alive. */
double sk_claim_silence(const char *stem);

#endif
