/* Reads a route file that has a row for each source and a column for each destination. */
#include <math.h>

#include "config/island_names.h"
#include "config/route_file.h"

/* With two or three islands, a list that lacks its header has the shape of a matrix. */
static bool could_be_list(const sk_route_file *file)
{
    const sk_csv *csv = &file->csv;
    bool could = csv->column_count == 2 || csv->column_count == 3;
    for (size_t r = 0; could && r < csv->row_count; r++) {
        uint32_t from = 0;
        uint32_t to = 0;
        could = sk_island_lookup(file->plan, csv->rows[r].cells[0], &from) &&
                sk_island_lookup(file->plan, csv->rows[r].cells[1], &to) && from != to;
    }
    return could;
}

/* `cells` gets the numbers by source, then destination. */
static sk_status read_cells(sk_route_file *file, const sk_route_matrix *grid, double *cells)
{
    size_t islands = file->plan->model.island_count;
    for (size_t r = 0; r < islands; r++) {
        for (size_t c = 0; c < islands; c++) {
            uint32_t from = grid->sources[r];
            uint32_t to = grid->destinations[c];
            if (from == to) {
                sk_route_read_stay(file, &grid->rows[r], grid->columns[c], from);
            } else if (sk_route_read_value(file, &grid->rows[r], grid->columns[c],
                                           &cells[from * islands + to]) != SK_OK) {
                return file->error->status;
            }
        }
    }
    return SK_OK;
}

/* Distances often come as one triangle, with the other empty or zero. */
static void mirror_distances(sk_route_file *file, double *cells)
{
    const sk_site *sites = file->plan->sites;
    size_t islands = file->plan->model.island_count;
    bool warned = false;
    for (size_t a = 0; a < islands; a++) {
        for (size_t b = a + 1; b < islands; b++) {
            double *there = &cells[a * islands + b];
            double *back = &cells[b * islands + a];
            if (!(*there > 0 && *back > 0)) {
                *there = *back = fmax(*there, *back);
            }
            if (*there == 0 && !warned) {
                warned = true;
                sk_read_warning(file->reader,
                                "%s: a 0 in a matrix is no route, as between %s and %s; give "
                                "islands that touch a small distance, and write NA for no route",
                                file->name, sites[a].name, sites[b].name);
            }
        }
    }
}

/* A list whose header is misspelt can have the shape of a matrix, and then fails in that line. */
static sk_status doubt_header(sk_route_file *file)
{
    if (file->csv.row_count > 0 && file->error->line == file->csv.rows[0].line) {
        sk_error_append(file->error, "; a list of routes needs the columns \"from\" and \"to\"");
    }
    return file->error->status;
}

sk_status sk_route_read_matrix(sk_route_file *file)
{
    size_t islands = file->plan->model.island_count;
    sk_route_matrix grid = {0};
    file->is_matrix = true;
    if (sk_route_find_matrix(file, &grid) != SK_OK) {
        return doubt_header(file);
    }
    double *cells = sk_arena_alloc(&file->csv.arena, islands * islands, sizeof *cells);
    if (read_cells(file, &grid, cells) != SK_OK) {
        return doubt_header(file);
    }
    if (sk_route_has_stays(file) && could_be_list(file)) {
        return sk_fail(file->error, SK_BAD_INPUT,
                       "this could be a list of routes or a matrix; give a list the header "
                       "from,to,weight, or a matrix zeros on its diagonal");
    }
    if (file->plan->migration.values == SK_DISTANCES) {
        if (sk_route_has_stays(file)) {
            return sk_fail(file->error, SK_BAD_INPUT,
                           "an island's distance to itself must be 0 or empty; a triangle needs "
                           "its diagonal, and a row for every island");
        }
        mirror_distances(file, cells);
    }
    for (uint32_t to = 0; to < islands; to++) {
        for (uint32_t from = 0; from < islands; from++) {
            if (cells[from * islands + to] > 0) {
                sk_routes_add(&file->plan->routes, from, to, cells[from * islands + to]);
            }
        }
    }
    sk_routes_finish(&file->plan->routes);
    return SK_OK;
}
