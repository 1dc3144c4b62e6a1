#include "study/design.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "config/seed.h"
#include "formats/file.h"
#include "formats/text.h"

const sk_field sk_design_fields[] = {
    {SK_FIELD(sk_design, version, SK_INT), "1", "The version of this file's format.", 1, 1},
    {SK_FIELD(sk_design, base, SK_TEXT), NULL, "The config that every task starts from."},
    {"seed", SK_JSON, offsetof(sk_design, seed_setting), "1", "Seeds the seeds of the tasks."},
    {SK_FIELD(sk_design, replicates, SK_INT), "1", "How many runs each condition gets.", 1,
     SK_MOST_TASKS},
    {SK_FIELD(sk_design, grid, SK_JSON), "{}", "A list of levels for each of some settings."},
    {SK_FIELD(sk_design, treatments, SK_JSON), "{}",
     "Named groups of settings, crossed with the grid."},
    {SK_FIELD(sk_design, from, SK_TEXT), NULL,
     "A run to branch from, or a sweep folder with one burn-in for each replicate."},
    {SK_FIELD(sk_design, fingerprint, SK_TEXT), NULL, "Written by `sweep`: a hash of the configs."},
    {0}};

static sk_status parse(sk_design *design, sk_error *error)
{
    sk_buffer bytes = {0};
    sk_buffer text = {0};
    sk_status status = sk_file_read(design->file, &bytes, error);
    if (status == SK_OK &&
        (sk_text_decode(bytes.data, bytes.size, &text, &design->assumed, error) != SK_OK ||
         sk_json_parse(text.data, &design->resolved, error) != SK_OK)) {
        status = sk_error_locate(error, design->file);
    }
    sk_buffer_free(&bytes);
    sk_buffer_free(&text);
    return status;
}

static sk_status expect_object(const cJSON *node, const char *path, sk_error *error)
{
    return cJSON_IsObject(node) ? SK_OK
                                : sk_json_fail(error, node, "%s: expected an object, not %s", path,
                                               sk_json_describe(node).text);
}

static sk_status check_key(const cJSON *setting, const char *path, sk_error *error)
{
    if (strcmp(setting->string, "seed") == 0) {
        return sk_json_fail(error, setting,
                            "%s: each task gets a seed of its own; use \"replicates\", and the "
                            "sweep's \"seed\"",
                            path);
    }
    if (!*setting->string || strchr(setting->string, '=')) {
        return sk_json_fail(error, setting,
                            "%s: expected the path of a setting, such as migration.probability, "
                            "not \"%s\"",
                            path, setting->string);
    }
    return SK_OK;
}

static int by_text(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static sk_status check_levels(const cJSON *list, sk_error *error)
{
    if (!cJSON_IsArray(list) || !list->child) {
        return sk_json_fail(error, list, "grid.%s: expected a list of one or more levels, not %s",
                            list->string,
                            cJSON_IsArray(list) ? "an empty list" : sk_json_describe(list).text);
    }
    sk_arena arena = {0};
    const char **texts = sk_arena_alloc(&arena, (size_t)cJSON_GetArraySize(list), sizeof *texts);
    size_t count = 0;
    for (const cJSON *level = list->child; level; level = level->next) {
        texts[count++] = sk_arena_keep(&arena, sk_json_canonical(level));
    }
    qsort(texts, count, sizeof *texts, by_text);
    sk_status status = SK_OK;
    for (size_t i = 1; i < count && status == SK_OK; i++) {
        if (strcmp(texts[i - 1], texts[i]) == 0) {
            status = sk_json_fail(error, list, "grid.%s: the level %s is there twice", list->string,
                                  texts[i]);
        }
    }
    sk_arena_free(&arena);
    return status;
}

static sk_status check_treatment(const sk_design *design, const cJSON *treatment, sk_error *error)
{
    sk_path path = sk_path_join("treatments", treatment->string);
    if (!*treatment->string) {
        return sk_json_fail(error, treatment, "treatments: each needs a name");
    }
    sk_status status = expect_object(treatment, path.text, error);
    for (const cJSON *node = treatment->child; node && status == SK_OK; node = node->next) {
        status = sk_json_get(design->grid, node->string)
                     ? sk_json_fail(error, node, "%s: %s is set by the grid too", path.text,
                                    node->string)
                     : check_key(node, path.text, error);
    }
    return status;
}

static sk_status read_conditions(sk_design *design, sk_error *error)
{
    if (expect_object(design->grid, "grid", error) != SK_OK ||
        expect_object(design->treatments, "treatments", error) != SK_OK) {
        return error->status;
    }
    double count = fmax(1, cJSON_GetArraySize(design->treatments));
    for (const cJSON *list = design->grid->child; list; list = list->next) {
        if (check_key(list, "grid", error) != SK_OK || check_levels(list, error) != SK_OK) {
            return error->status;
        }
        count *= cJSON_GetArraySize(list);
    }
    for (const cJSON *node = design->treatments->child; node; node = node->next) {
        if (check_treatment(design, node, error) != SK_OK) {
            return error->status;
        }
    }
    if (count * design->replicates > SK_MOST_TASKS) {
        return sk_fail(error, SK_BAD_INPUT, "this makes %.0f tasks, but the most is %d",
                       count * design->replicates, SK_MOST_TASKS);
    }
    design->condition_count = (uint32_t)count;
    design->task_count = design->condition_count * (uint32_t)design->replicates;
    return SK_OK;
}

static const char *beside_file(sk_design *design, const char *name)
{
    const char *folder = sk_arena_keep(&design->arena, sk_file_folder(design->file));
    return name ? sk_arena_keep(&design->arena, sk_file_join(folder, name)) : NULL;
}

static sk_status read_all(sk_design *design, sk_error *error)
{
    if (sk_json_get(design->resolved, "species")) {
        return sk_fail(
            error, SK_BAD_INPUT,
            "this is a config, not a sweep; a sweep file names a config as its \"base\"");
    }
    const cJSON *version = sk_json_get(design->resolved, "version");
    if (cJSON_GetNumberValue(version) > 1) {
        return sk_json_fail(error, version,
                            "version: a sweep file has only version 1; a config's version goes in "
                            "the \"base\"");
    }
    if (sk_fields_read(sk_design_fields, design->resolved, design, "",
                       (sk_field_reader){.error = error}) != SK_OK ||
        sk_seed_parse(design->seed_setting, "seed", &design->seed, error) != SK_OK) {
        return error->status;
    }
    if (!design->base || !*design->base) {
        return sk_fail(error, SK_BAD_INPUT, "base: a sweep needs the name of a config file");
    }
    if (design->from && !*design->from) {
        return sk_fail(error, SK_BAD_INPUT, "from: expected a run or a sweep, not empty text");
    }
    design->base = beside_file(design, design->base);
    design->from = beside_file(design, design->from);
    return read_conditions(design, error);
}

sk_status sk_design_load(sk_design *design, const char *file, sk_error *error)
{
    *design = (sk_design){0};
    design->file = sk_arena_keep(&design->arena, sk_copy_text(file));
    if (parse(design, error) != SK_OK) {
        return error->status;
    }
    return read_all(design, error) == SK_OK ? SK_OK : sk_error_locate(error, file);
}

void sk_design_free(sk_design *design)
{
    cJSON_Delete(design->resolved);
    sk_arena_free(&design->arena);
    *design = (sk_design){0};
}

static void put_path(cJSON *object, const char *key, const char *path)
{
    char *absolute = realpath(path, NULL);
    sk_json_put(object, key, sk_json_text(absolute ? absolute : path));
    free(absolute);
}

void sk_design_print(const sk_design *design, uint64_t fingerprint, sk_buffer *out)
{
    cJSON *copy = sk_json_copy(design->resolved);
    char *hex = sk_format("%016" PRIx64, fingerprint);
    put_path(copy, "base", design->base);
    if (design->from) {
        put_path(copy, "from", design->from);
    }
    sk_json_put(copy, "fingerprint", sk_json_text(hex));
    sk_json_write(out, copy, true);
    sk_buffer_add(out, "\n", 1);
    free(hex);
    cJSON_Delete(copy);
}
