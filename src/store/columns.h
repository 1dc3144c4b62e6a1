/* An HDF5 file of flat columns, as a snapshot or a segment of lineage is. */
#ifndef SK_STORE_COLUMNS_H
#define SK_STORE_COLUMNS_H

#include "parallel/share.h"
#include "sim/table.h"
#include "store/h5.h"

#define SK_SNAPSHOT_FORMAT "Skerry snapshot"

typedef struct {
    const char *format;
    cJSON *attributes; /* writing takes it over */
    sk_columns columns;
    const sk_table
        *table; /* for a team of one: the columns' values, in place of the islands' own */
} sk_column_file;

/* Collective. Writes the file and syncs it. It makes the file's folder if need be, and holds little
 * more than one column of one island at a time. `faults` is as in store/h5.h. */
void sk_columns_write(const char *path, sk_column_file contents, const sk_share *share,
                      sk_error *faults);

/* From one rank: reads these columns whole. *table is NULL after a failure. */
sk_status sk_columns_read(const char *path, const char *format, sk_columns columns,
                          sk_table **table, sk_error *error);

#endif
