/* Reads migration.file: a list of routes, or a matrix whose rows are the sources. */
#include <stdlib.h>
#include <string.h>

#include "base/csv.h"
#include "base/text.h"
#include "config/reader.h"

typedef struct {
    sk_reader *reader;
    sk_plan *plan;
    const char *file;
    sk_csv csv;
    sk_error *error;
} route_file;

static sk_status at_row(sk_error *error, const sk_csv_row *row)
{
    error->line = row->line;
    return error->status;
}

static sk_status read_end(route_file *self, const sk_csv_row *row, int column, uint32_t *island)
{
    if (!*row->cells[column]) {
        sk_error_set(self->error, SK_BAD_INPUT, "column %d needs an island's name or number",
                     column + 1);
        return at_row(self->error, row);
    }
    sk_status status = sk_config_find_island(self->plan, row->cells[column], island, self->error);
    return status == SK_OK ? SK_OK : at_row(self->error, row);
}

static sk_status read_weight(route_file *self, const sk_csv_row *row, int column, double *weight)
{
    if (!*row->cells[column]) {
        sk_error_set(self->error, SK_BAD_INPUT, "column %d needs a weight; 0 is a closed route",
                     column + 1);
        return at_row(self->error, row);
    }
    if (sk_csv_number(&self->csv, row, column, weight, self->error) != SK_OK) {
        return self->error->status;
    }
    if (*weight < 0 || *weight > SK_HEAVIEST_ROUTE) {
        sk_error_set(self->error, SK_BAD_INPUT, "expected a weight from 0 to %g, not %s",
                     SK_HEAVIEST_ROUTE, row->cells[column]);
        return at_row(self->error, row);
    }
    return SK_OK;
}

/* The columns of a list; `weight` is -1 if there is none. */
typedef struct {
    int from, to, weight;
} columns;

static sk_status read_edge(route_file *self, const sk_csv_row *row, columns at, sk_route *route)
{
    route->weight = 1;
    if (read_end(self, row, at.from, &route->from) != SK_OK ||
        read_end(self, row, at.to, &route->to) != SK_OK ||
        (at.weight >= 0 && read_weight(self, row, at.weight, &route->weight) != SK_OK)) {
        return self->error->status;
    }
    if (route->from == route->to) {
        sk_error_set(self->error, SK_BAD_INPUT, "this route goes from %s to itself",
                     self->plan->sites[route->from].name);
        return at_row(self->error, row);
    }
    return SK_OK;
}

static sk_status refuse_repeats(route_file *self, const sk_route *listed)
{
    const sk_plan *plan = self->plan;
    int *lines = sk_alloc(plan->routes.count, sizeof *lines);
    sk_status status = SK_OK;
    for (size_t r = 0; r < self->csv.row_count && status == SK_OK; r++) {
        int *line = &lines[sk_routes_find(&plan->routes, listed[r].from, listed[r].to)];
        if (*line > 0) {
            sk_error_set(self->error, SK_BAD_INPUT, "the route from %s to %s is also on line %d",
                         plan->sites[listed[r].from].name, plan->sites[listed[r].to].name, *line);
            status = at_row(self->error, &self->csv.rows[r]);
        }
        *line = self->csv.rows[r].line;
    }
    free(lines);
    return status;
}

static sk_status read_list(route_file *self, columns at)
{
    sk_routes *routes = &self->plan->routes;
    if (self->csv.row_count == 0) {
        return sk_fail(self->error, SK_BAD_INPUT, "there are no routes below the header");
    }
    sk_route *listed = sk_arena_alloc(&self->csv.arena, self->csv.row_count, sizeof *listed);
    for (size_t r = 0; r < self->csv.row_count; r++) {
        if (read_edge(self, &self->csv.rows[r], at, &listed[r]) != SK_OK) {
            return self->error->status;
        }
        sk_routes_add(routes, listed[r].from, listed[r].to, listed[r].weight);
    }
    sk_routes_finish(routes);
    for (int column = 0; column < (int)self->csv.column_count; column++) {
        const char *name = self->csv.header.cells[column];
        if (*name && column != at.from && column != at.to && column != at.weight) {
            sk_read_note(self->reader, "%s: the column \"%s\" is not used", self->file, name);
        }
    }
    return refuse_repeats(self, listed);
}

/* The weights of a matrix, and the island that each row and column stands for. */
typedef struct {
    const sk_csv_row *heading; /* NULL if its columns are not named */
    const sk_csv_row *rows;
    int labels;   /* the column that names its rows, or -1 */
    int *columns; /* where the weights are */
    uint32_t *sources, *destinations;
} matrix;

static size_t width_of(const sk_csv *csv, const sk_csv_row *row)
{
    size_t width = csv->column_count;
    while (width > 0 && !*row->cells[width - 1]) {
        width--;
    }
    return width;
}

static bool names_island(const route_file *self, const char *cell)
{
    uint32_t island = 0;
    sk_error unused;
    return *cell && sk_config_find_island(self->plan, cell, &island, &unused) == SK_OK;
}

static bool has_names(const route_file *self, const matrix *grid, int column)
{
    double number = 0;
    const char *cell = grid->rows[0].cells[column];
    return !sk_text_to_number(cell, &number) && names_island(self, cell);
}

/* A heading that names all the islands says where the weights are, among any other columns. */
static bool follow_heading(route_file *self, matrix *grid)
{
    size_t islands = self->plan->model.island_count;
    size_t found = 0;
    int labels = -1;
    for (int column = 0; column < (int)self->csv.column_count; column++) {
        if (names_island(self, grid->heading->cells[column])) {
            if (found == islands || has_names(self, grid, column)) {
                return false;
            }
            grid->columns[found++] = column;
        } else if (labels < 0 && has_names(self, grid, column)) {
            labels = column;
        }
    }
    if (found < islands || (labels < 0 && width_of(&self->csv, grid->heading) == islands)) {
        return false;
    }
    grid->labels = labels < 0 && grid->columns[0] > 0 ? 0 : labels;
    for (int column = 0; column < (int)self->csv.column_count; column++) {
        const char *name = grid->heading->cells[column];
        if (*name && column != grid->labels && !names_island(self, name)) {
            sk_read_note(self->reader, "%s: the column \"%s\" is not used", self->file, name);
        }
    }
    return true;
}

static sk_status find_matrix(route_file *self, matrix *grid)
{
    const sk_csv *csv = &self->csv;
    size_t islands = self->plan->model.island_count;
    size_t first = 0;
    while (islands > 1 && csv->row_count - first > islands &&
           width_of(csv, &csv->rows[first]) <= 1) {
        first++; /* a title */
    }
    size_t rows = csv->row_count - first;
    size_t width = csv->column_count;
    grid->heading = rows == islands + 1 ? &csv->rows[first] : NULL;
    grid->rows = &csv->rows[first + (grid->heading != NULL)];
    grid->columns = sk_arena_alloc(&self->csv.arena, islands, sizeof *grid->columns);
    if (grid->heading && follow_heading(self, grid)) {
        return SK_OK;
    }
    if ((rows != islands && rows != islands + 1) || (width != islands && width != islands + 1)) {
        return sk_fail(self->error, SK_BAD_INPUT,
                       "expected a header with the columns \"from\" and \"to\", or a matrix of %zu "
                       "by %zu weights, not %zu rows of %zu cells",
                       islands, islands, rows, width);
    }
    grid->labels = width > islands ? 0 : -1;
    for (size_t i = 0; i < islands; i++) {
        grid->columns[i] = (int)(width - islands + i);
    }
    return SK_OK;
}

/* Sets order[i] to the island of each row or column, which may come only once. */
static sk_status read_order(route_file *self, const matrix *grid, bool of_rows, uint32_t *order)
{
    uint32_t islands = self->plan->model.island_count;
    bool *seen = sk_arena_alloc(&self->csv.arena, islands, sizeof *seen);
    bool named = of_rows ? grid->labels >= 0 : grid->heading != NULL;
    /* R leaves out the corner cell. */
    int shift =
        grid->labels == 0 && grid->heading && width_of(&self->csv, grid->heading) <= islands;
    for (uint32_t i = 0; named && i < islands; i++) {
        const sk_csv_row *row = of_rows ? &grid->rows[i] : grid->heading;
        if (read_end(self, row, of_rows ? grid->labels : grid->columns[i] - shift, &order[i]) !=
            SK_OK) {
            return self->error->status;
        }
        if (seen[order[i]]) {
            sk_error_set(self->error, SK_BAD_INPUT,
                         "%s names two %s of the matrix; a list of routes needs the header "
                         "from,to,weight",
                         self->plan->sites[order[i]].name, of_rows ? "rows" : "columns");
            return at_row(self->error, row);
        }
        seen[order[i]] = true;
    }
    return SK_OK;
}

/* Where only one side is named, the other is in the same order. */
static sk_status read_orders(route_file *self, matrix *grid)
{
    uint32_t islands = self->plan->model.island_count;
    grid->sources = grid->destinations =
        sk_arena_alloc(&self->csv.arena, islands, sizeof(uint32_t));
    if (grid->heading && grid->labels >= 0) {
        grid->destinations = sk_arena_alloc(&self->csv.arena, islands, sizeof(uint32_t));
    }
    for (uint32_t i = 0; i < islands; i++) {
        grid->sources[i] = i;
    }
    return read_order(self, grid, false, grid->destinations) == SK_OK
               ? read_order(self, grid, true, grid->sources)
               : self->error->status;
}

/* With two or three islands, a list that lacks its header has the shape of a matrix. */
static bool could_be_list(const route_file *self)
{
    const sk_csv *csv = &self->csv;
    bool could = csv->column_count == 2 || csv->column_count == 3;
    for (size_t r = 0; could && r < csv->row_count; r++) {
        uint32_t from = 0;
        uint32_t to = 0;
        sk_error unused;
        could = sk_config_find_island(self->plan, csv->rows[r].cells[0], &from, &unused) == SK_OK &&
                sk_config_find_island(self->plan, csv->rows[r].cells[1], &to, &unused) == SK_OK &&
                from != to;
    }
    return could;
}

static sk_status read_matrix_row(route_file *self, const matrix *grid, uint32_t r, bool *stays)
{
    const sk_csv_row *row = &grid->rows[r];
    for (uint32_t c = 0; c < self->plan->model.island_count; c++) {
        int column = grid->columns[c];
        bool diagonal = grid->sources[r] == grid->destinations[c];
        double weight = 0;
        if ((!diagonal || *row->cells[column]) &&
            read_weight(self, row, column, &weight) != SK_OK) {
            return self->error->status;
        }
        if (weight > 0) {
            *stays |= diagonal;
            sk_routes_add(&self->plan->routes, grid->sources[r], grid->destinations[c], weight);
        }
    }
    return SK_OK;
}

static sk_status read_matrix(route_file *self)
{
    matrix grid = {0};
    if (find_matrix(self, &grid) != SK_OK || read_orders(self, &grid) != SK_OK) {
        return self->error->status;
    }
    bool stays = false;
    for (uint32_t r = 0; r < self->plan->model.island_count; r++) {
        if (read_matrix_row(self, &grid, r, &stays) != SK_OK) {
            return self->error->status;
        }
    }
    if (stays && could_be_list(self)) {
        return sk_fail(self->error, SK_BAD_INPUT,
                       "this could be a list of routes or a matrix; give a list the header "
                       "from,to,weight, or a matrix zeros on its diagonal");
    }
    if (stays) {
        sk_read_note(self->reader,
                     "%s: the diagonal is not used; migration.probability says how many leave",
                     self->file);
    }
    sk_routes_finish(&self->plan->routes);
    return SK_OK;
}

static sk_status read_text(route_file *self, const char *text)
{
    columns at = {-1, -1, -1};
    if (sk_csv_parse(&self->csv, text, "from", self->error) != SK_OK ||
        sk_csv_column(&self->csv, "from", &at.from, self->error) != SK_OK ||
        sk_csv_column(&self->csv, "to", &at.to, self->error) != SK_OK ||
        sk_csv_column(&self->csv, "weight", &at.weight, self->error) != SK_OK) {
        return self->error->status;
    }
    if (at.from >= 0 && at.to >= 0) {
        return read_list(self, at);
    }
    sk_csv_free(&self->csv);
    return sk_csv_parse(&self->csv, text, NULL, self->error) == SK_OK ? read_matrix(self)
                                                                      : self->error->status;
}

sk_status sk_read_route_file(sk_reader *reader, cJSON *node)
{
    sk_plan *plan = &reader->config->plan;
    sk_input *input = NULL;
    if (sk_read_input(reader, node, "migration.file", &input) != SK_OK) {
        return reader->error->status;
    }
    sk_routes_init(&plan->routes, plan->model.island_count, false);
    route_file self = {reader, plan, input->path, .error = reader->error};
    const char *text = NULL;
    sk_status status = sk_read_text(reader, input->path, &input->bytes, &text);
    status = status == SK_OK ? read_text(&self, text) : status;
    sk_csv_free(&self.csv);
    if (status != SK_OK) {
        sk_error_locate(reader->error, input->path);
        return sk_read_blame(reader, node, "migration.file");
    }
    return SK_OK;
}
