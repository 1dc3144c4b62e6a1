/* Reads a route file that has a row for each route. */
#include <string.h>

#include "base/c_locale.h"
#include "config/route_file.h"
#include "formats/text.h"

enum { NO_COLUMN = -1, UNKNOWN_VALUES = -1, SADDLES = -2 };

/* What a column's heading says that it holds, by its first word: so also "distance (km)". */
static int32_t values_headed(const char *heading)
{
    static const struct {
        const char *word;
        int32_t values;
    } words[] = {{"weight", SK_WEIGHTS},     {"weights", SK_WEIGHTS},     {"rate", SK_RATES},
                 {"rates", SK_RATES},        {"probability", SK_RATES},   {"prob", SK_RATES},
                 {"distance", SK_DISTANCES}, {"distances", SK_DISTANCES}, {"dist", SK_DISTANCES},
                 {"length", SK_DISTANCES},   {"km", SK_DISTANCES},        {"saddle", SADDLES}};
    size_t length = strcspn(heading, " _.([");
    for (size_t i = 0; i < SK_COUNT(words); i++) {
        if (strlen(words[i].word) == length &&
            sk_strncasecmp(heading, words[i].word, length) == 0) {
            return words[i].values;
        }
    }
    return UNKNOWN_VALUES;
}

/* R and pandas number the rows in a first column that has no heading. */
static bool could_hold_values(const sk_csv *csv, sk_route_ends ends, int column)
{
    const char *heading = csv->header.cells[column];
    if (column == ends.from || column == ends.to || (column == 0 && !*heading) ||
        sk_text_compare_names(heading, "id") == 0 || values_headed(heading) == SADDLES) {
        return false;
    }
    size_t numbers = 0;
    for (size_t r = 0; r < csv->row_count; r++) {
        numbers += sk_csv_is_number(csv->rows[r].cells[column]);
    }
    return 2 * numbers >= csv->row_count || values_headed(heading) != UNKNOWN_VALUES;
}

/* How well a column suits migration.values: 0 for not at all. */
static int suitability(const sk_route_file *file, sk_route_ends ends, int column)
{
    int32_t wanted = file->plan->migration.values;
    int32_t headed = values_headed(file->csv.header.cells[column]);
    if (!could_hold_values(&file->csv, ends, column)) {
        return 0;
    }
    if (headed == wanted || headed == SK_WEIGHTS) {
        return headed == wanted ? 3 : 2;
    }
    return headed == UNKNOWN_VALUES || (headed == SK_RATES && wanted == SK_WEIGHTS);
}

static sk_status choose_column(sk_route_file *file, sk_route_ends ends, int *chosen)
{
    static const char *const headings[] = {"weight", "rate", "distance"};
    const sk_csv *csv = &file->csv;
    int32_t values = file->plan->migration.values;
    if (sk_csv_column(csv, headings[values], chosen, file->error) != SK_OK) {
        return file->error->status;
    }
    if (*chosen != NO_COLUMN || !file->declared) {
        return SK_OK;
    }
    int best = 0;
    bool tied = false;
    for (int column = 0; column < (int)csv->column_count; column++) {
        int suits = suitability(file, ends, column);
        tied = suits == best ? best > 0 : tied && suits < best;
        *chosen = suits > best ? column : *chosen;
        best = suits > best ? suits : best;
    }
    if (tied || (best == 0 && values != SK_WEIGHTS)) {
        sk_status status = sk_route_fail(file, &csv->header, "%s the %ss, so call one \"%s\"",
                                         tied ? "several columns could hold" : "no column holds",
                                         headings[values], headings[values]);
        sk_csv_tell_columns(csv, &csv->header, file->error);
        return status;
    }
    if (best == 1) {
        sk_read_note(file->reader, "%s: the %ss are those in column %d, \"%s\"", file->name,
                     headings[values], *chosen + 1, csv->header.cells[*chosen]);
    }
    return SK_OK;
}

/* The column with this name, or else the only one whose heading says the same. */
static int column_like(const sk_csv *csv, const char *name)
{
    int found = NO_COLUMN;
    int count = 0;
    for (int column = 0; column < (int)csv->column_count; column++) {
        const char *heading = csv->header.cells[column];
        if (sk_strcasecmp(heading, name) == 0) {
            return column;
        }
        if (values_headed(heading) == values_headed(name)) {
            found = column;
            count++;
        }
    }
    return count == 1 ? found : NO_COLUMN;
}

static sk_status read_other_columns(sk_route_file *file, const sk_route *listed, sk_route_ends ends,
                                    int chosen)
{
    const sk_csv *csv = &file->csv;
    const sk_migration *migration = &file->plan->migration;
    int distances = migration->values == SK_DISTANCES ? NO_COLUMN : column_like(csv, "distance");
    int saddles = column_like(csv, "saddle");
    for (int column = 0; column < (int)csv->column_count; column++) {
        const char *heading = csv->header.cells[column];
        bool needed = column == distances && migration->hazard > 0;
        if (chosen == NO_COLUMN && !file->declared && !needed &&
            could_hold_values(csv, ends, column)) {
            sk_read_warning(file->reader,
                            "%s: the column \"%s\" is not used, so every route has a weight of 1; "
                            "to use it, set migration.values to weights, rates or distances",
                            file->name, heading);
        } else if (column != ends.from && column != ends.to && column != chosen &&
                   column != distances && column != saddles) {
            sk_route_note_column(file, heading);
        }
    }
    return sk_route_read_crossings(file, listed, distances, saddles);
}

static sk_status read_row(sk_route_file *file, const sk_csv_row *row, sk_route_ends ends,
                          int column, sk_route *route)
{
    route->weight = 1;
    if (sk_route_read_island(file, row, ends.from, &route->from) != SK_OK ||
        sk_route_read_island(file, row, ends.to, &route->to) != SK_OK) {
        return file->error->status;
    }
    if (column == NO_COLUMN) {
        return SK_OK;
    }
    if (route->from == route->to) {
        sk_route_read_stay(file, row, column, route->from);
        return SK_OK;
    }
    return sk_route_read_value(file, row, column, &route->weight);
}

static sk_status refuse_repeats(sk_route_file *file, const sk_route *listed)
{
    const sk_plan *plan = file->plan;
    int *lines = sk_arena_alloc(&file->csv.arena, plan->routes.count, sizeof *lines);
    for (size_t r = 0; r < file->csv.row_count; r++) {
        int64_t number = sk_routes_find(&plan->routes, listed[r].from, listed[r].to);
        if (number < 0) {
            continue; /* from an island to itself */
        }
        if (lines[number] > 0) {
            return sk_route_fail(
                file, &file->csv.rows[r], "the route from %s to %s is also on line %d",
                plan->sites[listed[r].from].name, plan->sites[listed[r].to].name, lines[number]);
        }
        lines[number] = file->csv.rows[r].line;
    }
    return SK_OK;
}

sk_status sk_route_read_list(sk_route_file *file, sk_route_ends ends)
{
    sk_csv *csv = &file->csv;
    int column = NO_COLUMN;
    if (csv->row_count == 0) {
        return sk_fail(file->error, SK_BAD_INPUT, "there are no routes below the header");
    }
    if (choose_column(file, ends, &column) != SK_OK) {
        return file->error->status;
    }
    sk_route *listed = sk_arena_alloc(&csv->arena, csv->row_count, sizeof *listed);
    for (size_t r = 0; r < csv->row_count; r++) {
        if (read_row(file, &csv->rows[r], ends, column, &listed[r]) != SK_OK) {
            return file->error->status;
        }
        sk_routes_add(&file->plan->routes, listed[r].from, listed[r].to, listed[r].weight);
    }
    sk_routes_finish(&file->plan->routes);
    return refuse_repeats(file, listed) == SK_OK ? read_other_columns(file, listed, ends, column)
                                                 : file->error->status;
}
