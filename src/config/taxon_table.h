/* A mainland's taxa from a table: a row for each, with its abundance and any of its traits. */
#ifndef SK_CONFIG_TAXON_TABLE_H
#define SK_CONFIG_TAXON_TABLE_H

#include "config/reader.h"

/* A pool that is being made. The config owns its lists. */
typedef struct {
    uint32_t count;
    double *abundances;
    float *trait_means; /* as in sk_mainland */
} sk_taxon_pool;

/* Gives the pool its trait_means, all at the species' `initial`, unless it has them. */
void sk_taxon_pool_add_traits(sk_taxon_pool *pool, const sk_species *species, sk_arena *arena);

/* Reads the file that `node` names. */
sk_status sk_read_taxon_table(sk_reader *reader, cJSON *node, const char *path,
                              const sk_species *species, sk_taxon_pool *pool);

#endif
