/* Reads single cells of a route file. */
#include <math.h>

#include "base/c_locale.h"
#include "config/route_file.h"

sk_status sk_route_read_island(sk_route_file *file, const sk_csv_row *row, int column,
                               uint32_t *island)
{
    if (!*row->cells[column]) {
        return sk_route_fail(file, row, "column %d needs an island's name or number", column + 1);
    }
    const sk_site *site = sk_text_index_find(&file->sites, row->cells[column]);
    if (site) {
        *island = (uint32_t)(site - file->plan->sites);
    } else if (sk_config_find_island(file->plan, row->cells[column], island, file->error) !=
               SK_OK) {
        file->error->line = row->line;
        return file->error->status;
    }
    return SK_OK;
}

bool sk_route_read_missing(const char *cell, double *value)
{
    static const struct {
        const char *word;
        double value;
    } words[] = {{"", NAN},  {"NA", NAN},       {"NaN", NAN},          {"N/A", NAN},
                 {"-", NAN}, {"Inf", INFINITY}, {"Infinity", INFINITY}};
    for (size_t i = 0; i < SK_COUNT(words); i++) {
        if (sk_strcasecmp(cell, words[i].word) == 0) {
            *value = words[i].value;
            return true;
        }
    }
    return false;
}

sk_status sk_route_read_value(sk_route_file *file, const sk_csv_row *row, int column, double *value)
{
    static const char *const nouns[] = {"weight", "rate", "distance"};
    int32_t values = file->plan->migration.values;
    const char *cell = row->cells[column];
    if (values == SK_DISTANCES && sk_route_read_missing(cell, value)) {
        return SK_OK;
    }
    if (!*cell) {
        return sk_route_fail(file, row, "column %d needs a %s; 0 is a closed route", column + 1,
                             nouns[values]);
    }
    if (sk_csv_number(&file->csv, row, column, value, file->error) != SK_OK) {
        return file->error->status;
    }
    double most = values == SK_RATES ? 1 : SK_HEAVIEST_ROUTE;
    if (*value < 0 || *value > most) {
        return sk_route_fail(file, row, "expected a %s from 0 to %g, not %s", nouns[values], most,
                             cell);
    }
    return SK_OK;
}

void sk_route_read_stay(sk_route_file *file, const sk_csv_row *row, int column, uint32_t island)
{
    sk_error unused;
    sk_csv_number(&file->csv, row, column, &file->stays[island], &unused);
}

bool sk_route_has_stays(const sk_route_file *file)
{
    for (uint32_t i = 0; i < file->plan->model.island_count; i++) {
        if (file->stays[i] > 0) {
            return true;
        }
    }
    return false;
}

void sk_route_note_column(sk_route_file *file, const char *heading)
{
    if (*heading) {
        sk_read_note(file->reader, "%s: the column \"%s\" is not used", file->name, heading);
    }
}
