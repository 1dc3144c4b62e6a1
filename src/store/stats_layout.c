#include "store/stats_layout.h"

#include <math.h>
#include <string.h>

#include "base/hash.h"
#include "base/maths.h"
#include "formats/text.h"
#include "sim/table.h"

const char *const sk_rows_done_names[SK_ROW_SETS] = {"rows_done", "thinned_rows_done"};

int64_t sk_stats_rows(const sk_config *config, int64_t tick)
{
    return sk_rows_until(&config->plan, SK_ALL_ROWS, tick);
}

double sk_stats_size(const sk_config *config)
{
    const sk_plan *plan = &config->plan;
    double bytes = 1000.0 * (double)plan->census.count;
    for (int which = 0; which < SK_COORDINATES; which++) {
        sk_coordinate coordinate = sk_coordinate_at(config, which);
        bytes += coordinate.name ? (double)(coordinate.length * sizeof(int64_t)) : 0;
    }
    for (size_t v = 0; v < sk_series_count(plan); v++) {
        sk_series series = sk_series_at(plan, v);
        size_t row = series.name ? sk_series_bytes(series.type) * sk_box_size(series.row) : 0;
        bytes += (double)row * (double)sk_rows_taken(plan, series.set, plan->ticks);
    }
    return bytes;
}

size_t sk_series_count(const sk_plan *plan)
{
    return plan->census.count + 1;
}

sk_series sk_series_at(const sk_plan *plan, size_t index)
{
    uint32_t islands = plan->model.island_count;
    if (index == plan->census.count) {
        return (sk_series){plan->counts_flow ? "flow" : NULL,
                           SK_I64,
                           true,
                           (sk_box){2, {1, sk_plan_flows(plan, 0, islands)}},
                           {SK_TICKS, SK_ROUTES},
                           "landings since the previous row",
                           "creatures"};
    }
    const sk_variable *variable = &plan->census.variables[index];
    sk_series series = {variable->omitted ? NULL : variable->name,
                        variable->type,
                        variable->is_count,
                        (sk_box){2, {1, islands}},
                        {SK_TICKS, SK_ISLANDS},
                        variable->long_name,
                        variable->units,
                        variable->bin_edges};
    if (variable->is_thinned && sk_rows_are_thinned(plan)) {
        series.set = SK_THINNED_ROWS;
        series.dimensions[0] = SK_THINNED_TICKS;
    }
    for (int i = 0; i < 2 && variable->axes[i] != SK_AXIS_NONE; i++) {
        series.dimensions[series.row.rank] = (int)variable->axes[i];
        series.row.count[series.row.rank++] = plan->census.axis_sizes[variable->axes[i]];
    }
    return series;
}

/* An island's row holds the variables of the census, and then its flows. */
sk_row_part sk_series_part(const sk_plan *plan, size_t index, uint32_t island, size_t row)
{
    size_t width = sk_plan_row_width(plan, island);
    const sk_census *census = &plan->census;
    return index < census->count
               ? (sk_row_part){row * width + census->variables[index].offset,
                               census->variables[index].width}
               : (sk_row_part){row * width + census->width, width - census->width};
}

void *sk_series_put(void *to, const sk_plan *plan, size_t index, uint32_t island,
                    const double *rows, size_t row)
{
    sk_row_part part = sk_series_part(plan, index, island, row);
    const double *values = rows + part.offset;
    sk_number type = index < plan->census.count ? plan->census.variables[index].type : SK_I64;
    char *next = to;
    if (type == SK_F64) {
        return (char *)memcpy(to, values, part.count * sizeof *values) +
               part.count * sizeof *values;
    }
    for (size_t i = 0; i < part.count; i++, next += sk_series_bytes(type)) {
        if (type == SK_I32) {
            memcpy(next, &(int32_t){(int32_t)values[i]}, sizeof(int32_t));
        } else {
            memcpy(next, &(int64_t){(int64_t)values[i]}, sizeof(int64_t));
        }
    }
    return next;
}

sk_box sk_series_rows(const sk_series *series, int64_t first, int64_t count)
{
    sk_box box = series->row;
    box.start[0] = (hsize_t)first;
    box.count[0] = (hsize_t)count;
    return box;
}

int64_t sk_series_rows_at_once(const sk_series *series)
{
    return SK_STATS_PIECE / sk_max(1, (int64_t)sk_box_size(series->row)) + 1;
}

int64_t sk_series_missing_rows(sk_h5 *file, hid_t dataset)
{
    return sk_h5_has_attribute(file, dataset, SK_MISSING_ROWS)
               ? sk_h5_get_integer(file, dataset, SK_MISSING_ROWS)
               : 0;
}

/* A new count has missed the ticks since the previous row, so its next row is missing too. */
int64_t sk_series_rows_lacked(const sk_series *series, const sk_plan *plan, int64_t tick)
{
    return sk_rows_until(plan, series->set, tick) +
           (series->is_count && !sk_rows_include(plan, series->set, tick));
}

void sk_series_fill_missing(sk_number type, void *values, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (type == SK_F64) {
            ((double *)values)[i] = NAN;
        } else if (type == SK_I64) {
            ((int64_t *)values)[i] = -1;
        } else {
            ((int32_t *)values)[i] = -1;
        }
    }
}

/* Every step can be undone and the weight is odd, so any change to one value changes the sum. */
static inline uint64_t term(uint64_t bits, uint64_t place)
{
    bits = (bits ^ bits >> 32) * UINT64_C(0x9e3779b97f4a7c15);
    return (bits ^ bits >> 29) * (2 * place + 1);
}

uint64_t sk_series_sum(sk_number type, const void *values, size_t count, uint64_t first)
{
    uint64_t missing = type == SK_F64 ? UINT64_C(0x7ff8000000000000) : UINT64_MAX;
    uint64_t sum = 0;
    for (size_t i = 0; i < count; i++) {
        int64_t bits = 0;
        if (type == SK_I32) {
            bits = ((const int32_t *)values)[i];
        } else {
            memcpy(&bits, (const char *)values + i * sizeof bits, sizeof bits);
        }
        sum += term((uint64_t)bits ^ missing, first + i);
    }
    return sum;
}

uint64_t sk_series_key(const sk_series *series)
{
    return sk_hash(series->name, strlen(series->name), 0);
}

const int sk_coordinate_order[SK_COORDINATES] = {
    SK_TICKS,  SK_THINNED_TICKS, SK_ISLANDS,        SK_AXIS_SPECIES, SK_AXIS_PLANT,  SK_AXIS_MARKER,
    SK_ROUTES, SK_AXIS_LABEL,    SK_AXIS_AGE_CLASS, SK_AXIS_BIN,     SK_ROUTES_FROM, SK_ROUTES_TO};

sk_coordinate sk_coordinate_at(const sk_config *config, int which)
{
    static const sk_coordinate all[SK_COORDINATES] = {
        {"tick", "tick", "ticks"},
        {"species", "species, as numbered in species_names", "1"},
        {"plant", "plant, as numbered in plant_names", "1"},
        {"marker", "marker", "1"},
        {"label", "labelled group, as numbered in label_names", "1"},
        {"age_class", "least age in the class", "ticks"},
        {"bin", "histogram bin, as in each variable's bin_edges", "1"},
        {"thinned_tick", "tick of a row of the thinned variables", "ticks"},
        {"island", "island, as numbered in island_names", "1"},
        {"route", "route, from route_from to route_to", "1"},
        {"route_from", "island where the route starts", "1"},
        {"route_to", "island where the route ends", "1"},
    };
    const sk_plan *plan = &config->plan;
    sk_coordinate coordinate = all[which];
    if (which == SK_TICKS || which == SK_THINNED_TICKS) {
        coordinate.is_ticks = true;
        coordinate.set = which == SK_TICKS ? SK_ALL_ROWS : SK_THINNED_ROWS;
        coordinate.length = (size_t)sk_rows_taken(plan, coordinate.set, plan->ticks);
        coordinate.name = coordinate.set < sk_stats_sets(plan) ? coordinate.name : NULL;
    } else if (which < SK_AXES) {
        coordinate.length = plan->census.axis_sizes[which];
    } else if (which == SK_ISLANDS) {
        coordinate.length = plan->model.island_count;
    } else {
        coordinate.length = sk_plan_flows(plan, 0, plan->model.island_count);
        coordinate.name = which == SK_ROUTES || plan->counts_flow ? coordinate.name : NULL;
    }
    return coordinate;
}

int64_t sk_coordinate_value(const sk_config *config, int which, size_t index)
{
    switch (which) {
    case SK_TICKS:
        return sk_row_tick(&config->plan, SK_ALL_ROWS, (int64_t)index);
    case SK_THINNED_TICKS:
        return sk_row_tick(&config->plan, SK_THINNED_ROWS, (int64_t)index);
    case SK_AXIS_AGE_CLASS:
        return index > 0 ? INT64_C(8) << index : 0;
    case SK_ROUTES_FROM:
        return sk_route_at(&config->plan.routes, index).from;
    case SK_ROUTES_TO:
        return sk_route_at(&config->plan.routes, index).to;
    default:
        return (int64_t)index;
    }
}

/* So that readers can tell the land bridges without reading the route file in all its forms. */
static void put_saddles(cJSON *attributes, const sk_routes *routes)
{
    sk_buffer text = {0};
    for (uint64_t i = 0; routes->crossings && i < routes->count; i++) {
        if (!isnan(routes->crossings[i].saddle)) {
            sk_buffer_print(&text, "%s[%u, %u, %s]", text.size > 0 ? ", " : "[",
                            routes->list[i].from, routes->list[i].to,
                            sk_text_of_double(routes->crossings[i].saddle).text);
        }
    }
    if (text.size > 0) {
        sk_buffer_add(&text, "]", 1);
        sk_json_put(attributes, "saddles", sk_json_text(text.data));
    }
    sk_buffer_free(&text);
}

cJSON *sk_stats_attributes(const sk_config *config)
{
    cJSON *attributes = sk_name_attributes(&config->plan);
    put_saddles(attributes, &config->plan.routes);
    if (config->parent.digest) {
        sk_json_put(attributes, "parent_digest", sk_json_text(config->parent.digest));
    }
    sk_buffer text = {0};
    sk_config_print(config, &text);
    sk_json_put(attributes, "config", sk_json_text(text.data));
    sk_buffer_free(&text);
    return attributes;
}

cJSON *sk_stats_describe(const char *long_name, const char *units)
{
    cJSON *attributes = sk_json_object();
    sk_json_put(attributes, "long_name", sk_json_text(long_name));
    sk_json_put(attributes, "units", sk_json_text(units));
    return attributes;
}
