/* Laying out stats.h5, and making it longer. */
#include <hdf5_hl.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "store/columns.h"
#include "store/stats.h"

/* The dimensions: those of sk_axis, whose "none" is taken by tick, then island and route. */
enum { TICK = SK_AXIS_NONE, ISLAND = SK_AXES, ROUTE, DIMENSIONS };

enum { PIECE = 1 << 18 }; /* values handled at once */

static const struct {
    const char *name, *long_name, *units;
} SCALES[DIMENSIONS] = {
    {"tick", "tick", "ticks"},
    {"species", "species, as numbered in species_names", "1"},
    {"plant", "plant, as numbered in plant_names", "1"},
    {"marker", "marker", "1"},
    {"label", "labelled group, as numbered in label_names", "1"},
    {"age_class", "least age in the class", "ticks"},
    {"bin", "histogram bin, as in each variable's bin_edges", "1"},
    {"island", "island, as numbered in island_names", "1"},
    {"route", "route, from route_from to route_to", "1"},
};

typedef struct {
    sk_h5 file;
    const sk_config *config;
    hid_t scales[DIMENSIONS];
    hsize_t sizes[DIMENSIONS];
    int64_t *values; /* room for PIECE */
} layout;

/* The first row is at the first multiple of output.every that the run reaches. */
static int64_t first_row(const sk_config *config)
{
    return (config->parent.tick + (int64_t)config->output.every - 1) / config->output.every;
}

int64_t sk_stats_rows(const sk_config *config, int64_t tick)
{
    return config->output.every > 0 ? tick / config->output.every - first_row(config) + 1 : 0;
}

sk_box sk_stats_box(const sk_census *census, const sk_variable *variable, hsize_t rows,
                    hsize_t islands)
{
    sk_box box = {2, {rows, islands}};
    for (int i = 0; i < 2 && variable->axes[i] != SK_AXIS_NONE; i++) {
        box.count[box.rank++] = census->axis_sizes[variable->axes[i]];
    }
    return box;
}

double sk_stats_size(const sk_config *config)
{
    const sk_plan *plan = &config->plan;
    double row = 8 * (double)(1 + sk_plan_flows(plan, 0, plan->model.island_count));
    for (size_t v = 0; v < plan->census.count; v++) {
        const sk_variable *variable = &plan->census.variables[v];
        double bytes = variable->type == SK_I32 ? 4 : 8;
        row += variable->omitted ? 0 : bytes * (double)variable->width * plan->model.island_count;
    }
    return row * (double)sk_stats_rows(config, plan->ticks) + 1000.0 * (double)plan->census.count;
}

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
    sk_h5_check(&out->file, H5DSattach_scale(dataset, out->scales[dimension], (unsigned)place),
                "write");
}

static int64_t coordinate(const layout *out, int dimension, int64_t i)
{
    if (dimension == TICK) {
        return (first_row(out->config) + i) * out->config->output.every;
    }
    return dimension == SK_AXIS_AGE_CLASS && i > 0 ? INT64_C(8) << i : i;
}

static void add_scale(layout *out, int dimension)
{
    hsize_t size = out->sizes[dimension];
    hid_t scale = out->scales[dimension] =
        add_described(out, SCALES[dimension].name, SCALES[dimension].long_name,
                      SCALES[dimension].units, SK_I64, (sk_box){1, {size}});
    for (hsize_t first = 0; first < size; first += PIECE) {
        sk_box box = {1, {size - first < PIECE ? size - first : PIECE}, {first}};
        for (hsize_t i = 0; i < box.count[0]; i++) {
            out->values[i] = coordinate(out, dimension, (int64_t)(first + i));
        }
        sk_h5_write(&out->file, scale, SK_I64, box, out->values);
    }
    sk_h5_check(&out->file, H5DSset_scale(scale, SCALES[dimension].name), "write");
}

static void add_variable(layout *out, const sk_variable *variable)
{
    sk_box shape =
        sk_stats_box(&out->config->plan.census, variable, out->sizes[TICK], out->sizes[ISLAND]);
    hid_t dataset = add_described(out, variable->name, variable->long_name, variable->units,
                                  variable->type, shape);
    attach(out, dataset, TICK, 0);
    attach(out, dataset, ISLAND, 1);
    for (int place = 2; place < shape.rank; place++) {
        attach(out, dataset, (int)variable->axes[place - 2], place);
    }
    if (variable->bin_edges) {
        sk_h5_set_numbers(&out->file, dataset, "bin_edges", SK_F64, SK_BINS + 1,
                          variable->bin_edges);
    }
    sk_h5_done(&out->file, dataset);
}

_Static_assert((int)SK_MOST_FLOWS <= (int)PIECE, "the ends of the routes fit in one piece");

static void add_flow(layout *out)
{
    sk_box routes = {1, {out->sizes[ROUTE]}};
    for (int to = 0; to < 2; to++) {
        for (hsize_t i = 0; i < routes.count[0]; i++) {
            sk_route route = sk_route_at(&out->config->plan.routes, i);
            out->values[i] = to ? route.to : route.from;
        }
        hid_t ends =
            add_described(out, to ? "route_to" : "route_from",
                          to ? "island where the route ends" : "island where the route starts", "1",
                          SK_I64, routes);
        sk_h5_write(&out->file, ends, SK_I64, routes, out->values);
        attach(out, ends, ROUTE, 0);
        sk_h5_done(&out->file, ends);
    }
    hid_t flow = add_described(out, "flow", "landings since the previous row", "creatures", SK_I64,
                               (sk_box){2, {out->sizes[TICK], out->sizes[ROUTE]}});
    attach(out, flow, TICK, 0);
    attach(out, flow, ROUTE, 1);
    sk_h5_done(&out->file, flow);
}

static void describe_run(sk_h5 *file, const sk_config *config)
{
    sk_h5_set_names(file, &config->plan);
    if (config->parent.digest) {
        sk_h5_set_text(file, file->id, "parent_digest", config->parent.digest);
    }
    sk_buffer text = {0};
    sk_config_print(config, &text);
    sk_h5_set_text(file, file->id, "config", text.data);
    sk_buffer_free(&text);
}

static void copy_rows(layout *out, sk_h5 *old, const char *name, sk_number type, hsize_t rows)
{
    hid_t from = sk_h5_dataset(old, name);
    hid_t to = sk_h5_dataset(&out->file, name);
    sk_box box = sk_h5_shape(&out->file, to);
    box.count[0] = 1;
    size_t row_size = sk_box_size(box);
    hsize_t at_once = row_size > 0 ? PIECE / row_size + 1 : rows;
    void *values = sk_resize(NULL, at_once * row_size, sizeof(int64_t));
    for (; box.start[0] < rows; box.start[0] += at_once) {
        box.count[0] = rows - box.start[0] < at_once ? rows - box.start[0] : at_once;
        sk_h5_read(old, from, type, box, values);
        sk_h5_write(&out->file, to, type, box, values);
    }
    free(values);
    sk_h5_done(old, from);
    sk_h5_done(&out->file, to);
}

static void copy_old(layout *out, const char *path, hsize_t rows)
{
    const sk_plan *plan = &out->config->plan;
    sk_error error;
    sk_h5 old = sk_h5_open_to_read(path, SK_STATS_FORMAT, &error);
    for (size_t v = 0; v < plan->census.count; v++) {
        const sk_variable *variable = &plan->census.variables[v];
        if (!variable->omitted) {
            copy_rows(out, &old, variable->name, variable->type, rows);
        }
    }
    if (plan->counts_flow) {
        copy_rows(out, &old, "flow", SK_I64, rows);
    }
    if (old.failed) {
        sk_fatal("%s", error.message);
    }
    sk_h5_close(&old);
}

static void add_everything(layout *out, int64_t rows_done)
{
    const sk_plan *plan = &out->config->plan;
    static const int order[] = {TICK,           ISLAND, SK_AXIS_SPECIES, SK_AXIS_PLANT,
                                SK_AXIS_MARKER, ROUTE,  SK_AXIS_LABEL,   SK_AXIS_AGE_CLASS,
                                SK_AXIS_BIN};
    describe_run(&out->file, out->config);
    for (size_t i = 0; i < DIMENSIONS; i++) {
        add_scale(out, order[i]);
    }
    hid_t done = add_described(out, "rows_done", "rows below this are complete", "rows", SK_I64,
                               (sk_box){0});
    sk_h5_write(&out->file, done, SK_I64, (sk_box){0}, &rows_done);
    sk_h5_done(&out->file, done);
    for (size_t v = 0; v < plan->census.count; v++) {
        if (!plan->census.variables[v].omitted) {
            add_variable(out, &plan->census.variables[v]);
        }
    }
    if (plan->counts_flow) {
        add_flow(out);
    }
    for (size_t i = 0; i < DIMENSIONS; i++) {
        sk_h5_done(&out->file, out->scales[i]);
    }
}

void sk_stats_create(const char *path, const sk_config *config, int64_t kept_rows)
{
    const sk_plan *plan = &config->plan;
    char *partial = sk_format("%s" SK_PARTIAL, path);
    layout out = {sk_h5_create(partial, SK_STATS_FORMAT), config,
                  .values = sk_resize(NULL, PIECE, sizeof(int64_t))};
    for (int axis = 0; axis < SK_AXES; axis++) {
        out.sizes[axis] = plan->census.axis_sizes[axis];
    }
    out.sizes[TICK] = (hsize_t)sk_stats_rows(config, plan->ticks);
    out.sizes[ISLAND] = plan->model.island_count;
    out.sizes[ROUTE] = sk_plan_flows(plan, 0, plan->model.island_count);
    add_everything(&out, kept_rows);
    if (kept_rows > 0) {
        copy_old(&out, path, (hsize_t)kept_rows);
    }
    sk_h5_close_reserving(&out.file);
    sk_error error;
    if (sk_file_publish(partial, path, &error) != SK_OK) {
        sk_fatal("%s", error.message);
    }
    free(out.values);
    free(partial);
}

sk_status sk_stats_examine(const char *path, const sk_config *config, sk_stats_state *state,
                           sk_error *error)
{
    sk_h5 file = sk_h5_open_to_read(path, SK_STATS_FORMAT, error);
    hid_t done = sk_h5_dataset(&file, "rows_done");
    sk_h5_read(&file, done, SK_I64, (sk_box){0}, &state->rows_done);
    sk_h5_done(&file, done);
    char *stored = sk_h5_get_text(&file, file.id, "config");
    sk_buffer text = {0};
    sk_config_print(config, &text);
    state->fits = strcmp(stored, text.data) == 0;
    sk_buffer_free(&text);
    free(stored);
    sk_h5_close(&file);
    return file.failed ? error->status : SK_OK;
}

void sk_stats_rewind(const char *path, int64_t rows)
{
    sk_h5 file = sk_h5_open_to_write(path, NULL);
    hid_t done = sk_h5_dataset(&file, "rows_done");
    sk_h5_write(&file, done, SK_I64, (sk_box){0}, &rows);
    sk_h5_done(&file, done);
    sk_h5_close(&file);
    sk_error error;
    if (sk_file_sync(path, &error) != SK_OK) {
        sk_fatal("%s", error.message);
    }
}
