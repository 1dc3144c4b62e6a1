/* Laying out stats.h5, and making it longer or wider. */
#include <hdf5_hl.h>
#include <stdlib.h>

#include "base/maths.h"
#include "formats/file.h"
#include "store/stats.h"

typedef struct {
    sk_h5 file;
    sk_h5 old; /* open if any rows are kept */
    const sk_config *config;
    sk_stats_origin origin;
    hid_t coordinates[SK_COORDINATES];
} layout;

static hid_t add_described(layout *out, const char *name, const char *long_name, const char *units,
                           sk_number type, sk_box shape)
{
    hid_t dataset = sk_h5_add(&out->file, name, type, shape);
    sk_h5_set_text(&out->file, dataset, "long_name", long_name);
    sk_h5_set_text(&out->file, dataset, "units", units);
    return dataset;
}

static void attach(layout *out, hid_t dataset, int dimension, int place)
{
    sk_h5_check(&out->file, H5DSattach_scale(dataset, out->coordinates[dimension], (unsigned)place),
                "write");
}

static void add_coordinate(layout *out, int which)
{
    sk_coordinate coordinate = sk_coordinate_at(out->config, which);
    if (!coordinate.name) {
        return;
    }
    hid_t dataset = out->coordinates[which] =
        add_described(out, coordinate.name, coordinate.long_name, coordinate.units, SK_I64,
                      (sk_box){1, {coordinate.length}});
    int64_t *values = sk_resize(NULL, SK_STATS_PIECE, sizeof *values);
    for (size_t first = 0; first < coordinate.length; first += SK_STATS_PIECE) {
        size_t count = (size_t)sk_min(SK_STATS_PIECE, (int64_t)(coordinate.length - first));
        for (size_t i = 0; i < count; i++) {
            values[i] = sk_coordinate_value(out->config, which, first + i);
        }
        sk_h5_write(&out->file, dataset, SK_I64, (sk_box){1, {count}, {first}}, values);
    }
    free(values);
    if (which > SK_ROUTES) {
        attach(out, dataset, SK_ROUTES, 0);
    } else {
        sk_h5_check(&out->file, H5DSset_scale(dataset, coordinate.name), "write");
    }
}

static void mark_missing(layout *out, hid_t dataset, sk_number type, int64_t rows)
{
    sk_h5_set_integer(&out->file, dataset, SK_MISSING_ROWS, rows);
    if (type != SK_F64) { /* netCDF's way to say which value means "missing" */
        int64_t value = 0;
        sk_series_fill_missing(type, &value, 1);
        sk_h5_set_numbers(&out->file, dataset, "_FillValue", type, 1, &value);
    }
}

static void keep_rows(layout *out, const sk_series *series, hid_t to)
{
    bool is_new = !sk_h5_has_dataset(&out->old, series->name);
    hid_t from = is_new ? 0 : sk_h5_dataset(&out->old, series->name);
    const sk_plan *plan = &out->config->plan;
    int64_t kept = sk_rows_among(plan, series->set, out->origin.kept_rows);
    int64_t missing = is_new ? sk_series_rows_lacked(series, plan, out->origin.tick)
                             : sk_series_missing_rows(&out->old, from);
    if (missing > 0) {
        mark_missing(out, to, series->type, missing);
    }
    int64_t at_once = sk_min(sk_series_rows_at_once(series), kept);
    void *values = sk_resize(NULL, (size_t)at_once * sk_box_size(series->row), sizeof(int64_t));
    for (int64_t first = 0; first < kept; first += at_once) {
        sk_box box = sk_series_rows(series, first, sk_min(at_once, kept - first));
        if (is_new) {
            sk_series_fill_missing(series->type, values, sk_box_size(box));
        } else {
            sk_h5_read(&out->old, from, series->type, box, values);
        }
        sk_h5_write(&out->file, to, series->type, box, values);
    }
    free(values);
    sk_h5_done(&out->old, from);
}

static void add_series(layout *out, size_t index)
{
    const sk_plan *plan = &out->config->plan;
    sk_series series = sk_series_at(plan, index);
    if (!series.name) {
        return;
    }
    hid_t dataset =
        add_described(out, series.name, series.long_name, series.units, series.type,
                      sk_series_rows(&series, 0, sk_rows_taken(plan, series.set, plan->ticks)));
    for (int place = 0; place < series.row.rank; place++) {
        attach(out, dataset, series.dimensions[place], place);
    }
    if (series.bin_edges) {
        sk_h5_set_numbers(&out->file, dataset, "bin_edges", SK_F64, SK_BINS + 1, series.bin_edges);
    }
    if (out->origin.kept_rows > 0) {
        keep_rows(out, &series, dataset);
    } else if (out->origin.missing_rows && out->origin.missing_rows[index] > 0) {
        mark_missing(out, dataset, series.type, out->origin.missing_rows[index]);
    }
    sk_h5_done(&out->file, dataset);
}

static void add_everything(layout *out)
{
    cJSON *attributes = sk_stats_attributes(out->config);
    sk_h5_set_attributes(&out->file, out->file.id, attributes);
    cJSON_Delete(attributes);
    for (size_t i = 0; i < SK_COORDINATES; i++) {
        add_coordinate(out, sk_coordinate_order[i]);
    }
    for (sk_row_set set = 0; set < sk_stats_sets(&out->config->plan); set++) {
        hid_t done = add_described(out, sk_rows_done_names[set], "rows below this are complete",
                                   "rows", SK_I64, (sk_box){0});
        int64_t rows = sk_rows_among(&out->config->plan, set, out->origin.kept_rows);
        sk_h5_write(&out->file, done, SK_I64, (sk_box){0}, &rows);
        sk_h5_done(&out->file, done);
    }
    for (size_t v = 0; v < sk_series_count(&out->config->plan); v++) {
        add_series(out, v);
    }
    for (size_t i = 0; i < SK_COORDINATES; i++) {
        sk_h5_done(&out->file, out->coordinates[i]);
    }
}

void sk_stats_create(const char *path, const sk_config *config, sk_stats_origin origin,
                     sk_error *faults)
{
    char *partial = sk_format("%s" SK_PARTIAL, path);
    layout out = {sk_h5_create(partial, SK_STATS_FORMAT, faults), .config = config,
                  .origin = origin};
    sk_error error;
    if (origin.kept_rows > 0) {
        out.old = sk_h5_open_to_read(path, SK_STATS_FORMAT, &error);
    }
    add_everything(&out);
    sk_h5_close(&out.old);
    sk_h5_note(faults, out.old.failed ? SK_FAILED : SK_OK, &error);
    sk_h5_close_reserving(&out.file);
    if (!faults || faults->status == SK_OK) {
        sk_h5_note(faults, sk_file_publish(partial, path, &error), &error);
    }
    free(partial);
}

void sk_stats_rewind(const char *path, const sk_plan *plan, int64_t rows)
{
    sk_h5 file = sk_h5_open_to_write(path, NULL, NULL);
    for (sk_row_set set = 0; set < sk_stats_sets(plan); set++) {
        hid_t done = sk_h5_dataset(&file, sk_rows_done_names[set]);
        sk_h5_write(&file, done, SK_I64, (sk_box){0}, &(int64_t){sk_rows_among(plan, set, rows)});
        sk_h5_done(&file, done);
    }
    sk_h5_close(&file);
    sk_error error;
    if (sk_file_sync(path, &error) != SK_OK) {
        sk_fatal("%s", error.message);
    }
}
