/* Keeping a run folder to one run.
 *
 * Rank 0 has a claim on it, which holds across nodes. Every rank also holds a shared file lock, and
 * a starter must first win that alone, so where locks work no new writer gets in while any rank of
 * an old job lives. The kernel drops it with the process. */
#ifndef SK_STORE_LOCK_H
#define SK_STORE_LOCK_H

#include "parallel/team.h"
#include "store/claim.h"

/* The file is left behind, and marks the folder as Skerry's. */
#define SK_LOCK_FILE ".lock"

typedef struct {
    bool held;
    int descriptor;
    sk_claim claim; /* on rank 0 */
} sk_lock;

/* Collective. A folder in use fails with SK_BAD_INPUT. The lock must not move. */
sk_status sk_lock_take(sk_lock *lock, const char *folder, const sk_team *team, sk_error *error);

/* Safe on {0}. */
void sk_lock_release(sk_lock *lock);

/* Whether a run is going on there. Asking does not get in a starter's way. */
bool sk_lock_is_held(const char *folder);

/* How long a starter would wait for the claim of a run that has fallen silent on another node. */
double sk_lock_wait(const char *folder);

#endif
