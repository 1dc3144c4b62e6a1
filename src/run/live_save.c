/* Saving a live simulation as a run folder. All is first written to a folder inside it, so a run
 * that is being replaced stays whole until there is a whole one to take its place. */
#include <ftw.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

#include "formats/file.h"
#include "formats/text.h"
#include "run/live_files.h"
#include "run/resource_check.h"
#include "sim/snapshot.h"
#include "store/checkpoint.h"
#include "store/columns.h"
#include "store/lineage.h"
#include "store/stats.h"

void sk_live_close_rows(sk_simulation *live)
{
    sk_live_reopen_rows(live);
    bool closes = sk_rows_close(live->sim.plan, SK_THINNED_ROWS, live->sim.tick);
    for (uint32_t d = 0; closes && d < live->sim.count; d++) {
        sk_deme_add_closing_row(&live->sim.demes[d]);
    }
}

void sk_live_reopen_rows(sk_simulation *live)
{
    size_t rows = (size_t)sk_stats_rows(live->config, live->sim.tick);
    for (uint32_t d = 0; d < live->sim.count; d++) {
        live->sim.demes[d].rows.size = rows * sk_plan_row_width(live->sim.plan, d) * sizeof(double);
    }
}

static void write_statistics(sk_simulation *live, const sk_share *share, const sk_folder *folder,
                             sk_buffer *sums, sk_error *faults)
{
    sk_live_close_rows(live);
    sk_stats stats;
    sk_stats_create(folder->stats, live->config,
                    (sk_stats_origin){.missing_rows = live->missing_rows}, faults);
    sk_stats_open(&stats, folder->stats, share, 0, NULL, faults);
    sk_stats_commit(&stats, live->sim.tick);
    sk_stats_gather_sums(&stats, sums);
    sk_stats_close(&stats);
    sk_live_reopen_rows(live);
}

static void write_records(const sk_simulation *live, const sk_share *share, const sk_folder *folder,
                          sk_error *faults)
{
    const sk_config *config = live->config;
    sk_arena arena = {0};
    sk_columns columns = sk_snapshot_columns(&config->plan.model, SK_OF_SNAPSHOT, &arena);
    for (size_t i = 0; i < live->snapshot_count && faults->status == SK_OK; i++) {
        const sk_kept_snapshot *kept = &live->snapshots[i];
        sk_column_file contents = {
            SK_SNAPSHOT_FORMAT, sk_snapshot_attributes(&config->plan, kept->tick, SK_OF_SNAPSHOT),
            columns, kept->table};
        sk_columns_write(sk_arena_keep(&arena, sk_folder_snapshot(folder, kept->tick)), contents,
                         share, faults);
    }
    int64_t first = config->parent.digest ? config->parent.tick + 1 : 0;
    if (config->output.lineage && first <= live->sim.tick) {
        sk_lineage_write(sk_arena_keep(&arena, sk_folder_segment(folder, first, live->sim.tick)),
                         share, first, live->sim.tick, faults);
    }
    sk_arena_free(&arena);
}

/* A branch's first checkpoint holds its counts from before its first row, and has checksums of no
 * rows. */
static void write_checkpoint(sk_simulation *live, const sk_share *share, const sk_folder *folder,
                             const sk_buffer *sums, sk_error *faults)
{
    sk_sim *sim = &live->sim;
    bool opens_branch = live->config->parent.digest && sim->tick == live->config->parent.tick;
    sk_buffer packed = {0};
    sk_config_pack(live->config, &packed);
    char *path = sk_folder_checkpoint(folder, sim->tick);
    live->broken = opens_branch; /* should memory run out */
    if (opens_branch) {
        sk_sim_branch(sim);
    }
    sk_checkpoint_write(path, share, &packed, opens_branch ? &(sk_buffer){0} : sums, sim->tick,
                        faults);
    if (opens_branch) {
        sk_sim_open_branch(sim);
        sk_live_reopen_rows(live);
    }
    live->broken = false;
    free(path);
    sk_buffer_free(&packed);
}

static sk_status write_all(sk_simulation *live, const sk_folder *folder, sk_error *error)
{
    if (sk_folder_clear(folder, error) != SK_OK ||
        sk_directory_make(folder->checkpoints, error) != SK_OK) {
        return error->status;
    }
    sk_share share = {live->sim, &SK_TEAM_OF_ONE, sk_alloc(live->sim.count, sizeof(int))};
    sk_buffer sums = {0};
    *error = (sk_error){0};
    write_statistics(live, &share, folder, &sums, error);
    write_records(live, &share, folder, error);
    write_checkpoint(live, &share, folder, &sums, error);
    sk_buffer_free(&sums);
    free(share.owners);
    return error->status == SK_OK ? sk_folder_write_config(folder, live->config, error)
                                  : error->status;
}

static sk_status move_files(const sk_saving *saving, const char *subfolder, sk_error *error)
{
    sk_arena arena = {0};
    const char *from = sk_arena_keep(&arena, sk_file_join(saving->stage.root, subfolder));
    const char *to = sk_arena_keep(&arena, sk_file_join(saving->folder.root, subfolder));
    size_t count = 0;
    const char **names = sk_directory_list(from, &count, &arena);
    sk_status status = count > 0 ? sk_directory_make(to, error) : SK_OK;
    for (size_t i = 0; i < count && status == SK_OK; i++) {
        status = sk_file_publish(sk_arena_keep(&arena, sk_file_join(from, names[i])),
                                 sk_arena_keep(&arena, sk_file_join(to, names[i])), error);
    }
    sk_arena_free(&arena);
    return status;
}

/* config.json comes last, since it says that the folder holds a run. */
static sk_status move_in(const sk_saving *saving, bool finished, sk_error *error)
{
    static const char *const subfolders[] = {SK_INPUTS_FOLDER, "snapshots", "lineage",
                                             "checkpoints"};
    static const char why[] = "when it was saved";
    const sk_folder *folder = &saving->folder;
    sk_status status = sk_folder_clear(folder, error);
    for (size_t i = 0; i < SK_COUNT(subfolders) && status == SK_OK; i++) {
        status = move_files(saving, subfolders[i], error);
    }
    if (status != SK_OK || sk_file_publish(saving->stage.stats, folder->stats, error) != SK_OK ||
        sk_file_publish(saving->stage.config, folder->config, error) != SK_OK) {
        return error->status;
    }
    return finished ? SK_OK : sk_file_write(folder->stopped, why, strlen(why), error);
}

/* HDF5 does not survive this limit, which no other file could stand in for. */
static sk_status check_file_limit(const sk_simulation *live, sk_error *error)
{
    static const double METADATA_BYTES = 1e6;
    struct rlimit limit;
    if (getrlimit(RLIMIT_FSIZE, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY) {
        return SK_OK;
    }
    sk_buffer packed = {0};
    sk_config_pack(live->config, &packed);
    double bytes = fmax(sk_stats_size(live->config), sk_live_bytes(live)) + (double)packed.size +
                   METADATA_BYTES;
    sk_buffer_free(&packed);
    return bytes <= (double)limit.rlim_cur
               ? SK_OK
               : sk_fail(error, SK_BAD_INPUT, "a file may take %s, but ulimit -f allows %s",
                         sk_text_of_bytes(bytes).text,
                         sk_text_of_bytes((double)limit.rlim_cur).text);
}

/* stats.h5 is laid out to the config's end, which could fill a whole disk before it failed. */
static sk_status check_disk(const sk_simulation *live, const char *root, sk_error *error)
{
    sk_disk_need whole = sk_disk_need_of(live->config, NULL);
    sk_disk_need need = {whole.statistics, .checkpoint = whole.checkpoint, .checkpoints = 1};
    return sk_check_disk(&need, root, 0, error);
}

sk_status sk_live_save(sk_simulation *live, sk_saving *saving, const char *root, bool force,
                       sk_error *error)
{
    sk_folder *folder = &saving->folder;
    sk_folder_init(folder, root);
    if (sk_folder_check_free(folder, live->config, force, error) != SK_OK ||
        check_file_limit(live, error) != SK_OK || check_disk(live, root, error) != SK_OK) {
        return error->status;
    }
    saving->is_new = !sk_file_exists(root);
    if (sk_directory_make(root, error) != SK_OK ||
        sk_lock_take(&saving->lock, root, &SK_TEAM_OF_ONE, error) != SK_OK ||
        sk_folder_check_free(folder, live->config, force, error) != SK_OK ||
        sk_claim_settle(&saving->lock.claim, error) != SK_OK) {
        return error->status;
    }
    sk_folder_init(&saving->stage, sk_arena_keep(&folder->arena, sk_file_join(root, ".saving")));
    if (write_all(live, &saving->stage, error) != SK_OK) {
        return error->status;
    }
    saving->is_new = false;
    return move_in(saving, live->sim.tick == live->config->plan.ticks, error);
}

static int remove_entry(const char *path, const struct stat *about, int type, struct FTW *place)
{
    (void)about, (void)type, (void)place;
    remove(path);
    return 0;
}

/* It allocates nothing, since it also follows a lack of memory. A folder that was made for a save
 * that failed goes again. */
void sk_saving_free(sk_saving *saving)
{
    enum { OPEN_FOLDERS = 4 };
    if (saving->lock.claim.stem && (saving->is_new || saving->stage.root)) {
        nftw(saving->is_new ? saving->folder.root : saving->stage.root, remove_entry, OPEN_FOLDERS,
             FTW_DEPTH | FTW_PHYS);
    }
    sk_lock_release(&saving->lock);
    sk_folder_free(&saving->stage);
    sk_folder_free(&saving->folder);
}
