#include "study/sweep_check.h"

#include <stdlib.h>
#include <string.h>

#include "base/hash.h"
#include "config/compare.h"
#include "formats/file.h"
#include "formats/text.h"
#include "run/audit.h"
#include "run/footprint.h"
#include "store/folder.h"
#include "study/sweep_folder.h"

sk_status sk_task_blame(const sk_task *task, sk_error *error)
{
    return sk_error_prefix(error, "task %u (%s): ", task->number, task->folder);
}

static sk_status check_burn_ins(const sk_sweep_check *check, sk_error *error)
{
    const sk_design *design = check->design;
    const sk_design *burn_ins = &check->burn_ins;
    if (!burn_ins->fingerprint || burn_ins->condition_count != 1) {
        return sk_fail(error, SK_BAD_INPUT,
                       "%s: from: %s must be the --out of a sweep with one run for each replicate",
                       design->file, design->from);
    }
    if (burn_ins->replicates < design->replicates) {
        return sk_fail(error, SK_BAD_INPUT, "%s: from: %s has burn-ins for %d replicates, not %d",
                       design->file, design->from, burn_ins->replicates, design->replicates);
    }
    return SK_OK;
}

sk_status sk_sweep_check_init(sk_sweep_check *check, const sk_design *design, sk_error *error)
{
    *check = (sk_sweep_check){design};
    char *file = design->from ? sk_file_join(design->from, SK_SWEEP_FILE) : NULL;
    sk_status status = SK_OK;
    if (file && sk_file_exists(file)) {
        status = sk_design_load(&check->burn_ins, file, error);
        status = status == SK_OK ? check_burn_ins(check, error) : status;
    }
    free(file);
    return status;
}

void sk_sweep_check_free(sk_sweep_check *check)
{
    sk_design_free(&check->burn_ins);
    sk_source_close(&check->parent);
    free(check->parent_run);
    *check = (sk_sweep_check){0};
}

static sk_config_source source_of(const sk_design *design, const sk_task *task)
{
    return (sk_config_source){design->base, task->settings, task->setting_count,
                              .default_islands = 1, .settings_file = design->file};
}

/* A config that leaves its islands to the rank count shows that by taking another default. */
static sk_status check_fixed(const sk_config *config, sk_config_source source, sk_error *error)
{
    sk_config other;
    source.default_islands = 2;
    bool fixed = sk_config_load(&other, &source, error) == SK_OK &&
                 other.plan.model.island_count == config->plan.model.island_count;
    sk_config_free(&other);
    return fixed ? SK_OK
                 : sk_fail(error, SK_BAD_INPUT,
                           "%s: islands: a sweep's base must give \"count\" or \"table\", so that "
                           "the number of ranks cannot change the experiment",
                           source.file);
}

static uint64_t hash_config(sk_config *config, uint64_t seed)
{
    sk_buffer packed = {0};
    sk_config_pack(config, &packed);
    uint64_t hash = sk_hash(packed.data, packed.size, seed);
    sk_buffer_free(&packed);
    return hash;
}

static sk_status check_condition(const sk_design *design, const sk_task *task, uint64_t *hash,
                                 sk_error *error)
{
    sk_config config;
    sk_config_source source = source_of(design, task);
    sk_status status = sk_config_load(&config, &source, error);
    if (status == SK_OK && config.parent.digest && !design->from) {
        status = sk_fail(error, SK_BAD_INPUT,
                         "%s: parent: this is the config of a branch; give the sweep a \"from\", "
                         "or remove \"parent\"",
                         design->base);
    }
    if (status == SK_OK) {
        *hash = hash_config(&config, *hash);
        status = check_fixed(&config, source, error);
    }
    sk_config_free(&config);
    return status == SK_OK ? SK_OK : sk_task_blame(task, error);
}

sk_status sk_sweep_check_conditions(const sk_design *design, uint64_t *fingerprint, sk_error *error)
{
    sk_status status = SK_OK;
    *fingerprint = 0;
    for (uint32_t number = 0; number < design->condition_count && status == SK_OK; number++) {
        sk_task task;
        sk_task_init(&task, design, number);
        status = check_condition(design, &task, fingerprint, error);
        sk_task_free(&task);
    }
    return status;
}

char *sk_sweep_check_burn_in(const sk_sweep_check *check, const sk_task *task)
{
    const char *from = check->design->from;
    if (!check->burn_ins.resolved) {
        return from ? sk_copy_text(from) : NULL;
    }
    sk_task burn_in;
    sk_task_init(&burn_in, &check->burn_ins, task->replicate);
    char *run = sk_file_join(from, burn_in.folder);
    sk_task_free(&burn_in);
    return run;
}

sk_status sk_sweep_check_finished(const sk_source *source, const char *run, sk_error *error)
{
    if (!sk_directory_exists(run)) {
        return SK_OK;
    }
    int32_t end = 0;
    sk_folder folder;
    sk_folder_init(&folder, run);
    sk_status status = sk_folder_read_end(&folder, &end, error);
    sk_folder_free(&folder);
    if (status == SK_OK && source->checkpoint.summary.tick < end) {
        return sk_fail(error, SK_BAD_INPUT, "%s has not finished: it is at tick %lld of %d", run,
                       (long long)source->checkpoint.summary.tick, end);
    }
    return status;
}

/* Where an unfinished run has got to depends on the clock, so branches of it would too. */
static sk_status open_finished(sk_source *source, const char *run, sk_error *error)
{
    sk_journal silent = {0};
    sk_status status = sk_source_require(source, run, &silent, error);
    sk_journal_close(&silent);
    return status == SK_OK ? sk_sweep_check_finished(source, run, error) : status;
}

static sk_status open_parent(sk_sweep_check *check, const sk_task *task, sk_error *error)
{
    char *run = sk_sweep_check_burn_in(check, task);
    if (check->parent_run && strcmp(run, check->parent_run) == 0) {
        free(run);
        return SK_OK;
    }
    sk_source_close(&check->parent);
    free(check->parent_run);
    check->parent_run = NULL;
    if (open_finished(&check->parent, run, error) != SK_OK) {
        free(run);
        return sk_error_prefix(error, "%s: from: ", check->design->file);
    }
    check->parent_run = run;
    return SK_OK;
}

static sk_status load_config(sk_sweep_check *check, const sk_task *task, sk_config *config,
                             sk_error *error)
{
    sk_config_source source = source_of(check->design, task);
    if (check->design->from) {
        if (open_parent(check, task, error) != SK_OK) {
            return error->status;
        }
        const sk_checkpoint_summary *summary = &check->parent.checkpoint.summary;
        source.parent = &check->parent.config;
        source.origin = (sk_parent){(int32_t)summary->tick, summary->digest};
    }
    return sk_config_load(config, &source, error);
}

static void add_new_lines(sk_buffer *notes, const char *lines)
{
    while (lines && *lines) {
        size_t length = strcspn(lines, "\n");
        length += lines[length] == '\n';
        if (notes->size == 0 || !memmem(notes->data, notes->size, lines, length)) {
            sk_buffer_add(notes, lines, length);
        }
        lines += length;
    }
}

/* A burn-in may have yet to run, and then the config is read without it. */
static void add_notes(sk_sweep_check *check, const sk_task *task, sk_buffer *notes)
{
    sk_config config = {0};
    sk_error ignored;
    if (load_config(check, task, &config, &ignored) != SK_OK) {
        sk_config_source source = source_of(check->design, task);
        sk_config_free(&config);
        sk_config_load(&config, &source, &ignored);
    }
    add_new_lines(notes, config.notes.data);
    sk_config_free(&config);
}

void sk_sweep_check_say_notes(sk_sweep_check *check, sk_journal *journal)
{
    sk_buffer notes = {0};
    if (check->design->assumed) {
        sk_buffer_print(&notes, SK_ASSUMED_NOTE "\n", check->design->file);
    }
    for (uint32_t number = 0; number < check->design->condition_count; number++) {
        sk_task task;
        sk_task_init(&task, check->design, number);
        add_notes(check, &task, &notes);
        sk_task_free(&task);
    }
    sk_journal_hold(journal, &notes);
    sk_journal_release(journal);
    sk_buffer_free(&notes);
}

static sk_status same_experiment(const sk_config *was, const sk_config *is, sk_error *error)
{
    sk_status status = sk_config_compare(was, is, error);
    if (status == SK_OK && is->plan.ticks < was->plan.ticks) {
        status = sk_fail(error, SK_BAD_INPUT, "ticks was %d and is now %d", was->plan.ticks,
                         is->plan.ticks);
    }
    if (status != SK_OK) {
        sk_error_prefix(error, "it was started with another config: ");
        sk_error_append(error, "; undo the change, or choose another --out");
    }
    return status;
}

static void look_at_end(const sk_folder *folder, const sk_config *config, bool audits,
                        sk_standing *standing)
{
    char *path = sk_folder_checkpoint(folder, standing->ticks);
    sk_checkpoint checkpoint;
    sk_error ignored;
    standing->finished = sk_checkpoint_open(&checkpoint, path, &ignored) == SK_OK;
    if (standing->finished && audits) {
        sk_audit audit;
        const sk_team alone = SK_TEAM_OF_ONE;
        standing->finished =
            sk_audit_take(&audit, folder, config, &checkpoint, &alone, &ignored) == SK_OK &&
            audit.complete;
        standing->doubted = !standing->finished;
        sk_audit_free(&audit);
    }
    sk_checkpoint_close(&checkpoint);
    free(path);
}

static sk_status examine(const char *root, const sk_config *config, bool audits,
                         sk_standing *standing, sk_error *error)
{
    sk_folder folder;
    sk_folder_init(&folder, root);
    *standing = (sk_standing){sk_file_exists(folder.config), .ticks = config->plan.ticks};
    standing->lost_config = !standing->started && sk_file_exists(folder.stats);
    sk_status status = SK_OK;
    if (standing->started) {
        sk_config stored;
        sk_config_source source = {folder.config, .default_islands = 1};
        status = sk_config_load(&stored, &source, error);
        status = status == SK_OK ? same_experiment(&stored, config, error) : status;
        if (status == SK_OK) {
            look_at_end(&folder, &stored, audits, standing);
        }
        sk_config_free(&stored);
    }
    sk_folder_free(&folder);
    return status;
}

static void weigh(const sk_sweep_check *check, const sk_config *config, sk_standing *standing)
{
    const sk_checkpoint *from = check->design->from ? &check->parent.checkpoint : NULL;
    standing->memory = sk_footprint_of(&config->plan, from).memory.total;
    if (!standing->started) {
        sk_disk_need need = sk_disk_need_of(config, from ? &from->summary : NULL);
        if (config->checkpoint.archive == 0 && need.checkpoints > config->checkpoint.keep) {
            need.checkpoints = config->checkpoint.keep;
        }
        standing->disk = sk_disk_need_total(&need);
    }
}

sk_status sk_sweep_check_task(sk_sweep_check *check, const sk_task *task, const char *folder,
                              bool audits, sk_standing *standing, sk_error *error)
{
    sk_config config = {0};
    sk_status status = load_config(check, task, &config, error);
    status = status == SK_OK ? examine(folder, &config, audits, standing, error) : status;
    if (status == SK_OK) {
        standing->hash = hash_config(&config, 0);
        weigh(check, &config, standing);
    }
    sk_config_free(&config);
    return status;
}
