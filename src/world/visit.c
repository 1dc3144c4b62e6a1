#include "world/visit.h"

#include <string.h>

#include "base/cpu.h"
#include "base/maths.h"
#include "world/creature.h"

const char *const sk_section_names[SK_SECTIONS] = {"genome", "learned", "state"};

void sk_mind_visit(const sk_species *species, void *mind, sk_section section, sk_codec *codec)
{
    sk_visit_enter(codec, sk_section_names[section]);
    if (species->mind_size > 0) {
        species->kind->visit(species, mind, section, codec);
    }
    sk_visit_leave(codec);
}

static inline __attribute__((always_inline)) void visit_id(sk_codec *codec, const char *name,
                                                           int64_t *id)
{
    if (codec->mode == SK_TO_JSON && *id == SK_NOBODY) {
        sk_visit_note(codec, name, NULL);
    } else {
        SK_VISIT(codec, name, id, SK_NOBODY, SK_LARGEST_ID);
    }
}

static void visit_life(const sk_model *model, sk_life *life, sk_codec *codec)
{
    visit_id(codec, "id", &life->id);
    visit_id(codec, "mother", &life->mother);
    visit_id(codec, "father", &life->father);
    SK_VISIT(codec, "birth_island", &life->birth_island, 0, model->island_count - 1);
    SK_VISIT(codec, "generation", &life->generation, 0, INT32_MAX);
    SK_VISIT(codec, "parent_age", &life->parent_age, 0, INT32_MAX);
}

/* A walk that goes `partly` passes over what the JSON lacks. That is a constant wherever these are
 * inlined, so packing and unpacking pay nothing for it. */
SK_ALWAYS_INLINE bool is_there(sk_codec *codec, bool partly, const char *name)
{
    return !partly || sk_visit_has(codec, name);
}

#define VISIT_IF_THERE(codec, partly, name, pointer, low, high)                                    \
    (is_there(codec, partly, name) ? SK_VISIT(codec, name, pointer, low, high) : (void)0)

SK_ALWAYS_INLINE void visit_body(const sk_model *model, sk_creature creature, bool partly,
                                 sk_codec *codec)
{
    static const char *const sexes[] = {"none", "female", "male"};
    static const char *const activities[SK_ACTIVITIES] = {
        "resting", "moving", "eating", "attacking", "mating", "fleeing", "sneaking", "sleeping"};
    sk_body *body = creature.body;
    VISIT_IF_THERE(codec, partly, "age", &body->age, 0, INT32_MAX);
    VISIT_IF_THERE(codec, partly, "energy", &body->energy, 0, SK_MOST_ENERGY);
    if (is_there(codec, partly, "sex")) {
        sk_visit_choice(codec, "sex", &body->sex, sexes, SK_COUNT(sexes));
    }
    if (!is_there(codec, partly, "body")) {
        return;
    }
    sk_visit_enter(codec, "body");
    VISIT_IF_THERE(codec, partly, "lifespan", &body->lifespan, 0, SK_NEVER);
    VISIT_IF_THERE(codec, partly, "due", &creature.life->due, 0, SK_NEVER);
    VISIT_IF_THERE(codec, partly, "debt", &body->debt, 0, UINT16_MAX);
    VISIT_IF_THERE(codec, partly, "meal", &body->meal, -INT16_MAX, INT16_MAX);
    VISIT_IF_THERE(codec, partly, "wound", &body->wound, 0, INT16_MAX);
    VISIT_IF_THERE(codec, partly, "heading", &body->heading, 0, SK_DIRECTIONS - 1);
    VISIT_IF_THERE(codec, partly, "colour", &body->colour, 0, UINT8_MAX);
    if (is_there(codec, partly, "activity")) {
        sk_visit_choice(codec, "activity", &body->activity, activities, SK_ACTIVITIES);
    }
    VISIT_IF_THERE(codec, partly, "carried", &body->carried, 0, model->plant_count);
    sk_visit_leave(codec);
}

SK_ALWAYS_INLINE void visit_traits(const sk_species *species, float *traits, bool partly,
                                   sk_codec *codec)
{
    sk_visit_enter(codec, "traits");
    for (uint32_t t = 0; t < species->trait_count; t++) {
        const sk_trait_type *type = species->traits[t].type;
        if (type) {
            VISIT_IF_THERE(codec, partly, type->name, &traits[t], type->low, type->high);
        }
    }
    sk_visit_leave(codec);
}

SK_ALWAYS_INLINE void visit_markers(const sk_markers *markers, uint64_t *words, sk_codec *codec)
{
    sk_visit_enter_list(codec, "markers");
    sk_visit_bits(codec, NULL, words, (size_t)markers->count);
    sk_visit_bits(codec, NULL, words + sk_marker_words(markers), (size_t)markers->count);
    sk_visit_leave(codec);
}

/* Zeros at the end are not packed, so a branch with further labels can read it. */
SK_ALWAYS_INLINE void visit_ancestry(const sk_model *model, float *ancestry, sk_codec *codec)
{
    uint32_t count = model->label_count;
    while (!sk_codec_is_json(codec) && count > 1 && ancestry[count - 1] == 0) {
        count--;
    }
    sk_visit_length(codec, "ancestry", &count, 1, model->label_count);
    if (count == 1 && !sk_codec_is_json(codec)) {
        SK_VISIT(codec, "ancestry", ancestry, 0, 1);
    } else {
        SK_VISIT_ARRAY(codec, "ancestry", ancestry, count, 0, 1);
    }
}

void sk_creature_visit_given(const sk_model *model, const sk_species *species, sk_creature creature,
                             sk_codec *codec)
{
    visit_body(model, creature, true, codec);
    if (sk_visit_has(codec, "traits")) {
        visit_traits(species, creature.traits, true, codec);
    }
    if (sk_visit_has(codec, "markers")) {
        visit_markers(&species->markers, creature.markers, codec);
    }
    if (sk_visit_has(codec, "ancestry")) {
        memset(creature.ancestry, 0, model->label_count * sizeof *creature.ancestry);
        visit_ancestry(model, creature.ancestry, codec);
    }
}

static void clear(const sk_pool *pool, sk_creature creature)
{
    *creature.body = (sk_body){.cell = SK_NO_CELL};
    *creature.life = (sk_life){.embryo = SK_NO_SLOT};
    memset(creature.traits, 0, pool->trait_count * sizeof *creature.traits);
    memset(creature.ancestry, 0, pool->label_count * sizeof *creature.ancestry);
    memset(creature.mind, 0, pool->mind_size);
}

static void visit_one(const sk_population *population, sk_creature creature, sk_codec *codec)
{
    const sk_model *model = population->island->model;
    const sk_species *species = population->species;
    if (sk_codec_reads(codec)) {
        clear(&population->living, creature);
    }
    visit_life(model, creature.life, codec);
    visit_body(model, creature, false, codec);
    visit_traits(species, creature.traits, false, codec);
    visit_markers(&species->markers, creature.markers, codec);
    visit_ancestry(model, creature.ancestry, codec);
    bool has_sections = species->mind_size > 0 || sk_codec_is_json(codec);
    for (int section = 0; has_sections && section < SK_SECTIONS; section++) {
        sk_mind_visit(species, creature.mind, (sk_section)section, codec);
    }
    if (sk_codec_reads(codec) && !codec->failed) {
        sk_creature_settle(species, creature);
    }
}

void sk_creature_visit(sk_population *population, uint32_t slot, sk_codec *codec)
{
    visit_one(population, sk_creature_at(population, slot), codec);
    if (sk_codec_reads(codec) && sk_species_can(population->species, SK_CAN_STARVE) &&
        sk_body_at(population, slot)->energy == 0) {
        sk_codec_fail(codec, "energy", "it lives with none");
    }
    uint32_t count = sk_embryo_count(population, slot);
    sk_visit_length(codec, "embryos", &count, 0, SK_LARGEST_LITTER);
    sk_visit_enter_list(codec, "embryos");
    uint32_t embryo = population->living.lives[slot].embryo;
    for (uint32_t i = 0; i < count; i++) {
        if (sk_codec_reads(codec)) {
            embryo = sk_embryo_add(population, slot);
        }
        sk_visit_enter(codec, NULL);
        visit_one(population, sk_pool_at(&population->unborn, embryo), codec);
        sk_visit_leave(codec);
        embryo = population->unborn.lives[embryo].embryo;
    }
    sk_visit_leave(codec);
}

void sk_creature_print(sk_population *population, uint32_t slot, sk_buffer *out)
{
    sk_island *island = population->island;
    sk_codec codec;
    sk_codec_to_json(&codec, out);
    sk_visit_note(&codec, "species", population->species->name);
    SK_VISIT(&codec, "island", &island->index, 0, SK_MOST_ISLANDS);
    uint32_t cell = sk_body_at(population, slot)->cell;
    if (cell != SK_NO_CELL) {
        sk_point point = sk_cell_point(&island->grid, cell);
        SK_VISIT(&codec, "x", &point.x, 0, SK_LONGEST_SIDE);
        SK_VISIT(&codec, "y", &point.y, 0, SK_LONGEST_SIDE);
    }
    sk_creature_visit(population, slot, &codec);
    sk_visit_leave(&codec);
    sk_buffer_add(out, "\n", 1);
}

static void read_resident(sk_population *population, sk_codec *codec)
{
    const sk_grid *grid = &population->island->grid;
    uint32_t cell = SK_NO_CELL;
    SK_VISIT(codec, "cell", &cell, 0, SK_NO_CELL);
    if (sk_species_can(population->species, SK_CAN_STAND) &&
        (cell >= grid->cell_count || !sk_cell_is_free(grid, cell))) {
        sk_codec_fail(codec, "cell", "%u is not free land", cell);
        return;
    }
    uint32_t slot = sk_population_extend(population);
    sk_creature_visit(population, slot, codec);
    sk_population_place(population, slot, cell);
}

static void visit_population(sk_population *population, sk_codec *codec)
{
    uint32_t count = population->living.count;
    SK_VISIT(codec, "population", &count, 0, SK_LARGEST_POPULATION);
    if (sk_codec_reads(codec)) { /* room for the next tick too, so that none of it is copied */
        sk_pool_reserve(&population->living,
                        2 * (size_t)sk_min(count, population->island->grid.land_count));
    }
    for (uint32_t slot = 0; slot < count && !codec->failed; slot++) {
        if (sk_codec_reads(codec)) {
            read_resident(population, codec);
        } else {
            SK_VISIT(codec, "cell", &sk_body_at(population, slot)->cell, 0, SK_NO_CELL);
            sk_creature_visit(population, slot, codec);
        }
    }
}

void sk_island_visit(sk_island *island, sk_codec *codec)
{
    const sk_model *model = island->model;
    SK_VISIT(codec, "packed_version", &codec->version, 1, SK_PACKED_VERSION);
    SK_VISIT(codec, "tick", &island->tick, 0, SK_MOST_TICKS);
    SK_VISIT(codec, "serial", &island->serial, 0, SK_LARGEST_ID / model->island_count);
    for (int i = 0; i < SK_STREAMS; i++) {
        uint64_t *state = island->streams[i].state;
        sk_visit_bits(codec, "stream", state, 256);
        /* It would give 0 for ever, and draws that retry would never end. */
        if (sk_codec_reads(codec) && (state[0] | state[1] | state[2] | state[3]) == 0) {
            sk_codec_fail(codec, "stream", "it is all zeros");
        }
    }
    sk_grid_visit(&island->grid, codec, model->plant_count, model->species_count);
    sk_plants_visit(island, codec);
    for (uint32_t s = 0; s < model->species_count; s++) {
        visit_population(&island->populations[s], codec);
    }
    if (sk_codec_reads(codec)) {
        island->weather = sk_weather_at(&island->world.climate, island->tick);
    }
}
