/* A sweep folder: its index, and the claims by which any number of processes share its tasks.
 * All for one rank to call. */
#ifndef SK_STUDY_SWEEP_FOLDER_H
#define SK_STUDY_SWEEP_FOLDER_H

#include "store/claim.h"
#include "study/design.h"

#define SK_SWEEP_FILE "sweep.json"

typedef struct {
    const char *root;
    const char *sweep, *runs, *stop;
    int claims;     /* a descriptor of the file whose bytes are locked, or -1 */
    bool can_lock;  /* once that is open */
    sk_claim claim; /* of the task in hand */
    double since;   /* when this process began, for judging the claims of others */
    sk_arena arena;
} sk_sweep_folder;

/* It must not move. */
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
sk_status sk_sweep_folder_index(sk_sweep_folder *folder, const sk_design *design,
                                const sk_buffer *sweep, sk_error *error);

/* Claims one task at a time, unless another process has it. Only the claim keeps two processes out
 * of one task. A file lock goes with it, which a process may keep afterwards to tell others, as far
 * as locks reach, not to try a task that has just failed or been stopped. */
sk_status sk_sweep_folder_claim(sk_sweep_folder *folder, const sk_task *task, bool *claimed,
                                sk_error *error);
void sk_sweep_folder_release(sk_sweep_folder *folder, const sk_task *task, bool unlock);

/* Gives a task's run folder another name, which it returns. Release that with free(). */
sk_status sk_sweep_folder_set_aside(const char *run, char **aside, sk_error *error);

#endif
