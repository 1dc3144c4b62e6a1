/* Building the tables of skerry/sim.h, and the columns from which snapshots and lineage are made.
 */
#ifndef SK_SIM_TABLE_H
#define SK_SIM_TABLE_H

#include "sim/sim.h"
#include "skerry/sim.h"

/* The table takes over `attributes`, an object. */
sk_table *sk_table_new(cJSON *attributes);

/* Adds an array whose values are yet to be filled, and returns it until the next is added. The
 * table takes over `attributes`, which may be NULL. */
sk_array *sk_table_add(sk_table *table, const char *name, sk_number type, int rank,
                       const size_t *shape, cJSON *attributes);

sk_number sk_array_type(const sk_array *array);
size_t sk_array_bytes(const sk_array *array);
size_t sk_number_size(sk_number type);

/* A flat column in which each island has a run of rows. */
typedef struct sk_column sk_column;
struct sk_column {
    const char *name;
    sk_number type;
    uint64_t (*count)(const sk_island *island);
    void (*fill)(const sk_column *column, const sk_island *island, void *rows);
    size_t which; /* for `fill` */
    size_t width; /* of a second dimension; 0 for none */
};

typedef struct {
    const sk_column *list;
    size_t count;
} sk_columns;

/* Adds an array for each column, over these demes. */
void sk_table_add_columns(sk_table *table, sk_columns columns, const sk_deme *demes, size_t count);

/* An object of the attributes that name the islands, species, plants and labels. */
cJSON *sk_name_attributes(const sk_plan *plan);

/* Sets one to a JSON list of names, as text. `stride` bytes lie between one name and the next. */
void sk_put_names(cJSON *attributes, const char *key, const char *const *first, size_t stride,
                  size_t count);

#endif
