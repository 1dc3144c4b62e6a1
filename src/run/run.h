/* A run in progress, on one rank. start.c and resume.c bring it to a tick; loop.c takes it on. */
#ifndef SK_RUN_RUN_H
#define SK_RUN_RUN_H

#include <sys/stat.h>

#include "run/journal.h"
#include "run/timing_table.h"
#include "store/checkpoint.h"
#include "store/folder.h"
#include "store/lock.h"
#include "store/stats.h"

typedef struct {
    const sk_team *team;
    sk_journal journal;
    sk_timing timing;
    double deadline; /* on sk_clock; 0 for none. Only rank 0's counts */
    const char *settings_file;
    sk_config config;
    sk_buffer packed_config;
    sk_folder folder;
    sk_lock lock;
    sk_share share;
    sk_stats stats;
    struct stat stats_file; /* on rank 0, while it is open */
    int64_t tick;
    sk_checkpoint_summary saved; /* the latest checkpoint; its digest is empty if there is none */
} sk_running;

/* sk_run and sk_resume, on any team, with no time limit but `max_wall`. `settings_file` is as in
 * sk_config_source. */
sk_status sk_run_on(const sk_team *team, const sk_run_options *options, const char *settings_file,
                    sk_error *error);
sk_status sk_resume_on(const sk_team *team, const sk_resume_options *options, sk_error *error);

/* As sk_resume_on. If it is refused because the run's records or first checkpoint are lost, `loss`
 * says which; otherwise its status is SK_OK. */
sk_status sk_resume_unless_lost(const sk_team *team, const sk_resume_options *options,
                                sk_error *loss, sk_error *error);

/* run.c. All of what follows is collective. It must not move. */
void sk_running_init(sk_running *run, const sk_team *team, const sk_listener *listener,
                     double max_wall);
void sk_running_free(sk_running *run);

/* Rank 0 loads a config; then every rank, rank 0 too, reads its resolved form. So what is stored
 * is exactly what runs. `ticks` is as for sk_config_unpack. */
sk_status sk_running_configure(sk_running *run, const sk_config_source *source, int32_t ticks,
                               sk_error *error);

/* Takes up a packed config that every rank has. */
sk_status sk_running_adopt(sk_running *run, const sk_buffer *packed, int32_t ticks,
                           sk_error *error);

/* Refuses a run that cannot fit in memory. `from` is its checkpoint, or NULL for founders. */
sk_status sk_running_check_memory(const sk_running *run, const sk_checkpoint *from,
                                  sk_error *error);

/* Places the islands and brings them to tick 0. */
void sk_running_found(sk_running *run);

/* Writes a checkpoint at run->tick, and only then drops an old one. */
void sk_running_save(sk_running *run);

/* banner.c: says what runs on what, and how its cores could be better used. */
void sk_running_announce(sk_running *run);

/* loop.c: runs to the end or to a stop. stats.h5 must be in place; the rest is as for
 * sk_stats_open. */
sk_status sk_running_advance(sk_running *run, int64_t rows_done, const sk_series_sums *sums,
                             sk_error *error);

/* ownership.c: keeping to a folder that is the run's own. */

/* Locks run->folder. */
sk_status sk_running_lock(sk_running *run, sk_error *error);

/* For rank 0 alone, before its first change to the folder. */
sk_status sk_running_take_over(sk_running *run, sk_error *error);

/* Ends the job if the folder or its statistics have been moved, removed or taken over. Only rank 0
 * looks, so this is not collective. */
void sk_running_guard(const sk_running *run);

void sk_running_open_stats(sk_running *run, int64_t rows_done, const sk_series_sums *sums);

/* A file is written under the name that the first returns. The second frees that, and gives the
 * file its own name if the folder is still the run's. */
char *sk_running_begin_file(const sk_running *run, const char *path);
void sk_running_end_file(const sk_running *run, char *partial, const char *path);

#endif
