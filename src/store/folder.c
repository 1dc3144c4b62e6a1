#include "store/folder.h"

#include <errno.h>
#include <fnmatch.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "formats/file.h"
#include "formats/shell.h"
#include "formats/text.h"
#include "store/lock.h"

#define DIGITS "[0-9][0-9][0-9][0-9][0-9][0-9][0-9][0-9][0-9][0-9]"
#define CHECKPOINT "tick-" DIGITS ".h5"
#define SNAPSHOT CHECKPOINT
#define SEGMENT "ticks-" DIGITS "-" DIGITS ".h5"

/* What a run writes, besides its inputs. The config is first, since removing it is what stops the
 * folder from being a run. */
static const struct {
    const char *folder, *pattern;
} OWN[] = {
    {".", "config.json"},        {"checkpoints", CHECKPOINT "*"},
    {".", "stats.h5"},           {".", "run.log"},
    {".", "report.html"},        {".", ".stopped"},
    {"snapshots", SNAPSHOT "*"}, {"lineage", SEGMENT "*"},
};

static const char *within(sk_folder *folder, const char *name)
{
    return sk_arena_keep(&folder->arena, sk_file_join(folder->root, name));
}

void sk_folder_init(sk_folder *folder, const char *root)
{
    *folder = (sk_folder){0};
    folder->root = sk_arena_keep(&folder->arena, sk_copy_text(root));
    folder->config = within(folder, "config.json");
    folder->stats = within(folder, "stats.h5");
    folder->log = within(folder, "run.log");
    folder->checkpoints = within(folder, "checkpoints");
    folder->stop = within(folder, "STOP");
    folder->stopped = within(folder, ".stopped");
}

void sk_folder_free(sk_folder *folder)
{
    sk_arena_free(&folder->arena);
    *folder = (sk_folder){0};
}

sk_status sk_folder_make_new(const char *config_file, char **root, sk_error *error)
{
    if (sk_directory_make("runs", error) != SK_OK) {
        return error->status;
    }
    const char *name = !config_file                    ? "default"
                       : strcmp(config_file, "-") == 0 ? "config"
                                                       : sk_file_name(config_file);
    time_t now = time(NULL);
    struct tm local;
    char when[32];
    strftime(when, sizeof when, "%Y%m%d-%H%M%S", localtime_r(&now, &local));
    for (int attempt = 1;; attempt++) {
        char suffix[16];
        snprintf(suffix, sizeof suffix, "-%d", attempt);
        *root = sk_format("runs/%.*s-%s%s", (int)strcspn(name, "."), name, when,
                          attempt > 1 ? suffix : "");
        if (mkdir(*root, 0777) == 0) {
            return SK_OK;
        }
        if (errno != EEXIST) {
            return sk_file_fail(error, SK_FAILED, "create the folder", *root);
        }
        free(*root);
    }
}

typedef sk_status file_action(const char *path, sk_error *error);

static sk_status each_match(const sk_folder *folder, const char *subfolder, const char *pattern,
                            file_action *action, sk_error *error)
{
    sk_arena arena = {0};
    const char *place = strcmp(subfolder, ".") == 0
                            ? folder->root
                            : sk_arena_keep(&arena, sk_file_join(folder->root, subfolder));
    size_t count = 0;
    const char **names = sk_directory_list(place, &count, &arena);
    sk_status status = SK_OK;
    for (size_t i = 0; i < count && status == SK_OK; i++) {
        if (fnmatch(pattern, names[i], 0) == 0) {
            status = action(sk_arena_keep(&arena, sk_file_join(place, names[i])), error);
        }
    }
    sk_arena_free(&arena);
    return status;
}

static sk_status each_own_file(const sk_folder *folder, file_action *action, sk_error *error)
{
    sk_status status = SK_OK;
    for (size_t i = 0; i < SK_COUNT(OWN) && status == SK_OK; i++) {
        status = each_match(folder, OWN[i].folder, OWN[i].pattern, action, error);
    }
    return status;
}

static sk_status refuse_foreign(const char *path, sk_error *error)
{
    return sk_fail(error, SK_BAD_INPUT,
                   "%s is in the way, and was not written by a run here; choose another --out",
                   path);
}

static sk_status refuse_foreign_inputs(const sk_folder *folder, const sk_config *config,
                                       sk_error *error)
{
    sk_status status = SK_OK;
    for (size_t i = 0; i < config->inputs.count && status == SK_OK; i++) {
        char *path = sk_file_join(folder->root, config->inputs.files[i]->name);
        status = sk_file_exists(path) ? refuse_foreign(path, error) : SK_OK;
        free(path);
    }
    return status;
}

/* A copy of a run may have lost its hidden files. */
static bool is_ours(const sk_folder *folder)
{
    char *lock = sk_file_join(folder->root, SK_LOCK_FILE);
    bool marked = sk_file_exists(lock);
    free(lock);
    return marked || (sk_file_exists(folder->stats) && sk_directory_exists(folder->checkpoints));
}

sk_status sk_folder_check_free(const sk_folder *folder, const sk_config *config, bool force,
                               sk_error *error)
{
    size_t longest = PATH_MAX - sizeof "/lineage/ticks-0000000000-0000000000.h5" SK_PARTIAL;
    if (strlen(folder->root) > longest) {
        return sk_fail(error, SK_BAD_INPUT,
                       "--out: a run folder's path may have %zu bytes, and this one has %zu",
                       longest, strlen(folder->root));
    }
    if (sk_file_exists(folder->root) && !sk_directory_exists(folder->root)) {
        return sk_fail(error, SK_BAD_INPUT, "%s is a file, but --out needs a folder", folder->root);
    }
    if (!is_ours(folder)) {
        sk_status status = each_own_file(folder, refuse_foreign, error);
        return status == SK_OK ? refuse_foreign_inputs(folder, config, error) : status;
    }
    size_t checkpoints = 0;
    free(sk_folder_list_checkpoints(folder, &checkpoints));
    /* A branch that died before it had a config has only a copy of its parent's state. */
    bool holds_run = sk_file_exists(folder->config) || sk_file_exists(folder->stats) ||
                     checkpoints > (config->parent.digest != NULL);
    if (holds_run && !force) {
        sk_error_set(error, SK_BAD_INPUT, "%s already holds a run; ", folder->root);
        if (sk_file_exists(folder->config)) {
            sk_error_append(error, "go on with `skerry resume %s`, ",
                            sk_shell_path(folder->root).text);
        }
        sk_error_append(error, "choose another --out, or replace it with --force");
        return SK_BAD_INPUT;
    }
    return SK_OK;
}

sk_status sk_folder_clear(const sk_folder *folder, sk_error *error)
{
    sk_status status = each_own_file(folder, sk_file_remove, error);
    static const char *const optional[] = {"snapshots", "lineage"};
    for (size_t i = 0; i < SK_COUNT(optional); i++) {
        char *path = sk_file_join(folder->root, optional[i]);
        rmdir(path); /* it stays if the user has files in it */
        free(path);
    }
    return status;
}

static sk_status write_inputs(const sk_folder *folder, const sk_inputs *inputs, sk_error *error)
{
    char *place = sk_file_join(folder->root, SK_INPUTS_FOLDER);
    sk_status status = inputs->count > 0 ? sk_directory_make(place, error) : SK_OK;
    free(place);
    for (size_t i = 0; i < inputs->count && status == SK_OK; i++) {
        const sk_input *input = inputs->files[i];
        char *path = sk_file_join(folder->root, input->name);
        status = sk_file_write(path, input->bytes.data, input->bytes.size, error);
        free(path);
    }
    return status;
}

sk_status sk_folder_write_config(const sk_folder *folder, const sk_config *config, sk_error *error)
{
    if (write_inputs(folder, &config->inputs, error) != SK_OK) {
        return error->status;
    }
    sk_buffer text = {0};
    sk_config_print(config, &text);
    sk_status status = sk_file_write(folder->config, text.data, text.size, error);
    sk_buffer_free(&text);
    return status;
}

static sk_status parse_config(const sk_folder *folder, cJSON **root, sk_error *error)
{
    sk_buffer bytes = {0};
    sk_buffer text = {0};
    bool assumed = false;
    sk_status status = sk_file_read(folder->config, &bytes, error);
    if (status == SK_OK &&
        (sk_text_decode(bytes.data, bytes.size, &text, &assumed, error) != SK_OK ||
         sk_json_parse(text.data, root, error) != SK_OK)) {
        status = sk_error_locate(error, folder->config);
    }
    sk_buffer_free(&bytes);
    sk_buffer_free(&text);
    return status;
}

sk_status sk_folder_read_end(const sk_folder *folder, int32_t *ticks, sk_error *error)
{
    if (sk_directory_exists(folder->root) &&
        sk_directory_check_readable(folder->checkpoints, error) != SK_OK) {
        return error->status;
    }
    if (!sk_file_exists(folder->config)) {
        return sk_fail(error, SK_BAD_INPUT, "%s holds no run: %s", folder->root,
                       sk_directory_exists(folder->root) ? "it has no config.json"
                                                         : "there is no such folder");
    }
    if (!is_ours(folder)) {
        return sk_fail(error, SK_BAD_INPUT, "%s holds no run; to start one, use `skerry run %s`",
                       folder->root, sk_shell_path(folder->config).text);
    }
    cJSON *root = NULL;
    sk_status status = parse_config(folder, &root, error);
    if (status == SK_OK &&
        sk_field_parse(sk_fields_find(sk_config_fields, "ticks"), sk_json_get(root, "ticks"), ticks,
                       "ticks", error) != SK_OK) {
        status = sk_error_locate(error, folder->config);
    }
    cJSON_Delete(root);
    return status;
}

/* `config` has no "ticks". */
static bool matches(const cJSON *config, const char *text)
{
    cJSON *other = NULL;
    sk_error ignored;
    sk_json_parse(text, &other, &ignored);
    cJSON_DeleteItemFromObjectCaseSensitive(other, "ticks");
    bool same = sk_json_equal(config, other);
    cJSON_Delete(other);
    return same;
}

sk_status sk_folder_check_config(const sk_folder *folder, const char *stored, const char *current,
                                 bool *edited, sk_error *error)
{
    cJSON *root = NULL;
    sk_status status = parse_config(folder, &root, error);
    cJSON_DeleteItemFromObjectCaseSensitive(root, "ticks");
    *edited = status == SK_OK && !matches(root, stored) && !matches(root, current);
    cJSON_Delete(root);
    return status;
}

char *sk_folder_checkpoint(const sk_folder *folder, int64_t tick)
{
    return sk_format("%s/tick-%010lld.h5", folder->checkpoints, (long long)tick);
}

char *sk_folder_snapshot(const sk_folder *folder, int64_t tick)
{
    return sk_format("%s/snapshots/tick-%010lld.h5", folder->root, (long long)tick);
}

char *sk_folder_segment(const sk_folder *folder, int64_t first_tick, int64_t last_tick)
{
    return sk_format("%s/lineage/ticks-%010lld-%010lld.h5", folder->root, (long long)first_tick,
                     (long long)last_tick);
}

int64_t *sk_folder_list_checkpoints(const sk_folder *folder, size_t *count)
{
    sk_arena arena = {0};
    size_t left = 0;
    const char **names = sk_directory_list(folder->checkpoints, &left, &arena);
    int64_t *ticks = sk_alloc(left, sizeof *ticks);
    *count = 0;
    while (left-- > 0) {
        if (fnmatch(CHECKPOINT, names[left], 0) == 0) {
            ticks[(*count)++] = strtoll(names[left] + strlen("tick-"), NULL, 10);
        }
    }
    sk_arena_free(&arena);
    return ticks;
}

sk_span *sk_folder_list_segments(const sk_folder *folder, size_t *count)
{
    sk_arena arena = {0};
    size_t found = 0;
    const char **names = sk_directory_list(
        sk_arena_keep(&arena, sk_file_join(folder->root, "lineage")), &found, &arena);
    sk_span *spans = sk_alloc(found, sizeof *spans);
    *count = 0;
    for (size_t i = 0; i < found; i++) {
        if (fnmatch(SEGMENT, names[i], 0) == 0) {
            spans[(*count)++] = (sk_span){strtoll(strchr(names[i], '-') + 1, NULL, 10),
                                          strtoll(strrchr(names[i], '-') + 1, NULL, 10)};
        }
    }
    sk_arena_free(&arena);
    return spans;
}

/* A branch cannot start again from founders, so its first checkpoint is kept for good. */
static bool is_archived(const sk_config *config, int64_t tick)
{
    return (config->checkpoint.archive > 0 && tick % config->checkpoint.archive == 0) ||
           (config->parent.digest && tick == config->parent.tick);
}

sk_status sk_folder_rotate(const sk_folder *folder, const sk_config *config, sk_error *error)
{
    size_t count = 0;
    int64_t *ticks = sk_folder_list_checkpoints(folder, &count);
    sk_status status = SK_OK;
    for (size_t i = (size_t)config->checkpoint.keep; i < count && status == SK_OK; i++) {
        if (!is_archived(config, ticks[i])) {
            char *path = sk_folder_checkpoint(folder, ticks[i]);
            status = sk_file_remove(path, error);
            free(path);
        }
    }
    free(ticks);
    return status;
}

sk_status sk_folder_set_aside(const sk_folder *folder, int64_t tick, sk_error *error)
{
    size_t count = 0;
    int64_t *ticks = sk_folder_list_checkpoints(folder, &count);
    sk_status status =
        each_match(folder, "checkpoints", CHECKPOINT SK_PARTIAL "*", sk_file_remove, error);
    for (size_t i = 0; i < count && ticks[i] > tick && status == SK_OK; i++) {
        char *path = sk_folder_checkpoint(folder, ticks[i]);
        char *aside = sk_format("%s.set-aside", path);
        status = rename(path, aside) == 0 ? SK_OK : sk_file_fail(error, SK_FAILED, "rename", path);
        free(aside);
        free(path);
    }
    free(ticks);
    return status;
}

/* Newest first, so that a kill leaves no gap. Both kinds of name end with their last tick. */
static sk_status remove_after(const sk_folder *folder, const char *subfolder, const char *pattern,
                              int64_t tick, sk_error *error)
{
    sk_arena arena = {0};
    const char *place = sk_arena_keep(&arena, sk_file_join(folder->root, subfolder));
    size_t left = 0;
    const char **names = sk_directory_list(place, &left, &arena);
    const char *partial = sk_arena_keep(&arena, sk_format("%s" SK_PARTIAL "*", pattern));
    sk_status status = each_match(folder, subfolder, partial, sk_file_remove, error);
    while (left-- > 0 && status == SK_OK) {
        if (fnmatch(pattern, names[left], 0) == 0 &&
            strtoll(strrchr(names[left], '-') + 1, NULL, 10) > tick) {
            status = sk_file_remove(sk_arena_keep(&arena, sk_file_join(place, names[left])), error);
        }
    }
    sk_arena_free(&arena);
    return status;
}

sk_status sk_folder_rewind_records(const sk_folder *folder, int64_t tick, sk_error *error)
{
    sk_status status = remove_after(folder, "snapshots", SNAPSHOT, tick, error);
    return status == SK_OK ? remove_after(folder, "lineage", SEGMENT, tick, error) : status;
}
