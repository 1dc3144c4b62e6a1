#include "config/island_columns.h"

#include <ctype.h>
#include <string.h>

#include "base/c_locale.h"

/* In order of preference. */
static const char *const NAMES[] = {"island",     "island name", "island_name", "island.name",
                                    "islandname", "site",        "site name",   "site_name",
                                    "locality",   "location",    "label",       "id"};

/* Its key comes first among its names. Each list ends with NULL. */
typedef struct {
    const char *names[6];
    const char *units[10];
} axis;

/* "Latitude (°S)" is not among these, since its sign is the other. */
static const axis AXES[][2] = {
    {{{"lon", "longitude", "long", "lng", "decimallongitude"},
      {"", "deg", "degrees", "dd", "decimaldegrees", "e", "dege", "degreeseast"}},
     {{"lat", "latitude", "decimallatitude"},
      {"", "deg", "degrees", "dd", "decimaldegrees", "n", "degn", "degreesnorth"}}},
    {{{"x", "easting"}, {"", "m", "km"}}, {{"y", "northing"}, {"", "m", "km"}}},
};

static const axis MAINLAND = {
    {"mainland_distance", "mainlanddistance", "distancetomainland", "distancefrommainland"},
    {"", "km"}};

typedef struct {
    sk_reader *reader;
    const char *file;
    sk_csv *csv;
    int *columns;
} search;

static int *column_of(const search *self, const char *key)
{
    return &self->columns[sk_fields_find(sk_site_fields, key) - sk_site_fields];
}

/* Whether a heading, without its punctuation, is a name and a unit: so also "Latitude (°N)". */
static bool heads_axis(const char *heading, const axis *wanted)
{
    char letters[40] = {0};
    for (size_t count = 0; *heading && count < sizeof letters - 1; heading++) {
        if ((unsigned char)*heading < 0x80 && isalnum((unsigned char)*heading)) {
            letters[count++] = *heading;
        }
    }
    for (const char *const *name = wanted->names; *name; name++) {
        size_t length = strlen(*name);
        for (const char *const *unit = wanted->units; *unit; unit++) {
            if (sk_strncasecmp(letters, *name, length) == 0 &&
                sk_strcasecmp(letters + length, *unit) == 0) {
                return true;
            }
        }
    }
    return false;
}

/* The one column that stands for an axis; -1 if there are none or several. */
static int find_axis(const search *self, const axis *wanted)
{
    int found = *column_of(self, wanted->names[0]);
    if (found >= 0) {
        return found;
    }
    int count = 0;
    for (int column = 0; column < (int)self->csv->column_count; column++) {
        if (heads_axis(self->csv->header.cells[column], wanted)) {
            found = column;
            count++;
        }
    }
    return count == 1 ? found : -1;
}

static bool needs_positions(const search *self)
{
    return self->reader->config->plan.migration.topology == SK_DISTANCE;
}

/* Numbers that nothing may need, under another name than their own, are no reason to refuse a run.
 */
static bool is_sound(const search *self, const char *key, int column)
{
    const sk_field *field = sk_fields_find(sk_site_fields, key);
    for (size_t r = 0; r < self->csv->row_count; r++) {
        const sk_csv_row *row = &self->csv->rows[r];
        double number = 0;
        sk_error unused;
        if (sk_csv_number(self->csv, row, column, &number, &unused) != SK_OK ||
            number < field->low || number > field->high) {
            sk_read_warning(self->reader,
                            "%s:%d: \"%s\" is not a plain number from %g to %g, so the islands "
                            "have no %s",
                            self->file, row->line, row->cells[column], field->low, field->high,
                            strcmp(key, MAINLAND.names[0]) == 0 ? key : "positions");
            return false;
        }
    }
    return true;
}

static sk_status find_positions(const search *self)
{
    int exact[SK_COUNT(AXES)];
    for (size_t i = 0; i < SK_COUNT(AXES); i++) {
        exact[i] = (*column_of(self, AXES[i][0].names[0]) >= 0) +
                   (*column_of(self, AXES[i][1].names[0]) >= 0);
    }
    bool required = needs_positions(self) || exact[0] + exact[1] > 0;
    for (size_t i = 0; i < SK_COUNT(AXES); i++) {
        const axis *pair = AXES[i];
        int first = find_axis(self, &pair[0]);
        int second = find_axis(self, &pair[1]);
        if (first < 0 || second < 0 || exact[!i] > exact[i]) {
            continue;
        }
        if (required ||
            (is_sound(self, pair[0].names[0], first) && is_sound(self, pair[1].names[0], second))) {
            *column_of(self, pair[0].names[0]) = first;
            *column_of(self, pair[1].names[0]) = second;
        }
        return SK_OK;
    }
    if (!required) {
        return SK_OK;
    }
    sk_error *error = self->reader->error;
    sk_error_set(error, SK_BAD_INPUT, "%s columns called lon and lat, or x and y",
                 needs_positions(self) ? "the `distance` topology needs" : "positions need");
    sk_csv_tell_columns(self->csv, &self->csv->header, error);
    error->line = self->csv->header.line;
    return SK_BAD_INPUT;
}

static void find_mainland(const search *self)
{
    int *column = column_of(self, MAINLAND.names[0]);
    int found = find_axis(self, &MAINLAND);
    if (*column < 0 && found >= 0 && is_sound(self, MAINLAND.names[0], found)) {
        *column = found;
    }
}

/* A heading by which to find the header, and in *name that of the islands' names; or NULL. R and
 * pandas write names in a first column with no heading. */
static const char *other_key(const sk_csv *csv, const char **name)
{
    const sk_csv_row *top = sk_csv_widest_top_row(csv);
    for (size_t i = 0; i < SK_COUNT(NAMES); i++) {
        const sk_csv_row *row = sk_csv_top_row_with(csv, NAMES[i]);
        if (row && row <= top) {
            return *name = NAMES[i];
        }
    }
    bool has_corner = top && top + 1 < csv->rows + csv->row_count && csv->column_count > 1 &&
                      !*top->cells[0] && *top->cells[1] && *top[1].cells[0] &&
                      !sk_csv_is_number(top->cells[1]) && !sk_csv_is_number(top[1].cells[0]);
    *name = NULL;
    return has_corner ? top->cells[1] : NULL;
}

typedef sk_status parser(sk_csv *csv, const char *text, const char *key_column, sk_error *error);

/* Leaves the table without a header if it has no column of names. */
static sk_status parse_with(parser *parse, sk_csv *csv, const char *text, int *names,
                            sk_error *error)
{
    const char *name = "name";
    sk_csv_free(csv);
    sk_status status = parse(csv, text, name, error);
    const char *key = status == SK_OK && !csv->header.cells ? other_key(csv, &name) : NULL;
    if (key) {
        sk_csv rows = *csv; /* which may own the key */
        status = parse(csv, text, key, error);
        sk_csv_free(&rows);
    }
    *names = 0;
    return status == SK_OK && name ? sk_csv_column(csv, name, names, error) : status;
}

/* A lone column of names may have spaces in it, so spaces separate only where nothing else does. */
static sk_status find_names(sk_csv *csv, const char *text, int *names, sk_error *error)
{
    sk_status status = parse_with(sk_csv_parse, csv, text, names, error);
    if (!csv->header.cells && sk_csv_is_spaced(text)) {
        status = parse_with(sk_csv_parse_spaced, csv, text, names, error);
    }
    if (status == SK_OK && !csv->header.cells) {
        status = sk_fail(error, SK_BAD_INPUT, "no row has a column called \"name\" or \"island\"");
        sk_csv_tell_columns(csv, sk_csv_widest_top_row(csv), error);
    }
    return status;
}

/* Tables of real islands often give each one's height under this heading. */
static bool names_files(const sk_csv *csv, int column)
{
    for (size_t r = 0; column >= 0 && r < csv->row_count; r++) {
        const char *dot = strrchr(csv->rows[r].cells[column], '.');
        if (dot && isalpha((unsigned char)dot[1]) && isalnum((unsigned char)dot[2])) {
            return true;
        }
    }
    return false;
}

static void note_other_columns(const search *self)
{
    for (int column = 0; column < (int)self->csv->column_count; column++) {
        const char *heading = self->csv->header.cells[column];
        bool used = !*heading;
        for (size_t i = 0; sk_site_fields[i].name; i++) {
            used |= self->columns[i] == column;
        }
        if (!used) {
            sk_read_note(self->reader, "%s: the column \"%s\" is not used", self->file, heading);
        }
    }
}

sk_status sk_find_island_columns(sk_reader *reader, const char *file, const char *text, sk_csv *csv,
                                 int *columns)
{
    search self = {reader, file, csv, columns};
    int names = -1;
    sk_status status = find_names(csv, text, &names, reader->error);
    for (size_t i = 0; status == SK_OK && sk_site_fields[i].name; i++) {
        status = sk_csv_column(csv, sk_site_fields[i].name, &columns[i], reader->error);
    }
    *column_of(&self, "name") = names;
    if (status != SK_OK || find_positions(&self) != SK_OK) {
        return reader->error->status;
    }
    find_mainland(&self);
    int *elevation = column_of(&self, "elevation");
    *elevation = names_files(csv, *elevation) ? *elevation : -1;
    note_other_columns(&self);
    return SK_OK;
}
