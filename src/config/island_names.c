/* Finding the island that a name or a number means. */
#include "config/island_names.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "config/reader.h"
#include "formats/text.h"

static int by_likeness(const void *a, const void *b)
{
    return sk_text_compare_names((*(const sk_site *const *)a)->name,
                                 (*(const sk_site *const *)b)->name);
}

static int by_name(const void *a, const void *b)
{
    int order = by_likeness(a, b);
    return order ? order
                 : strcmp((*(const sk_site *const *)a)->name, (*(const sk_site *const *)b)->name);
}

sk_status sk_index_islands(sk_reader *reader, uint32_t *repeat)
{
    sk_plan *plan = &reader->config->plan;
    size_t count = plan->model.island_count;
    const sk_site **sorted = sk_arena_alloc(&reader->config->arena, count, sizeof(void *));
    for (size_t i = 0; i < count; i++) {
        sorted[i] = &plan->sites[i];
    }
    qsort(sorted, count, sizeof(void *), by_name);
    plan->sites_by_name = sorted;
    for (size_t i = 1; i < count; i++) {
        if (by_name(&sorted[i - 1], &sorted[i]) == 0) {
            const sk_site *later = sorted[i] > sorted[i - 1] ? sorted[i] : sorted[i - 1];
            *repeat = (uint32_t)(later - plan->sites);
            return sk_fail(reader->error, SK_BAD_INPUT,
                           "islands.table: two islands are called \"%s\"", later->name);
        }
    }
    return SK_OK;
}

const sk_site *sk_island_called(const sk_plan *plan, const char *name)
{
    const sk_site **first = plan->sites_by_name;
    size_t count = plan->model.island_count;
    const sk_site *wanted = &(sk_site){.name = name};
    const sk_site **found = bsearch(&wanted, first, count, sizeof(void *), by_name);
    if (found) {
        return *found;
    }
    found = bsearch(&wanted, first, count, sizeof(void *), by_likeness);
    bool alone = found && (found == first || by_likeness(found - 1, found) != 0) &&
                 (found == first + count - 1 || by_likeness(found + 1, found) != 0);
    return alone ? *found : NULL;
}

static sk_status no_such_island(const sk_plan *plan, const char *name, sk_error *error)
{
    uint32_t count = plan->model.island_count;
    const char **names = sk_alloc(count, sizeof *names);
    for (uint32_t i = 0; i < count; i++) {
        names[i] = plan->sites[i].name;
    }
    sk_error_set(error, SK_BAD_INPUT, "there is no island \"%s\"", name);
    sk_error_suggest(error, name, names, count);
    free(names);
    return SK_BAD_INPUT;
}

static bool is_index(const sk_plan *plan, double number)
{
    return number >= 0 && number < plan->model.island_count && number == floor(number);
}

/* Tables often name their islands 1, 2, 3, while Skerry counts from 0. */
static sk_status take_index(const sk_plan *plan, double number, uint32_t *index, sk_error *error)
{
    *index = (uint32_t)number;
    const sk_site *site = &plan->sites[*index];
    const sk_site *namesake = sk_island_called(plan, sk_text_of_double(number).text);
    double own = number;
    sk_text_to_number(site->name, &own);
    if (own == number && (!namesake || namesake == site)) {
        return SK_OK;
    }
    return sk_fail(
        error, SK_BAD_INPUT,
        "islands have numbers as names here, and counting from 0 makes %u the one called "
        "\"%s\"; give the name itself, as text",
        *index, site->name);
}

sk_status sk_config_find_island(const sk_plan *plan, const char *name, uint32_t *index,
                                sk_error *error)
{
    const sk_site *found = sk_island_called(plan, name);
    if (found) {
        *index = (uint32_t)(found - plan->sites);
        return SK_OK;
    }
    double number = 0;
    if (!sk_text_to_number(name, &number)) {
        return no_such_island(plan, name, error);
    }
    if (is_index(plan, number)) {
        return take_index(plan, number, index, error);
    }
    return sk_fail(error, SK_BAD_INPUT, "there is no island %s; they are numbered from 0 to %u",
                   name, plan->model.island_count - 1);
}

bool sk_island_lookup(const sk_plan *plan, const char *name, uint32_t *index)
{
    double number = 0;
    sk_error unused;
    return (sk_island_called(plan, name) || sk_text_to_number(name, &number)) &&
           sk_config_find_island(plan, name, index, &unused) == SK_OK;
}

sk_status sk_read_island(sk_reader *reader, cJSON *node, const char *path, uint32_t *island)
{
    const sk_plan *plan = &reader->config->plan;
    bool named = cJSON_IsString(node);
    if (!named && !(cJSON_IsNumber(node) && is_index(plan, node->valuedouble))) {
        return sk_json_fail(reader->error, node,
                            "%s: expected an island's name, or its number from 0 to %u, not %s",
                            path, plan->model.island_count - 1, sk_json_describe(node).text);
    }
    if ((named ? sk_config_find_island(plan, node->valuestring, island, reader->error)
               : take_index(plan, node->valuedouble, island, reader->error)) != SK_OK) {
        return sk_read_blame(reader, node, path);
    }
    if (named) {
        sk_json_set_text(node, plan->sites[*island].name);
    }
    return SK_OK;
}
