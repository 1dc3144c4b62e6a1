/* From a task's number to its settings, folder and seed. Changing how the last two are made would
 * orphan every sweep on disk. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/hash.h"
#include "base/random.h"
#include "formats/csv.h"
#include "study/design.h"

/* Seeds and folder hashes keep 48 bits, which is 15 digits: all that a spreadsheet holds. */
enum { DROPPED_BITS = 16, LONGEST_VALUE = 24, LONGEST_SLUG = 96 };

typedef struct {
    const char *key;
    const cJSON *value;
} pair;

static int by_key(const void *a, const void *b)
{
    return strcmp(((const pair *)a)->key, ((const pair *)b)->key);
}

static size_t list_members(const cJSON *node, pair *pairs)
{
    size_t count = 0;
    for (const cJSON *member = node ? node->child : NULL; member; member = member->next) {
        pairs[count++] = (pair){member->string, member};
    }
    return count;
}

static void choose_condition(sk_task *task, const sk_design *design)
{
    uint32_t condition = task->number % design->condition_count;
    uint32_t span = design->condition_count;
    if (design->treatments->child) {
        span /= (uint32_t)cJSON_GetArraySize(design->treatments);
        task->treatment = cJSON_GetArrayItem(design->treatments, (int)(condition / span));
    }
    task->levels =
        sk_arena_alloc(&task->arena, (size_t)cJSON_GetArraySize(design->grid), sizeof(cJSON *));
    size_t key = 0;
    for (const cJSON *list = design->grid->child; list; list = list->next) {
        condition %= span;
        span /= (uint32_t)cJSON_GetArraySize(list);
        task->levels[key++] = cJSON_GetArrayItem(list, (int)(condition / span));
    }
}

/* Keeps to characters that no shell, CSV file or file system minds. */
static void add_plainly(sk_buffer *slug, const char *text, size_t most)
{
    for (size_t added = 0; *text && added < most && slug->size < LONGEST_SLUG; text++) {
        char c = *text;
        bool plain = (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') ||
                     (slug->size > 0 && strchr("._=-", c));
        sk_buffer_add(slug, text, plain);
        added += plain;
    }
}

static char *slug_of(const sk_task *task, const pair *levels, size_t count)
{
    sk_buffer slug = {0};
    add_plainly(&slug, task->treatment ? task->treatment->string : "", LONGEST_SLUG);
    for (size_t i = 0; i < count; i++) {
        const char *dot = strrchr(levels[i].key, '.');
        char *value = sk_json_canonical(levels[i].value);
        add_plainly(&slug, "_", 1);
        add_plainly(&slug, dot ? dot + 1 : levels[i].key, LONGEST_SLUG);
        add_plainly(&slug, "=", 1);
        add_plainly(&slug, value, LONGEST_VALUE);
        free(value);
    }
    add_plainly(&slug, slug.size > 0 ? "" : "base", LONGEST_SLUG);
    return slug.data;
}

/* In order of path, so that a whole group is set before any field within it. Returns their hash. */
static uint64_t list_settings(sk_task *task, pair *pairs, size_t count)
{
    qsort(pairs, count, sizeof *pairs, by_key);
    const char *name = task->treatment ? task->treatment->string : "";
    uint64_t hash = sk_hash(name, strlen(name), 0);
    task->settings = sk_arena_alloc(&task->arena, count + 1, sizeof *task->settings);
    for (size_t i = 0; i < count; i++) {
        const char *value = sk_arena_keep(&task->arena, sk_json_canonical(pairs[i].value));
        const char *setting = sk_arena_keep(&task->arena, sk_format("%s=%s", pairs[i].key, value));
        task->settings[task->setting_count++] = setting;
        hash = sk_hash(setting, strlen(setting), hash);
    }
    return hash;
}

void sk_task_init(sk_task *task, const sk_design *design, uint32_t number)
{
    *task = (sk_task){.number = number, .replicate = number / design->condition_count};
    sk_arena *arena = &task->arena;
    choose_condition(task, design);
    int most = cJSON_GetArraySize(design->grid) + cJSON_GetArraySize(task->treatment);
    pair *pairs = sk_arena_alloc(arena, (size_t)most, sizeof *pairs);
    size_t count = list_members(design->grid, pairs);
    for (size_t i = 0; i < count; i++) {
        pairs[i].value = task->levels[i];
    }
    qsort(pairs, count, sizeof *pairs, by_key);
    const char *slug = sk_arena_keep(arena, slug_of(task, pairs, count));
    count += list_members(task->treatment, pairs + count);
    uint64_t hash = list_settings(task, pairs, count);
    task->folder = sk_arena_keep(arena, sk_format("%s-%012" PRIx64 "/replicate-%u", slug,
                                                  hash >> DROPPED_BITS, task->replicate));
    sk_random random = sk_random_keyed(design->seed, hash, task->replicate, "sweep");
    task->seed = sk_random_bits(&random) >> DROPPED_BITS;
    task->settings[task->setting_count++] =
        sk_arena_keep(arena, sk_format("seed=%" PRIu64, task->seed));
}

void sk_task_free(sk_task *task)
{
    sk_arena_free(&task->arena);
    *task = (sk_task){0};
}

static void add_cell(sk_buffer *out, const char *text)
{
    sk_buffer_add(out, ",", 1);
    sk_csv_write_text(out, text);
}

static void add_level(sk_buffer *out, const cJSON *level)
{
    char *text = sk_json_canonical(level);
    if (cJSON_IsNumber(level)) {
        sk_buffer_print(out, ",%s", text);
    } else {
        add_cell(out, cJSON_IsString(level) ? level->valuestring : text);
    }
    free(text);
}

void sk_design_tabulate(const sk_design *design, sk_buffer *out)
{
    int keys = cJSON_GetArraySize(design->grid);
    sk_buffer_print(out, "task,folder");
    for (const cJSON *list = design->grid->child; list; list = list->next) {
        add_cell(out, list->string);
    }
    sk_buffer_print(out, "%s,replicate,seed\n", design->treatments->child ? ",treatment" : "");
    for (uint32_t number = 0; number < design->task_count; number++) {
        sk_task task;
        sk_task_init(&task, design, number);
        sk_buffer_print(out, "%u,%s", number, task.folder);
        for (int key = 0; key < keys; key++) {
            add_level(out, task.levels[key]);
        }
        if (task.treatment) {
            add_cell(out, task.treatment->string);
        }
        sk_buffer_print(out, ",%u,%" PRIu64 "\n", task.replicate, task.seed);
        sk_task_free(&task);
    }
}
