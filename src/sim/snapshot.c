#include "sim/snapshot.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "sim/snapshot_genes.h"
#include "world/mating.h"
#include "world/taxa.h"

enum { ID, ISLAND, BIRTH_ISLAND, SPECIES, X, Y, AGE, ENERGY, GENERATION, TAXON };
enum { WIDTH, HEIGHT, TERRAIN, PLANT, SEA_LEVEL, UPLIFT };

static const sk_column BODY[] = {{"id", SK_I64},     {"island", SK_I32}, {"birth_island", SK_I32},
                                 {"species", SK_U8}, {"x", SK_I32},      {"y", SK_I32},
                                 {"age", SK_I32},    {"energy", SK_I32}, {"generation", SK_I32}};

static uint64_t count_creatures(const sk_island *island)
{
    return (uint64_t)sk_island_population(island);
}

static uint64_t count_cells(const sk_island *island)
{
    return (uint64_t)island->grid.width * (uint64_t)island->grid.height;
}

static uint64_t count_one(const sk_island *island)
{
    (void)island;
    return 1;
}

static int64_t measure(const sk_population *population, uint32_t slot, size_t which)
{
    const sk_body *body = sk_body_at(population, slot);
    const sk_life *life = &population->living.lives[slot];
    const sk_island *island = population->island;
    switch (which) {
    case ID:
        return life->id;
    case ISLAND:
        return island->index;
    case BIRTH_ISLAND:
        return life->birth_island;
    case SPECIES:
        return population->species->index;
    case X:
        return body->cell == SK_NO_CELL ? -1 : sk_cell_point(&island->grid, body->cell).x;
    case Y:
        return body->cell == SK_NO_CELL ? -1 : sk_cell_point(&island->grid, body->cell).y;
    case AGE:
        return body->age;
    case ENERGY:
        return body->energy;
    case TAXON:
        return sk_has_taxa(population->species) ? (int64_t)sk_taxon_at(population, slot) : -1;
    default:
        return life->generation;
    }
}

static void fill_body(const sk_column *column, const sk_island *island, void *rows)
{
    size_t row = 0;
    for (uint32_t s = 0; s < island->model->species_count; s++) {
        const sk_population *population = &island->populations[s];
        for (uint32_t slot = 0; slot < population->living.count; slot++, row++) {
            int64_t value = measure(population, slot, column->which);
            if (column->type == SK_I64) {
                ((int64_t *)rows)[row] = value;
            } else if (column->type == SK_I32) {
                ((int32_t *)rows)[row] = (int32_t)value;
            } else {
                ((uint8_t *)rows)[row] = (uint8_t)value;
            }
        }
    }
}

/* As in the statistics; NULL if the species lacks the trait. Release with free(). */
static char *trait_name(const sk_species *species, uint32_t trait)
{
    const sk_trait_type *type = species->traits[trait].type;
    if (!type) {
        return NULL;
    }
    const char *prefix = sk_trait_prefix(species, trait);
    return sk_format("%s%s%s", prefix, *prefix ? "_" : "", type->name);
}

static int find_trait(const sk_species *species, const char *wanted)
{
    int found = -1;
    for (uint32_t t = 0; t < species->trait_count && found < 0; t++) {
        char *name = trait_name(species, t);
        found = name && strcmp(name, wanted) == 0 ? (int)t : -1;
        free(name);
    }
    return found;
}

static void fill_trait(const sk_column *column, const sk_island *island, void *rows)
{
    float *next = rows;
    for (uint32_t s = 0; s < island->model->species_count; s++) {
        const sk_population *population = &island->populations[s];
        int trait = find_trait(population->species, column->name);
        for (uint32_t slot = 0; slot < population->living.count; slot++) {
            *next++ = trait < 0 ? NAN : sk_traits_at(population, slot)[trait];
        }
    }
}

static bool any_chooses(const sk_model *model)
{
    bool chooses = false;
    for (uint32_t s = 0; s < model->species_count; s++) {
        chooses |= sk_chooses_mates(&model->species[s]);
    }
    return chooses;
}

/* Events can change it, so a reader could not tell it from the config. */
static void fill_choosiness(const sk_column *column, const sk_island *island, void *rows)
{
    (void)column;
    float *next = rows;
    for (uint32_t s = 0; s < island->model->species_count; s++) {
        const sk_population *population = &island->populations[s];
        for (uint32_t slot = 0; slot < population->living.count; slot++) {
            double own = sk_choosiness(population->species, sk_traits_at(population, slot));
            *next++ = sk_chooses_mates(population->species) ? (float)fmax(0, own) : NAN;
        }
    }
}

static void fill_ancestry(const sk_column *column, const sk_island *island, void *rows)
{
    float *next = rows;
    for (uint32_t s = 0; s < island->model->species_count; s++) {
        const sk_pool *pool = &island->populations[s].living;
        for (size_t i = 0; i < pool->count * column->width; i++) {
            *next++ = pool->ancestry[i];
        }
    }
}

static void fill_side(const sk_column *column, const sk_island *island, void *rows)
{
    *(int32_t *)rows = column->which == WIDTH ? island->grid.width : island->grid.height;
}

static void fill_cells(const sk_column *column, const sk_island *island, void *rows)
{
    const sk_grid *grid = &island->grid;
    int8_t *next = rows;
    for (int32_t y = 0; y < grid->height; y++) {
        for (int32_t x = 0; x < grid->width; x++) {
            uint32_t cell = (uint32_t)(y * grid->stride + x);
            int ground = grid->content[cell] & SK_ROCK ? 2 : (grid->content[cell] & SK_WATER) != 0;
            *next++ = (int8_t)(column->which == TERRAIN ? ground : sk_cell_plant(grid, cell));
        }
    }
}

static void fill_sea(const sk_column *column, const sk_island *island, void *rows)
{
    *(double *)rows = column->which == SEA_LEVEL ? island->world.sea_level : island->world.uplift;
}

static void fill_elevation(const sk_column *column, const sk_island *island, void *rows)
{
    (void)column;
    const sk_grid *grid = &island->grid;
    float *next = rows;
    for (int32_t y = 0; y < grid->height; y++) {
        for (int32_t x = 0; x < grid->width; x++) {
            float height =
                grid->elevation ? grid->elevation[y * grid->stride + x] : SK_NO_ELEVATION;
            *next++ = height > SK_NO_ELEVATION ? (float)(height + island->world.uplift) : NAN;
        }
    }
}

static void fill_niche(const sk_column *column, const sk_island *island, void *rows)
{
    (void)column;
    const sk_grid *grid = &island->grid;
    float *next = rows;
    for (int32_t y = 0; y < grid->height; y++) {
        for (int32_t x = 0; x < grid->width; x++) {
            uint32_t cell = (uint32_t)(y * grid->stride + x);
            float value = island->plants.niches[cell];
            *next++ = sk_cell_plant(grid, cell) >= 0 && value != SK_NO_NICHE ? value : NAN;
        }
    }
}

static void fill_cues(const sk_column *column, const sk_island *island, void *rows)
{
    (void)column;
    const sk_grid *grid = &island->grid;
    for (size_t y = 0, width = (size_t)grid->width; y < (size_t)grid->height; y++) {
        memcpy((uint8_t *)rows + y * width, island->plants.cues + y * (size_t)grid->stride, width);
    }
}

/* Species of one kind share its columns. */
static const char **list_traits(const sk_model *model, size_t *count, sk_arena *arena)
{
    const char **names =
        sk_arena_alloc(arena, (size_t)model->species_count * SK_MOST_TRAITS, sizeof *names);
    *count = 0;
    for (uint32_t s = 0; s < model->species_count; s++) {
        for (uint32_t t = 0; t < model->species[s].trait_count; t++) {
            const char *name = sk_arena_keep(arena, trait_name(&model->species[s], t));
            size_t place = 0;
            while (name && place < *count && strcmp(names[place], name) != 0) {
                place++;
            }
            if (name && place == *count) {
                names[(*count)++] = name;
            }
        }
    }
    return names;
}

sk_columns sk_snapshot_columns(const sk_model *model, sk_snapshot_part part, sk_arena *arena)
{
    static const sk_column cells[] = {{"width", SK_I32, count_one, fill_side, WIDTH},
                                      {"height", SK_I32, count_one, fill_side, HEIGHT},
                                      {"terrain", SK_U8, count_cells, fill_cells, TERRAIN},
                                      {"plant", SK_I8, count_cells, fill_cells, PLANT}};
    static const sk_column relief[] = {{"elevation", SK_F32, count_cells, fill_elevation},
                                       {"sea_level", SK_F64, count_one, fill_sea, SEA_LEVEL},
                                       {"uplift", SK_F64, count_one, fill_sea, UPLIFT}};
    size_t trait_count = 0;
    const char **traits = list_traits(model, &trait_count, arena);
    sk_column *columns = sk_arena_alloc(arena,
                                        SK_COUNT(BODY) + trait_count + 5 + SK_GENE_COLUMNS +
                                            SK_COUNT(cells) + SK_COUNT(relief),
                                        sizeof *columns);
    size_t count = 0;
    if (part & SK_OF_CREATURES) {
        for (size_t i = 0; i < SK_COUNT(BODY); i++) {
            columns[count++] =
                (sk_column){BODY[i].name, BODY[i].type, count_creatures, fill_body, i};
        }
        if (model->has_mainland) {
            columns[count++] = (sk_column){"taxon", SK_I32, count_creatures, fill_body, TAXON};
        }
        for (size_t i = 0; i < trait_count; i++) {
            columns[count++] = (sk_column){traits[i], SK_F32, count_creatures, fill_trait};
        }
        if (any_chooses(model)) {
            columns[count++] =
                (sk_column){"mating_choosiness", SK_F32, count_creatures, fill_choosiness};
        }
        columns[count++] = (sk_column){"ancestry", SK_F32, count_creatures, fill_ancestry,
                                       .width = model->label_count};
    }
    if (part & (SK_OF_GENES | SK_OF_ALL_GENES)) {
        count += sk_gene_columns(model, part & SK_OF_ALL_GENES, columns + count);
    }
    for (size_t i = 0; part & SK_OF_CELLS && i < SK_COUNT(cells); i++) {
        columns[count++] = cells[i];
    }
    for (size_t i = 0; part & SK_OF_CELLS && model->has_elevation && i < SK_COUNT(relief); i++) {
        columns[count++] = relief[i];
    }
    if (part & SK_OF_CELLS && model->has_niches) {
        columns[count++] = (sk_column){"niche", SK_F32, count_cells, fill_niche};
    }
    if (part & SK_OF_CELLS && model->cue_count > 0) {
        columns[count++] = (sk_column){"cues", SK_U8, count_cells, fill_cues};
    }
    return (sk_columns){columns, count};
}

cJSON *sk_snapshot_attributes(const sk_plan *plan, int64_t tick, sk_snapshot_part part)
{
    sk_arena arena = {0};
    size_t count = 0;
    const char **traits = list_traits(&plan->model, &count, &arena);
    cJSON *attributes = sk_name_attributes(plan);
    sk_json_put(attributes, "tick", sk_json_number((double)tick));
    sk_put_names(attributes, "trait_names", traits, sizeof *traits, count);
    if (part & (SK_OF_GENES | SK_OF_ALL_GENES)) {
        sk_put_genomes(attributes, &plan->model, part & SK_OF_ALL_GENES);
    }
    sk_arena_free(&arena);
    return attributes;
}

double sk_snapshot_size(const sk_plan *plan, double creatures)
{
    sk_arena arena = {0};
    size_t traits = 0;
    list_traits(&plan->model, &traits, &arena);
    sk_arena_free(&arena);
    size_t row = sizeof(float) * (traits + plan->model.label_count + plan->model.has_mainland +
                                  any_chooses(&plan->model));
    for (size_t i = 0; i < SK_COUNT(BODY); i++) {
        row += sk_number_size(BODY[i].type);
    }
    sk_column genes[SK_GENE_COLUMNS];
    for (size_t i = sk_gene_columns(&plan->model, false, genes); i-- > 0;) {
        row += genes[i].width * sk_number_size(genes[i].type);
    }
    double bytes = 10000 + creatures * (double)row;
    for (uint32_t i = 0; i < plan->model.island_count; i++) {
        bytes += (2.0 + 4 * (plan->model.has_elevation + plan->model.has_niches) +
                  (plan->model.cue_count > 0)) *
                 plan->sites[i].cells;
    }
    return bytes;
}
