/* Resuming a run from its newest sound checkpoint, or else from its start. */
#include <stdlib.h>

#include "base/file.h"
#include "run/room.h"
#include "run/run.h"

typedef struct {
    sk_running *run;
    int32_t end;
    sk_stats_state stats; /* on rank 0 */
    int unreadable;       /* a checkpoint could not be read, though it may be sound */
    int64_t rows;         /* that the run has where it resumes */
} resumption;

static bool at_branch_start(const sk_running *run)
{
    return run->config.parent.digest && run->tick == run->config.parent.tick;
}

/* Statistics that are missing or unreadable are not made again unasked: that would set aside every
 * checkpoint. */
static sk_status check_folder(resumption *self, const sk_checkpoint *checkpoint, sk_error *error)
{
    const sk_running *run = self->run;
    self->stats = (sk_stats_state){0};
    if (sk_folder_check_unedited(&run->folder, checkpoint->config.data, run->packed_config.data,
                                 error) != SK_OK) {
        return error->status;
    }
    if (self->rows == 0) {
        return SK_OK;
    }
    if (sk_stats_examine(run->folder.stats, &run->config, &self->stats, error) != SK_OK) {
        sk_error_append(
            error, "; to go on without its rows, branch with `skerry run %s --from %s --out NEW`",
            run->folder.config, run->folder.root);
        return error->status = SK_BAD_INPUT;
    }
    if (self->stats.rows_done < self->rows) {
        return sk_fail(error, SK_FAILED, "%s is ahead of the statistics", checkpoint->file.path);
    }
    return SK_OK;
}

static sk_status take_up(resumption *self, sk_checkpoint *checkpoint, const char *path,
                         sk_error *error)
{
    sk_running *run = self->run;
    bool leads = sk_team_leads(run->team);
    if (sk_team_agree(run->team, sk_checkpoint_open(checkpoint, path, error), error) != SK_OK) {
        return error->status;
    }
    run->tick = checkpoint->summary.tick;
    if (self->end < run->tick) {
        return sk_fail(error, SK_BAD_INPUT,
                       "%s is at tick %lld already, so it cannot end at %d; --ticks is the tick to "
                       "end at",
                       run->folder.root, (long long)run->tick, self->end);
    }
    if (sk_running_adopt(run, &checkpoint->config, self->end, error) != SK_OK) {
        return error->status;
    }
    self->rows = at_branch_start(run) ? 0 : sk_stats_rows(&run->config, run->tick);
    if (sk_team_agree(run->team, leads ? check_folder(self, checkpoint, error) : SK_OK, error) !=
            SK_OK ||
        sk_running_check_memory(run, checkpoint, error) != SK_OK ||
        sk_checkpoint_load(checkpoint, &run->share, &run->config.plan, run->team, error) != SK_OK) {
        return error->status;
    }
    run->saved = checkpoint->summary;
    if (checkpoint->model_version != SK_MODEL_VERSION) {
        sk_journal_say(&run->journal, SK_WARNING,
                       "this run began under model version %lld and goes on under %d, so it will "
                       "differ from an unbroken run",
                       (long long)checkpoint->model_version, SK_MODEL_VERSION);
    }
    return SK_OK;
}

/* SK_FAILED means that no checkpoint will do. */
static sk_status take_up_newest(resumption *self, sk_error *error)
{
    sk_running *run = self->run;
    size_t count = 0;
    int64_t *ticks =
        sk_team_leads(run->team) ? sk_folder_list_checkpoints(&run->folder, &count) : NULL;
    sk_team_share(run->team, &count, sizeof count);
    sk_status status = SK_FAILED;
    for (size_t i = 0; i < count && status == SK_FAILED; i++) {
        int64_t tick = ticks ? ticks[i] : 0;
        sk_team_share(run->team, &tick, sizeof tick);
        char *path = sk_folder_checkpoint(&run->folder, tick);
        sk_checkpoint checkpoint;
        status = take_up(self, &checkpoint, path, error);
        self->unreadable = checkpoint.file.unreadable;
        sk_checkpoint_close(&checkpoint);
        free(path);
        MPI_Allreduce(MPI_IN_PLACE, &self->unreadable, 1, MPI_INT, MPI_MAX, run->team->comm);
        if (self->unreadable) {
            sk_error_append(error, "; mend that, or remove the file to go back to an earlier one");
            break;
        }
        if (status == SK_FAILED) {
            sk_journal_say(&run->journal, SK_WARNING, "%s; going back to %s", error->message,
                           i + 1 < count ? "the checkpoint before it" : "the start");
        }
    }
    free(ticks);
    return status;
}

static sk_status start_over(resumption *self, sk_error *error)
{
    sk_running *run = self->run;
    sk_config_source source = {run->folder.config, .default_islands = run->team->size};
    sk_config_free(&run->config);
    if (sk_running_configure(run, &source, self->end, error) != SK_OK) {
        return error->status;
    }
    if (run->config.parent.digest) {
        return sk_fail(error, SK_FAILED,
                       "%s is a branch with no sound checkpoint; start it again with --from",
                       run->folder.root);
    }
    if (sk_running_check_memory(run, NULL, error) != SK_OK) {
        return error->status;
    }
    self->rows = 0;
    self->stats = (sk_stats_state){0};
    sk_running_found(run);
    return SK_OK;
}

/* Checkpoints in rotation have their room already, but for the one that is being written. */
static sk_status check_disk(const resumption *self, sk_error *error)
{
    sk_running *run = self->run;
    const sk_checkpointing *checkpoint = &run->config.checkpoint;
    sk_disk_need need = sk_disk_need_of(&run->config, *run->saved.digest ? &run->saved : NULL);
    need.statistics = self->stats.fits ? 0 : need.statistics;
    need.checkpoints = checkpoint->archive > 0 ? need.checkpoints : 1;
    return sk_room_on_disk(&need, run->folder.root, 0, error);
}

/* The order matters: rows are disowned before the checkpoints that vouched for them are, and
 * no checkpoint is left that would need the snapshots and lineage that go. */
static sk_status rewind_folder(const resumption *self, sk_error *error)
{
    sk_running *run = self->run;
    const sk_folder *folder = &run->folder;
    if (check_disk(self, error) != SK_OK || sk_file_remove(folder->stopped, error) != SK_OK ||
        sk_directory_make(folder->checkpoints, error) != SK_OK ||
        sk_folder_write_config(folder, &run->config, error) != SK_OK) {
        return error->status;
    }
    sk_journal_open(&run->journal, folder->log);
    if (!self->stats.fits) {
        sk_stats_create(folder->stats, &run->config, self->rows);
    } else if (self->stats.rows_done > self->rows) {
        sk_stats_rewind(folder->stats, self->rows);
    }
    int64_t kept = *run->saved.digest ? run->tick : -1;
    sk_status status = sk_folder_set_aside(folder, kept, error);
    return status == SK_OK ? sk_folder_rewind_records(folder, kept, error) : status;
}

static sk_status resume(resumption *self, int32_t ticks, sk_error *error)
{
    sk_running *run = self->run;
    bool leads = sk_team_leads(run->team);
    int32_t planned = 0;
    sk_status status = leads ? sk_folder_read_end(&run->folder, &planned, error) : SK_OK;
    if (sk_team_agree(run->team, status, error) != SK_OK || sk_running_lock(run, error) != SK_OK) {
        return error->status;
    }
    sk_team_share(run->team, &planned, sizeof planned);
    self->end = ticks > 0 ? ticks : planned;
    status = take_up_newest(self, error);
    if (status == SK_OK && run->tick == self->end && run->tick == planned) {
        sk_journal_say(
            &run->journal, SK_NOTE,
            "%s finished at tick %lld, so there is nothing to do; --ticks takes it further",
            run->folder.root, (long long)run->tick);
        return SK_OK;
    }
    status = status == SK_FAILED && !self->unreadable ? start_over(self, error) : status;
    if (status != SK_OK ||
        sk_team_agree(run->team, leads ? rewind_folder(self, error) : SK_OK, error) != SK_OK) {
        return error->status;
    }
    if (at_branch_start(run)) {
        sk_running_open_branch(run);
    }
    return sk_running_advance(run, self->rows, error);
}

sk_status sk_resume_on(const sk_team *team, const sk_resume_options *options, sk_error *error)
{
    sk_running run;
    sk_running_init(&run, team, &options->listener, options->max_wall);
    sk_folder_init(&run.folder, options->folder);
    resumption self = {&run};
    sk_status status = resume(&self, options->ticks, error);
    sk_running_free(&run);
    return status;
}
