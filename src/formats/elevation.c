#include "formats/elevation.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/c_locale.h"
#include "formats/text.h"

enum { LONGEST_WORD = 400 }; /* the lowest double, written out in full, fits */

enum { NCOLS, NROWS, NODATA };
static const char *const KEYS[] = {"ncols",     "nrows",     "nodata_value", "xllcorner",
                                   "yllcorner", "xllcenter", "yllcenter",    "cellsize",
                                   "dx",        "dy"};

typedef struct {
    const char *at;
    int line;
    char word[LONGEST_WORD + 1];
    sk_error *error;
    double header[SK_COUNT(KEYS)];
    bool given[SK_COUNT(KEYS)];
    sk_buffer heights; /* of float */
    /* The first line with a decimal point among the heights; with a comma; and whether some comma
     * cannot be a separator of thousands. */
    int point_line, comma_line;
    bool comma_is_decimal;
    /* The lines of heights: how many, and the first that does not hold `ncols`. */
    size_t rows, odd_length;
    int odd_line;
} scanner;

#define fail_at(self, where, ...)                                                                  \
    (sk_error_set((self)->error, SK_BAD_INPUT, __VA_ARGS__), (self)->error->line = (where),        \
     SK_BAD_INPUT)
#define fail(self, ...) fail_at(self, (self)->line, __VA_ARGS__)

/* The bytes of a space, a tab or a no-break space; or 0. */
static size_t space_length(const char *at)
{
    return *at == ' ' || *at == '\t' ? 1 : (at[0] == '\xc2' && at[1] == '\xa0' ? 2 : 0);
}

/* Takes the next word on this line, if there is one. A typeset minus becomes a plain one. */
static bool take_word(scanner *self)
{
    while (space_length(self->at) > 0) {
        self->at += space_length(self->at);
    }
    size_t length = 0;
    if (strncmp(self->at, "\xe2\x88\x92", 3) == 0) {
        self->word[length++] = '-';
        self->at += 3;
    }
    for (; *self->at && *self->at != '\n' && space_length(self->at) == 0; self->at++) {
        self->word[length] = *self->at;
        length += length < LONGEST_WORD;
    }
    self->word[length] = '\0';
    return length > 0;
}

/* Most grids hold whole metres, which need no strtod. */
static bool read_whole(const char *word, double *value)
{
    const char *digits = word + (*word == '-');
    int32_t whole = 0;
    int count = 0;
    for (; count < 9 && digits[count] >= '0' && digits[count] <= '9'; count++) {
        whole = 10 * whole + (digits[count] - '0');
    }
    *value = digits == word ? whole : -whole;
    return count > 0 && !digits[count];
}

static bool means_no_data(const char *word)
{
    static const char *const words[] = {"nan", "-nan", "na"};
    for (size_t i = 0; i < SK_COUNT(words); i++) {
        if (sk_strcasecmp(word, words[i]) == 0) {
            return true;
        }
    }
    return false;
}

static bool could_separate_thousands(const char *word, const char *comma)
{
    const char *digits = word + (*word == '-' || *word == '+');
    return *digits != '0' && comma > digits && comma - digits <= 3 && strlen(comma + 1) == 3;
}

/* Some programs write the decimal comma of their locale. */
static bool read_number(scanner *self, double *value)
{
    char *comma = strchr(self->word, ',');
    if (!comma) {
        *value = NAN;
        return sk_text_to_number(self->word, value) || means_no_data(self->word);
    }
    *comma = '.';
    bool read = comma[1] && sk_text_to_number(self->word, value);
    *comma = ',';
    self->comma_is_decimal |= read && !could_separate_thousands(self->word, comma);
    return read;
}

static int find_key(const char *word)
{
    for (int key = 0; key < (int)SK_COUNT(KEYS); key++) {
        if (sk_strcasecmp(word, KEYS[key]) == 0) {
            return key;
        }
    }
    return -1;
}

/* As in "ncols,5,,," from a spreadsheet, or "ncols=5". */
static bool joins_key(const char *word)
{
    size_t length = strcspn(word, ",;=:");
    for (size_t key = 0; key < SK_COUNT(KEYS); key++) {
        if (strlen(KEYS[key]) == length && sk_strncasecmp(word, KEYS[key], length) == 0) {
            return true;
        }
    }
    return false;
}

static sk_status read_setting(scanner *self, int key)
{
    double *value = &self->header[key];
    if (self->given[key]) {
        return fail(self, "%s is given twice", KEYS[key]);
    }
    self->given[key] = true;
    if (!take_word(self) || !read_number(self, value) || take_word(self)) {
        return fail(self, "expected one plain number after %s, but found \"%.40s\"", KEYS[key],
                    self->word);
    }
    if (key <= NROWS && !(*value >= 1 && *value <= SK_LONGEST_SIDE && *value == floor(*value))) {
        return fail(self, "%s: a grid can have 1 to %d cells a side, not %g", KEYS[key],
                    SK_LONGEST_SIDE, *value);
    }
    return SK_OK;
}

/* The lowest float often marks no data, with other digits in the header than in the rows. */
static bool is_no_data(const scanner *self, double value)
{
    double mark = self->header[NODATA];
    return isnan(value) ||
           (fabs(mark) > 1e30 ? fabs(value) > 1e30 : fabs(value - mark) <= 1e-7 * fabs(mark));
}

static sk_status read_height(scanner *self, size_t column)
{
    double value = 0;
    if (!read_whole(self->word, &value)) {
        if (!read_number(self, &value)) {
            return fail(self, "column %zu: expected a height in metres, not \"%.40s\"%s", column,
                        self->word,
                        strpbrk(self->word, ",;") ? "; separate heights with spaces" : "");
        }
        int *first = strchr(self->word, ',') ? &self->comma_line : &self->point_line;
        *first = *first == 0 && strpbrk(self->word, ",.") ? self->line : *first;
    }
    bool missing = is_no_data(self, value);
    if (!missing && fabs(value) > SK_GREATEST_HEIGHT) {
        return fail(self,
                    "column %zu: %.40s is not within %d metres of 0; if it marks no data, give it "
                    "as NODATA_value",
                    column, self->word, SK_GREATEST_HEIGHT);
    }
    float height = missing ? SK_NO_ELEVATION : (float)value + 0; /* which makes -0 plain 0 */
    sk_buffer_add(&self->heights, &height, sizeof height);
    return SK_OK;
}

static sk_status read_row(scanner *self)
{
    size_t length = 0;
    do {
        if (read_height(self, ++length) != SK_OK) {
            return SK_BAD_INPUT;
        }
    } while (take_word(self));
    self->rows++;
    if (self->odd_line == 0 && (double)length != self->header[NCOLS]) {
        self->odd_line = self->line;
        self->odd_length = length;
    }
    return SK_OK;
}

static sk_status read_line(scanner *self)
{
    if (!take_word(self) || *self->word == '#' || strncmp(self->word, "//", 2) == 0) {
        return SK_OK;
    }
    int key = self->rows == 0 ? find_key(self->word) : -1;
    if (key >= 0) {
        return read_setting(self, key);
    }
    if (self->rows == 0 && joins_key(self->word)) {
        return fail(self,
                    "separate keys and numbers with spaces, and nothing else, unlike \"%.40s\"",
                    self->word);
    }
    if (!self->given[NCOLS] || !self->given[NROWS]) {
        return fail(self,
                    "expected %s, as in the header of an ESRI ASCII grid, not \"%.40s\"; `skerry "
                    "geography` converts other rasters",
                    KEYS[self->given[NCOLS] ? NROWS : NCOLS], self->word);
    }
    return read_row(self);
}

/* The format lets lines break anywhere. But as many lines as there are rows must be those rows, and
 * lines of `nrows` heights are more likely a header with its sides swapped. */
static sk_status check_shape(scanner *self)
{
    size_t width = (size_t)self->header[NCOLS];
    size_t height = (size_t)self->header[NROWS];
    size_t count = self->heights.size / sizeof(float);
    if (count == 0) {
        return fail_at(self, 0, "the grid has no heights");
    }
    bool swapped = height > 1 && self->rows == width && self->odd_length == height;
    if (self->odd_line > 0 && (self->rows == height || swapped)) {
        return fail_at(self, self->odd_line, "this row has %zu heights, but ncols is %zu",
                       self->odd_length, width);
    }
    if (count != width * height) {
        return fail_at(
            self, self->odd_line,
            "the grid has %zu heights on %zu lines, but ncols %zu and nrows %zu make %zu", count,
            self->rows, width, height, width * height);
    }
    return SK_OK;
}

static sk_status check_marks(scanner *self)
{
    if (self->comma_line > 0 && self->point_line > 0) {
        return fail_at(self, self->comma_line,
                       "a height here has a comma, but one on line %d has a decimal point",
                       self->point_line);
    }
    if (self->comma_line > 0 && !self->comma_is_decimal) {
        return fail_at(self, self->comma_line,
                       "a comma here could mark decimals or thousands; write a decimal point, and "
                       "no separator of thousands");
    }
    return SK_OK;
}

static sk_status scan(scanner *self)
{
    for (; *self->at; self->line++) {
        if (read_line(self) != SK_OK) {
            return SK_BAD_INPUT;
        }
        self->at += strcspn(self->at, "\n");
        self->at += *self->at == '\n';
    }
    return check_shape(self) == SK_OK ? check_marks(self) : SK_BAD_INPUT;
}

sk_status sk_elevation_parse(sk_map *map, const char *text, sk_error *error)
{
    scanner self = {text, 1, .error = error, .header[NODATA] = -9999};
    *map = (sk_map){0};
    if (scan(&self) != SK_OK) {
        sk_buffer_free(&self.heights);
        return SK_BAD_INPUT;
    }
    size_t cells = self.heights.size / sizeof(float);
    *map = (sk_map){(int32_t)self.header[NCOLS], (int32_t)self.header[NROWS], sk_alloc(cells, 1),
                    .elevation = sk_resize(self.heights.data, cells, sizeof(float)),
                    .rock_line = SK_NO_ROCK_LINE};
    for (size_t cell = 0; cell < cells; cell++) {
        map->ground[cell] = map->elevation[cell] == SK_NO_ELEVATION ? SK_MAP_WATER : 0;
    }
    map->land = sk_map_land(map);
    if (map->land == 0) {
        sk_map_free(map);
        return sk_fail(error, SK_BAD_INPUT, "every cell of the grid is marked as having no data");
    }
    return SK_OK;
}
