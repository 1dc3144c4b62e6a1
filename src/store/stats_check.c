#include "store/stats_check.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/maths.h"
#include "formats/file.h"

static sk_status close_file(sk_h5 *file, sk_status status)
{
    sk_error *error = file->error;
    bool may_be_sound = file->unreadable && sk_file_exists(file->path);
    sk_h5_close(file);
    if (may_be_sound) {
        error->status = SK_BAD_INPUT;
    }
    return file->failed ? error->status : status;
}

/* Whether `ours` has every setting of `theirs`, but for `ticks`. It may have more, since a later
 * release resolves further keys. If not, *path is that of one that differs. */
static bool covers(const cJSON *ours, const cJSON *theirs, sk_path *path)
{
    if (!ours || !theirs->child || (ours->type & 0xff) != (theirs->type & 0xff)) {
        return cJSON_Compare(ours, theirs, true);
    }
    sk_path parent = *path;
    const cJSON *next = ours->child; /* both are in resolved order, so it is nearly always this */
    for (const cJSON *member = theirs->child; member; member = member->next) {
        if (cJSON_IsObject(theirs)) {
            bool in_step = next && strcmp(next->string, member->string) == 0;
            next = in_step ? next : sk_json_get(ours, member->string);
        }
        *path = cJSON_IsObject(theirs) ? sk_path_join(parent.text, member->string) : parent;
        if (strcmp(path->text, "ticks") != 0 && !covers(next, member, path)) {
            return false;
        }
        next = next ? next->next : NULL;
    }
    return true;
}

static sk_status check_own(const char *path, const char *recorded, const sk_config *config,
                           const char *stored, sk_error *error)
{
    cJSON *theirs = NULL;
    cJSON *before = NULL;
    sk_error ignored;
    sk_path key = {""};
    bool parses = sk_json_parse(recorded, &theirs, &ignored) == SK_OK;
    bool own = parses && (covers(config->resolved, theirs, &key) ||
                          (stored && sk_json_parse(stored, &before, &ignored) == SK_OK &&
                           covers(before, theirs, &(sk_path){""})));
    cJSON_Delete(theirs);
    cJSON_Delete(before);
    if (!parses) {
        return sk_fail(error, SK_FAILED, "%s is damaged: its config cannot be read", path);
    }
    return own ? SK_OK
               : sk_fail(error, SK_FAILED, "%s is from another run, which differs in `%s`", path,
                         key.text);
}

static void list_absent(sk_h5 *file, const sk_plan *plan, sk_stats_state *state)
{
    for (size_t v = 0; v < sk_series_count(plan); v++) {
        const char *name = sk_series_at(plan, v).name;
        size_t used = strlen(state->absent);
        if (name && !sk_h5_has_dataset(file, name)) {
            snprintf(state->absent + used, sizeof state->absent - used, "%s%s", used ? ", " : "",
                     name);
        }
    }
}

sk_status sk_stats_examine(const char *path, const sk_config *config, const char *stored,
                           sk_stats_state *state, sk_error *error)
{
    *state = (sk_stats_state){0};
    sk_h5 file = sk_h5_open_to_read(path, SK_STATS_FORMAT, error);
    for (sk_row_set set = 0; set < SK_ROW_SETS; set++) { /* a short run's one scalar serves both */
        bool has_own = sk_h5_has_dataset(&file, sk_rows_done_names[set]);
        hid_t done = sk_h5_dataset(&file, sk_rows_done_names[has_own ? set : SK_ALL_ROWS]);
        sk_h5_read(&file, done, SK_I64, (sk_box){0}, &state->rows_done[set]);
        sk_h5_done(&file, done);
    }
    list_absent(&file, &config->plan, state);
    char *recorded = sk_h5_get_text(&file, file.id, "config");
    sk_buffer text = {0};
    sk_config_print(config, &text);
    bool same = strcmp(recorded, text.data) == 0;
    state->fits = same && file.version == SK_FORMAT_VERSION && !*state->absent;
    sk_status status =
        same || file.failed ? SK_OK : check_own(path, recorded, config, stored, error);
    state->foreign = status != SK_OK;
    sk_buffer_free(&text);
    free(recorded);
    return close_file(&file, status);
}

static uint64_t sum_rows(sk_h5 *file, const sk_series *series, int64_t first, int64_t end)
{
    if (first == end || !series->name || !sk_h5_has_dataset(file, series->name)) {
        return 0;
    }
    hid_t dataset = sk_h5_dataset(file, series->name);
    size_t row_size = sk_box_size(series->row);
    int64_t at_once = sk_min(sk_series_rows_at_once(series), end - first);
    void *values = sk_resize(NULL, (size_t)at_once * row_size, sizeof(int64_t));
    uint64_t sum = 0;
    for (; first < end && !file->failed; first += at_once) {
        sk_box box = sk_series_rows(series, first, sk_min(at_once, end - first));
        sk_h5_read(file, dataset, series->type, box, values);
        sum += sk_series_sum(series->type, values, sk_box_size(box), (size_t)first * row_size);
    }
    free(values);
    sk_h5_done(file, dataset);
    return sum;
}

sk_status sk_stats_sum(const char *path, const sk_config *config, int64_t rows, bool complete,
                       const sk_team *team, sk_series_sums *sums, sk_error *error)
{
    const sk_plan *plan = &config->plan;
    size_t count = sk_series_count(plan);
    int64_t first = rows * team->rank / team->size;
    int64_t end = rows * (team->rank + 1) / team->size;
    bool closes =
        complete && sk_team_leads(team) && sk_rows_close(plan, SK_THINNED_ROWS, plan->ticks);
    memset(sums, 0, count * sizeof *sums);
    sk_status status = SK_OK;
    if (first < end || closes) {
        sk_h5 file = sk_h5_open_to_read(path, SK_STATS_FORMAT, error);
        for (size_t v = 0; v < count; v++) {
            sk_series series = sk_series_at(plan, v);
            sums[v].rows = sum_rows(&file, &series, sk_rows_among(plan, series.set, first),
                                    sk_rows_among(plan, series.set, end));
            if (closes) {
                sums[v].closing = sum_rows(&file, &series, sk_rows_among(plan, series.set, rows),
                                           sk_rows_taken(plan, series.set, plan->ticks));
            }
        }
        status = close_file(&file, SK_OK);
    }
    SK_TEAM_REDUCE(team, (uint64_t *)sums, count * sizeof *sums / sizeof(uint64_t), SK_SUM);
    return sk_team_agree(team, status, error);
}

static bool has_values(sk_h5 *file, const sk_config *config, int which, sk_coordinate coordinate)
{
    hid_t dataset = sk_h5_dataset(file, coordinate.name);
    int64_t *values = sk_resize(NULL, SK_STATS_PIECE, sizeof *values);
    bool right = true;
    for (size_t first = 0; first < coordinate.length && right; first += SK_STATS_PIECE) {
        size_t count = (size_t)sk_min(SK_STATS_PIECE, (int64_t)(coordinate.length - first));
        sk_h5_read(file, dataset, SK_I64, (sk_box){1, {count}, {first}}, values);
        for (size_t i = 0; i < count; i++) {
            right &= values[i] == sk_coordinate_value(config, which, first + i);
        }
    }
    free(values);
    sk_h5_done(file, dataset);
    return right;
}

sk_status sk_stats_check_coordinates(const char *path, const sk_config *config, int64_t rows,
                                     sk_error *error)
{
    sk_h5 file = sk_h5_open_to_read(path, SK_STATS_FORMAT, error);
    sk_status status = SK_OK;
    for (int which = 0; which < SK_COORDINATES && status == SK_OK; which++) {
        sk_coordinate coordinate = sk_coordinate_at(config, which);
        if (coordinate.is_ticks && rows >= 0) {
            coordinate.length = (size_t)sk_rows_among(&config->plan, coordinate.set, rows);
        }
        if (coordinate.name && sk_h5_has_dataset(&file, coordinate.name) &&
            !has_values(&file, config, which, coordinate) && !file.failed) {
            status = sk_fail(error, SK_FAILED, "%s is damaged: `%s` is not as it was written", path,
                             coordinate.name);
        }
    }
    return close_file(&file, status);
}

/* The population comes last, so that what is left of each row's sum is 0. */
static const struct {
    size_t variable;
    int sign;
} LEDGER[] = {{SK_VAR_BIRTHS, 1},  {SK_VAR_IMMIGRANTS, 1}, {SK_VAR_INTRODUCED, 1},
              {SK_VAR_DEATHS, -1}, {SK_VAR_EMIGRANTS, -1}, {SK_VAR_POPULATION, -1}};

/* Returns the first row that does not balance, or `rows`. Damaged values may wrap round. */
static int64_t balance(sk_h5 *file, const hid_t *datasets, const sk_series *shape, int64_t rows)
{
    size_t size = sk_box_size(shape->row);
    uint64_t *values = sk_alloc(size, sizeof *values);
    uint64_t *left = sk_alloc(size, sizeof *left);
    int64_t row = 0;
    for (; row < rows; row++) {
        for (size_t entry = 0; entry < SK_COUNT(LEDGER); entry++) {
            sk_h5_read(file, datasets[entry], SK_I64, sk_series_rows(shape, row, 1), values);
            for (size_t i = 0; i < size; i++) {
                left[i] += (uint64_t)LEDGER[entry].sign * values[i];
            }
        }
        uint64_t astray = 0;
        for (size_t i = 0; i < size; i++) {
            astray |= left[i];
            left[i] = values[i];
        }
        if (astray) {
            break;
        }
    }
    free(values);
    free(left);
    return row;
}

sk_status sk_stats_check_ledger(const char *path, const sk_plan *plan, int64_t rows,
                                sk_error *error)
{
    sk_h5 file = sk_h5_open_to_read(path, SK_STATS_FORMAT, error);
    hid_t datasets[SK_COUNT(LEDGER)] = {0};
    bool whole = true;
    for (size_t entry = 0; entry < SK_COUNT(LEDGER); entry++) {
        const char *name = sk_series_at(plan, LEDGER[entry].variable).name;
        whole &= name != NULL;
        datasets[entry] = name ? sk_h5_dataset(&file, name) : 0;
    }
    sk_series shape = sk_series_at(plan, SK_VAR_POPULATION);
    int64_t row = whole ? balance(&file, datasets, &shape, rows) : rows;
    for (size_t entry = 0; entry < SK_COUNT(LEDGER); entry++) {
        sk_h5_done(&file, datasets[entry]);
    }
    sk_status status = SK_OK;
    if (row < rows && !file.failed) {
        status = sk_fail(error, SK_FAILED,
                         "%s is damaged: births, deaths and migrants do not account for "
                         "`population` in row %lld",
                         path, (long long)row);
    }
    return close_file(&file, status);
}
