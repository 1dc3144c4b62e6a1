/* A run folder: what is in it, and which of that is Skerry's. All for one rank to call. */
#ifndef SK_STORE_FOLDER_H
#define SK_STORE_FOLDER_H

#include "config/config.h"

typedef struct {
    const char *root;
    const char *config, *stats, *log, *checkpoints;
    const char *stop;    /* a user makes this to ask for a stop */
    const char *stopped; /* there while the run rests after a clean stop */
    sk_arena arena;
} sk_folder;

void sk_folder_init(sk_folder *folder, const char *root);
void sk_folder_free(sk_folder *folder);

/* Makes a folder under runs/ with a name that no other has, and returns that name. */
sk_status sk_folder_make_new(const char *config_file, char **root, sk_error *error);

/* Refuses a folder that holds a run, unless forced; and, forced or not, one in which a file that is
 * not Skerry's would be replaced. */
sk_status sk_folder_check_free(const sk_folder *folder, const sk_config *config, bool force,
                               sk_error *error);

/* Removes what an earlier run wrote, and nothing else. */
sk_status sk_folder_clear(const sk_folder *folder, sk_error *error);

/* Writes the inputs, then config.json, whose presence means that the run can be resumed. */
sk_status sk_folder_write_config(const sk_folder *folder, const sk_config *config, sk_error *error);

/* Checks that the folder holds a run, and reads the tick to end at from its config.json, which a
 * resume to a later tick rewrites. */
sk_status sk_folder_read_end(const sk_folder *folder, int32_t *ticks, sk_error *error);

/* Finds whether config.json differs, but for `ticks`, from both of these printed configs. */
sk_status sk_folder_check_config(const sk_folder *folder, const char *stored, const char *current,
                                 bool *edited, sk_error *error);

/* Paths. Release with free(). */
char *sk_folder_checkpoint(const sk_folder *folder, int64_t tick);
char *sk_folder_snapshot(const sk_folder *folder, int64_t tick);
char *sk_folder_segment(const sk_folder *folder, int64_t first_tick, int64_t last_tick);

/* The ticks that have checkpoints, newest first. Release with free(). */
int64_t *sk_folder_list_checkpoints(const sk_folder *folder, size_t *count);

typedef struct {
    int64_t first, last;
} sk_span;

/* The ticks of each segment of lineage, oldest first. Release with free(). */
sk_span *sk_folder_list_segments(const sk_folder *folder, size_t *count);

/* Removes all but the newest and the archived checkpoints. */
sk_status sk_folder_rotate(const sk_folder *folder, const sk_config *config, sk_error *error);

/* Renames the checkpoints after `tick` so that nothing takes them for good ones, and removes
 * half-written files. */
sk_status sk_folder_set_aside(const sk_folder *folder, int64_t tick, sk_error *error);

/* Removes the snapshots and lineage segments that are after `tick`, or half written. */
sk_status sk_folder_rewind_records(const sk_folder *folder, int64_t tick, sk_error *error);

#endif
