/* Files are reached by their paths, and a path may come to name another run's folder. So the claim
 * is checked before each file is begun, and again before it gets its name. MPI-IO hangs if a file
 * goes while the ranks are opening it, so the claim's thread checks too. */
#include <stdlib.h>

#include "formats/file.h"
#include "formats/text.h"
#include "run/run.h"

sk_status sk_running_lock(sk_running *run, sk_error *error)
{
    double wait = sk_team_leads(run->team) ? sk_lock_wait(run->folder.root) : 0;
    if (wait > 0) {
        sk_journal_say(&run->journal, SK_NOTE,
                       "%s was in use a moment ago; waiting up to %s to be sure that it is free",
                       run->folder.root, sk_text_of_seconds(wait).text);
    }
    return sk_lock_take(&run->lock, run->folder.root, run->team, error);
}

sk_status sk_running_take_over(sk_running *run, sk_error *error)
{
    run->lock.claim.last_words = sk_arena_keep(
        &run->folder.arena,
        sk_format("%s was moved, removed or taken over by another run, so this one stops; a folder "
                  "that was moved can be resumed where it is now",
                  run->folder.root));
    sk_running_guard(run);
    return sk_claim_settle(&run->lock.claim, error);
}

void sk_running_guard(const sk_running *run)
{
    if (!run->lock.claim.last_words) {
        return;
    }
    if (!sk_claim_holds(&run->lock.claim)) {
        sk_fatal("%s", run->lock.claim.last_words);
    }
    struct stat now;
    if (run->stats.share &&
        (stat(run->folder.stats, &now) != 0 || !sk_file_is_same(&now, &run->stats_file))) {
        sk_fatal("%s was moved, removed or replaced, so the run stops at tick %lld",
                 run->folder.stats, (long long)run->tick);
    }
}

void sk_running_open_stats(sk_running *run, int64_t rows_done, const sk_series_sums *sums)
{
    if (sk_team_leads(run->team)) {
        sk_running_guard(run);
        stat(run->folder.stats, &run->stats_file);
    }
    sk_team_wait(run->team);
    sk_stats_open(&run->stats, run->folder.stats, &run->share, rows_done, sums, NULL);
}

char *sk_running_begin_file(const sk_running *run, const char *path)
{
    sk_running_guard(run);
    return sk_format("%s" SK_PARTIAL, path);
}

void sk_running_end_file(const sk_running *run, char *partial, const char *path)
{
    sk_running_guard(run);
    sk_error error;
    if (sk_team_leads(run->team) && sk_file_publish(partial, path, &error) != SK_OK) {
        sk_running_guard(run);
        sk_fatal("%s", error.message);
    }
    free(partial);
}
