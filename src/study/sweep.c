/* Running a sweep. The ranks form crews, as many as there is work for, and each crew claims one
 * task after another, so that slow tasks hold up nobody else. */
#include <math.h>
#include <stdlib.h>

#include "base/clock.h"
#include "base/maths.h"
#include "formats/file.h"
#include "formats/text.h"
#include "run/plugins.h"
#include "run/run.h"
#include "run/stop.h"
#include "study/study.h"
#include "study/sweep_prepare.h"

/* With fewer seconds left, a crew starts no task but its first, which ensures some progress. */
static const double SHORTEST_START = 2;

static uint32_t count_asked_for(const sk_sweeping *self)
{
    uint32_t count = 0;
    for (uint32_t number = self->first; number < self->end; number++) {
        count += sk_sweep_asks_for(self, number);
    }
    return count;
}

static bool finds_stop_file(const sk_sweeping *self)
{
    return sk_file_exists(self->folder.stop) ||
           (self->task_stop && sk_file_exists(self->task_stop));
}

/* A task's notes are in its own log, and would drown the sweep's. */
static void relay_message(void *context, sk_message_level level, const char *text)
{
    sk_sweeping *self = context;
    if (level == SK_WARNING || self->options->task) {
        sk_journal_say(&self->journal, level, "task %u: %s", self->task->number, text);
    }
}

static void relay_progress(void *context, const sk_progress *progress)
{
    const sk_sweeping *self = context;
    const sk_listener *listener = &self->options->listener;
    if (finds_stop_file(self)) {
        sk_request_stop();
    }
    if (listener->progress && self->crew_count == 1 && progress->tick < progress->last_tick) {
        listener->progress(listener->context, progress);
    }
}

/* A task can always be run again, with the same results. What is left of it is kept. */
static sk_status set_aside(sk_sweeping *self, const char *folder, const sk_error *loss,
                           sk_error *error)
{
    char *aside = NULL;
    sk_status status = sk_sweep_folder_set_aside(folder, &aside, error);
    if (status == SK_OK) {
        sk_journal_say(&self->journal, SK_WARNING,
                       "task %u: %s; it runs again, and what was left of it is in %s",
                       self->task->number, loss->message, aside);
    }
    free(aside);
    return status;
}

static double time_left(const sk_sweeping *self)
{
    return self->deadline > 0 ? fmax(1e-3, self->deadline - sk_clock()) : 0;
}

static sk_status launch(sk_sweeping *self, const char *folder, sk_standing standing,
                        sk_error *error)
{
    const sk_task *task = self->task;
    sk_listener listener = {relay_message, relay_progress, self};
    sk_error loss = {0};
    if (standing.started) {
        sk_resume_options options = {folder, standing.ticks, time_left(self), listener};
        sk_status status = sk_resume_unless_lost(&self->crew, &options, &loss, error);
        if (loss.status == SK_OK) {
            return status;
        }
    } else if (standing.lost_config) {
        sk_error_set(&loss, SK_FAILED, "%s has lost its config.json", folder);
    }
    if (loss.status != SK_OK) {
        sk_status status =
            sk_team_leads(&self->crew) ? set_aside(self, folder, &loss, error) : SK_OK;
        if (sk_team_agree(&self->crew, status, error) != SK_OK) {
            return error->status;
        }
    }
    char *from = sk_sweep_check_burn_in(&self->check, task);
    sk_run_options options = {.config = self->design.base,
                              .settings = task->settings,
                              .setting_count = task->setting_count,
                              .out = folder,
                              .from = from,
                              .max_wall = time_left(self),
                              .listener = listener};
    sk_status status = sk_run_on(&self->crew, &options, self->design.file, error);
    free(from);
    return status;
}

/* The task is checked again, now that it is claimed, since another may have worked on it. */
static sk_status finish_task(sk_sweeping *self, sk_error *error)
{
    const sk_task *task = self->task;
    bool leads = sk_team_leads(&self->crew);
    double start = sk_clock();
    sk_quit_allow(NULL);
    char *folder = sk_file_join(self->folder.root, task->folder);
    sk_standing standing = {0};
    bool audits = self->doubted[task->number];
    sk_status status =
        leads ? sk_sweep_check_task(&self->check, task, folder, audits, &standing, error) : SK_OK;
    if (leads && status == SK_OK && standing.hash != self->hashes[task->number]) {
        status =
            sk_fail(error, SK_BAD_INPUT,
                    "%s, or a file that it names, changed while the sweep ran; undo the change "
                    "and run the sweep again",
                    self->design.base);
    }
    status = sk_team_agree(&self->crew, status, error);
    sk_team_share(&self->crew, &standing, sizeof standing);
    if (status == SK_OK && !standing.finished) {
        status = launch(self, folder, standing, error);
        if (status == SK_OK && leads) {
            sk_journal_say(&self->journal, SK_NOTE, "task %u finished in %s: %s", task->number,
                           sk_text_of_seconds(sk_clock() - start).text, folder);
        }
    }
    free(folder);
    return status;
}

/* A task that fails or stops stays locked, so that other crews leave it alone. */
static void take_task(sk_sweeping *self, const sk_task *task)
{
    bool leads = sk_team_leads(&self->crew);
    bool claimed = false;
    sk_error error;
    sk_status status = leads ? sk_sweep_folder_claim(&self->folder, task, &claimed, &error) : SK_OK;
    status = sk_team_agree(&self->crew, status, &error);
    sk_team_share(&self->crew, &claimed, sizeof claimed);
    self->states[task->number] = claimed ? SK_TASK_UNFINISHED : SK_TASK_TAKEN;
    if (status == SK_OK && !claimed) {
        return;
    }
    self->task = task;
    status = status == SK_OK ? finish_task(self, &error) : status;
    sk_sweep_folder_release(&self->folder, task, status == SK_OK);
    self->task = NULL;
    self->has_worked = true;
    self->stopped = status == SK_STOPPED;
    if (status == SK_OK) {
        self->states[task->number] = SK_TASK_FINISHED;
    } else if (!self->stopped) {
        self->states[task->number] = SK_TASK_FAILED;
        sk_task_blame(task, &error);
        self->failure = self->failure.status == SK_OK ? error : self->failure;
        if (leads && !self->options->task) {
            sk_journal_say(&self->journal, SK_WARNING, "%s", error.message);
        }
    }
}

static bool should_stop(sk_sweeping *self)
{
    self->stopped |=
        sk_stop_requested() || sk_stop_requested_by_job() || finds_stop_file(self) ||
        (self->has_worked && self->deadline > 0 && sk_clock() + SHORTEST_START >= self->deadline);
    SK_TEAM_REDUCE(&self->crew, &self->stopped, 1, SK_MAXIMUM);
    return self->stopped;
}

/* Where the file system has no locks, the tasks are dealt to the crews in turn. */
static void work(sk_sweeping *self, uint32_t waiting)
{
    self->crew_count = (int)sk_min(self->world.size, waiting);
    int crew = (int)((int64_t)self->world.rank * self->crew_count / self->world.size);
    self->crew = sk_team_split(&self->world, crew);
    if (self->crew_count > 1) {
        sk_quit_set_handler(NULL); /* the launcher would kill the crews that have work to save */
    }
    int turn = 0;
    for (uint32_t number = self->first; number < self->end && !self->stopped; number++) {
        if (sk_sweep_asks_for(self, number) && self->states[number] != SK_TASK_FINISHED &&
            (self->folder.can_lock || turn++ % self->crew_count == crew) && !should_stop(self)) {
            sk_task task;
            sk_task_init(&task, &self->design, number);
            take_task(self, &task);
            sk_task_free(&task);
        }
    }
    sk_team_free(&self->crew);
}

/* A STOP file is not used up as a run's is, since other processes may have yet to see it. */
static sk_status leave_unfinished(const sk_sweeping *self, uint32_t left, sk_error *error)
{
    const sk_sweep_options *options = self->options;
    if (!self->stopped && options->task) {
        return sk_fail(error, SK_BAD_INPUT, "task %u is in use by another process", self->first);
    }
    if (!self->stopped) {
        return sk_fail(error, SK_STOPPED, "%u task%s in use by other processes; the rest are done",
                       left, left == 1 ? " is" : "s are");
    }
    return sk_fail(error, SK_STOPPED,
                   "stopped with %u of %u tasks unfinished; to go on, %srun the same command again",
                   left, count_asked_for(self),
                   finds_stop_file(self) ? "remove the STOP file and " : "");
}

/* The process that had a task when we passed it may have finished it since. */
static void look_again(sk_sweeping *self)
{
    for (uint32_t number = self->first; number < self->end; number++) {
        sk_error ignored;
        if (self->states[number] == SK_TASK_TAKEN && !self->stopped) {
            sk_sweep_review_task(self, number, &ignored);
        }
    }
}

static sk_status conclude(sk_sweeping *self, sk_error *error)
{
    const sk_team *world = &self->world;
    sk_sweep_pool_states(self);
    SK_TEAM_REDUCE(world, &self->stopped, 1, SK_MAXIMUM);
    uint32_t count = count_asked_for(self);
    if (sk_team_agree(world, self->failure.status, &self->failure) != SK_OK) {
        *error = self->failure;
        return count == 1 ? error->status
                          : sk_error_prefix(error, "%u of %u tasks failed, such as ",
                                            sk_sweep_count_in(self, SK_TASK_FAILED), count);
    }
    sk_status status = SK_OK;
    if (sk_team_leads(world)) {
        look_again(self);
        uint32_t left = count - sk_sweep_count_in(self, SK_TASK_FINISHED);
        status = left > 0 ? leave_unfinished(self, left, error) : SK_OK;
    }
    return sk_team_agree(world, status, error);
}

static sk_status run_sweep(sk_sweeping *self, sk_error *error)
{
    if (sk_sweep_prepare(self, error) != SK_OK) {
        return error->status;
    }
    uint32_t count = count_asked_for(self);
    uint32_t waiting = sk_sweep_count_in(self, SK_TASK_UNFINISHED);
    if (sk_team_leads(&self->world) && !self->options->task) { /* one task relays its own */
        sk_sweep_check_say_notes(&self->check, &self->journal);
    }
    if (sk_team_leads(&self->world)) {
        sk_journal_say(&self->journal, SK_NOTE, "%s: %u of %u task%s to run, on %d rank%s",
                       self->folder.root, waiting, count, count == 1 ? "" : "s", self->world.size,
                       self->world.size == 1 ? "" : "s");
    }
    if (waiting > 0) {
        work(self, waiting);
    }
    return conclude(self, error);
}

sk_status sk_sweep_on(const sk_team *team, const sk_sweep_options *options, sk_error *error)
{
    sk_sweeping self = {options, *team, .journal = {options->listener}};
    sk_sweep_folder_init(&self.folder, options->out ? options->out : "");
    sk_status status = run_sweep(&self, error);
    sk_journal_close(&self.journal);
    free(self.states);
    free(self.doubted);
    free(self.hashes);
    free(self.task_stop);
    sk_buffer_free(&self.resolved);
    sk_sweep_folder_free(&self.folder);
    sk_sweep_check_free(&self.check);
    sk_design_free(&self.design);
    return status;
}

sk_status sk_sweep_count(const sk_sweep_options *options, int64_t *count, sk_error *error)
{
    if (sk_plugins_load(options->plugins, options->plugin_count, error) != SK_OK) {
        return error->status;
    }
    sk_design design;
    uint64_t fingerprint = 0;
    sk_status status = sk_design_load(&design, options->sweep, error);
    status = status == SK_OK ? sk_sweep_check_conditions(&design, &fingerprint, error) : status;
    sk_sweep_check check = {0};
    status = status == SK_OK ? sk_sweep_check_init(&check, &design, error) : status;
    if (status == SK_OK && options->listener.message) {
        sk_journal journal = {options->listener};
        sk_sweep_check_say_notes(&check, &journal);
        sk_journal_close(&journal);
    }
    *count = design.task_count;
    sk_sweep_check_free(&check);
    sk_design_free(&design);
    return status;
}
