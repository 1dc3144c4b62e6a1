/* A parallel HDF5 file of flat columns, in which each island owns a run of rows. */
#ifndef SK_STORE_COLUMNS_H
#define SK_STORE_COLUMNS_H

#include "parallel/share.h"
#include "store/h5.h"

typedef struct sk_column sk_column;
struct sk_column {
    const char *name;
    sk_number type;
    const uint64_t *starts; /* from sk_columns_lay_out */
    void (*fill)(const sk_column *column, const sk_island *island, void *rows);
    size_t which; /* for `fill` */
    size_t width; /* of a second dimension; 0 for none */
};

/* Collective. Returns where each island's rows start, and then the total. Release with free(). */
uint64_t *sk_columns_lay_out(const sk_share *share, uint64_t (*count)(const sk_island *island));

typedef struct {
    const char *name; /* NULL ends a list */
    int64_t number;
    const char *text; /* if not NULL, in place of the number */
} sk_attribute;

typedef struct {
    const char *format;
    const sk_attribute *attributes;
    const sk_column *columns;
    size_t count;
} sk_columns;

/* Collective. Writes the file and syncs it. It makes the file's folder if
 * need be, and holds little more than one column of one island at a time. */
void sk_columns_write(const char *path, const sk_columns *table, const sk_share *share);

/* Sets the attributes that name the islands, species, plants and labels. */
void sk_h5_set_names(sk_h5 *file, const sk_plan *plan);

/* Adds names as a JSON list. `stride` bytes lie between one name and the next. */
void sk_names_write(sk_buffer *out, const char *const *first, size_t stride, size_t count);

#endif
