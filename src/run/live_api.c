/* The calls of skerry/sim.h and skerry/replay.h. Each does its work under sk_try, so that no fault
 * ends the process. */
#include <inttypes.h>
#include <math.h>
#include <pthread.h>
#include <stdlib.h>

#include "base/maths.h"
#include "run/live_files.h"
#include "run/live_threads.h"
#include "run/tree_sequence.h"
#include "sim/following.h"
#include "sim/scene.h"
#include "sim/snapshot.h"
#include "store/stats_table.h"
#include "world/diary.h"
#include "world/visit.h"

/* Ticks may suddenly cost more, as when a population booms, so a timed stretch is never long. */
enum { LONGEST_STRETCH = 128 };

/* Less than this is not worth the reading of the machine's limits. */
static const double BYTES_WORTH_CHECKING = 32e6;

/* It guards HDF5's state. Simulations themselves share none. */
static pthread_mutex_t hdf5 = PTHREAD_MUTEX_INITIALIZER;

/* A call's arguments and results. */
typedef struct {
    sk_simulation *live, *made;
    const char *text;
    int64_t number;
    double seconds;
    bool force;
    const sk_simulation_options *options;
    const sk_scene_options *scene;
    sk_extent extent;
    sk_snapshot_part part;
    sk_journal journal;
    sk_saving saving;
    sk_table *table;
    sk_buffer out;
} call;

static sk_status perform(sk_work *work, call *self, sk_error *error)
{
    if (!self->live) {
        return sk_fail(error, SK_BAD_INPUT, "there is no simulation");
    }
    if (self->live->broken) {
        return sk_fail(error, SK_FAILED,
                       "the simulation failed in the middle of a tick, and cannot be used");
    }
    return sk_try(work, self, error);
}

void sk_simulation_free(sk_simulation *simulation)
{
    if (simulation) {
        sk_live_free(simulation);
    }
    free(simulation);
}

static sk_status hand_over(call *self, sk_status status, sk_simulation **made)
{
    sk_journal_close(&self->journal);
    if (status != SK_OK) {
        sk_simulation_free(self->made);
    }
    *made = status == SK_OK ? self->made : NULL;
    return status;
}

static sk_journal journal_for(const sk_listener *listener)
{
    return (sk_journal){listener ? *listener : (sk_listener){0}};
}

static sk_status create(void *context, sk_error *error)
{
    call *self = context;
    const sk_simulation_options *options = self->options;
    if (!options || !options->config == !options->text) {
        return sk_fail(error, SK_BAD_INPUT, "a simulation needs a config's file or its text");
    }
    sk_config_source source = {options->config, options->settings, options->setting_count,
                               .default_islands = 1, .text = options->text};
    self->made = sk_alloc(1, sizeof *self->made);
    if (sk_live_choose_threads(self->made, 0, NULL, error) != SK_OK ||
        sk_live_create(self->made, &source, self->extent, &self->journal, error) != SK_OK) {
        return error->status;
    }
    sk_journal_release(&self->journal);
    return SK_OK;
}

sk_status sk_simulation_create(const sk_simulation_options *options, const sk_listener *listener,
                               sk_simulation **simulation, sk_error *error)
{
    call self = {.options = options, .journal = journal_for(listener)};
    return hand_over(&self, sk_try(create, &self, error), simulation);
}

static sk_status load(void *context, sk_error *error)
{
    call *self = context;
    self->made = sk_alloc(1, sizeof *self->made);
    if (sk_live_choose_threads(self->made, 0, NULL, error) != SK_OK) {
        return error->status;
    }
    return sk_live_load(self->made, self->text, self->number, self->extent, &self->journal, error);
}

static sk_status release_notes(void *context, sk_error *error)
{
    (void)error;
    sk_journal_release(&((call *)context)->journal);
    return SK_OK;
}

/* The listener hears nothing until the lock is free, since it may itself load or save. */
static sk_status load_in_turn(call *self, sk_error *error)
{
    pthread_mutex_lock(&hdf5);
    sk_status status = sk_try(load, self, error);
    pthread_mutex_unlock(&hdf5);
    return status == SK_OK ? sk_try(release_notes, self, error) : status;
}

sk_status sk_simulation_load(const char *run, int64_t tick, const sk_listener *listener,
                             sk_simulation **simulation, sk_error *error)
{
    call self = {.text = run ? run : "", .number = tick, .journal = journal_for(listener)};
    return hand_over(&self, load_in_turn(&self, error), simulation);
}

static sk_status require_records(const sk_simulation *live, sk_error *error)
{
    return live->is_replay ? sk_fail(error, SK_BAD_INPUT,
                                     "%s keeps no statistics or other records, and cannot be saved",
                                     sk_live_extent(live).island ? "an island alone" : "a replay")
                           : SK_OK;
}

static sk_status save(void *context, sk_error *error)
{
    call *self = context;
    if (!self->text || !*self->text) {
        return sk_fail(error, SK_BAD_INPUT, "expected a folder to save to, not empty text");
    }
    if (require_records(self->live, error) != SK_OK) {
        return error->status;
    }
    return sk_live_save(self->live, &self->saving, self->text, self->force, error);
}

/* A call that failed part-way may have left the closing row in place. */
static sk_status with_rows_reopened(const call *self, sk_status status)
{
    if (self->live && !self->live->broken && !self->live->is_replay) {
        sk_live_reopen_rows(self->live);
    }
    return status;
}

sk_status sk_simulation_save(sk_simulation *simulation, const char *folder, bool force,
                             sk_error *error)
{
    call self = {simulation, .text = folder, .force = force};
    pthread_mutex_lock(&hdf5);
    sk_status status = perform(save, &self, error);
    pthread_mutex_unlock(&hdf5);
    sk_saving_free(&self.saving);
    return with_rows_reopened(&self, status);
}

static sk_status duplicate(void *context, sk_error *error)
{
    call *self = context;
    double bytes = self->extent.empty || self->extent.island ? 0 : sk_live_bytes(self->live);
    if (bytes > BYTES_WORTH_CHECKING && sk_live_check_memory(bytes, error) != SK_OK) {
        return error->status;
    }
    self->made = sk_alloc(1, sizeof *self->made);
    sk_extent extent = sk_live_extent(self->live);
    extent.is_replay |= self->extent.is_replay;
    extent.empty |= self->extent.empty;
    extent.island = self->extent.island ? self->extent.island : extent.island;
    if (sk_live_copy(self->made, self->live, extent, self->text, &self->journal.held, error) !=
        SK_OK) {
        return error->status;
    }
    sk_journal_release(&self->journal);
    return SK_OK;
}

sk_status sk_simulation_copy(sk_simulation *simulation, sk_simulation **copy, sk_error *error)
{
    call self = {simulation};
    return hand_over(&self, perform(duplicate, &self, error), copy);
}

/* The edit is made on a copy, which takes the original's place only once all has gone well. */
sk_status sk_simulation_apply(sk_simulation *simulation, const char *event,
                              const sk_listener *listener, sk_error *error)
{
    call self = {simulation, .text = event ? event : "", .journal = journal_for(listener)};
    sk_simulation *edited = NULL;
    if (hand_over(&self, perform(duplicate, &self, error), &edited) != SK_OK) {
        return error->status;
    }
    edited->diary = simulation->diary;
    simulation->diary = NULL;
    if (edited->diary) {
        sk_follow(edited, edited->diary->id);
    }
    sk_live_free(simulation);
    *simulation = *edited;
    free(edited);
    return SK_OK;
}

/* Records and populations grow as it goes, and the kernel would kill the process without a word. */
static sk_status check_growth(sk_simulation *live, double now, sk_error *error)
{
    static const double SECONDS_BETWEEN = 1, ROOM_TO_GROW = 0.1;
    if (now - live->memory_checked < SECONDS_BETWEEN) {
        return SK_OK;
    }
    double bytes = sk_live_bytes(live);
    if (bytes > BYTES_WORTH_CHECKING &&
        sk_live_check_memory(ROOM_TO_GROW * bytes, error) != SK_OK) {
        return sk_error_prefix(
            error, "stopped at tick %lld, since going on is not safe: ", (long long)live->sim.tick);
    }
    live->memory_checked = now;
    return SK_OK;
}

static sk_status step(void *context, sk_error *error)
{
    call *self = context;
    sk_simulation *live = self->live;
    const sk_sim *sim = &live->sim;
    if (self->number < 0 || self->number > SK_MOST_TICKS - sim->tick) {
        return sk_fail(error, SK_BAD_INPUT, "expected 0 to %lld ticks, not %lld",
                       (long long)(SK_MOST_TICKS - sim->tick), (long long)self->number);
    }
    int64_t end = sim->tick + self->number;
    if (sk_live_check_until(live, end, error) != SK_OK) {
        return error->status;
    }
    bool timed = self->seconds > 0;
    for (double start = sk_clock(), now = start; sim->tick < end;) {
        if (timed && now - start >= self->seconds) {
            return sk_fail(error, SK_STOPPED, "stopped at tick %lld", (long long)sim->tick);
        }
        if (check_growth(live, now, error) != SK_OK) {
            return error->status;
        }
        int64_t from = sim->tick;
        double before = now;
        live->sim.threads = (uint32_t)sk_live_threads(live, true);
        live->broken = true;
        sk_live_step(live, sk_min(end, from + (timed ? live->stretch : LONGEST_STRETCH)));
        live->broken = false;
        now = sk_clock();
        double fitting = self->seconds * (double)(sim->tick - from) / fmax(now - before, 1e-9);
        live->stretch =
            timed ? (int64_t)sk_clamp(fitting, 1, fmin(LONGEST_STRETCH, 2 * (double)live->stretch))
                  : 1;
    }
    return SK_OK;
}

sk_status sk_simulation_step(sk_simulation *simulation, int64_t ticks, double seconds,
                             sk_error *error)
{
    sk_live_begin_stepping();
    sk_status status =
        perform(step, &(call){simulation, .number = ticks, .seconds = seconds}, error);
    sk_live_end_stepping();
    return status;
}

static sk_status set_threads(void *context, sk_error *error)
{
    call *self = context;
    return sk_live_choose_threads(self->live, (int32_t)self->number, &self->journal.listener,
                                  error);
}

sk_status sk_simulation_set_threads(sk_simulation *simulation, int32_t threads,
                                    const sk_listener *listener, sk_error *error)
{
    call self = {simulation, .number = threads, .journal = journal_for(listener)};
    return perform(set_threads, &self, error);
}

int32_t sk_simulation_threads(const sk_simulation *simulation)
{
    return simulation ? sk_live_threads(simulation, false) : 0;
}

static sk_status set_end(void *context, sk_error *error)
{
    call *self = context;
    sk_simulation *live = self->live;
    if (self->number < live->sim.tick || self->number > SK_MOST_TICKS) {
        return sk_fail(error, SK_BAD_INPUT, "expected an end from tick %lld to %lld, not %lld",
                       (long long)live->sim.tick, (long long)SK_MOST_TICKS,
                       (long long)self->number);
    }
    if (sk_live_check_until(live, self->number, error) != SK_OK) {
        return error->status;
    }
    sk_config_set_ticks(live->config, (int32_t)self->number);
    return SK_OK;
}

sk_status sk_simulation_set_end(sk_simulation *simulation, int64_t ticks, sk_error *error)
{
    return perform(set_end, &(call){simulation, .number = ticks}, error);
}

int64_t sk_simulation_tick(const sk_simulation *simulation)
{
    return simulation ? simulation->sim.tick : 0;
}

int64_t sk_simulation_population(const sk_simulation *simulation)
{
    return simulation ? sk_sim_population(&simulation->sim) : 0;
}

static sk_status take_digest(void *context, sk_error *error)
{
    (void)error;
    call *self = context;
    self->number = (int64_t)sk_sim_digest(&self->live->sim);
    return SK_OK;
}

sk_status sk_simulation_digest(sk_simulation *simulation, char digest[17], sk_error *error)
{
    call self = {simulation};
    sk_status status = perform(take_digest, &self, error);
    snprintf(digest, status == SK_OK ? 17 : 1, "%016" PRIx64, (uint64_t)self.number);
    return status;
}

static sk_status give_table(sk_work *work, call *self, sk_table **table, sk_error *error)
{
    sk_status status = perform(work, self, error);
    if (status != SK_OK) {
        sk_table_free(self->table);
    }
    *table = status == SK_OK ? self->table : NULL;
    return status;
}

static sk_status tabulate_statistics(void *context, sk_error *error)
{
    call *self = context;
    const sk_sim *sim = &self->live->sim;
    if (require_records(self->live, error) != SK_OK) {
        return error->status;
    }
    double bytes = (double)sim->demes->rows.size * sim->count;
    if (bytes > BYTES_WORTH_CHECKING && sk_live_check_memory(bytes, error) != SK_OK) {
        return error->status;
    }
    sk_live_close_rows(self->live);
    self->table = sk_stats_table(self->live);
    return SK_OK;
}

sk_status sk_simulation_statistics(sk_simulation *simulation, sk_table **table, sk_error *error)
{
    call self = {simulation};
    return with_rows_reopened(&self, give_table(tabulate_statistics, &self, table, error));
}

static sk_status tabulate_snapshot(void *context, sk_error *error)
{
    call *self = context;
    const sk_sim *sim = &self->live->sim;
    bool all = self->number == SK_ALL_ISLANDS;
    const sk_deme *first = all ? sim->demes : sk_live_island(sim, self->number, error);
    if (!first) {
        return error->status;
    }
    sk_arena arena = {0};
    self->table = sk_table_new(sk_snapshot_attributes(sim->plan, sim->tick, self->part));
    sk_table_add_columns(self->table, sk_snapshot_columns(&sim->plan->model, self->part, &arena),
                         first, all ? sim->count : 1);
    sk_arena_free(&arena);
    return SK_OK;
}

sk_status sk_simulation_creatures(sk_simulation *simulation, int32_t island, sk_table **table,
                                  sk_error *error)
{
    call self = {simulation, .number = island, .part = SK_OF_CREATURES};
    return give_table(tabulate_snapshot, &self, table, error);
}

sk_status sk_simulation_cells(sk_simulation *simulation, int32_t island, sk_table **table,
                              sk_error *error)
{
    call self = {simulation, .number = island, .part = SK_OF_CELLS};
    return give_table(tabulate_snapshot, &self, table, error);
}

sk_status sk_simulation_genes(sk_simulation *simulation, int32_t island, sk_table **table,
                              sk_error *error)
{
    call self = {simulation, .number = island, .part = SK_OF_CREATURES | SK_OF_ALL_GENES};
    return give_table(tabulate_snapshot, &self, table, error);
}

static sk_status give_text(sk_work *work, call *self, char **text, sk_error *error)
{
    sk_status status = perform(work, self, error);
    if (status != SK_OK) {
        sk_buffer_free(&self->out);
    }
    *text = self->out.data;
    return status;
}

static sk_status print_creature(void *context, sk_error *error)
{
    call *self = context;
    const sk_sim *sim = &self->live->sim;
    for (uint32_t u = 0; u < sim->count; u++) {
        for (uint32_t s = 0; s < sim->plan->model.species_count; s++) {
            sk_population *population = &sim->demes[u].island.populations[s];
            for (uint32_t slot = 0; slot < population->living.count; slot++) {
                if (population->living.lives[slot].id == self->number) {
                    sk_creature_print(population, slot, &self->out);
                    return SK_OK;
                }
            }
        }
    }
    return sk_fail(error, SK_BAD_INPUT, "no creature with id %lld is on land at tick %lld",
                   (long long)self->number, (long long)sim->tick);
}

sk_status sk_simulation_creature(sk_simulation *simulation, int64_t id, char **json,
                                 sk_error *error)
{
    return give_text(print_creature, &(call){simulation, .number = id}, json, error);
}

static sk_status print_config(void *context, sk_error *error)
{
    (void)error;
    call *self = context;
    sk_config_print(self->live->config, &self->out);
    return SK_OK;
}

sk_status sk_simulation_config(sk_simulation *simulation, char **json, sk_error *error)
{
    return give_text(print_config, &(call){simulation}, json, error);
}

void sk_text_free(char *text)
{
    free(text);
}

static sk_status restart(void *context, sk_error *error)
{
    call *self = context;
    self->extent.island =
        self->extent.island ? self->extent.island : sk_live_extent(self->live).island;
    self->made = sk_alloc(1, sizeof *self->made);
    self->made->threads = self->live->threads;
    self->made->shares_threads = self->live->shares_threads;
    return sk_live_restart(self->made, self->live, self->extent, error);
}

sk_status sk_replay_open(const sk_replay_options *options, const sk_listener *listener,
                         sk_simulation **replay, sk_error *error)
{
    if (!options || !!options->config + !!options->run + !!options->simulation != 1) {
        *replay = NULL;
        return sk_fail(error, SK_BAD_INPUT, "a replay needs one config, run or simulation");
    }
    call self = {options->simulation,
                 .text = options->run,
                 .number = options->tick,
                 .options = options->config,
                 .extent = {true, options->empty ? NULL : options->island, options->empty},
                 .journal = journal_for(listener)};
    if (self.live) {
        bool is_past = (options->tick >= 0 && options->tick < self.live->sim.tick) ||
                       self.live->sim.count == 0;
        return hand_over(&self, perform(is_past ? restart : duplicate, &self, error), replay);
    }
    return hand_over(
        &self, options->run ? load_in_turn(&self, error) : sk_try(create, &self, error), replay);
}

int64_t sk_replay_exact_until(const sk_simulation *replay)
{
    return replay ? replay->exact_until : -1;
}

static sk_status tabulate_map(void *context, sk_error *error)
{
    (void)error;
    call *self = context;
    self->table = sk_scene_map(self->live);
    return SK_OK;
}

sk_status sk_replay_map(sk_simulation *replay, sk_table **table, sk_error *error)
{
    return give_table(tabulate_map, &(call){replay}, table, error);
}

static sk_status tabulate_scene(void *context, sk_error *error)
{
    call *self = context;
    return sk_scene_take(&self->live->sim, self->scene, &self->table, error);
}

sk_status sk_replay_scene(sk_simulation *replay, const sk_scene_options *options, sk_table **table,
                          sk_error *error)
{
    call self = {replay, .scene = options ? options : &(sk_scene_options){0}};
    return give_table(tabulate_scene, &self, table, error);
}

static sk_status follow(void *context, sk_error *error)
{
    call *self = context;
    if (!self->live->is_replay) {
        return sk_fail(error, SK_BAD_INPUT, "only a replay can follow a creature");
    }
    sk_follow(self->live, self->number);
    if (self->live->diary) {
        sk_following_print(self->live, &self->out);
    } else {
        sk_buffer_print(&self->out, "{}");
    }
    return SK_OK;
}

sk_status sk_replay_follow(sk_simulation *replay, int64_t id, char **json, sk_error *error)
{
    return give_text(follow, &(call){replay, .number = id}, json, error);
}

sk_status sk_tree_sequence(const sk_tree_options *options, sk_table **table, sk_error *error)
{
    sk_tracing tracing = {options};
    pthread_mutex_lock(&hdf5);
    sk_status status = sk_try(sk_tracing_perform, &tracing, error);
    sk_tracing_free(&tracing);
    pthread_mutex_unlock(&hdf5);
    *table = tracing.table;
    return status;
}
