#include "sim/table.h"

#include <stdlib.h>
#include <string.h>

/* Numbered as sk_number is. */
static const struct {
    const char *name;
    size_t size;
} TYPES[] = {{"uint8", 1}, {"int8", 1},  {"uint16", 2},  {"int16", 2},  {"uint32", 4},
             {"int32", 4}, {"int64", 8}, {"float32", 4}, {"float64", 8}};

typedef struct {
    sk_table table;
    size_t capacity;
    sk_arena arena;
} owned_table;

size_t sk_number_size(sk_number type)
{
    return TYPES[type].size;
}

sk_number sk_array_type(const sk_array *array)
{
    int type = 0;
    while (strcmp(TYPES[type].name, array->type) != 0) {
        type++;
    }
    return (sk_number)type;
}

size_t sk_array_bytes(const sk_array *array)
{
    size_t bytes = sk_number_size(sk_array_type(array));
    for (int i = 0; i < array->rank; i++) {
        bytes *= array->shape[i];
    }
    return bytes;
}

static const char *keep_as_text(owned_table *own, cJSON *attributes)
{
    if (!attributes) {
        return "{}";
    }
    sk_buffer text = {0};
    sk_json_write(&text, attributes, false);
    cJSON_Delete(attributes);
    return sk_arena_keep(&own->arena, text.data);
}

sk_table *sk_table_new(cJSON *attributes)
{
    owned_table *own = sk_alloc(1, sizeof *own);
    own->table.attributes = keep_as_text(own, attributes);
    return &own->table;
}

sk_array *sk_table_add(sk_table *table, const char *name, sk_number type, int rank,
                       const size_t *shape, cJSON *attributes)
{
    owned_table *own = (owned_table *)table;
    sk_array array = {sk_arena_keep(&own->arena, sk_copy_text(name)), TYPES[type].name, rank,
                      .attributes = keep_as_text(own, attributes)};
    memcpy(array.shape, shape, (size_t)rank * sizeof *shape);
    array.values = sk_arena_keep(&own->arena, sk_resize(NULL, sk_array_bytes(&array), 1));
    table->arrays = sk_reserve(table->arrays, &own->capacity, table->count + 1, sizeof array);
    table->arrays[table->count] = array;
    return &table->arrays[table->count++];
}

void sk_table_free(sk_table *table)
{
    if (table) {
        sk_arena_free(&((owned_table *)table)->arena);
        free(table->arrays);
        free(table);
    }
}

void sk_table_add_columns(sk_table *table, sk_columns columns, const sk_deme *demes, size_t count)
{
    for (const sk_column *column = columns.list; column < columns.list + columns.count; column++) {
        size_t shape[] = {0, column->width};
        for (size_t i = 0; i < count; i++) {
            shape[0] += column->count(&demes[i].island);
        }
        char *next =
            sk_table_add(table, column->name, column->type, column->width ? 2 : 1, shape, NULL)
                ->values;
        size_t row_size = sk_number_size(column->type) * (column->width ? column->width : 1);
        for (size_t i = 0; i < count; i++) {
            column->fill(column, &demes[i].island, next);
            next += row_size * column->count(&demes[i].island);
        }
    }
}

void sk_put_names(cJSON *attributes, const char *key, const char *const *first, size_t stride,
                  size_t count)
{
    sk_buffer text = {0};
    sk_buffer_add(&text, "[", 1);
    for (size_t i = 0; i < count; i++) {
        sk_buffer_add(&text, ", ", i > 0 ? 2 : 0);
        sk_json_write_text(&text, *(const char *const *)((const char *)first + i * stride));
    }
    sk_buffer_add(&text, "]", 1);
    sk_json_put(attributes, key, sk_json_text(text.data));
    sk_buffer_free(&text);
}

cJSON *sk_name_attributes(const sk_plan *plan)
{
    const sk_model *model = &plan->model;
    cJSON *names = sk_json_object();
    sk_put_names(names, "island_names", &plan->sites->name, sizeof(sk_site), model->island_count);
    sk_put_names(names, "species_names", model->species_names, sizeof(char *),
                 model->species_count);
    sk_put_names(names, "plant_names", model->plant_names, sizeof(char *), model->plant_count);
    sk_put_names(names, "label_names", model->label_names, sizeof(char *), model->label_count);
    return names;
}
