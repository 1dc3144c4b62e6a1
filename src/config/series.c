/* Reads an event's `series`: the stretch of a table that a key follows, and its scale in ticks. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/c_locale.h"
#include "config/reader.h"
#include "config/series_table.h"
#include "formats/text.h"

enum { LINEAR, STEPS };
enum { REFUSE, BRIDGE };

static const char *const BETWEEN[] = {"linear", "steps", NULL};
static const char *const GAPS[] = {"refuse", "bridge", NULL};

typedef struct {
    cJSON *file, *time, *column;
    const char *set;
    double from, to, ticks_per_unit, scale, offset;
    int32_t between, gaps;
} series_settings;

const sk_field sk_series_fields[] = {
    {SK_FIELD(series_settings, file, SK_JSON), NULL, "A table with a row for each time."},
    {SK_FIELD(series_settings, set, SK_TEXT), NULL, "The path of the live key that follows it."},
    {SK_FIELD(series_settings, time, SK_JSON), NULL,
     "The heading of the times, or their column's number, from 1. By default the first column with "
     "a heading such as time, year or age, or else the first of all."},
    {SK_FIELD(series_settings, column, SK_JSON), NULL,
     "The heading or number of the values. By default the first other column."},
    {SK_FIELD(series_settings, from, SK_REAL), NULL,
     "The time that falls at the event's `at`. By default the earliest that has a value.", -1e15,
     1e15, "the table's unit of time"},
    {SK_FIELD(series_settings, to, SK_REAL), NULL,
     "The time at which it ends, which is less than `from` for ages. By default the latest that "
     "has a value.",
     -1e15, 1e15, "the table's unit of time"},
    {SK_FIELD(series_settings, ticks_per_unit, SK_REAL), "1",
     "How long one unit of the table's time lasts.", 1e-12, 1e12, "ticks"},
    {SK_FIELD(series_settings, scale, SK_REAL), "1", "Each value is multiplied by this.", -1e15,
     1e15},
    {SK_FIELD(series_settings, offset, SK_REAL), "0", "This is then added to it.", -1e15, 1e15},
    {SK_FIELD(series_settings, between, SK_CHOICE), NULL,
     "Whether the key moves in a straight line between rows, or holds until the next. By default "
     "`linear` for a number.",
     .choices = BETWEEN},
    {SK_FIELD(series_settings, gaps, SK_CHOICE), "\"refuse\"",
     "What to do about rows without a value between `from` and `to`.", .choices = GAPS},
    {0}};

typedef struct {
    sk_reader *reader;
    series_settings given;
    const char *path, *file;
    const sk_field *field; /* that is set */
    sk_series_table table;
    size_t first, last; /* the rows in use, which both have values */
} draft;

static bool is_numeric(const sk_field *field)
{
    return field->type == SK_INT || field->type == SK_REAL;
}

static sk_json_description values_name(const draft *self)
{
    return sk_series_table_name(&self->table, self->table.value_column);
}

static sk_status at_row(const draft *self, size_t row)
{
    self->reader->error->line = self->table.csv.rows[row].line;
    return SK_BAD_INPUT;
}

/* A column may start late or end early, as where one table holds records of several lengths. */
static sk_status find_values(draft *self)
{
    const sk_series_table *table = &self->table;
    self->last = table->csv.row_count - 1;
    while (self->first <= self->last && sk_series_table_lacks(table, self->first)) {
        self->first++;
    }
    if (self->first > self->last) {
        return sk_fail(self->reader->error, SK_BAD_INPUT, "%s has no values",
                       values_name(self).text);
    }
    while (sk_series_table_lacks(table, self->last)) {
        self->last--;
    }
    return SK_OK;
}

/* A missing first value would otherwise move the whole curve in time, unseen. */
static void warn_of_missing_ends(const draft *self, bool ages)
{
    const sk_series_table *table = &self->table;
    const size_t rows[] = {self->first, self->last};
    const size_t ends[] = {0, table->csv.row_count - 1};
    for (int side = 0; side < 2; side++) {
        bool is_start = (table->falls != ages) == side;
        if (rows[side] != ends[side] && isnan(is_start ? self->given.from : self->given.to)) {
            sk_read_warning(
                self->reader,
                "%s: %s of %s has no value for the time %s, so the series %s at %s; "
                "giving \"%s\" accepts this",
                self->path, values_name(self).text, self->file,
                sk_text_of_double(table->times[ends[side]]).text, is_start ? "starts" : "ends",
                sk_text_of_double(table->times[rows[side]]).text, is_start ? "from" : "to");
        }
    }
}

static sk_status choose_stretch(draft *self)
{
    series_settings *given = &self->given;
    const sk_series_table *table = &self->table;
    double least = fmin(table->times[self->first], table->times[self->last]);
    double greatest = fmax(table->times[self->first], table->times[self->last]);
    bool ages = sk_series_table_has_ages(table);
    if (table->falls && !ages && (isnan(given->from) || isnan(given->to))) {
        return sk_fail(self->reader->error, SK_BAD_INPUT,
                       "the times fall from %s to %s, so say which way they run, with \"from\" and "
                       "\"to\"",
                       sk_text_of_double(greatest).text, sk_text_of_double(least).text);
    }
    warn_of_missing_ends(self, ages);
    given->from = isnan(given->from) ? (ages ? greatest : least) : given->from;
    given->to = isnan(given->to) ? (ages ? least : greatest) : given->to;
    if (fmin(given->from, given->to) < least || fmax(given->from, given->to) > greatest) {
        return sk_fail(self->reader->error, SK_BAD_INPUT,
                       "the series is to run from %s to %s, but %s has values only for times from "
                       "%s to %s",
                       sk_text_of_double(given->from).text, sk_text_of_double(given->to).text,
                       values_name(self).text, sk_text_of_double(least).text,
                       sk_text_of_double(greatest).text);
    }
    return SK_OK;
}

/* Keeps the rows within the stretch, and the nearest at or beyond each of its ends. */
static void narrow_to_stretch(draft *self)
{
    const sk_series_table *table = &self->table;
    double sign = table->falls ? -1 : 1;
    double start = fmin(sign * self->given.from, sign * self->given.to);
    double end = fmax(sign * self->given.from, sign * self->given.to);
    for (size_t r = self->first; r <= self->last; r++) {
        if (!sk_series_table_lacks(table, r)) {
            self->first = sign * table->times[r] <= start ? r : self->first;
            self->last = sign * table->times[r] >= end ? r : self->last;
        }
    }
}

static sk_status refuse_gap(const draft *self)
{
    const sk_series_table *table = &self->table;
    for (size_t r = self->first; r < self->last; r++) {
        if (sk_series_table_lacks(table, r)) {
            sk_error_set(self->reader->error, SK_BAD_INPUT,
                         "there is a gap: %s has no value for the time %s; fill it, leave it "
                         "outside \"from\" and \"to\", or add \"gaps\": \"bridge\"",
                         values_name(self).text, sk_text_of_double(table->times[r]).text);
            return at_row(self, r);
        }
    }
    return SK_OK;
}

/* Many records are uneven by nature, so only one that is otherwise even has lost rows. */
static void warn_of_lost_rows(const draft *self)
{
    const double *times = self->table.times;
    double usual = INFINITY;
    for (size_t r = self->first; r < self->last; r++) {
        usual = fmin(usual, fabs(times[r + 1] - times[r]));
    }
    size_t even = 0;
    size_t gap = 0;
    for (size_t r = self->last; r > self->first; r--) {
        double step = fabs(times[r] - times[r - 1]);
        even += step < 1.01 * usual;
        gap = step > 1.9 * usual ? r : gap;
    }
    if (gap > 0 && 4 * even >= 3 * (self->last - self->first)) {
        sk_read_warning(self->reader,
                        "%s: %s:%d: there is a gap between the times %s and %s, where most rows "
                        "are %g apart; \"gaps\": \"bridge\" accepts it",
                        self->path, self->file, self->table.csv.rows[gap].line,
                        sk_text_of_double(times[gap - 1]).text, sk_text_of_double(times[gap]).text,
                        usual);
    }
}

/* Such a number is in range for the sea, and would lay its floor bare. */
static void warn_of_stand_in(const draft *self)
{
    for (size_t r = self->first; r <= self->last; r++) {
        const sk_csv_row *row = &self->table.csv.rows[r];
        const char *cell = row->cells[self->table.value_column];
        if (strncmp(cell, "-999", 4) == 0 && cell[strspn(cell, "-9.,0")] == '\0' &&
            !sk_series_table_lacks(&self->table, r)) {
            sk_read_warning(self->reader,
                            "%s: %s:%d: %s is taken as a value; if it means none, start the file "
                            "with the line \"# Missing value: %s\"",
                            self->path, self->file, row->line, cell, cell);
            return;
        }
    }
}

static sk_status read_word(const draft *self, size_t r, double *value)
{
    static const char *const flags[] = {"false", "true", "0", "1", NULL};
    const char *cell = self->table.csv.rows[r].cells[self->table.value_column];
    bool is_flag = self->field->type == SK_FLAG;
    const char *const *words = is_flag ? flags : self->field->choices;
    size_t count = 0;
    for (; words[count]; count++) {
        if (sk_strcasecmp(cell, words[count]) == 0) {
            *value = (double)(is_flag ? count % 2 : count);
            return SK_OK;
        }
    }
    sk_error_set(self->reader->error, SK_BAD_INPUT, "%s cannot be \"%.60s\"", self->given.set,
                 cell);
    sk_error_suggest(self->reader->error, cell, words, count);
    return at_row(self, r);
}

static sk_status read_number(const draft *self, size_t r, double *value)
{
    const sk_csv *csv = &self->table.csv;
    const sk_field *field = self->field;
    sk_error *error = self->reader->error;
    if (sk_csv_number(csv, &csv->rows[r], self->table.value_column, value, error) != SK_OK) {
        return error->status;
    }
    *value = self->given.offset + self->given.scale * *value + 0.0; /* -0 and 0 are one setting */
    if (*value < field->low || *value > field->high) {
        sk_error_set(error, SK_BAD_INPUT, "this would make %s %s, but it must be from %s to %s",
                     self->given.set, sk_text_of_double(*value).text,
                     sk_text_of_double(field->low).text, sk_text_of_double(field->high).text);
        return at_row(self, r);
    }
    return SK_OK;
}

/* At ten ticks a unit, 0.7 is to be tick 7, and not a hair after it. */
static double ticks_after_start(const series_settings *given, double time)
{
    double ticks =
        (given->to < given->from ? given->from - time : time - given->from) * given->ticks_per_unit;
    double whole = floor(ticks + 0.5);
    return fabs(ticks - whole) < 1e-6 ? whole : ticks;
}

static sk_status read_points(const draft *self, sk_curve *series)
{
    const series_settings *given = &self->given;
    size_t rows = self->last - self->first + 1;
    sk_curve_point *points = sk_arena_alloc(&self->reader->config->arena, rows, sizeof *points);
    *series = (sk_curve){points, 0, ticks_after_start(given, given->to), given->between == STEPS};
    bool upward = self->table.falls != (given->to < given->from);
    for (size_t i = 0; i < rows; i++) {
        size_t r = upward ? self->last - i : self->first + i;
        if (sk_series_table_lacks(&self->table, r)) {
            continue;
        }
        sk_curve_point *point = &points[series->count++];
        point->time = ticks_after_start(given, self->table.times[r]);
        if ((is_numeric(self->field) ? read_number : read_word)(self, r, &point->value) != SK_OK) {
            return SK_BAD_INPUT;
        }
    }
    return SK_OK;
}

static void tell(const draft *self, const sk_event *event)
{
    const sk_series_table *table = &self->table;
    const series_settings *given = &self->given;
    sk_read_note(self->reader,
                 "%s: %s follows %s of %s, from the time %s at tick %d to %s at tick %.0f",
                 self->path, given->set, values_name(self).text, self->file,
                 sk_text_of_double(given->from).text, event->at, sk_text_of_double(given->to).text,
                 event->at + ceil(event->series->end));
    if (!given->column && table->width > table->first_column + 2U) {
        sk_read_warning(self->reader,
                        "%s: %s has several columns of values, and %s is taken; \"column\" chooses",
                        self->path, self->file, values_name(self).text);
    }
}

static sk_status read_table(draft *self, const char *text, sk_curve *series)
{
    if (sk_series_table_read(&self->table, text, self->given.time, self->given.column,
                             self->reader->error) != SK_OK ||
        find_values(self) != SK_OK || choose_stretch(self) != SK_OK) {
        return SK_BAD_INPUT;
    }
    narrow_to_stretch(self);
    if (self->given.gaps == REFUSE) {
        if (refuse_gap(self) != SK_OK) {
            return SK_BAD_INPUT;
        }
        warn_of_lost_rows(self);
    }
    warn_of_stand_in(self);
    int line = sk_csv_failed_formula_line(text);
    if (line > 0) {
        sk_read_warning(self->reader, SK_FAILED_FORMULA_NOTE, self->file, line);
    }
    return read_points(self, series);
}

static sk_status read_file(draft *self, sk_event *event)
{
    sk_reader *reader = self->reader;
    sk_path here = sk_path_join(self->path, "file");
    sk_input *input = NULL;
    if (sk_read_input(reader, self->given.file, here.text, &input) != SK_OK) {
        return reader->error->status;
    }
    self->file = input->path;
    sk_curve *series = sk_arena_alloc(&reader->config->arena, 1, sizeof *series);
    event->series = series;
    const char *text = NULL;
    if (sk_read_text(reader, self->file, &input->bytes, &text) != SK_OK ||
        read_table(self, text, series) != SK_OK) {
        sk_error_locate(reader->error, self->file);
        return sk_read_blame(reader, self->given.file, here.text);
    }
    tell(self, event);
    return SK_OK;
}

static sk_status read_key(draft *self, cJSON *node, sk_event *event)
{
    sk_reader *reader = self->reader;
    series_settings *given = &self->given;
    if (!given->file || !given->set) {
        return sk_json_fail(reader->error, node,
                            "%s: needs a \"file\", and the key to \"set\" from it", self->path);
    }
    if (sk_read_driven_key(reader, given->set, event, &self->field) != SK_OK) {
        return sk_read_blame(reader, sk_json_get(node, "set"),
                             sk_path_join(self->path, "set").text);
    }
    if (!is_numeric(self->field) &&
        (given->between == LINEAR || given->scale != 1 || given->offset != 0)) {
        return sk_json_fail(reader->error, node,
                            "%s: %s is not a number, so it can only change in steps, with no scale "
                            "or offset",
                            self->path, given->set);
    }
    given->between = given->between >= 0       ? given->between
                     : is_numeric(self->field) ? LINEAR
                                               : STEPS;
    return SK_OK;
}

/* What the table decided goes into the resolved config, in the order of its fields. */
static sk_status resolve(draft *self, cJSON *node)
{
    sk_json_put(node, "from", sk_json_number(self->given.from));
    sk_json_put(node, "to", sk_json_number(self->given.to));
    sk_json_put(node, "between", sk_json_text(BETWEEN[self->given.between]));
    return sk_read_fields(self->reader, sk_series_fields, node, &self->given, self->path);
}

sk_status sk_read_series(sk_reader *reader, cJSON *node, const char *path, sk_event *event)
{
    draft self = {reader, {.from = NAN, .to = NAN, .between = -1}, path};
    if (sk_read_fields(reader, sk_series_fields, node, &self.given, path) != SK_OK ||
        read_key(&self, node, event) != SK_OK) {
        return reader->error->status;
    }
    sk_status status = read_file(&self, event);
    sk_series_table_free(&self.table);
    if (status != SK_OK) {
        return status;
    }
    event->until = (int32_t)fmin(event->until, event->at + ceil(event->series->end));
    return resolve(&self, node);
}
