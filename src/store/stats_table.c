#include "store/stats_table.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/maths.h"
#include "store/stats_layout.h"

static void add_coordinate(sk_table *table, const sk_config *config, int which, int64_t tick)
{
    sk_coordinate coordinate = sk_coordinate_at(config, which);
    if (!coordinate.name) {
        return;
    }
    size_t length = coordinate.is_ticks ? (size_t)sk_rows_taken(&config->plan, coordinate.set, tick)
                                        : coordinate.length;
    sk_array *array = sk_table_add(table, coordinate.name, SK_I64, 1, &length,
                                   sk_stats_describe(coordinate.long_name, coordinate.units));
    array->dimensions[0] = sk_coordinate_at(config, (int)sk_min(which, SK_ROUTES)).name;
    for (size_t i = 0; i < length; i++) {
        ((int64_t *)array->values)[i] = sk_coordinate_value(config, which, i);
    }
}

static cJSON *describe_series(const sk_series *series, int64_t missing_rows)
{
    cJSON *attributes = sk_stats_describe(series->long_name, series->units);
    cJSON *edges = series->bin_edges ? sk_json_put(attributes, "bin_edges", sk_json_array()) : NULL;
    for (int bin = 0; edges && bin <= SK_BINS; bin++) {
        double edge = series->bin_edges[bin];
        cJSON_AddItemToArray(edges, isinf(edge) ? sk_json_text("Infinity") : sk_json_number(edge));
    }
    if (missing_rows > 0) {
        sk_json_put(attributes, SK_MISSING_ROWS, sk_json_number((double)missing_rows));
    }
    if (missing_rows > 0 && series->type != SK_F64) {
        sk_json_put(attributes, "_FillValue", sk_json_number(-1));
    }
    return attributes;
}

static void add_series(sk_table *table, const sk_simulation *live, size_t index)
{
    const sk_plan *plan = live->sim.plan;
    sk_series series = sk_series_at(plan, index);
    if (!series.name) {
        return;
    }
    int64_t rows = sk_rows_taken(plan, series.set, live->sim.tick);
    size_t shape[SK_H5_MOST_DIMENSIONS];
    for (int i = 0; i < series.row.rank; i++) {
        shape[i] = i == 0 ? (size_t)rows : series.row.count[i];
    }
    sk_array *array = sk_table_add(table, series.name, series.type, series.row.rank, shape,
                                   describe_series(&series, live->missing_rows[index]));
    for (int i = 0; i < series.row.rank; i++) {
        array->dimensions[i] = sk_coordinate_at(live->config, series.dimensions[i]).name;
    }
    void *next = array->values;
    for (int64_t row = 0; row < rows; row++) {
        size_t place = (size_t)sk_row_place(plan, series.set, row);
        for (uint32_t i = 0; i < live->sim.count; i++) {
            next = sk_series_put(next, plan, index, i, (const double *)live->sim.demes[i].rows.data,
                                 place);
        }
    }
    sk_series_fill_missing(series.type, array->values,
                           (size_t)sk_min(rows, live->missing_rows[index]) *
                               sk_box_size(series.row));
}

sk_table *sk_stats_table(const sk_simulation *live)
{
    cJSON *attributes = sk_h5_provenance(SK_STATS_FORMAT);
    cJSON *own = sk_stats_attributes(live->config);
    while (own->child) {
        cJSON_AddItemToArray(attributes,
                             cJSON_DetachItemViaPointer(own, own->child)); /* keeps its key */
    }
    cJSON_Delete(own);
    sk_table *table = sk_table_new(attributes);
    for (int i = 0; i < SK_COORDINATES; i++) {
        add_coordinate(table, live->config, sk_coordinate_order[i], live->sim.tick);
    }
    for (size_t v = 0; v < sk_series_count(live->sim.plan); v++) {
        add_series(table, live, v);
    }
    return table;
}

static void read_series(sk_simulation *live, sk_h5 *file, size_t index, int64_t rows)
{
    const sk_plan *plan = live->sim.plan;
    sk_series series = sk_series_at(plan, index);
    hid_t dataset = sk_h5_dataset(file, series.name);
    live->missing_rows[index] = sk_series_missing_rows(file, dataset);
    int64_t at_once = sk_min(sk_series_rows_at_once(&series), rows);
    double *values = sk_resize(NULL, (size_t)at_once * sk_box_size(series.row), sizeof *values);
    for (int64_t first = 0; first < rows && !file->failed; first += at_once) {
        int64_t end = sk_min(first + at_once, rows);
        sk_h5_read(file, dataset, SK_F64, sk_series_rows(&series, first, end - first), values);
        const double *next = values;
        for (int64_t row = first; row < end; row++) {
            size_t place = (size_t)sk_row_place(plan, series.set, row);
            for (uint32_t i = 0; i < live->sim.count; i++) {
                sk_row_part part = sk_series_part(plan, index, i, place);
                memcpy((double *)live->sim.demes[i].rows.data + part.offset, next,
                       part.count * sizeof *next);
                next += part.count;
            }
        }
    }
    free(values);
    sk_h5_done(file, dataset);
}

sk_status sk_stats_read_rows(sk_simulation *live, const char *path, int64_t rows, sk_error *error)
{
    if (rows == 0) {
        return SK_OK;
    }
    const sk_plan *plan = live->sim.plan;
    for (uint32_t i = 0; i < live->sim.count; i++) {
        size_t size = (size_t)rows * sk_plan_row_width(plan, i) * sizeof(double);
        memset(sk_buffer_extend(&live->sim.demes[i].rows, size), 0, size);
    }
    sk_h5 file = path ? sk_h5_open_to_read(path, SK_STATS_FORMAT, error) : (sk_h5){0};
    for (size_t v = 0; v < sk_series_count(plan); v++) {
        sk_series series = sk_series_at(plan, v);
        int64_t own_rows = sk_rows_among(plan, series.set, rows);
        if (path && series.name && sk_h5_has_dataset(&file, series.name)) {
            read_series(live, &file, v, own_rows);
        } else {
            live->missing_rows[v] =
                path ? sk_series_rows_lacked(&series, plan, live->sim.tick) : own_rows;
        }
    }
    sk_h5_close(&file);
    return file.failed ? error->status : SK_OK;
}
