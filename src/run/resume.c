/* Resuming a run from its newest sound checkpoint, or else from its start. All that can be refused
 * is refused before anything in the folder changes. */
#include <stdlib.h>

#include "formats/file.h"
#include "run/advice.h"
#include "run/audit.h"
#include "run/resource_check.h"
#include "run/run.h"

typedef struct {
    sk_running *run;
    int32_t end;
    sk_audit audit;
    int unreadable; /* a checkpoint could not be read, though it may be sound */
    /* What is wrong with the records behind the newest sound checkpoint, if anything. */
    sk_error loss;
    int64_t loss_tick;
    sk_buffer warnings; /* held back, since a refusal goes back to nothing */
} resumption;

static bool at_branch_start(const sk_running *run)
{
    return run->config.parent.digest && run->tick == run->config.parent.tick;
}

static sk_status check_unedited(const resumption *self, const sk_checkpoint *checkpoint,
                                sk_error *error)
{
    const sk_running *run = self->run;
    bool edited = false;
    sk_status status = sk_folder_check_config(&run->folder, checkpoint->config.data,
                                              run->packed_config.data, &edited, error);
    if (edited) {
        status = sk_fail(error, SK_BAD_INPUT,
                         "%s has been edited, but a resume can change only `ticks`; undo the edit, "
                         "or branch with ",
                         run->folder.config);
        sk_advise_branch(error, &run->folder, run->tick, self->end);
    }
    return status;
}

/* Lost records are made again from an earlier checkpoint, but not from the run's very start: that
 * would give up all of its checkpoints unasked. */
static sk_status check_records(resumption *self, const sk_checkpoint *checkpoint, sk_error *error)
{
    sk_running *run = self->run;
    if (self->loss.status != SK_OK && run->tick == run->config.parent.tick) {
        return (*error = self->loss).status;
    }
    sk_audit_free(&self->audit);
    sk_status status =
        sk_audit_take(&self->audit, &run->folder, &run->config, checkpoint, run->team, error);
    if (status == SK_FAILED && self->loss.status == SK_OK) {
        self->loss = *error;
        self->loss_tick = run->tick;
    }
    return status;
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
    if (sk_running_adopt(run, &checkpoint->config, self->end, error) != SK_OK ||
        sk_team_agree(run->team, leads ? check_unedited(self, checkpoint, error) : SK_OK, error) !=
            SK_OK ||
        check_records(self, checkpoint, error) != SK_OK ||
        sk_running_check_memory(run, checkpoint, error) != SK_OK ||
        sk_checkpoint_load(checkpoint, &run->share, &run->config.plan, run->team, error) != SK_OK) {
        return error->status;
    }
    run->saved = checkpoint->summary;
    if (checkpoint->model_version != SK_MODEL_VERSION && run->tick < self->end) {
        sk_buffer_print(&self->warnings,
                        SK_WARNING_MARK "this run began under model version %lld and goes on under "
                                        "%d, whose digests are not comparable\n",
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
        SK_TEAM_REDUCE(run->team, &self->unreadable, 1, SK_MAXIMUM);
        if (self->unreadable) {
            sk_error_append(error, "; mend that, or remove the file to go back to an earlier one");
            break;
        }
        if (status == SK_FAILED) {
            sk_buffer_print(&self->warnings, SK_WARNING_MARK "%s; going back to %s\n",
                            error->message,
                            i + 1 < count ? "the checkpoint before it" : "the start");
        }
    }
    free(ticks);
    return status;
}

static sk_status refuse_for_loss(const resumption *self, sk_error *error)
{
    const sk_running *run = self->run;
    *error = self->loss;
    sk_error_append(error, ". Nothing was changed. Put the right file back");
    sk_advise_repeat(error, &run->folder, &run->config);
    if (self->loss_tick >= 0) {
        sk_error_append(error, "; or branch, without what came before, with ");
        sk_advise_branch(error, &run->folder, self->loss_tick, self->end);
    }
    return error->status = SK_BAD_INPUT;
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
        sk_error_set(&self->loss, SK_FAILED,
                     "%s is a branch with no sound checkpoint; start it again with --from",
                     run->folder.root);
        return (*error = self->loss).status;
    }
    bool leads = sk_team_leads(run->team);
    sk_status status = sk_team_agree(
        run->team, leads ? sk_audit_start(&run->folder, &run->config, error) : SK_OK, error);
    if (status == SK_FAILED) {
        self->loss = *error;
        return refuse_for_loss(self, error);
    }
    if (status != SK_OK || sk_running_check_memory(run, NULL, error) != SK_OK) {
        return error->status;
    }
    sk_audit_free(&self->audit);
    sk_running_found(run);
    return SK_OK;
}

static void tell_what_was_found(resumption *self)
{
    sk_running *run = self->run;
    sk_journal_hold(&run->journal, &self->warnings);
    sk_journal_release(&run->journal);
    bool checks = sk_team_leads(run->team) && *run->saved.digest;
    int64_t missing =
        checks ? sk_audit_missing_snapshots(&run->folder, &run->config, run->tick) : 0;
    if (missing > 0) {
        sk_journal_say(&run->journal, SK_WARNING, "%s lacks %lld of its snapshots before tick %lld",
                       run->folder.root, (long long)missing, (long long)run->tick);
    }
}

static void tell_what_changes(const resumption *self, int32_t planned)
{
    sk_running *run = self->run;
    const sk_config *config = &run->config;
    if (*self->audit.stats.absent && self->audit.rows > 0) {
        sk_journal_say(&run->journal, SK_NOTE,
                       "the statistics gain %s, with the rows up to tick %lld marked missing",
                       self->audit.stats.absent, (long long)run->tick);
    }
    if (self->end != planned && sk_config_ends_between_rows(config) && !config->output.last_tick) {
        sk_journal_say(&run->journal, SK_WARNING, SK_UNRECORDED_END, self->end,
                       config->output.every);
    }
    if (self->end == planned && run->tick == planned && *run->saved.digest) {
        sk_journal_say(&run->journal, SK_WARNING,
                       "the last row of %s is missing or damaged, so it is written again",
                       run->folder.stats);
    }
}

/* Checkpoints in rotation have their room already, but for the one that is being written. */
static sk_status check_disk(const resumption *self, sk_error *error)
{
    sk_running *run = self->run;
    const sk_checkpointing *checkpoint = &run->config.checkpoint;
    sk_disk_need need = sk_disk_need_of(&run->config, *run->saved.digest ? &run->saved : NULL);
    need.statistics = self->audit.stats.fits ? 0 : need.statistics;
    need.checkpoints = checkpoint->archive > 0 ? need.checkpoints : 1;
    return sk_check_disk(&need, run->folder.root, 0, error);
}

/* The order matters: `rows_done` is lowered before newer checkpoints are set aside, and those go
 * before the snapshots and lineage that they need. */
static sk_status rewind_folder(const resumption *self, sk_error *error)
{
    sk_running *run = self->run;
    const sk_folder *folder = &run->folder;
    const sk_audit *audit = &self->audit;
    if (check_disk(self, error) != SK_OK || sk_running_take_over(run, error) != SK_OK ||
        sk_file_remove(folder->stopped, error) != SK_OK ||
        sk_directory_make(folder->checkpoints, error) != SK_OK ||
        sk_folder_write_config(folder, &run->config, error) != SK_OK) {
        return error->status;
    }
    sk_journal_open(&run->journal, folder->log);
    if (!audit->stats.fits) {
        sk_stats_create(folder->stats, &run->config, (sk_stats_origin){audit->rows, run->tick},
                        NULL);
    } else if (audit->stats.rows_done[SK_ALL_ROWS] > audit->rows ||
               audit->stats.rows_done[SK_THINNED_ROWS] >
                   sk_rows_among(&run->config.plan, SK_THINNED_ROWS, audit->rows)) {
        sk_stats_rewind(folder->stats, &run->config.plan, audit->rows);
    }
    sk_running_guard(run);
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
    if (status == SK_FAILED && !self->unreadable) {
        status = self->loss.status ? refuse_for_loss(self, error) : start_over(self, error);
    }
    if (status != SK_OK) {
        return status;
    }
    self->loss.status = SK_OK;
    tell_what_was_found(self);
    if (self->audit.complete && run->tick == planned) {
        sk_journal_say(
            &run->journal, SK_NOTE,
            "%s finished at tick %lld, so there is nothing to do; --ticks takes it further",
            run->folder.root, (long long)run->tick);
        return SK_OK;
    }
    if (sk_team_agree(run->team, leads ? rewind_folder(self, error) : SK_OK, error) != SK_OK) {
        return error->status;
    }
    tell_what_changes(self, planned);
    if (at_branch_start(run)) {
        sk_sim_open_branch(&run->share.sim);
    }
    return sk_running_advance(run, self->audit.rows, self->audit.sums, error);
}

sk_status sk_resume_unless_lost(const sk_team *team, const sk_resume_options *options,
                                sk_error *loss, sk_error *error)
{
    sk_running run;
    sk_running_init(&run, team, &options->listener, options->max_wall);
    sk_folder_init(&run.folder, options->folder);
    resumption self = {&run, .loss_tick = -1};
    sk_status status = resume(&self, options->ticks, error);
    *loss = self.unreadable ? (sk_error){0} : self.loss;
    sk_audit_free(&self.audit);
    sk_buffer_free(&self.warnings);
    sk_running_free(&run);
    return status;
}

sk_status sk_resume_on(const sk_team *team, const sk_resume_options *options, sk_error *error)
{
    sk_error loss;
    return sk_resume_unless_lost(team, options, &loss, error);
}
