/* Reads migration.file: a list of routes, or a matrix whose rows are the sources. */
#include "config/route_file.h"

#include <stdlib.h>
#include <string.h>

#include "config/island_names.h"
#include "config/rates.h"
#include "config/reach.h"
#include "formats/file.h"

/* What other programs call a route's ends. They count only where no island has such a name. */
static const char *const OTHER_ENDS[][2] = {
    {"source", "target"}, {"source", "destination"}, {"origin", "destination"}};

static sk_status parse(sk_route_file *file, const char *text, bool spaced, const char *key)
{
    sk_csv_free(&file->csv);
    return (spaced ? sk_csv_parse_spaced : sk_csv_parse)(&file->csv, text, key, file->error);
}

static sk_status find_ends(sk_route_file *file, const char *text, bool spaced,
                           const char *const names[2], sk_route_ends *ends)
{
    if (parse(file, text, spaced, names[0]) != SK_OK ||
        sk_csv_column(&file->csv, names[0], &ends->from, file->error) != SK_OK) {
        return file->error->status;
    }
    return sk_csv_column(&file->csv, names[1], &ends->to, file->error);
}

static const char *const *other_ends(const sk_route_file *file)
{
    for (size_t i = 0; i < SK_COUNT(OTHER_ENDS); i++) {
        const char *const *names = OTHER_ENDS[i];
        const sk_csv_row *row = sk_csv_top_row_with(&file->csv, names[0]);
        if (row && row == sk_csv_top_row_with(&file->csv, names[1]) &&
            !sk_island_called(file->plan, names[0]) && !sk_island_called(file->plan, names[1])) {
            return names;
        }
    }
    return NULL;
}

static sk_status read_table(sk_route_file *file, const char *text, bool spaced)
{
    sk_route_ends ends = {-1, -1};
    if (find_ends(file, text, spaced, (const char *const[]){"from", "to"}, &ends) != SK_OK) {
        return file->error->status;
    }
    if (ends.from >= 0 && ends.to >= 0) {
        return sk_route_read_list(file, ends);
    }
    if (file->csv.header.cells && parse(file, text, spaced, NULL) != SK_OK) {
        return file->error->status;
    }
    const char *const *names = other_ends(file);
    if (names && find_ends(file, text, spaced, names, &ends) != SK_OK) {
        return file->error->status;
    }
    return names && ends.from >= 0 && ends.to >= 0 ? sk_route_read_list(file, ends)
                                                   : sk_route_read_matrix(file);
}

static sk_status try_table(sk_route_file *file, const char *text, bool spaced)
{
    uint32_t islands = file->plan->model.island_count;
    sk_buffer *notes = &file->reader->config->notes;
    size_t noted = notes->size;
    file->stays = sk_alloc(islands, sizeof *file->stays);
    file->is_matrix = false;
    sk_routes_free(&file->plan->routes);
    sk_routes_init(&file->plan->routes, islands, false);
    sk_status status = read_table(file, text, spaced);
    if (status == SK_OK) {
        sk_route_doubt_values(file);
    } else if (notes->size > noted) {
        notes->data[notes->size = noted] = '\0';
    }
    free(file->stays);
    return status;
}

/* Names have spaces in them, so spaces separate only what cannot be read otherwise. If both fail,
 * the fault that counts is from the reading that found columns. */
static sk_status read_text(sk_route_file *file, const char *text)
{
    for (uint32_t i = 0; i < file->plan->model.island_count; i++) {
        sk_text_index_add(&file->sites, file->plan->sites[i].name, &file->plan->sites[i]);
    }
    sk_status status = try_table(file, text, false);
    if (status != SK_OK && !file->csv.header.cells && sk_csv_is_spaced(text)) {
        sk_error first = *file->error;
        bool had_columns = file->csv.column_count > 1 || strpbrk(text, ",;");
        status = try_table(file, text, true);
        *file->error = had_columns ? first : *file->error;
    }
    sk_csv_free(&file->csv);
    sk_text_index_free(&file->sites);
    int line = sk_csv_failed_formula_line(text);
    if (line > 0 && status == SK_OK) {
        sk_read_warning(file->reader, SK_FAILED_FORMULA_NOTE, file->name, line);
    } else if (line > 0) {
        sk_error_append(file->error, "; " SK_FAILED_FORMULA_NOTE, file->name, line);
    }
    return status;
}

/* Whether the config comes from a checkpoint, or is in a run folder and names that folder's copy.
 */
static bool is_stored(const sk_reader *reader, const cJSON *node)
{
    static const char inputs[] = SK_INPUTS_FOLDER "/";
    if (reader->config->inputs.sealed) {
        return true;
    }
    char *checkpoints = sk_file_join(reader->folder, "checkpoints");
    bool stored = cJSON_IsString(node) && strncmp(node->valuestring, inputs, strlen(inputs)) == 0 &&
                  sk_directory_exists(checkpoints);
    free(checkpoints);
    return stored;
}

sk_status sk_read_route_file(sk_reader *reader, cJSON *node)
{
    cJSON *section = sk_json_get(reader->config->resolved, "migration");
    sk_route_file file = {reader, &reader->config->plan, .error = reader->error,
                          .declared = sk_json_get(section, "values") != NULL,
                          .stored = is_stored(reader, node)};
    sk_input *input = NULL;
    if (sk_read_input(reader, node, "migration.file", &input) != SK_OK) {
        return reader->error->status;
    }
    file.name = input->path;
    const char *text = NULL;
    if (sk_read_text(reader, input->path, &input->bytes, &text) != SK_OK ||
        read_text(&file, text) != SK_OK || sk_check_rates(reader) != SK_OK) {
        sk_error_locate(reader->error, input->path);
        return sk_read_blame(reader, node, "migration.file");
    }
    if (file.plan->migration.values == SK_DISTANCES) {
        sk_weigh_listed_distances(reader);
    } else {
        sk_note_unjoined_file(reader, file.name, file.is_matrix);
    }
    return SK_OK;
}
