/* Bringing a live simulation into being: from a config, or from a stored run. */
#include <stdlib.h>

#include "formats/file.h"
#include "formats/text.h"
#include "run/audit.h"
#include "run/live_files.h"
#include "run/machine.h"
#include "run/resource_check.h"
#include "sim/snapshot.h"
#include "store/columns.h"
#include "store/lineage.h"
#include "store/stats_table.h"

sk_status sk_live_check_memory(double bytes, sk_error *error)
{
    const sk_limit limits[] = {sk_limit_of_node(""), sk_limit_of_process()};
    for (size_t i = 0; i < SK_COUNT(limits); i++) {
        if (limits[i].used + bytes > limits[i].bytes) {
            return sk_fail(error, SK_BAD_INPUT,
                           "this needs %s more memory, but %s is in use and %s allows %s",
                           sk_text_of_bytes(bytes).text, sk_text_of_bytes(limits[i].used).text,
                           limits[i].source, sk_text_of_bytes(limits[i].bytes).text);
        }
    }
    return SK_OK;
}

static sk_status check_islands_fit(const sk_simulation *live, const sk_checkpoint *from,
                                   sk_extent extent, sk_error *error)
{
    const sk_plan *plan = &live->config->plan;
    uint32_t island = 0;
    if (extent.empty) {
        return SK_OK;
    }
    if (extent.island && sk_config_find_island(plan, extent.island, &island, error) != SK_OK) {
        return error->status;
    }
    sk_footprint footprint =
        extent.island ? sk_footprint_of_island(plan, from, island) : sk_footprint_of(plan, from);
    sk_status status = sk_check_memory(&footprint, 1, &SK_TEAM_OF_ONE, error);
    if (status != SK_OK && extent.is_replay && footprint.island_count > 1) {
        sk_error_append(error, "; or load one island alone");
    }
    return status;
}

static sk_status found(sk_simulation *live, const sk_buffer *packed, sk_extent extent,
                       sk_error *error)
{
    if (sk_live_configure(live, packed, -1, error) != SK_OK ||
        check_islands_fit(live, NULL, extent, error) != SK_OK ||
        sk_live_add_islands(live, extent, 0, error) != SK_OK) {
        return error->status;
    }
    sk_sim_found(&live->sim);
    sk_live_snapshot(live);
    return SK_OK;
}

sk_status sk_live_restart(sk_simulation *live, sk_simulation *other, sk_extent extent,
                          sk_error *error)
{
    if (other->config->parent.digest) {
        return sk_fail(error, SK_BAD_INPUT, "a branch cannot start from founders");
    }
    sk_buffer packed = {0};
    sk_config_pack(other->config, &packed);
    live->registry = other->config->plugins.registry;
    sk_status status = found(live, &packed, extent, error);
    sk_buffer_free(&packed);
    return status;
}

/* As in a run, the config that is used is the one read back from its stored form. */
static sk_status start_from_founders(sk_simulation *live, const sk_config_source *source,
                                     sk_extent extent, sk_journal *journal, bool *is_branch,
                                     sk_error *error)
{
    sk_config given;
    sk_buffer packed = {0};
    sk_status status = sk_config_load(&given, source, error);
    *is_branch = status == SK_OK && given.parent.digest;
    if (*is_branch) {
        status =
            sk_fail(error, SK_BAD_INPUT,
                    "parent: this is the config of a branch, which starts at tick %d; load its "
                    "run folder from there on, or remove \"parent\" to start from founders",
                    given.parent.tick);
    }
    if (status == SK_OK) {
        sk_config_pack(&given, &packed);
        sk_journal_hold(journal, &given.notes);
    }
    sk_config_free(&given);
    status = status == SK_OK ? found(live, &packed, extent, error) : status;
    sk_buffer_free(&packed);
    return status;
}

sk_status sk_live_create(sk_simulation *live, const sk_config_source *source, sk_extent extent,
                         sk_journal *journal, sk_error *error)
{
    return start_from_founders(live, source, extent, journal, &(bool){false}, error);
}

static sk_status read_lineage(sk_simulation *live, const sk_folder *folder, sk_error *error)
{
    size_t count = 0;
    sk_span *spans = sk_folder_list_segments(folder, &count);
    sk_status status = SK_OK;
    for (size_t i = 0; i < count && spans[i].last <= live->sim.tick && status == SK_OK; i++) {
        status = sk_lineage_read(folder, spans[i], &live->sim, error);
    }
    free(spans);
    return status;
}

static sk_status read_snapshots(sk_simulation *live, const sk_folder *folder, sk_error *error)
{
    sk_arena arena = {0};
    sk_columns columns = sk_snapshot_columns(&live->sim.plan->model, SK_OF_SNAPSHOT, &arena);
    int64_t period = live->config->output.snapshots;
    sk_status status = SK_OK;
    for (int64_t tick = 0; period > 0 && tick < live->sim.tick && status == SK_OK; tick += period) {
        char *path = sk_folder_snapshot(folder, tick);
        sk_table *table = NULL;
        if (sk_file_exists(path)) {
            status = sk_columns_read(path, SK_SNAPSHOT_FORMAT, columns, &table, error);
        }
        if (table) {
            sk_live_keep_snapshot(live, tick, table);
        }
        free(path);
    }
    sk_arena_free(&arena);
    return status;
}

static double bytes_in(const sk_folder *folder, const char *name)
{
    char *path = sk_file_join(folder->root, name);
    double bytes = sk_disk_used(path);
    free(path);
    return bytes;
}

/* `folder` is NULL for a checkpoint by itself. */
static sk_status read_records(sk_simulation *live, const sk_folder *folder, sk_error *error)
{
    const sk_config *config = live->config;
    const sk_plan *plan = &config->plan;
    bool opens_branch = config->parent.digest && live->sim.tick == config->parent.tick;
    int64_t rows = opens_branch ? 0 : sk_stats_rows(config, live->sim.tick);
    double row_width = (double)plan->census.width * plan->model.island_count +
                       (double)sk_plan_flows(plan, 0, plan->model.island_count);
    double files = folder ? bytes_in(folder, "lineage") + bytes_in(folder, "snapshots") : 0;
    if (sk_live_check_memory((double)rows * row_width * sizeof(double) + files, error) != SK_OK) {
        return sk_error_prefix(error, "the run's records do not fit: ");
    }
    if (sk_stats_read_rows(live, folder ? folder->stats : NULL, rows, error) != SK_OK ||
        (folder && config->output.lineage && read_lineage(live, folder, error) != SK_OK) ||
        (folder && read_snapshots(live, folder, error) != SK_OK)) {
        return error->status;
    }
    if (opens_branch) {
        sk_sim_open_branch(&live->sim);
    }
    sk_live_snapshot(live);
    return SK_OK;
}

static sk_status check_records(const sk_simulation *live, const sk_folder *folder,
                               const sk_checkpoint *checkpoint, sk_error *error)
{
    sk_audit audit;
    sk_status status =
        sk_audit_take(&audit, folder, live->config, checkpoint, &SK_TEAM_OF_ONE, error);
    sk_audit_free(&audit);
    if (status == SK_FAILED) {
        sk_error_append(error, "; to load the state without its records, name the file %s",
                        checkpoint->file.path);
    }
    return status;
}

/* A log that lacked its start would pass for a whole one once it was saved. */
static void give_up_lineage(sk_config *config, sk_journal *journal)
{
    const char *key = config->output.trees ? "trees" : "lineage";
    cJSON *output = sk_json_get(config->resolved, "output");
    config->output.lineage = config->output.trees = config->plan.logs_breakpoints = false;
    sk_json_put(output, "lineage", sk_json_bool(false));
    sk_json_put(output, "trees", sk_json_bool(false));
    sk_buffer_print(&journal->held,
                    SK_WARNING_MARK "a checkpoint holds no lineage, so output.%s is now off; "
                                    "load the run folder to keep it\n",
                    key);
}

static sk_status read_state(sk_simulation *live, sk_checkpoint *checkpoint, sk_extent extent,
                            sk_error *error)
{
    sk_status status = check_islands_fit(live, checkpoint, extent, error);
    if (status == SK_OK) {
        status = sk_live_add_islands(live, extent, checkpoint->summary.tick, error);
    }
    for (uint32_t d = 0; d < live->sim.count && status == SK_OK; d++) {
        status = sk_checkpoint_read(checkpoint, &live->sim.demes[d], error);
    }
    return status;
}

static sk_status load_checkpoint(sk_simulation *live, const char *path, const sk_folder *folder,
                                 int32_t end, sk_extent extent, sk_journal *journal,
                                 sk_error *error)
{
    sk_checkpoint checkpoint;
    sk_status status = sk_checkpoint_open(&checkpoint, path, error);
    if (status == SK_OK) {
        end = end < checkpoint.summary.tick ? -1 : end;
        status = sk_live_configure(live, &checkpoint.config, end, error);
    }
    bool with_records = status == SK_OK && !extent.is_replay;
    if (with_records && folder) {
        status = check_records(live, folder, &checkpoint, error);
    } else if (with_records && live->config->output.lineage) {
        give_up_lineage(live->config, journal);
    }
    status = status == SK_OK ? read_state(live, &checkpoint, extent, error) : status;
    sk_checkpoint_close(&checkpoint);
    return status == SK_OK && with_records ? read_records(live, folder, error) : status;
}

/* `earliest` is the tick of the folder's first checkpoint, or negative if it has none. */
static sk_status load_start(sk_simulation *live, const sk_folder *folder, int64_t earliest,
                            sk_extent extent, sk_error *error)
{
    sk_journal silent = {0};
    sk_config_source source = {folder->config, .default_islands = 1};
    bool is_branch = false;
    sk_status status = start_from_founders(live, &source, extent, &silent, &is_branch, error);
    sk_journal_close(&silent);
    if (is_branch) {
        sk_error_set(error, SK_BAD_INPUT, "%s is a branch, which cannot start from founders, and ",
                     folder->root);
        if (earliest < 0) {
            sk_error_append(error, "it has no checkpoint");
        } else {
            sk_error_append(error, "its first checkpoint is at tick %lld", (long long)earliest);
        }
    }
    return status == SK_OK ? sk_audit_start(folder, live->config, error) : status;
}

/* The first fault is the one reported, if no earlier checkpoint will do either. */
static sk_status load_folder(sk_simulation *live, const sk_folder *folder, int64_t tick,
                             sk_extent extent, sk_journal *journal, sk_error *error)
{
    int32_t end = 0;
    if (sk_folder_read_end(folder, &end, error) != SK_OK) {
        return error->status;
    }
    size_t count = 0;
    int64_t *ticks = sk_folder_list_checkpoints(folder, &count);
    sk_error first = {0};
    sk_status status = SK_FAILED;
    for (size_t i = 0; i < count && status == SK_FAILED; i++) {
        if (tick < 0 || ticks[i] <= tick) {
            char *path = sk_folder_checkpoint(folder, ticks[i]);
            sk_live_free(live);
            status = load_checkpoint(live, path, folder, end, extent, journal, error);
            first = status != SK_OK && first.status == SK_OK ? *error : first;
            free(path);
        }
    }
    int64_t earliest = count > 0 ? ticks[count - 1] : -1;
    free(ticks);
    if (status == SK_FAILED && first.status != SK_OK && extent.is_replay) {
        sk_live_free(live);
        if (load_start(live, folder, earliest, extent, error) == SK_OK) {
            sk_buffer_print(&journal->held, SK_WARNING_MARK "%s; it starts from founders instead\n",
                            first.message);
            return SK_OK;
        }
    }
    if (status == SK_FAILED) {
        return first.status != SK_OK ? (*error = first).status
                                     : load_start(live, folder, earliest, extent, error);
    }
    if (status == SK_OK && first.status != SK_OK) {
        sk_buffer_print(&journal->held,
                        SK_WARNING_MARK "%s; the checkpoint at tick %lld was loaded instead\n",
                        first.message, (long long)live->sim.tick);
    }
    return status;
}

sk_status sk_live_load(sk_simulation *live, const char *run, int64_t tick, sk_extent extent,
                       sk_journal *journal, sk_error *error)
{
    if (!sk_file_exists(run)) {
        return sk_file_fail(error, SK_BAD_INPUT, "read", run);
    }
    if (sk_directory_exists(run)) {
        sk_folder folder;
        sk_folder_init(&folder, run);
        sk_status status = load_folder(live, &folder, tick, extent, journal, error);
        sk_folder_free(&folder);
        return status;
    }
    if (load_checkpoint(live, run, NULL, -1, extent, journal, error) != SK_OK) {
        return error->status;
    }
    return tick < 0 || live->sim.tick <= tick
               ? SK_OK
               : sk_fail(error, SK_BAD_INPUT, "%s is at tick %lld, which is after tick %lld", run,
                         (long long)live->sim.tick, (long long)tick);
}
