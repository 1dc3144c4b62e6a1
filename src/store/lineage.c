#include "store/lineage.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "store/columns.h"
#include "world/birth.h"

double sk_breakpoint_bytes(const sk_species *species)
{
    return 2 * sizeof(int32_t) + sk_breakpoints_a_birth(species) * sizeof(int64_t);
}

double sk_lineage_held(const sk_share *share)
{
    double bytes = 0;
    for (uint32_t d = 0; d < share->sim.count; d++) {
        bytes += (double)sk_birth_log_bytes(&share->sim.demes[d].island.log);
    }
    return bytes;
}

static uint64_t count_rows(const sk_island *island)
{
    return sk_birth_log_count(&island->log);
}

/* With a size that the compiler knows, each copy is one move. */
static inline void gather(char *rows, const sk_island *island, size_t offset, size_t size)
{
    for (size_t row = 0, count = count_rows(island); row < count; row++) {
        memcpy(rows + row * size, island->log.descents.data + row * sizeof(sk_descent) + offset,
               size);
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

static uint64_t count_breakpoints(const sk_island *island)
{
    return island->log.at.size / sizeof(int64_t);
}

static void fill_buffer(const sk_column *column, const sk_island *island, void *rows)
{
    const sk_buffer *buffer = (const sk_buffer *)((const char *)&island->log + column->which);
    if (buffer->size > 0) {
        memcpy(rows, buffer->data, buffer->size);
    }
}

enum { ID, MOTHER, FATHER, TICK, ISLAND, SPECIES, ORIGIN, COUNTS, BREAKPOINTS };

static const sk_column COLUMNS[] = {
    [ID] = {"id", SK_I64, count_rows, fill_member, offsetof(sk_descent, id)},
    [MOTHER] = {"mother", SK_I64, count_rows, fill_member, offsetof(sk_descent, mother)},
    [FATHER] = {"father", SK_I64, count_rows, fill_member, offsetof(sk_descent, father)},
    [TICK] = {"tick", SK_I32, count_rows, fill_member, offsetof(sk_descent, tick)},
    [ISLAND] = {"island", SK_I32, count_rows, fill_island},
    [SPECIES] = {"species", SK_U8, count_rows, fill_member, offsetof(sk_descent, species)},
    [ORIGIN] = {"origin", SK_U8, count_rows, fill_member, offsetof(sk_descent, origin)},
    [COUNTS] = {"breakpoint_counts", SK_I32, count_rows, fill_buffer,
                offsetof(sk_birth_log, counts), 2},
    [BREAKPOINTS] = {"breakpoints", SK_I64, count_breakpoints, fill_buffer,
                     offsetof(sk_birth_log, at)}};

static sk_columns columns_of(const sk_plan *plan)
{
    return (sk_columns){COLUMNS, plan->logs_breakpoints ? SK_COUNT(COLUMNS) : COUNTS};
}

/* The checksum of a segment with breakpoints is a sum over its rows, so any ranks can add to it. It
 * starts from the seed and the ticks, so that another run's segment is not taken for this one's. */

static inline uint64_t fold(uint64_t sum, uint64_t value)
{
    sum = (sum ^ value) * UINT64_C(0x9e3779b97f4a7c15);
    return sum ^ sum >> 29;
}

static uint64_t first_sum(const sk_plan *plan, sk_span span)
{
    return fold(fold(fold(1, plan->model.seed), (uint64_t)span.first), (uint64_t)span.last);
}

static inline uint64_t row_sum(const sk_descent *descent, uint32_t island,
                               const sk_breakpoints *breakpoints)
{
    uint64_t who = fold(fold(1, (uint64_t)descent->id), (uint64_t)descent->mother);
    uint64_t when =
        fold(fold(2, (uint64_t)descent->father), (uint64_t)descent->tick << 32 | island);
    uint64_t how = fold(3, (uint64_t)breakpoints->counts[0] << 16 |
                               (uint64_t)descent->species << 8 | descent->origin);
    for (size_t i = 0, count = sk_breakpoint_count(breakpoints); i < count; i++) {
        how = fold(how, (uint64_t)breakpoints->at[i]);
    }
    return fold(who + how, when);
}

static uint64_t island_sum(const sk_island *island)
{
    const sk_birth_log *log = &island->log;
    const int32_t *counts = (const int32_t *)log->counts.data;
    uint64_t sum = 0;
    for (size_t row = 0, before = 0; row < sk_birth_log_count(log); row++) {
        sk_breakpoints breakpoints = {{counts[2 * row], counts[2 * row + 1]},
                                      log->at.data ? (const int64_t *)log->at.data + before : NULL};
        sum += row_sum((const sk_descent *)log->descents.data + row, island->index, &breakpoints);
        before += sk_breakpoint_count(&breakpoints);
    }
    return sum;
}

static void put_checksum(cJSON *attributes, const sk_share *share, sk_span span)
{
    uint64_t sum = 0;
    for (uint32_t d = 0; d < share->sim.count; d++) {
        sum += island_sum(&share->sim.demes[d].island);
    }
    SK_TEAM_REDUCE(share->team, &sum, 1, SK_SUM);
    char *digits = sk_format("%016" PRIx64, sum + first_sum(share->sim.plan, span));
    sk_json_put(attributes, "checksum", sk_json_text(digits));
    free(digits);
}

void sk_lineage_write(const char *path, const sk_share *share, int64_t first_tick,
                      int64_t last_tick, sk_error *faults)
{
    const sk_plan *plan = share->sim.plan;
    cJSON *attributes = sk_name_attributes(plan);
    sk_json_put(attributes, "first_tick", sk_json_number((double)first_tick));
    sk_json_put(attributes, "last_tick", sk_json_number((double)last_tick));
    if (plan->logs_breakpoints) {
        put_checksum(attributes, share, (sk_span){first_tick, last_tick});
    }
    sk_columns_write(path, (sk_column_file){SK_LINEAGE_FORMAT, attributes, columns_of(plan)}, share,
                     faults);
}

static void point_at_columns(sk_segment *segment)
{
    const sk_array *arrays = segment->table->arrays;
    bool more = segment->table->count > COUNTS;
    *segment = (sk_segment){.table = segment->table,
                            .count = arrays[ID].shape[0],
                            .id = arrays[ID].values,
                            .mother = arrays[MOTHER].values,
                            .father = arrays[FATHER].values,
                            .tick = arrays[TICK].values,
                            .island = arrays[ISLAND].values,
                            .species = arrays[SPECIES].values,
                            .origin = arrays[ORIGIN].values,
                            .counts = more ? arrays[COUNTS].values : NULL,
                            .at = more ? arrays[BREAKPOINTS].values : NULL};
}

/* Whether it is safe to index by what it holds. */
static bool is_well_formed(const sk_segment *segment, const sk_plan *plan)
{
    const sk_table *table = segment->table;
    bool sound = true;
    for (size_t c = 0; c < table->count && c < BREAKPOINTS; c++) {
        sound &= table->arrays[c].shape[0] == segment->count;
    }
    for (size_t row = 0; sound && row < segment->count; row++) {
        sound = segment->island[row] < plan->model.island_count;
    }
    size_t total = 0;
    for (size_t i = 0; sound && segment->counts && i < 2 * segment->count; i++) {
        sound = segment->counts[i] >= 0;
        total += (size_t)segment->counts[i];
    }
    return sound && (!segment->counts || total == table->arrays[BREAKPOINTS].shape[0]);
}

static sk_status check_sum(const sk_segment *segment, const char *path, uint64_t sum,
                           sk_error *error)
{
    for (size_t row = 0, before = 0; row < segment->count; row++) {
        sk_descent descent = sk_segment_descent(segment, row);
        sk_breakpoints breakpoints = sk_segment_breakpoints(segment, row, before);
        sum += row_sum(&descent, segment->island[row], &breakpoints);
        before += sk_breakpoint_count(&breakpoints);
    }
    sk_h5 file = sk_h5_open_to_read(path, SK_LINEAGE_FORMAT, error);
    char *digits = sk_h5_get_text(&file, file.id, "checksum");
    sk_h5_close(&file);
    bool same = !file.failed && strtoull(digits, NULL, 16) == sum;
    free(digits);
    if (file.failed) {
        return error->status;
    }
    return same ? SK_OK
                : sk_fail(error, SK_FAILED,
                          "%s is damaged, or from another run: its checksum is wrong", path);
}

sk_status sk_segment_read(sk_segment *segment, const sk_folder *folder, sk_span span,
                          const sk_plan *plan, sk_error *error)
{
    *segment = (sk_segment){0};
    char *path = sk_folder_segment(folder, span.first, span.last);
    sk_status status =
        sk_columns_read(path, SK_LINEAGE_FORMAT, columns_of(plan), &segment->table, error);
    if (status == SK_OK) {
        point_at_columns(segment);
        status = is_well_formed(segment, plan) ? SK_OK
                                               : sk_fail(error, SK_FAILED, "%s is damaged", path);
    }
    if (status == SK_OK && segment->counts) {
        status = check_sum(segment, path, first_sum(plan, span), error);
    }
    free(path);
    return status;
}

void sk_segment_free(sk_segment *segment)
{
    sk_table_free(segment->table);
    *segment = (sk_segment){0};
}

sk_status sk_lineage_read(const sk_folder *folder, sk_span span, const sk_sim *sim, sk_error *error)
{
    sk_segment segment;
    sk_status status = sk_segment_read(&segment, folder, span, sim->plan, error);
    for (size_t row = 0, before = 0; status == SK_OK && row < segment.count; row++) {
        sk_descent descent = sk_segment_descent(&segment, row);
        sk_breakpoints breakpoints = sk_segment_breakpoints(&segment, row, before);
        sk_birth_log_add(&sim->demes[segment.island[row]].island.log, &descent,
                         segment.counts ? &breakpoints : NULL);
        before += sk_breakpoint_count(&breakpoints);
    }
    sk_segment_free(&segment);
    return status;
}
