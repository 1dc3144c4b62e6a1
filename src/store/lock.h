/* The lock on a run folder. Every rank holds it shared, and a starter must first win it alone, so
 * no new writer gets in while any rank of an old job lives. The kernel drops it with the process.
 */
#ifndef SK_STORE_LOCK_H
#define SK_STORE_LOCK_H

#include "parallel/team.h"

/* The file is left behind, and marks the folder as Skerry's. */
#define SK_LOCK_FILE ".lock"

typedef struct {
    bool held;
    bool unsupported; /* the file system has no locks */
    int descriptor;
} sk_lock;

/* Collective. A folder in use fails with SK_BAD_INPUT. */
sk_status sk_lock_take(sk_lock *lock, const char *folder, const sk_team *team, sk_error *error);

/* Safe on {0}. */
void sk_lock_release(sk_lock *lock);

/* Whether any process holds it. Asking does not get in a starter's way. */
bool sk_lock_is_held(const char *folder);

#endif
