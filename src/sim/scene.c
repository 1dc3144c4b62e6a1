#include "sim/scene.h"

#include <math.h>
#include <string.h>

#include "sim/snapshot.h"
#include "world/visit.h"

typedef struct {
    const sk_sim *sim;
    const sk_scene_options *options;
    sk_table *table;
    const sk_column *column; /* NULL if no values are wanted */
    sk_buffer rows, values;  /* of the island in hand: the column's own, and as floats */
} scene;

void *sk_scene_add(sk_table *table, const char *name, sk_number type, size_t count)
{
    sk_array *array = sk_table_add(table, name, type, 1, &count, NULL);
    return memset(array->values, 0, sk_array_bytes(array));
}

static float of_shares(const float *shares, size_t count, int32_t label)
{
    size_t most = 0;
    for (size_t i = 1; label < 0 && i < count; i++) {
        most = shares[i] > shares[most] ? i : most;
    }
    return label < 0 ? (float)most : shares[label];
}

static float value_in(const scene *self, size_t row)
{
    const void *rows = self->rows.data;
    size_t width = self->column->width;
    switch (self->column->type) {
    case SK_U8:
        return ((const uint8_t *)rows)[row];
    case SK_I32:
        return (float)((const int32_t *)rows)[row];
    case SK_I64:
        return (float)((const int64_t *)rows)[row];
    default:
        return width > 0 ? of_shares((const float *)rows + row * width, width, self->options->label)
                         : ((const float *)rows)[row];
    }
}

/* Of all the island's creatures, species by species. They last until the next call. */
static const float *values_on(scene *self, const sk_island *island)
{
    const sk_column *column = self->column;
    size_t count = (size_t)sk_island_population(island);
    self->rows.size = self->values.size = 0;
    float *values = (float *)sk_buffer_extend(&self->values, count * sizeof *values);
    if (column) {
        size_t size = sk_number_size(column->type) * (column->width ? column->width : 1);
        column->fill(column, island, sk_buffer_extend(&self->rows, count * size));
    }
    for (size_t row = 0; row < count; row++) {
        values[row] = column ? value_in(self, row) : NAN;
    }
    return values;
}

static void add_islands(const scene *self)
{
    const sk_model *model = &self->sim->plan->model;
    size_t islands = model->island_count, species = model->species_count;
    int32_t *population = sk_scene_add(self->table, "population", SK_I32, islands * species);
    int64_t *serial = sk_scene_add(self->table, "serial", SK_I64, islands);
    float *shore = sk_scene_add(self->table, "shore", SK_F32, islands);
    double *sea_level = sk_scene_add(self->table, "sea_level", SK_F64, islands);
    for (uint32_t i = 0; i < islands; i++) {
        const sk_deme *deme = sk_sim_deme(self->sim, i);
        shore[i] = deme && deme->island.grid.elevation ? deme->island.grid.shore : NAN;
        sea_level[i] = deme && model->has_sea ? deme->island.world.sea_level : NAN;
        serial[i] = deme ? deme->island.serial : 0;
        for (size_t s = 0; deme && s < species; s++) {
            population[i * species + s] = (int32_t)deme->island.populations[s].living.count;
        }
    }
}

static void add_plant_energy(const scene *self)
{
    const sk_model *model = &self->sim->plan->model;
    size_t types = model->plant_count;
    int32_t *energy =
        sk_scene_add(self->table, "plant_energy", SK_I32, model->island_count * types);
    for (uint32_t d = 0; d < self->sim->count; d++) {
        const sk_island *island = &self->sim->demes[d].island;
        for (size_t type = 0; type < types; type++) {
            energy[island->index * types + type] = island->world.plant_types[type].energy;
        }
    }
}

static void add_totals(scene *self)
{
    size_t species = self->sim->plan->model.species_count;
    double *bytes = sk_scene_add(self->table, "bytes", SK_F64, 1);
    double *energy = sk_scene_add(self->table, "energy_total", SK_F64, species);
    double *total = sk_scene_add(self->table, "value_total", SK_F64, species);
    int64_t *count = sk_scene_add(self->table, "value_count", SK_I64, species);
    for (uint32_t d = 0; d < self->sim->count; d++) {
        const sk_island *island = &self->sim->demes[d].island;
        const float *value = values_on(self, island);
        *bytes +=
            sk_deme_bytes(&self->sim->demes[d]) + (double)self->sim->demes[d].harbour.cargo.size;
        for (size_t s = 0; s < species; s++) {
            const sk_pool *living = &island->populations[s].living;
            for (uint32_t slot = 0; slot < living->count; slot++, value++) {
                energy[s] += living->bodies[slot].energy;
                total[s] += isnan(*value) ? 0 : *value;
                count[s] += !isnan(*value);
            }
        }
    }
}

static void add_plants(const scene *self)
{
    int64_t counts[SK_PLANT + 1] = {0};
    for (uint32_t d = 0; d < self->sim->count; d++) {
        const sk_grid *grid = &self->sim->demes[d].island.grid;
        for (uint32_t i = 0; i < grid->land_count; i++) {
            counts[grid->content[grid->land[i]] & SK_PLANT]++;
        }
    }
    size_t types = self->sim->plan->model.plant_count;
    memcpy(sk_scene_add(self->table, "plants", SK_I64, types), counts + 1, types * sizeof *counts);
}

static const sk_island *chosen(const scene *self, size_t i)
{
    return &sk_sim_deme(self->sim, (uint32_t)self->options->islands[i])->island;
}

static uint32_t count_placed(const sk_population *population)
{
    return sk_species_can(population->species, SK_CAN_STAND) ? population->living.count : 0;
}

/* Adds `counts`, and returns their sum. */
static size_t add_counts(const scene *self)
{
    int32_t *counts = sk_scene_add(self->table, "counts", SK_I32, self->options->island_count);
    size_t total = 0;
    for (size_t i = 0; i < self->options->island_count; i++) {
        for (uint32_t s = 0; s < self->sim->plan->model.species_count; s++) {
            counts[i] += (int32_t)count_placed(&chosen(self, i)->populations[s]);
        }
        total += (size_t)counts[i];
    }
    return total;
}

static void add_creatures(scene *self)
{
    size_t total = add_counts(self);
    int64_t *id = sk_scene_add(self->table, "id", SK_I64, total);
    uint16_t *x = sk_scene_add(self->table, "x", SK_U16, total);
    uint16_t *y = sk_scene_add(self->table, "y", SK_U16, total);
    uint8_t *heading = sk_scene_add(self->table, "heading", SK_U8, total);
    uint8_t *activity = sk_scene_add(self->table, "activity", SK_U8, total);
    uint8_t *species = sk_scene_add(self->table, "species", SK_U8, total);
    float *value = sk_scene_add(self->table, "value", SK_F32, total);
    for (size_t i = 0; i < self->options->island_count; i++) {
        const sk_island *island = chosen(self, i);
        const float *values = values_on(self, island);
        for (uint32_t s = 0; s < island->model->species_count; s++) {
            const sk_population *population = &island->populations[s];
            for (uint32_t slot = 0, count = count_placed(population); slot < count; slot++) {
                const sk_body *body = sk_body_at(population, slot);
                sk_point point = sk_cell_point(&island->grid, body->cell);
                *id++ = population->living.lives[slot].id;
                *x++ = (uint16_t)point.x;
                *y++ = (uint16_t)point.y;
                *heading++ = body->heading;
                *activity++ = body->activity;
                *species++ = (uint8_t)s;
                *value++ = values[slot];
            }
            values += population->living.count;
        }
    }
}

static size_t count_cells(const scene *self)
{
    size_t total = 0;
    for (size_t i = 0; i < self->options->island_count; i++) {
        total += (size_t)chosen(self, i)->grid.width * (size_t)chosen(self, i)->grid.height;
    }
    return total;
}

static void add_cells(const scene *self)
{
    uint8_t *next = sk_scene_add(self->table, "cells", SK_U8, count_cells(self));
    for (size_t i = 0; i < self->options->island_count; i++) {
        const sk_grid *grid = &chosen(self, i)->grid;
        for (int32_t y = 0, width = grid->width; y < grid->height; y++, next += width) {
            const uint8_t *row = grid->content + (size_t)y * (size_t)grid->stride;
            for (int32_t x = 0; x < width; x++) {
                next[x] = row[x] & (uint8_t)~SK_CREATURE;
            }
        }
    }
}

static void add_relief(const scene *self)
{
    float *next = sk_scene_add(self->table, "relief", SK_F32, count_cells(self));
    for (size_t i = 0; i < self->options->island_count; i++) {
        const sk_grid *grid = &chosen(self, i)->grid;
        for (int32_t y = 0; y < grid->height; y++) {
            for (int32_t x = 0; x < grid->width; x++) {
                float height =
                    grid->elevation ? grid->elevation[y * grid->stride + x] : SK_NO_ELEVATION;
                *next++ = height > SK_NO_ELEVATION ? height : NAN;
            }
        }
    }
}

static void add_travellers(const scene *self)
{
    const sk_sim *sim = self->sim;
    size_t total = 0;
    for (uint32_t d = 0; d < sim->count; d++) {
        total += sim->demes[d].harbour.inbound_count;
    }
    int64_t *id = sk_scene_add(self->table, "sea_id", SK_I64, total);
    uint8_t *species = sk_scene_add(self->table, "sea_species", SK_U8, total);
    int32_t *from = sk_scene_add(self->table, "sea_from", SK_I32, total);
    int32_t *to = sk_scene_add(self->table, "sea_to", SK_I32, total);
    int64_t *landing = sk_scene_add(self->table, "sea_landing", SK_I64, total);
    for (uint32_t d = 0; d < sim->count; d++) {
        const sk_harbour *harbour = &sim->demes[d].harbour;
        for (size_t i = 0; i < harbour->inbound_count; i++) {
            const sk_traveller *one = &harbour->inbound[i];
            *id++ = sk_packed_life(&sim->plan->model, harbour->cargo.data + one->offset).id;
            *species++ = (uint8_t)one->ticket.species;
            *from++ = (int32_t)one->ticket.from;
            *to++ = (int32_t)one->ticket.to;
            *landing++ = one->ticket.landing;
        }
    }
}

static sk_status choose(scene *self, sk_arena *arena, sk_error *error)
{
    const sk_scene_options *options = self->options;
    const sk_model *model = &self->sim->plan->model;
    for (size_t i = 0; i < options->island_count; i++) {
        if (!sk_live_island(self->sim, options->islands[i], error)) {
            return error->status;
        }
    }
    if (options->label >= (int32_t)model->label_count) {
        return sk_fail(error, SK_BAD_INPUT, "there is no label %d", options->label);
    }
    sk_columns columns = sk_snapshot_columns(model, SK_OF_CREATURES, arena);
    for (size_t i = 0; options->column && i < columns.count; i++) {
        if (strcmp(columns.list[i].name, options->column) == 0) {
            self->column = &columns.list[i];
        }
    }
    return self->column || !options->column
               ? SK_OK
               : sk_fail(error, SK_BAD_INPUT, "a snapshot has no column \"%s\"", options->column);
}

sk_status sk_scene_take(const sk_sim *sim, const sk_scene_options *options, sk_table **table,
                        sk_error *error)
{
    sk_arena arena = {0};
    scene self = {sim, options, *table = sk_table_new(NULL)};
    sk_status status = choose(&self, &arena, error);
    if (status == SK_OK) {
        add_islands(&self);
        add_plant_energy(&self);
        add_totals(&self);
        add_plants(&self);
        add_creatures(&self);
        add_travellers(&self);
    }
    if (status == SK_OK && options->cells) {
        add_cells(&self);
    }
    if (status == SK_OK && options->relief) {
        add_relief(&self);
    }
    sk_buffer_free(&self.rows);
    sk_buffer_free(&self.values);
    sk_arena_free(&arena);
    return status;
}
