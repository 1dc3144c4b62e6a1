/* Running a sweep. The ranks form crews, as many as there is work for, and each crew claims one
 * task after another, so that slow tasks hold up nobody else. */
#include <math.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "base/clock.h"
#include "base/maths.h"
#include "formats/file.h"
#include "formats/shell.h"
#include "formats/text.h"
#include "run/machine.h"
#include "run/resource_check.h"
#include "run/run.h"
#include "run/stop.h"
#include "study/study.h"
#include "study/sweep_check.h"
#include "study/sweep_folder.h"

/* With fewer seconds left, a crew starts no task but its first, which ensures some progress. */
static const double SHORTEST_START = 2;

/* In order of precedence, for when ranks pool what they know. */
enum { UNFINISHED, TAKEN, FAILED, FINISHED };

typedef struct {
    const sk_sweep_options *options;
    sk_team world, crew;
    int crew_count;
    sk_design design;
    sk_sweep_check check;
    sk_sweep_folder folder;
    char *task_stop; /* STOP-K, which stops only the process that was given task K */
    sk_buffer resolved;
    uint32_t first, end; /* the tasks that were asked for */
    uint8_t *states;     /* for each task */
    bool *doubted;       /* for each task: it had finished, but its records were not whole */
    uint64_t *hashes;    /* for each task: of its config when the sweep began */
    struct {
        double memory, disk;
    } needs;         /* bytes, summed over the unfinished tasks that were asked for */
    double deadline; /* on sk_clock; 0 for none */
    sk_journal journal;
    const sk_task *task; /* in hand */
    bool has_worked, stopped;
    sk_error failure; /* this crew's first */
} sweep;

static bool is_same_folder(const char *a, const char *b)
{
    struct stat first, second;
    return stat(a, &first) == 0 && stat(b, &second) == 0 && sk_file_is_same(&first, &second);
}

static bool is_asked_for(const sweep *self, uint32_t number)
{
    const sk_sweep_options *options = self->options;
    return number >= self->first && number < self->end &&
           (options->parts == 0 || number % (uint32_t)options->parts == (uint32_t)options->part);
}

static uint32_t count_asked_for(const sweep *self)
{
    uint32_t count = 0;
    for (uint32_t number = self->first; number < self->end; number++) {
        count += is_asked_for(self, number);
    }
    return count;
}

static sk_status read_design(sweep *self, sk_error *error)
{
    const sk_sweep_options *options = self->options;
    const int64_t *task = options->task;
    if (!options->out || !*options->out) {
        return sk_fail(error, SK_BAD_INPUT, "a sweep needs a folder: give --out DIR");
    }
    if (options->parts && (task || options->part < 0 || options->part >= options->parts)) {
        return sk_fail(error, SK_BAD_INPUT, "--part I/N needs I from 0 to N - 1, and no --task");
    }
    if (sk_design_load(&self->design, options->sweep, error) != SK_OK) {
        return error->status;
    }
    if (task && (*task < 0 || *task >= self->design.task_count)) {
        return sk_fail(error, SK_BAD_INPUT, "--task: %s has tasks 0 to %u, so there is no %lld",
                       options->sweep, self->design.task_count - 1, (long long)*task);
    }
    self->first = task ? (uint32_t)*task : 0;
    self->end = task ? self->first + 1 : self->design.task_count;
    self->task_stop = task ? sk_format("%s-%u", self->folder.stop, self->first) : NULL;
    self->states = sk_alloc(self->design.task_count, 1);
    self->doubted = sk_alloc(self->design.task_count, sizeof *self->doubted);
    self->hashes = sk_alloc(self->design.task_count, sizeof *self->hashes);
    return sk_sweep_check_init(&self->check, &self->design, error);
}

/* A base that once passed may be refused by a later release, or its files may have gone. */
static sk_status refuse_conditions(const sweep *self, sk_error *error)
{
    if (sk_file_exists(self->folder.runs) && sk_file_exists(self->folder.sweep)) {
        sk_error_append(error,
                        ". The runs that %s lists still open, and `skerry resume` finishes any as "
                        "it began; if the remedy changes the experiment, choose another --out",
                        self->folder.runs);
    }
    return error->status;
}

static sk_status resolve(sweep *self, sk_error *error)
{
    if (self->design.from && is_same_folder(self->design.from, self->folder.root)) {
        return sk_fail(error, SK_BAD_INPUT,
                       "%s is what the sweep branches from; choose another --out",
                       self->folder.root);
    }
    uint64_t fingerprint = 0;
    if (sk_sweep_check_conditions(&self->design, &fingerprint, error) != SK_OK) {
        return refuse_conditions(self, error);
    }
    sk_design_print(&self->design, fingerprint, &self->resolved);
    return sk_sweep_folder_check(&self->folder, error);
}

static void pool_states(sweep *self)
{
    SK_TEAM_REDUCE(&self->world, self->states, self->design.task_count, SK_MAXIMUM);
}

static uint32_t count_in(const sweep *self, int state)
{
    uint32_t count = 0;
    for (uint32_t number = self->first; number < self->end; number++) {
        count += is_asked_for(self, number) && self->states[number] == state;
    }
    return count;
}

static sk_status check_task(sweep *self, uint32_t number, sk_error *error)
{
    sk_task task;
    sk_task_init(&task, &self->design, number);
    char *folder = sk_file_join(self->folder.root, task.folder);
    sk_standing standing = {0};
    bool asked = is_asked_for(self, number);
    sk_status status = sk_sweep_check_task(&self->check, &task, folder, asked, &standing, error);
    self->doubted[number] = standing.doubted;
    self->states[number] = standing.finished ? FINISHED : UNFINISHED;
    self->hashes[number] = standing.hash;
    if (!standing.finished && asked) {
        self->needs.memory += standing.memory;
        self->needs.disk += standing.disk;
    }
    status = status == SK_OK ? SK_OK : sk_task_blame(&task, error);
    free(folder);
    sk_task_free(&task);
    return status;
}

/* sweep.json is written only once every task has passed, so one task of an array need not check
 * all the others again. */
static sk_status check_tasks(sweep *self, sk_error *error)
{
    const sk_team *world = &self->world;
    bool known = sk_team_leads(world) && sk_sweep_folder_holds(&self->folder, &self->resolved);
    sk_team_share(world, &known, sizeof known);
    uint64_t first = known ? self->first : 0;
    uint64_t count = (known ? self->end : self->design.task_count) - first;
    uint64_t rank = (uint64_t)world->rank;
    uint64_t end = first + count * (rank + 1) / (uint64_t)world->size;
    sk_status status = SK_OK;
    for (uint64_t n = first + count * rank / (uint64_t)world->size; n < end && status == SK_OK;
         n++) {
        if (!known || is_asked_for(self, (uint32_t)n)) {
            status = check_task(self, (uint32_t)n, error);
        }
    }
    pool_states(self);
    SK_TEAM_REDUCE(world, self->doubted, self->design.task_count, SK_MAXIMUM);
    SK_TEAM_REDUCE(world, self->hashes, self->design.task_count, SK_BITWISE_OR);
    return sk_team_agree(world, status, error);
}

/* Each task checks its own room as it starts, but knows nothing of the others. */
static sk_status check_room(sweep *self, sk_error *error)
{
    const sk_team *world = &self->world;
    uint32_t waiting = count_in(self, UNFINISHED);
    SK_TEAM_REDUCE(world, (double *)&self->needs, 2, SK_SUM);
    int at_once = (int)sk_min(world->size, waiting);
    sk_footprint usual = {.memory.total = self->needs.memory / fmax(1, waiting)};
    sk_status status = at_once > 1 ? sk_check_memory(&usual, at_once, world, error) : SK_OK;
    double room = sk_team_leads(world) ? sk_disk_free(self->folder.root) : INFINITY;
    if (status == SK_OK && self->needs.disk > room) {
        status = sk_fail(error, SK_BAD_INPUT,
                         "the tasks need about %s of disk, but %s has room for %s; `skerry check "
                         "%s` shows what one takes",
                         sk_text_of_bytes(self->needs.disk).text, self->folder.root,
                         sk_text_of_bytes(room).text, sk_shell_path(self->design.base).text);
    }
    return sk_team_agree(world, status, error);
}

static sk_status open_folder(sweep *self, sk_error *error)
{
    sk_status status = sk_sweep_folder_open(&self->folder, error);
    if (status == SK_OK && sk_team_leads(&self->world)) {
        status = sk_sweep_folder_index(&self->folder, &self->design, &self->resolved, error);
    }
    SK_TEAM_REDUCE(&self->world, &self->folder.can_lock, 1, SK_MINIMUM);
    return sk_team_agree(&self->world, status, error);
}

static sk_status prepare(sweep *self, sk_error *error)
{
    const sk_team *world = &self->world;
    bool leads = sk_team_leads(world);
    double left = self->options->max_wall;
    sk_team_share(world, &left, sizeof left);
    self->deadline = left > 0 ? sk_clock() + left : 0;
    if (sk_team_agree(world, read_design(self, error), error) != SK_OK ||
        sk_team_agree(world, leads ? resolve(self, error) : SK_OK, error) != SK_OK ||
        check_tasks(self, error) != SK_OK || check_room(self, error) != SK_OK) {
        return error->status;
    }
    return open_folder(self, error);
}

static bool finds_stop_file(const sweep *self)
{
    return sk_file_exists(self->folder.stop) ||
           (self->task_stop && sk_file_exists(self->task_stop));
}

/* A task's notes are in its own log, and would drown the sweep's. */
static void relay_message(void *context, sk_message_level level, const char *text)
{
    sweep *self = context;
    if (level == SK_WARNING || self->options->task) {
        sk_journal_say(&self->journal, level, "task %u: %s", self->task->number, text);
    }
}

static void relay_progress(void *context, const sk_progress *progress)
{
    const sweep *self = context;
    const sk_listener *listener = &self->options->listener;
    if (finds_stop_file(self)) {
        sk_request_stop();
    }
    if (listener->progress && self->crew_count == 1 && progress->tick < progress->last_tick) {
        listener->progress(listener->context, progress);
    }
}

/* A task can always be run again, with the same results. What is left of it is kept. */
static sk_status set_aside(sweep *self, const char *folder, const sk_error *loss, sk_error *error)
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

static double time_left(const sweep *self)
{
    return self->deadline > 0 ? fmax(1e-3, self->deadline - sk_clock()) : 0;
}

static sk_status launch(sweep *self, const char *folder, sk_standing standing, sk_error *error)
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
static sk_status finish_task(sweep *self, sk_error *error)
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
static void take_task(sweep *self, const sk_task *task)
{
    bool leads = sk_team_leads(&self->crew);
    bool claimed = false;
    sk_error error;
    sk_status status = leads ? sk_sweep_folder_claim(&self->folder, task, &claimed, &error) : SK_OK;
    status = sk_team_agree(&self->crew, status, &error);
    sk_team_share(&self->crew, &claimed, sizeof claimed);
    self->states[task->number] = claimed ? UNFINISHED : TAKEN;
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
        self->states[task->number] = FINISHED;
    } else if (!self->stopped) {
        self->states[task->number] = FAILED;
        sk_task_blame(task, &error);
        self->failure = self->failure.status == SK_OK ? error : self->failure;
        if (leads && !self->options->task) {
            sk_journal_say(&self->journal, SK_WARNING, "%s", error.message);
        }
    }
}

static bool should_stop(sweep *self)
{
    self->stopped |=
        sk_stop_requested() || sk_stop_requested_by_job() || finds_stop_file(self) ||
        (self->has_worked && self->deadline > 0 && sk_clock() + SHORTEST_START >= self->deadline);
    SK_TEAM_REDUCE(&self->crew, &self->stopped, 1, SK_MAXIMUM);
    return self->stopped;
}

/* Where the file system has no locks, the tasks are dealt to the crews in turn. */
static void work(sweep *self, uint32_t waiting)
{
    self->crew_count = (int)sk_min(self->world.size, waiting);
    int crew = (int)((int64_t)self->world.rank * self->crew_count / self->world.size);
    self->crew = sk_team_split(&self->world, crew);
    if (self->crew_count > 1) {
        sk_quit_set_handler(NULL); /* the launcher would kill the crews that have work to save */
    }
    int turn = 0;
    for (uint32_t number = self->first; number < self->end && !self->stopped; number++) {
        if (is_asked_for(self, number) && self->states[number] != FINISHED &&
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
static sk_status leave_unfinished(const sweep *self, uint32_t left, sk_error *error)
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
static void look_again(sweep *self)
{
    for (uint32_t number = self->first; number < self->end; number++) {
        sk_error ignored;
        if (self->states[number] == TAKEN && !self->stopped) {
            check_task(self, number, &ignored);
        }
    }
}

static sk_status conclude(sweep *self, sk_error *error)
{
    const sk_team *world = &self->world;
    pool_states(self);
    SK_TEAM_REDUCE(world, &self->stopped, 1, SK_MAXIMUM);
    uint32_t count = count_asked_for(self);
    if (sk_team_agree(world, self->failure.status, &self->failure) != SK_OK) {
        *error = self->failure;
        return count == 1 ? error->status
                          : sk_error_prefix(error, "%u of %u tasks failed, such as ",
                                            count_in(self, FAILED), count);
    }
    sk_status status = SK_OK;
    if (sk_team_leads(world)) {
        look_again(self);
        uint32_t left = count - count_in(self, FINISHED);
        status = left > 0 ? leave_unfinished(self, left, error) : SK_OK;
    }
    return sk_team_agree(world, status, error);
}

static sk_status run_sweep(sweep *self, sk_error *error)
{
    if (prepare(self, error) != SK_OK) {
        return error->status;
    }
    uint32_t count = count_asked_for(self);
    uint32_t waiting = count_in(self, UNFINISHED);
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
    sweep self = {options, *team, .journal = {options->listener}};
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
