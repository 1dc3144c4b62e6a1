/* Saying how a stored run stands. */
#include <string.h>

#include "formats/file.h"
#include "run/audit.h"
#include "run/source.h"
#include "store/folder.h"
#include "store/lock.h"

/* A checkpoint given by name is judged by itself: either it is the end, or one can go on from it.
 */
static sk_status judge(const char *run, bool locked, sk_inspection *inspection, sk_error *error)
{
    bool rests = true;
    if (sk_directory_exists(run)) {
        sk_folder folder;
        sk_folder_init(&folder, run);
        int32_t end = (int32_t)inspection->last_tick;
        sk_status status =
            sk_file_exists(folder.config) ? sk_folder_read_end(&folder, &end, error) : SK_OK;
        inspection->last_tick = end;
        rests = sk_file_exists(folder.stopped);
        sk_folder_free(&folder);
        if (status != SK_OK) {
            return status;
        }
    }
    if (locked) {
        inspection->status = "running";
    } else if (*inspection->digest && inspection->tick >= inspection->last_tick) {
        inspection->status = "finished";
    } else {
        inspection->status = rests ? "stopped" : "interrupted";
    }
    return SK_OK;
}

static void warn_of_lost_stats(const char *run, const sk_source *source, sk_journal *journal)
{
    sk_folder folder;
    sk_folder_init(&folder, run);
    sk_error loss;
    if (sk_audit_briefly(&folder, &source->config, &source->checkpoint, &loss) != SK_OK) {
        sk_journal_say(journal, SK_WARNING, "%s", loss.message);
    }
    sk_folder_free(&folder);
}

sk_status sk_inspect(const char *run, const sk_listener *listener, sk_inspection *inspection,
                     sk_error *error)
{
    /* Asked first, so that a run that ends while we read is not taken for a dead one. */
    bool locked = sk_lock_is_held(run);
    sk_journal journal = {listener ? *listener : (sk_listener){0}};
    sk_source source;
    sk_status status = sk_source_glance(&source, run, &journal, error);
    const sk_checkpoint_summary *summary = &source.checkpoint.summary;
    *inspection = (sk_inspection){.tick = summary->tick,
                                  .last_tick = source.config.plan.ticks,
                                  .population = summary->population};
    memcpy(inspection->digest, summary->digest, sizeof inspection->digest);
    if (status == SK_OK && source.path && !source.config.lacks_plugin && !locked &&
        sk_directory_exists(run)) {
        warn_of_lost_stats(run, &source, &journal);
    }
    sk_source_close(&source);
    sk_journal_close(&journal);
    return status == SK_OK ? judge(run, locked, inspection, error) : status;
}
