/* Finds the columns of an island table, under the names that people give them. */
#ifndef SK_CONFIG_ISLAND_COLUMNS_H
#define SK_CONFIG_ISLAND_COLUMNS_H

#include "config/reader.h"
#include "formats/csv.h"

/* Parses the table, and sets columns[i] to that of sk_site_fields[i], or to -1. */
sk_status sk_find_island_columns(sk_reader *reader, const char *file, const char *text, sk_csv *csv,
                                 int *columns);

#endif
