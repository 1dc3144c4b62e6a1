/* The genes in a snapshot: two columns, and an attribute that says what is where in them. */
#ifndef SK_SIM_SNAPSHOT_GENES_H
#define SK_SIM_SNAPSHOT_GENES_H

#include "sim/table.h"

enum { SK_GENE_COLUMNS = 2 };

/* Each covers the species that have mate choice or more than unlinked markers; or all of them. */

/* Writes those of the columns that have any width, and returns how many. */
size_t sk_gene_columns(const sk_model *model, bool all, sk_column columns[SK_GENE_COLUMNS]);

/* Sets "genomes", if it covers any species. */
void sk_put_genomes(cJSON *attributes, const sk_model *model, bool all);

#endif
