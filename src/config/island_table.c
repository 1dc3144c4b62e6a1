/* Reads a CSV table of islands into the list that stands for it in the resolved config. */
#include <stdlib.h>
#include <string.h>

#include "config/island_columns.h"
#include "formats/file.h"

/* A map is named relative to the table, but the list's names are relative to the config. */
static cJSON *file_cell(const cJSON *table, const char *cell)
{
    char *folder = sk_file_folder(table->valuestring);
    char *name = sk_file_join(folder, cell);
    cJSON *node = sk_json_text(name);
    free(name);
    free(folder);
    return node;
}

static sk_status read_cell(const sk_csv *csv, const sk_csv_row *row, int column,
                           const sk_field *field, const cJSON *table, cJSON *island,
                           sk_error *error)
{
    const char *cell = row->cells[column];
    double number = 0;
    if (field->type != SK_REAL) {
        bool is_map = strcmp(field->name, "map") == 0 || strcmp(field->name, "elevation") == 0;
        sk_json_put(island, field->name, is_map ? file_cell(table, cell) : sk_json_text(cell));
        return SK_OK;
    }
    if (sk_csv_number(csv, row, column, &number, error) != SK_OK) {
        return error->status;
    }
    cJSON *node = sk_json_put(island, field->name, sk_json_number(number));
    sk_json_set_line(node, row->line);
    return sk_field_parse(field, node, &number, field->name, error);
}

static sk_status read_column(const sk_csv *csv, int column, const sk_field *field,
                             const cJSON *table, cJSON *list, sk_error *error)
{
    sk_status status = SK_OK;
    cJSON *island = list->child;
    for (size_t r = 0; status == SK_OK && column >= 0 && r < csv->row_count; r++) {
        const sk_csv_row *row = &csv->rows[r];
        if (*row->cells[column]) {
            status = read_cell(csv, row, column, field, table, island, error);
        } else if (field->type != SK_JSON) {
            status = sk_fail(error, SK_BAD_INPUT, "this row has no %s", field->name);
            error->line = row->line;
        }
        island = island->next;
    }
    return status;
}

/* A spreadsheet's last line of sums would otherwise become an island. */
static sk_status refuse_total(const sk_csv *csv, const cJSON *list, sk_error *error)
{
    const cJSON *last = cJSON_GetArrayItem(list, (int)csv->row_count - 1);
    const char *name = cJSON_GetStringValue(sk_json_get(last, "name"));
    if (name && sk_csv_is_total(name)) {
        sk_error_set(error, SK_BAD_INPUT,
                     "the row \"%s\" looks like a total; remove it, or rename the island", name);
        error->line = csv->rows[csv->row_count - 1].line;
        return SK_BAD_INPUT;
    }
    return SK_OK;
}

static sk_status read_rows(sk_reader *reader, const char *file, const char *text,
                           const cJSON *table, sk_csv *csv, cJSON *list)
{
    size_t field_count = 0;
    while (sk_site_fields[field_count].name) {
        field_count++;
    }
    int *columns = sk_arena_alloc(&reader->config->arena, field_count, sizeof *columns);
    if (sk_find_island_columns(reader, file, text, csv, columns) != SK_OK) {
        return reader->error->status;
    }
    if (csv->row_count < 1 || csv->row_count > SK_MOST_ISLANDS) {
        return sk_fail(reader->error, SK_BAD_INPUT,
                       "expected 1 to %d islands below the header, not %zu", SK_MOST_ISLANDS,
                       csv->row_count);
    }
    for (size_t r = 0; r < csv->row_count; r++) {
        cJSON_AddItemToArray(list, sk_json_object());
    }
    for (size_t i = 0; i < field_count; i++) {
        if (read_column(csv, columns[i], &sk_site_fields[i], table, list, reader->error) != SK_OK) {
            return reader->error->status;
        }
    }
    int line = sk_csv_failed_formula_line(text);
    if (line > 0) {
        sk_read_warning(reader, SK_FAILED_FORMULA_NOTE, file, line);
    }
    return refuse_total(csv, list, reader->error);
}

sk_status sk_read_island_table(sk_reader *reader, const cJSON *node, cJSON **list,
                               const int **lines)
{
    const char *file = sk_read_file_name(reader, node);
    sk_buffer bytes = {0};
    sk_csv csv = {0};
    const char *text = NULL;
    *list = sk_json_array();
    sk_status status = sk_file_read(file, &bytes, reader->error);
    if (status == SK_OK && (sk_read_text(reader, file, &bytes, &text) != SK_OK ||
                            read_rows(reader, file, text, node, &csv, *list) != SK_OK)) {
        status = sk_error_locate(reader->error, file);
    }
    int *numbers = sk_arena_alloc(&reader->config->arena, csv.row_count, sizeof *numbers);
    for (size_t r = 0; r < csv.row_count; r++) {
        numbers[r] = csv.rows[r].line;
    }
    *lines = numbers;
    sk_csv_free(&csv);
    sk_buffer_free(&bytes);
    sk_json_set_line(*list, sk_json_line(node));
    return status == SK_OK ? SK_OK : sk_read_blame(reader, node, "islands.table");
}
