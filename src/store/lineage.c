#include "store/lineage.h"

#include <stdlib.h>
#include <string.h>

#include "store/columns.h"

double sk_lineage_held(const sk_share *share)
{
    double bytes = 0;
    for (uint32_t u = 0; u < share->sim.count; u++) {
        bytes += (double)share->sim.demes[u].island.descents.size;
    }
    return bytes;
}

static uint64_t count_rows(const sk_island *island)
{
    return island->descents.size / sizeof(sk_descent);
}

/* With a size that the compiler knows, each copy is one move. */
static inline void gather(char *rows, const sk_island *island, size_t offset, size_t size)
{
    for (size_t row = 0, count = count_rows(island); row < count; row++) {
        memcpy(rows + row * size, island->descents.data + row * sizeof(sk_descent) + offset, size);
    }
}

static void fill_member(const sk_column *column, const sk_island *island, void *rows)
{
    if (column->type == SK_I64) {
        gather(rows, island, column->which, sizeof(int64_t));
    } else if (column->type == SK_I32) {
        gather(rows, island, column->which, sizeof(int32_t));
    } else {
        gather(rows, island, column->which, sizeof(uint8_t));
    }
}

static void fill_island(const sk_column *column, const sk_island *island, void *rows)
{
    (void)column;
    for (size_t row = 0, count = count_rows(island); row < count; row++) {
        ((int32_t *)rows)[row] = (int32_t)island->index;
    }
}

void sk_lineage_write(const char *path, const sk_share *share, int64_t first_tick,
                      int64_t last_tick)
{
    uint64_t *starts = sk_columns_lay_out(share, count_rows);
    const sk_column columns[] = {
        {"id", SK_I64, starts, fill_member, offsetof(sk_descent, id)},
        {"mother", SK_I64, starts, fill_member, offsetof(sk_descent, mother)},
        {"father", SK_I64, starts, fill_member, offsetof(sk_descent, father)},
        {"tick", SK_I32, starts, fill_member, offsetof(sk_descent, tick)},
        {"island", SK_I32, starts, fill_island},
        {"species", SK_U8, starts, fill_member, offsetof(sk_descent, species)},
        {"origin", SK_U8, starts, fill_member, offsetof(sk_descent, origin)}};
    const sk_attribute attributes[] = {{"first_tick", first_tick}, {"last_tick", last_tick}, {0}};
    sk_columns_write(path, &(sk_columns){SK_LINEAGE_FORMAT, attributes, columns, SK_COUNT(columns)},
                     share);
    for (uint32_t u = 0; u < share->sim.count; u++) {
        sk_buffer_free(&share->sim.demes[u].island.descents);
    }
    free(starts);
}
