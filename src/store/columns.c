#include "store/columns.h"

#include <stdlib.h>

#include "formats/file.h"

/* Neighbouring islands share a write up to this size, so small ones cost little. */
enum { WINDOW = 1 << 20 };

void sk_names_write(sk_buffer *out, const char *const *first, size_t stride, size_t count)
{
    sk_buffer_add(out, "[", 1);
    for (size_t i = 0; i < count; i++) {
        sk_buffer_add(out, ", ", i > 0 ? 2 : 0);
        sk_json_write_text(out, *(const char *const *)((const char *)first + i * stride));
    }
    sk_buffer_add(out, "]", 1);
}

static void set_list(sk_h5 *file, const char *attribute, const char *const *first, size_t stride,
                     size_t count)
{
    sk_buffer text = {0};
    sk_names_write(&text, first, stride, count);
    sk_h5_set_text(file, file->id, attribute, text.data);
    sk_buffer_free(&text);
}

void sk_h5_set_names(sk_h5 *file, const sk_plan *plan)
{
    const sk_model *model = &plan->model;
    set_list(file, "island_names", &plan->sites->name, sizeof(sk_site), model->island_count);
    set_list(file, "species_names", model->species_names, sizeof(char *), model->species_count);
    set_list(file, "plant_names", model->plant_names, sizeof(char *), model->plant_count);
    set_list(file, "label_names", model->label_names, sizeof(char *), model->label_count);
}

uint64_t *sk_columns_lay_out(const sk_share *share, uint64_t (*count)(const sk_island *island))
{
    uint32_t islands = share->sim.plan->model.island_count;
    uint64_t *starts = sk_alloc((size_t)islands + 1, sizeof *starts);
    for (uint32_t u = 0; u < share->sim.count; u++) {
        const sk_island *island = &share->sim.demes[u].island;
        starts[island->index + 1] = count(island);
    }
    SK_TEAM_REDUCE(share->team, starts, islands + 1, SK_SUM);
    for (uint32_t i = 0; i < islands; i++) {
        starts[i + 1] += starts[i];
    }
    return starts;
}

static sk_box box_of(const sk_column *column, uint32_t first_island, uint32_t end_island)
{
    uint64_t start = column->starts[first_island];
    return (sk_box){
        column->width > 0 ? 2 : 1, {column->starts[end_island] - start, column->width}, {start}};
}

static void create(const char *path, const sk_columns *table, const sk_plan *plan)
{
    char *folder = sk_file_folder(path);
    sk_error error;
    if (sk_directory_make(folder, &error) != SK_OK) {
        sk_fatal("%s", error.message);
    }
    free(folder);
    sk_h5 file = sk_h5_create(path, table->format);
    sk_h5_set_names(&file, plan);
    for (const sk_attribute *attribute = table->attributes; attribute->name; attribute++) {
        if (attribute->text) {
            sk_h5_set_text(&file, file.id, attribute->name, attribute->text);
        } else {
            sk_h5_set_integer(&file, file.id, attribute->name, attribute->number);
        }
    }
    for (const sk_column *column = table->columns; column < table->columns + table->count;
         column++) {
        sk_box shape = box_of(column, 0, plan->model.island_count);
        sk_h5_done(&file, sk_h5_add(&file, column->name, column->type, shape));
    }
    sk_h5_close_reserving(&file);
}

static void write_column(sk_h5 *file, const sk_column *column, const sk_share *share)
{
    hid_t dataset = sk_h5_dataset(file, column->name);
    sk_buffer window = {0};
    for (uint32_t u = 0, first = 0; u < share->sim.count; u++) {
        const sk_island *island = &share->sim.demes[u].island;
        uint32_t end = island->index + 1;
        size_t size = sk_box_size(box_of(column, island->index, end)) * sk_h5_size(column->type);
        column->fill(column, island, sk_buffer_extend(&window, size));
        if (u + 1 == share->sim.count || share->sim.demes[u + 1].island.index != end ||
            window.size >= WINDOW) {
            sk_h5_write(file, dataset, column->type,
                        box_of(column, share->sim.demes[first].island.index, end), window.data);
            window.size = 0;
            first = u + 1;
        }
    }
    sk_buffer_free(&window);
    sk_h5_done(file, dataset);
}

void sk_columns_write(const char *path, const sk_columns *table, const sk_share *share)
{
    if (sk_team_leads(share->team)) {
        create(path, table, share->sim.plan);
    }
    sk_team_wait(share->team);
    sk_h5 file = sk_h5_open_to_write(path, share->team);
    for (size_t c = 0; c < table->count; c++) {
        write_column(&file, &table->columns[c], share);
    }
    sk_h5_finish(&file, share->team);
}
