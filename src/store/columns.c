#include "store/columns.h"

#include <stdlib.h>

#include "formats/file.h"

/* Neighbouring islands share a write up to this size, so small ones cost little. */
enum { WINDOW = 1 << 20 };

/* Collective. Returns where each island's rows start, and then the total. */
static uint64_t *lay_out(const sk_share *share, const sk_column *column)
{
    uint32_t islands = share->sim.plan->model.island_count;
    uint64_t *starts = sk_alloc((size_t)islands + 1, sizeof *starts);
    for (uint32_t d = 0; d < share->sim.count; d++) {
        const sk_island *island = &share->sim.demes[d].island;
        starts[island->index + 1] = column->count(island);
    }
    SK_TEAM_REDUCE(share->team, starts, islands + 1, SK_SUM);
    for (uint32_t i = 0; i < islands; i++) {
        starts[i + 1] += starts[i];
    }
    return starts;
}

static sk_box box_of(const sk_column *column, uint64_t first, uint64_t end)
{
    return (sk_box){column->width > 0 ? 2 : 1, {end - first, column->width}, {first}};
}

static void create(const char *path, const sk_column_file *contents, const uint64_t *lengths,
                   sk_error *faults)
{
    char *folder = sk_file_folder(path);
    sk_error error;
    sk_h5_note(faults, sk_directory_make(folder, &error), &error);
    free(folder);
    sk_h5 file = sk_h5_create(path, contents->format, faults);
    sk_h5_set_attributes(&file, file.id, contents->attributes);
    for (size_t c = 0; c < contents->columns.count; c++) {
        const sk_column *column = &contents->columns.list[c];
        sk_h5_done(&file,
                   sk_h5_add(&file, column->name, column->type, box_of(column, 0, lengths[c])));
    }
    sk_h5_close_reserving(&file);
}

static void write_islands(sk_h5 *file, hid_t dataset, const sk_column *column,
                          const uint64_t *starts, const sk_sim *sim)
{
    sk_buffer window = {0};
    for (uint32_t d = 0, first = 0; d < sim->count; d++) {
        const sk_island *island = &sim->demes[d].island;
        uint32_t end = island->index + 1;
        size_t values = sk_box_size(box_of(column, starts[island->index], starts[end]));
        column->fill(column, island,
                     sk_buffer_extend(&window, values * sk_number_size(column->type)));
        if (d + 1 == sim->count || sim->demes[d + 1].island.index != end || window.size >= WINDOW) {
            sk_h5_write(file, dataset, column->type,
                        box_of(column, starts[sim->demes[first].island.index], starts[end]),
                        window.data);
            window.size = 0;
            first = d + 1;
        }
    }
    sk_buffer_free(&window);
}

void sk_columns_write(const char *path, sk_column_file contents, const sk_share *share,
                      sk_error *faults)
{
    const sk_column *columns = contents.columns.list;
    size_t count = contents.columns.count;
    sk_arena arena = {0};
    const uint64_t **starts = sk_arena_alloc(&arena, count, sizeof *starts);
    uint64_t *lengths = sk_arena_alloc(&arena, count, sizeof *lengths);
    for (size_t c = 0; c < count; c++) {
        bool as_before = c > 0 && columns[c].count == columns[c - 1].count;
        starts[c] = as_before ? starts[c - 1] : sk_arena_keep(&arena, lay_out(share, &columns[c]));
        lengths[c] = contents.table ? contents.table->arrays[c].shape[0]
                                    : starts[c][share->sim.plan->model.island_count];
    }
    if (sk_team_leads(share->team)) {
        create(path, &contents, lengths, faults);
    }
    sk_team_wait(share->team);
    sk_h5 file = sk_h5_open_to_write(path, share->team, faults);
    for (size_t c = 0; c < count; c++) {
        hid_t dataset = sk_h5_dataset(&file, columns[c].name);
        if (contents.table) {
            sk_h5_write(&file, dataset, columns[c].type, box_of(&columns[c], 0, lengths[c]),
                        contents.table->arrays[c].values);
        } else {
            write_islands(&file, dataset, &columns[c], starts[c], &share->sim);
        }
        sk_h5_done(&file, dataset);
    }
    sk_h5_finish(&file, share->team);
    cJSON_Delete(contents.attributes);
    sk_arena_free(&arena);
}

sk_status sk_columns_read(const char *path, const char *format, sk_columns columns,
                          sk_table **table, sk_error *error)
{
    sk_h5 file = sk_h5_open_to_read(path, format, error);
    *table = sk_table_new(NULL);
    for (size_t c = 0; c < columns.count && !file.failed; c++) {
        const sk_column *column = &columns.list[c];
        sk_box stored;
        hid_t dataset = sk_h5_sized_dataset(&file, column->name, &stored);
        sk_box box = box_of(column, 0, stored.count[0]);
        size_t shape[] = {box.count[0], box.count[1]};
        sk_h5_read(&file, dataset, column->type, box,
                   sk_table_add(*table, column->name, column->type, box.rank, shape, NULL)->values);
        sk_h5_done(&file, dataset);
    }
    sk_h5_close(&file);
    if (file.failed) {
        sk_table_free(*table);
        *table = NULL;
    }
    return file.failed ? error->status : SK_OK;
}
