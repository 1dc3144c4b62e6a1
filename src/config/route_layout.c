/* Finds the numbers of a route matrix among its title, headings and other columns, and the island
 * that each row and column stands for. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/c_locale.h"
#include "config/island_names.h"
#include "config/route_file.h"
#include "formats/text.h"

typedef enum { COLUMNS, ROWS } side;

static size_t width_of(const sk_csv *csv, const sk_csv_row *row)
{
    size_t width = csv->column_count;
    while (width > 0 && !*row->cells[width - 1]) {
        width--;
    }
    return width;
}

static bool names_island(const sk_route_file *file, const char *cell)
{
    uint32_t island = 0;
    return *cell && sk_island_lookup(file->plan, cell, &island);
}

static bool has_names(const sk_route_file *file, const sk_route_matrix *grid, int column)
{
    double number = 0;
    const char *cell = grid->rows[0].cells[column];
    return !sk_text_to_number(cell, &number) && names_island(file, cell);
}

/* A heading that names all the islands says where the numbers are, among any other columns. */
static bool follow_heading(sk_route_file *file, sk_route_matrix *grid)
{
    size_t islands = file->plan->model.island_count;
    size_t found = 0;
    int labels = -1;
    for (int column = 0; column < (int)file->csv.column_count; column++) {
        if (names_island(file, grid->heading->cells[column])) {
            if (found == islands || has_names(file, grid, column)) {
                return false;
            }
            grid->columns[found++] = column;
        } else if (labels < 0 && has_names(file, grid, column)) {
            labels = column;
        }
    }
    if (found < islands || (labels < 0 && width_of(&file->csv, grid->heading) == islands)) {
        return false;
    }
    grid->labels = labels < 0 && grid->columns[0] > 0 ? 0 : labels;
    for (int column = 0; column < (int)file->csv.column_count; column++) {
        const char *name = grid->heading->cells[column];
        if (column != grid->labels && !names_island(file, name)) {
            sk_route_note_column(file, name);
        }
    }
    return true;
}

static sk_status find_numbers(sk_route_file *file, sk_route_matrix *grid)
{
    const sk_csv *csv = &file->csv;
    size_t islands = file->plan->model.island_count;
    size_t first = 0;
    while (islands > 1 && csv->row_count - first > islands &&
           width_of(csv, &csv->rows[first]) <= 1) {
        first++; /* a title */
    }
    size_t rows = csv->row_count - first;
    size_t width = csv->column_count;
    grid->heading = rows == islands + 1 ? &csv->rows[first] : NULL;
    grid->rows = &csv->rows[first + (grid->heading != NULL)];
    grid->columns = sk_arena_alloc(&file->csv.arena, islands, sizeof *grid->columns);
    if (grid->heading && follow_heading(file, grid)) {
        return SK_OK;
    }
    if ((rows != islands && rows != islands + 1) || (width != islands && width != islands + 1)) {
        sk_error_set(file->error, SK_BAD_INPUT,
                     "expected a header with the columns \"from\" and \"to\", or a matrix of %zu "
                     "by %zu weights, not %zu rows of %zu cells",
                     islands, islands, rows, width);
        sk_csv_tell_columns(csv, sk_csv_widest_top_row(csv), file->error);
        return SK_BAD_INPUT;
    }
    grid->labels = width > islands ? 0 : -1;
    for (size_t i = 0; i < islands; i++) {
        grid->columns[i] = (int)(width - islands + i);
    }
    return SK_OK;
}

/* The number in a heading that R, MATLAB or a spreadsheet gives to what has no name; or -1. */
static long ordinal_of(const char *cell)
{
    static const char *const forms[][2] = {{"V", ""},      {"X", ""},   {"Var", ""},
                                           {"Column", ""}, {"[,", "]"}, {"[", ",]"}};
    double number = 0;
    if (sk_text_to_number(cell, &number)) {
        return number >= 0 && number <= SK_MOST_ISLANDS && number == floor(number) ? (long)number
                                                                                   : -1;
    }
    for (size_t i = 0; i < SK_COUNT(forms); i++) {
        size_t start = strlen(forms[i][0]);
        if (sk_strncasecmp(cell, forms[i][0], start) == 0) {
            size_t digits = strspn(cell + start, "0123456789");
            if (digits > 0 && strcmp(cell + start + digits, forms[i][1]) == 0) {
                return strtol(cell + start, NULL, 10);
            }
        }
    }
    return -1;
}

typedef struct {
    const sk_csv_row *row;
    int column;
} place;

static place label_of(const sk_route_file *file, const sk_route_matrix *grid, side of, uint32_t i)
{
    /* R leaves out the corner cell. */
    int shift = of == COLUMNS && grid->labels == 0 &&
                width_of(&file->csv, grid->heading) <= file->plan->model.island_count;
    return of == ROWS ? (place){&grid->rows[i], grid->labels}
                      : (place){grid->heading, grid->columns[i] - shift};
}

/* Whether the labels count from 1 to the number of islands, and none is an island's own name. A
 * number in the corner would rather be the start of a larger matrix. */
static bool counts_from_one(const sk_route_file *file, const sk_route_matrix *grid, side of)
{
    uint32_t islands = file->plan->model.island_count;
    if (grid->heading && width_of(&file->csv, grid->heading) > islands &&
        sk_csv_is_number(grid->heading->cells[0])) {
        return false;
    }
    bool ends = false;
    for (uint32_t i = 0; i < islands; i++) {
        place label = label_of(file, grid, of, i);
        const char *cell = label.row->cells[label.column];
        long ordinal = ordinal_of(cell);
        if (ordinal < 1 || ordinal > islands || sk_island_called(file->plan, cell)) {
            return false;
        }
        ends |= ordinal == islands;
    }
    return ends;
}

/* Sets order[i] to the island of each row or column, which may come only once. */
static sk_status read_order(sk_route_file *file, const sk_route_matrix *grid, side of,
                            uint32_t *order)
{
    uint32_t islands = file->plan->model.island_count;
    bool *seen = sk_arena_alloc(&file->csv.arena, islands, sizeof *seen);
    bool counted = counts_from_one(file, grid, of);
    for (uint32_t i = 0; i < islands; i++) {
        place label = label_of(file, grid, of, i);
        if (counted) {
            order[i] = (uint32_t)ordinal_of(label.row->cells[label.column]) - 1;
        } else if (sk_route_read_island(file, label.row, label.column, &order[i]) != SK_OK) {
            return file->error->status;
        }
        if (seen[order[i]]) {
            return sk_route_fail(file, label.row,
                                 "%s names two %s of the matrix; a list of routes needs the header "
                                 "from,to,weight",
                                 file->plan->sites[order[i]].name, of == ROWS ? "rows" : "columns");
        }
        seen[order[i]] = true;
    }
    return SK_OK;
}

static bool is_only_numbered(const sk_route_file *file, const sk_route_matrix *grid, side of)
{
    const uint32_t *order = of == ROWS ? grid->sources : grid->destinations;
    for (uint32_t i = 0; i < file->plan->model.island_count; i++) {
        place label = label_of(file, grid, of, i);
        if (order[i] != i || sk_island_called(file->plan, label.row->cells[label.column])) {
            return false;
        }
    }
    return true;
}

/* R and pandas number a side that has no names, whatever order the other side is in. */
static sk_status doubt_numbered_side(sk_route_file *file, const sk_route_matrix *grid)
{
    static const char doubt[] = "its %s are only numbered, but its %s are not in the islands' "
                                "order, so the two may not match; name both";
    static const char *const sides[] = {"columns", "rows"};
    size_t size = file->plan->model.island_count * sizeof *grid->sources;
    side of = is_only_numbered(file, grid, ROWS) ? ROWS : COLUMNS;
    if (memcmp(grid->sources, grid->destinations, size) == 0 || !is_only_numbered(file, grid, of)) {
        return SK_OK;
    }
    sk_status status = sk_route_fail(file, grid->heading, doubt, sides[of], sides[!of]);
    if (counts_from_one(file, grid, of)) {
        return status;
    }
    sk_read_warning(file->reader, "%s: %s", file->name, file->error->message);
    return SK_OK;
}

/* Where only one side is named, the other is in the same order. */
static sk_status read_orders(sk_route_file *file, sk_route_matrix *grid)
{
    uint32_t islands = file->plan->model.island_count;
    bool both = grid->heading && grid->labels >= 0;
    grid->sources = sk_arena_alloc(&file->csv.arena, islands, sizeof(uint32_t));
    grid->destinations =
        both ? sk_arena_alloc(&file->csv.arena, islands, sizeof(uint32_t)) : grid->sources;
    for (uint32_t i = 0; i < islands; i++) {
        grid->sources[i] = i;
    }
    if ((grid->heading && read_order(file, grid, COLUMNS, grid->destinations) != SK_OK) ||
        (grid->labels >= 0 && read_order(file, grid, ROWS, grid->sources) != SK_OK)) {
        return file->error->status;
    }
    return both ? doubt_numbered_side(file, grid) : SK_OK;
}

/* Whether the first row and column, past a corner with no number, both count up from 0 or from 1.
 */
static bool has_numbered_edges(const sk_route_matrix *grid, uint32_t size)
{
    if (size < 3 || sk_csv_is_number(grid->rows[0].cells[0])) {
        return false;
    }
    long first = ordinal_of(grid->rows[0].cells[1]);
    bool counts = first == 0 || first == 1;
    for (uint32_t i = 1; counts && i < size; i++) {
        counts = ordinal_of(grid->rows[0].cells[i]) == first + i - 1 &&
                 ordinal_of(grid->rows[i].cells[0]) == first + i - 1;
    }
    return counts;
}

/* A headed matrix has the shape of a bare one for one island more. Only a diagonal that is all like
 * the corner leaves room for doubt. */
static sk_status doubt_bare_matrix(sk_route_file *file, const sk_route_matrix *grid)
{
    uint32_t islands = file->plan->model.island_count;
    if (!has_numbered_edges(grid, islands)) {
        return SK_OK;
    }
    bool plain = false;
    for (uint32_t i = 1; i < islands; i++) {
        plain |= strcmp(grid->rows[i].cells[i], grid->rows[0].cells[0]) != 0;
    }
    sk_status status = sk_route_fail(
        file, &grid->rows[0],
        "the first row and column %s the headings of a matrix for %u islands, but there are %u",
        plain ? "are" : "may be", islands - 1, islands);
    if (plain && !file->stored) {
        sk_error_append(file->error, "; mend the file, or the number of islands");
        return status;
    }
    sk_read_warning(file->reader, "%s: %s, so they are read as routes", file->name,
                    file->error->message);
    return SK_OK;
}

/* And a bare matrix has the shape of a headed one for one island fewer. */
static void doubt_heading(sk_route_file *file, const sk_route_matrix *grid)
{
    uint32_t islands = file->plan->model.island_count;
    bool numbers = file->csv.column_count == islands + 1;
    for (uint32_t i = 0; numbers && i <= islands; i++) {
        numbers = sk_csv_is_number(grid->heading->cells[i]);
    }
    if (numbers) {
        sk_read_warning(file->reader,
                        "%s: this may be a matrix for %u islands, but there are %u, so its first "
                        "row is read as headings",
                        file->name, islands + 1, islands);
    }
}

sk_status sk_route_find_matrix(sk_route_file *file, sk_route_matrix *grid)
{
    if (find_numbers(file, grid) != SK_OK || read_orders(file, grid) != SK_OK) {
        return file->error->status;
    }
    if (grid->heading) {
        doubt_heading(file, grid);
    }
    return grid->heading || grid->labels >= 0 ? SK_OK : doubt_bare_matrix(file, grid);
}
