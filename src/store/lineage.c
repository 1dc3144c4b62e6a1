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

enum { ISLAND_COLUMN = 4 };

static const sk_column COLUMNS[] = {
    {"id", SK_I64, count_rows, fill_member, offsetof(sk_descent, id)},
    {"mother", SK_I64, count_rows, fill_member, offsetof(sk_descent, mother)},
    {"father", SK_I64, count_rows, fill_member, offsetof(sk_descent, father)},
    {"tick", SK_I32, count_rows, fill_member, offsetof(sk_descent, tick)},
    [ISLAND_COLUMN] = {"island", SK_I32, count_rows, fill_island},
    {"species", SK_U8, count_rows, fill_member, offsetof(sk_descent, species)},
    {"origin", SK_U8, count_rows, fill_member, offsetof(sk_descent, origin)}};

void sk_lineage_write(const char *path, const sk_share *share, int64_t first_tick,
                      int64_t last_tick, sk_error *faults)
{
    cJSON *attributes = sk_name_attributes(share->sim.plan);
    sk_json_put(attributes, "first_tick", sk_json_number((double)first_tick));
    sk_json_put(attributes, "last_tick", sk_json_number((double)last_tick));
    sk_columns_write(path,
                     (sk_column_file){SK_LINEAGE_FORMAT, attributes, {COLUMNS, SK_COUNT(COLUMNS)}},
                     share, faults);
}

static bool add_row(const sk_sim *sim, const sk_table *table, size_t row)
{
    uint32_t island = ((const uint32_t *)table->arrays[ISLAND_COLUMN].values)[row];
    sk_descent descent = {0};
    for (size_t c = 0; c < SK_COUNT(COLUMNS); c++) {
        size_t size = c == ISLAND_COLUMN ? 0 : sk_number_size(COLUMNS[c].type);
        memcpy((char *)&descent + COLUMNS[c].which,
               (const char *)table->arrays[c].values + row * size, size);
    }
    if (island < sim->count) {
        sk_buffer_add(&sim->demes[island].island.descents, &descent, sizeof descent);
    }
    return island < sim->count;
}

sk_status sk_lineage_read(const char *path, const sk_sim *sim, sk_error *error)
{
    sk_table *table = NULL;
    if (sk_columns_read(path, SK_LINEAGE_FORMAT, (sk_columns){COLUMNS, SK_COUNT(COLUMNS)}, &table,
                        error) != SK_OK) {
        return error->status;
    }
    size_t rows = table->arrays[0].shape[0];
    bool sound = true;
    for (size_t c = 0; c < table->count; c++) {
        sound &= table->arrays[c].shape[0] == rows;
    }
    for (size_t row = 0; row < rows && sound; row++) {
        sound = add_row(sim, table, row);
    }
    sk_table_free(table);
    return sound ? SK_OK : sk_fail(error, SK_FAILED, "%s is damaged", path);
}
