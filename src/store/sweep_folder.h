/* A sweep folder: its index, and the claims by which any number of processes share its tasks.
 * All for one rank to call. */
#ifndef SK_STORE_SWEEP_FOLDER_H
#define SK_STORE_SWEEP_FOLDER_H

#include "config/sweep.h"

#define SK_SWEEP_FILE "sweep.json"

typedef struct {
    const char *root;
    const char *sweep, *runs, *stop;
    int claims;    /* a descriptor, or -1 */
    bool can_lock; /* once the claims are open */
    sk_arena arena;
} sk_sweep_folder;

void sk_sweep_folder_init(sk_sweep_folder *folder, const char *root);

/* Gives up every claim. */
void sk_sweep_folder_free(sk_sweep_folder *folder);

/* Refuses a folder in which a file that no sweep wrote would be replaced. */
sk_status sk_sweep_folder_check(const sk_sweep_folder *folder, sk_error *error);

/* Whether its sweep.json is this very text. */
bool sk_sweep_folder_holds(const sk_sweep_folder *folder, const sk_buffer *sweep);

/* Makes the folder if need be, and opens its claims. */
sk_status sk_sweep_folder_open(sk_sweep_folder *folder, sk_error *error);

/* Brings sweep.json and runs.csv up to date, taking turns with other processes. */
sk_status sk_sweep_folder_index(const sk_sweep_folder *folder, const sk_design *design,
                                const sk_buffer *sweep, sk_error *error);

/* False if another process has the task. A claim ends with the process. */
bool sk_sweep_folder_claim(const sk_sweep_folder *folder, const sk_task *task);
void sk_sweep_folder_release(const sk_sweep_folder *folder, const sk_task *task);

#endif
