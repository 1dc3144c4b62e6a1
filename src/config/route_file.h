/* What the readers of migration.file share. A list or a matrix first becomes the plan's routes,
 * with the file's own numbers as their weights; migration.values then says what those mean. */
#ifndef SK_CONFIG_ROUTE_FILE_H
#define SK_CONFIG_ROUTE_FILE_H

#include "base/text_index.h"
#include "config/reader.h"
#include "formats/csv.h"

typedef struct {
    sk_reader *reader;
    sk_plan *plan;
    const char *name;
    sk_error *error;
    bool declared;       /* the config gives migration.values */
    bool stored;         /* it is a run's own copy, which must be read as that run read it */
    sk_text_index sites; /* by exact name, which a long list finds faster than by searching */

    sk_csv csv;
    bool is_matrix;
    double *stays; /* for each island, the number given from it to itself; or 0 */
} sk_route_file;

/* The columns of a list that hold each route's ends. */
typedef struct {
    int from, to;
} sk_route_ends;

/* Where the numbers of a matrix are, and the island that each row and column stands for. */
typedef struct {
    const sk_csv_row *heading; /* NULL if its columns are not named */
    const sk_csv_row *rows;
    int labels;   /* the column that names its rows, or -1 */
    int *columns; /* where the numbers are */
    uint32_t *sources, *destinations;
} sk_route_matrix;

/* route_cells.c */

/* As sk_fail with SK_BAD_INPUT, and with the line of `row`. */
#define sk_route_fail(file, row, ...)                                                              \
    (sk_error_set((file)->error, SK_BAD_INPUT, __VA_ARGS__), (file)->error->line = (row)->line,    \
     SK_BAD_INPUT)

sk_status sk_route_read_island(sk_route_file *file, const sk_csv_row *row, int column,
                               uint32_t *island);

/* Whether a cell is empty or NA, which give NaN, or is Inf. */
bool sk_route_read_missing(const char *cell, double *value);

/* A distance may also be infinite, or missing, which gives NaN. */
sk_status sk_route_read_value(sk_route_file *file, const sk_csv_row *row, int column,
                              double *value);

/* Reads the cell from an island to itself, where anything may stand. */
void sk_route_read_stay(sk_route_file *file, const sk_csv_row *row, int column, uint32_t island);

bool sk_route_has_stays(const sk_route_file *file);
void sk_route_note_column(sk_route_file *file, const char *heading);

/* route_list.c */
sk_status sk_route_read_list(sk_route_file *file, sk_route_ends ends);

/* route_crossings.c: gives the finished routes the numbers in these columns, each -1 if there is
 * none. `listed` has each row's route. */
sk_status sk_route_read_crossings(sk_route_file *file, const sk_route *listed, int distances,
                                  int saddles);

/* route_layout.c */
sk_status sk_route_find_matrix(sk_route_file *file, sk_route_matrix *grid);

/* route_matrix.c */
sk_status sk_route_read_matrix(sk_route_file *file);

/* route_doubts.c: warns of numbers that probably do not mean what they are read as. */
void sk_route_doubt_values(sk_route_file *file);

#endif
