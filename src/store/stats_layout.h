/* What stats.h5 holds for a config: its rows, the datasets that gain them, and those that are
 * written once. */
#ifndef SK_STORE_STATS_LAYOUT_H
#define SK_STORE_STATS_LAYOUT_H

#include "archipelago/sampling.h"
#include "config/config.h"
#include "store/h5.h"

#define SK_STATS_FORMAT "Skerry statistics"

/* How many multiples of output.every a run has passed once it has reached this tick. */
int64_t sk_stats_rows(const sk_config *config, int64_t tick);

/* How many sets of rows the file has. A run that is too short to thin them has only the first. */
static inline sk_row_set sk_stats_sets(const sk_plan *plan)
{
    return sk_rows_are_thinned(plan) ? SK_ROW_SETS : SK_THINNED_ROWS;
}

/* For each set, the scalar that says how many of its rows are complete. */
extern const char *const sk_rows_done_names[SK_ROW_SETS];

/* About how many bytes the whole file takes. */
double sk_stats_size(const sk_config *config);

/* A dataset with a row for each sample. */
typedef struct {
    const char *name; /* NULL if it is left out */
    sk_number type;
    bool is_count;
    sk_box row;                            /* the first */
    int dimensions[SK_H5_MOST_DIMENSIONS]; /* as coordinates */
    const char *long_name, *units;
    const double *bin_edges;
    sk_row_set set;
} sk_series;

/* They are numbered as the variables of the census, and `flow` is the last. */
size_t sk_series_count(const sk_plan *plan);
sk_series sk_series_at(const sk_plan *plan, size_t index);

/* How many values the islands from `first` up to `end` have in one row, and the size of each. */
static inline size_t sk_series_width(const sk_plan *plan, size_t index, uint32_t first,
                                     uint32_t end)
{
    return index < plan->census.count ? (end - first) * plan->census.variables[index].width
                                      : sk_plan_flows(plan, first, end);
}

static inline size_t sk_series_bytes(sk_number type)
{
    return type == SK_I32 ? 4 : 8;
}

/* Where one row of an island's values of a series is among that island's rows, in doubles. */
typedef struct {
    size_t offset, count;
} sk_row_part;

sk_row_part sk_series_part(const sk_plan *plan, size_t index, uint32_t island, size_t row);

/* Puts those values at `to`, in the type of the series, and returns their end. It need not be
 * aligned. */
void *sk_series_put(void *to, const sk_plan *plan, size_t index, uint32_t island,
                    const double *rows, size_t row);

/* The box of `count` rows from `first`. */
sk_box sk_series_rows(const sk_series *series, int64_t first, int64_t count);

/* How many rows to hold in memory at once. */
int64_t sk_series_rows_at_once(const sk_series *series);

/* On a series that a run gained when it was resumed: how many rows at its start are missing. They
 * hold NaN, or -1 in a series of integers. */
#define SK_MISSING_ROWS "missing_rows"
int64_t sk_series_missing_rows(sk_h5 *file, hid_t dataset);
/* How many are missing if a run gains the series at `tick`. */
int64_t sk_series_rows_lacked(const sk_series *series, const sk_plan *plan, int64_t tick);
void sk_series_fill_missing(sk_number type, void *values, size_t count);

/* What values add to the checksum of their series, where `first` is the place of the first among
 * all of its values. Sums of parts add up, in any order, and missing values add nothing. */
uint64_t sk_series_sum(sk_number type, const void *values, size_t count, uint64_t first);

/* The checksums of one series, as a checkpoint keeps them. */
typedef struct {
    uint64_t name;    /* sk_series_key */
    uint64_t rows;    /* of all but the closing row */
    uint64_t closing; /* of the closing row, if it has been taken */
} sk_series_sums;

uint64_t sk_series_key(const sk_series *series);

/* The coordinates: those of sk_axis, whose "none" is taken by tick, and then these. All but the
 * last two are dimensions. */
enum {
    SK_TICKS = SK_AXIS_NONE,
    SK_THINNED_TICKS = SK_AXES,
    SK_ISLANDS,
    SK_ROUTES,
    SK_ROUTES_FROM,
    SK_ROUTES_TO,
    SK_COORDINATES
};

typedef struct {
    const char *name; /* NULL if it is left out */
    const char *long_name, *units;
    size_t length;
    bool is_ticks;
    sk_row_set set; /* of those */
} sk_coordinate;

/* As the file lists them. */
extern const int sk_coordinate_order[SK_COORDINATES];

sk_coordinate sk_coordinate_at(const sk_config *config, int which);
int64_t sk_coordinate_value(const sk_config *config, int which, size_t index);

/* Objects of attributes: those of the file that tell of the run, and those of a dataset. */
cJSON *sk_stats_attributes(const sk_config *config);
cJSON *sk_stats_describe(const char *long_name, const char *units);

/* How many values are handled at once. */
enum { SK_STATS_PIECE = 1 << 18 };

#endif
