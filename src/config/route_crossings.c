/* Reads the columns of a route list that say how long each route is, and how high its saddle. */
#include <math.h>
#include <string.h>

#include "base/c_locale.h"
#include "config/route_file.h"

static sk_status read_saddle(sk_route_file *file, const sk_csv_row *row, int column, double *saddle)
{
    if (sk_route_read_missing(row->cells[column], saddle) && isnan(*saddle)) {
        return SK_OK;
    }
    if (sk_csv_number(&file->csv, row, column, saddle, file->error) != SK_OK) {
        return file->error->status;
    }
    return fabs(*saddle) <= SK_GREATEST_HEIGHT
               ? SK_OK
               : sk_route_fail(file, row, "expected a saddle within %d metres of 0, not %s",
                               SK_GREATEST_HEIGHT, row->cells[column]);
}

static sk_status read_length(sk_route_file *file, const sk_csv_row *row, int column, double *length)
{
    if (!*row->cells[column]) {
        return sk_route_fail(file, row, "column %d needs a distance", column + 1);
    }
    if (sk_csv_number(&file->csv, row, column, length, file->error) != SK_OK) {
        return file->error->status;
    }
    return *length >= 0 ? SK_OK
                        : sk_route_fail(file, row, "expected a distance of 0 or more, not %s",
                                        row->cells[column]);
}

/* A heading such as "saddle depth" would turn each sign, and every strait into a bridge. */
static sk_status check_saddle_heading(sk_route_file *file, const char *heading)
{
    static const char *const words[] = {"depth", "below", "ft", "feet", "fathom"};
    for (const char *at = heading; *at; at++) {
        for (size_t i = 0; i < SK_COUNT(words); i++) {
            if (sk_strncasecmp(at, words[i], strlen(words[i])) == 0) {
                return sk_route_fail(file, &file->csv.header,
                                     "a saddle is an elevation in metres, negative under the sea; "
                                     "convert \"%.60s\", and call it \"saddle\"",
                                     heading);
            }
        }
    }
    return SK_OK;
}

/* Changes the routes only if the whole column is sound. */
static sk_status read_column(sk_route_file *file, const sk_route *listed, int column, bool saddles)
{
    sk_csv *csv = &file->csv;
    sk_routes *routes = &file->plan->routes;
    if (saddles && check_saddle_heading(file, csv->header.cells[column]) != SK_OK) {
        return file->error->status;
    }
    double *values = sk_arena_alloc(&csv->arena, csv->row_count, sizeof *values);
    for (size_t r = 0; r < csv->row_count; r++) {
        if (listed[r].from != listed[r].to &&
            (saddles ? read_saddle : read_length)(file, &csv->rows[r], column, &values[r]) !=
                SK_OK) {
            return file->error->status;
        }
    }
    sk_crossing *crossings = sk_routes_add_crossings(routes);
    for (size_t r = 0; r < csv->row_count; r++) {
        int64_t number = sk_routes_find(routes, listed[r].from, listed[r].to);
        if (number >= 0) {
            *(saddles ? &crossings[number].saddle : &crossings[number].distance) = values[r];
        }
    }
    return SK_OK;
}

/* A column that nothing asks for is no reason to refuse a file. An event may still ask for it. */
static sk_status read_if_sound(sk_route_file *file, const sk_route *listed, int column,
                               bool saddles)
{
    const sk_migration *migration = &file->plan->migration;
    const char *heading = file->csv.header.cells[column];
    sk_status status = read_column(file, listed, column, saddles);
    if ((saddles ? migration->bridge_rate : migration->hazard) > 0) {
        return status;
    }
    if (status == SK_OK) {
        sk_read_note(file->reader, "%s: the column \"%s\" is not used while migration.%s is 0",
                     file->name, heading, saddles ? "bridge_rate" : "hazard");
    } else {
        sk_read_warning(file->reader, "%s:%d: %s, so the column \"%s\" is not used", file->name,
                        file->error->line, file->error->message, heading);
        *file->error = (sk_error){0};
    }
    return SK_OK;
}

sk_status sk_route_read_crossings(sk_route_file *file, const sk_route *listed, int distances,
                                  int saddles)
{
    if (distances >= 0 && read_if_sound(file, listed, distances, false) != SK_OK) {
        return file->error->status;
    }
    return saddles >= 0 ? read_if_sound(file, listed, saddles, true) : SK_OK;
}
