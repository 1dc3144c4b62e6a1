/* The calls of skerry/sim.h and skerry/replay.h that make a simulation or use files. */
#include <pthread.h>
#include <stdlib.h>

#include "run/live_call.h"
#include "run/live_files.h"
#include "run/live_threads.h"
#include "run/tree_sequence.h"
#include "sim/observers.h"
#include "skerry/replay.h"

/* It guards HDF5's state. Simulations themselves share none. */
static pthread_mutex_t hdf5 = PTHREAD_MUTEX_INITIALIZER;

/* A call's arguments and results. */
typedef struct {
    sk_simulation *live, *made;
    const char *text;
    int64_t number;
    bool force;
    const sk_simulation_options *options;
    sk_extent extent;
    sk_journal journal;
    sk_saving saving;
} call;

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

static sk_status save(void *context, sk_error *error)
{
    call *self = context;
    if (!self->text || !*self->text) {
        return sk_fail(error, SK_BAD_INPUT, "expected a folder to save to, not empty text");
    }
    if (sk_live_require_records(self->live, error) != SK_OK) {
        return error->status;
    }
    return sk_live_save(self->live, &self->saving, self->text, self->force, error);
}

sk_status sk_simulation_save(sk_simulation *simulation, const char *folder, bool force,
                             sk_error *error)
{
    call self = {simulation, .text = folder, .force = force};
    pthread_mutex_lock(&hdf5);
    sk_status status = sk_live_try(simulation, save, &self, error);
    pthread_mutex_unlock(&hdf5);
    sk_saving_free(&self.saving);
    return sk_live_with_rows_reopened(simulation, status);
}

static sk_status duplicate(void *context, sk_error *error)
{
    call *self = context;
    double bytes = self->extent.empty || self->extent.island ? 0 : sk_live_bytes(self->live);
    if (bytes > SK_BYTES_WORTH_CHECKING && sk_live_check_memory(bytes, error) != SK_OK) {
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
    return hand_over(&self, sk_live_try(simulation, duplicate, &self, error), copy);
}

/* The edit is made on a copy, which takes the original's place only once all has gone well. */
sk_status sk_simulation_apply(sk_simulation *simulation, const char *event,
                              const sk_listener *listener, sk_error *error)
{
    call self = {simulation, .text = event ? event : "", .journal = journal_for(listener)};
    sk_simulation *edited = NULL;
    if (hand_over(&self, sk_live_try(simulation, duplicate, &self, error), &edited) != SK_OK) {
        return error->status;
    }
    sk_observers_move(edited, simulation);
    sk_live_free(simulation);
    *simulation = *edited;
    free(edited);
    return SK_OK;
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
        return hand_over(&self, sk_live_try(self.live, is_past ? restart : duplicate, &self, error),
                         replay);
    }
    return hand_over(
        &self, options->run ? load_in_turn(&self, error) : sk_try(create, &self, error), replay);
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
