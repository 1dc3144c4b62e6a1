#include "study/sweep_status.h"

#include <stdlib.h>

#include "formats/file.h"
#include "run/audit.h"
#include "store/lock.h"
#include "study/sweep_check.h"
#include "study/sweep_folder.h"

bool sk_is_sweep_folder(const char *root)
{
    char *file = sk_file_join(root, SK_SWEEP_FILE);
    sk_folder run;
    sk_folder_init(&run, root);
    sk_design design;
    bool is_sweep = sk_design_load(&design, file, &(sk_error){0}) == SK_OK && design.fingerprint &&
                    !sk_file_exists(run.checkpoints);
    sk_design_free(&design);
    sk_folder_free(&run);
    free(file);
    return is_sweep;
}

/* The tick at which each condition ends. That is later than a task's own config says if the sweep
 * has been lengthened and has yet to come to it. All are 0 if the base has since changed or gone.
 */
static int32_t *planned_ends(const sk_design *design)
{
    int32_t *ends = sk_alloc(design->condition_count, sizeof *ends);
    uint64_t fingerprint = 0;
    sk_error ignored;
    bool same = sk_sweep_check_conditions(design, &fingerprint, &ignored) == SK_OK &&
                design->fingerprint && fingerprint == strtoull(design->fingerprint, NULL, 16);
    for (uint32_t number = 0; same && number < design->condition_count; number++) {
        sk_task task;
        sk_task_init(&task, design, number);
        sk_config config;
        sk_config_source source = {design->base, task.settings, task.setting_count,
                                   .default_islands = 1, .settings_file = design->file};
        ends[number] = sk_config_load(&config, &source, &ignored) == SK_OK ? config.plan.ticks : 0;
        sk_config_free(&config);
        sk_task_free(&task);
    }
    return ends;
}

static sk_status check_records(const sk_folder *folder, const sk_config *config,
                               const char *last_checkpoint, sk_error *error)
{
    sk_checkpoint checkpoint;
    sk_audit audit = {0};
    sk_status status = sk_checkpoint_open(&checkpoint, last_checkpoint, error);
    if (status == SK_OK) {
        status = sk_audit_take(&audit, folder, config, &checkpoint, &SK_TEAM_OF_ONE, error);
    }
    if (status == SK_OK && !audit.complete) {
        status = sk_fail(error, SK_FAILED, "%s lacks its last row", folder->stats);
    }
    sk_audit_free(&audit);
    sk_checkpoint_close(&checkpoint);
    return status;
}

/* For a task that has been started, and that no process has. Damage is an error. */
static sk_status judge(const sk_folder *folder, int32_t planned_end, sk_task_state *state,
                       sk_error *error)
{
    sk_config config;
    sk_config_source source = {folder->config, .default_islands = 1};
    sk_status status = sk_config_load(&config, &source, error);
    status = config.lacks_plugin ? SK_OK : status;
    char *last_checkpoint = sk_folder_checkpoint(folder, config.plan.ticks);
    *state = sk_file_exists(folder->stopped) ? SK_TASK_STOPPED : SK_TASK_INTERRUPTED;
    if (status == SK_OK && sk_file_exists(last_checkpoint)) {
        status =
            config.lacks_plugin ? SK_OK : check_records(folder, &config, last_checkpoint, error);
        *state = config.plan.ticks < planned_end ? SK_TASK_STOPPED : SK_TASK_FINISHED;
    }
    free(last_checkpoint);
    sk_config_free(&config);
    return status;
}

static sk_task_state state_of(const char *root, const sk_task *task, int32_t planned_end,
                              sk_journal *journal)
{
    char *path = sk_file_join(root, task->folder);
    sk_folder folder;
    sk_folder_init(&folder, path);
    sk_task_state state = SK_TASK_NOT_STARTED;
    sk_error error;
    if (sk_lock_is_held(path)) {
        state = SK_TASK_RUNNING;
    } else if (sk_file_exists(folder.config) &&
               judge(&folder, planned_end, &state, &error) != SK_OK) {
        state = SK_TASK_INTERRUPTED;
        sk_journal_say(journal, SK_WARNING, "task %u: %s", task->number, error.message);
    }
    /* It may have been taken up while it was read. */
    if (state == SK_TASK_INTERRUPTED && sk_lock_is_held(path)) {
        state = SK_TASK_RUNNING;
    }
    sk_folder_free(&folder);
    free(path);
    return state;
}

sk_status sk_sweep_status(const char *root, const sk_listener *listener, sk_task_state **states,
                          uint32_t *count, sk_error *error)
{
    char *file = sk_file_join(root, SK_SWEEP_FILE);
    sk_design design;
    sk_status status = sk_design_load(&design, file, error);
    *count = status == SK_OK ? design.task_count : 0;
    *states = sk_alloc(*count, sizeof **states);
    int32_t *ends = status == SK_OK ? planned_ends(&design) : NULL;
    sk_journal journal = {*listener};
    for (uint32_t number = 0; ends && number < *count; number++) {
        sk_task task;
        sk_task_init(&task, &design, number);
        (*states)[number] = state_of(root, &task, ends[number % design.condition_count], &journal);
        sk_task_free(&task);
    }
    sk_journal_close(&journal);
    free(ends);
    sk_design_free(&design);
    free(file);
    return status;
}
