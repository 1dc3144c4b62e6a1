#include "study/sweep_prepare.h"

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

static bool is_same_folder(const char *a, const char *b)
{
    struct stat first, second;
    return stat(a, &first) == 0 && stat(b, &second) == 0 && sk_file_is_same(&first, &second);
}

bool sk_sweep_asks_for(const sk_sweeping *self, uint32_t number)
{
    const sk_sweep_options *options = self->options;
    return number >= self->first && number < self->end &&
           (options->parts == 0 || number % (uint32_t)options->parts == (uint32_t)options->part);
}

static sk_status read_design(sk_sweeping *self, sk_error *error)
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
static sk_status refuse_conditions(const sk_sweeping *self, sk_error *error)
{
    if (sk_file_exists(self->folder.runs) && sk_file_exists(self->folder.sweep)) {
        sk_error_append(error,
                        ". The runs that %s lists still open, and `skerry resume` finishes any as "
                        "it began; if the remedy changes the experiment, choose another --out",
                        self->folder.runs);
    }
    return error->status;
}

static sk_status resolve(sk_sweeping *self, sk_error *error)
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

void sk_sweep_pool_states(sk_sweeping *self)
{
    SK_TEAM_REDUCE(&self->world, self->states, self->design.task_count, SK_MAXIMUM);
}

uint32_t sk_sweep_count_in(const sk_sweeping *self, int state)
{
    uint32_t count = 0;
    for (uint32_t number = self->first; number < self->end; number++) {
        count += sk_sweep_asks_for(self, number) && self->states[number] == state;
    }
    return count;
}

sk_status sk_sweep_review_task(sk_sweeping *self, uint32_t number, sk_error *error)
{
    sk_task task;
    sk_task_init(&task, &self->design, number);
    char *folder = sk_file_join(self->folder.root, task.folder);
    sk_standing standing = {0};
    bool asked = sk_sweep_asks_for(self, number);
    sk_status status = sk_sweep_check_task(&self->check, &task, folder, asked, &standing, error);
    self->doubted[number] = standing.doubted;
    self->states[number] = standing.finished ? SK_TASK_FINISHED : SK_TASK_UNFINISHED;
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
static sk_status check_tasks(sk_sweeping *self, sk_error *error)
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
        if (!known || sk_sweep_asks_for(self, (uint32_t)n)) {
            status = sk_sweep_review_task(self, (uint32_t)n, error);
        }
    }
    sk_sweep_pool_states(self);
    SK_TEAM_REDUCE(world, self->doubted, self->design.task_count, SK_MAXIMUM);
    SK_TEAM_REDUCE(world, self->hashes, self->design.task_count, SK_BITWISE_OR);
    return sk_team_agree(world, status, error);
}

/* Each task checks its own memory and disk as it starts, but knows nothing of the others. */
static sk_status check_resources(sk_sweeping *self, sk_error *error)
{
    const sk_team *world = &self->world;
    uint32_t waiting = sk_sweep_count_in(self, SK_TASK_UNFINISHED);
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

static sk_status open_folder(sk_sweeping *self, sk_error *error)
{
    sk_status status = sk_sweep_folder_open(&self->folder, error);
    if (status == SK_OK && sk_team_leads(&self->world)) {
        status = sk_sweep_folder_index(&self->folder, &self->design, &self->resolved, error);
    }
    SK_TEAM_REDUCE(&self->world, &self->folder.can_lock, 1, SK_MINIMUM);
    return sk_team_agree(&self->world, status, error);
}

sk_status sk_sweep_prepare(sk_sweeping *self, sk_error *error)
{
    const sk_team *world = &self->world;
    bool leads = sk_team_leads(world);
    double left = self->options->max_wall;
    sk_team_share(world, &left, sizeof left);
    self->deadline = left > 0 ? sk_clock() + left : 0;
    if (sk_team_agree(world, read_design(self, error), error) != SK_OK ||
        sk_team_agree(world, leads ? resolve(self, error) : SK_OK, error) != SK_OK ||
        check_tasks(self, error) != SK_OK || check_resources(self, error) != SK_OK) {
        return error->status;
    }
    return open_folder(self, error);
}
