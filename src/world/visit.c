#include "world/visit.h"

#include <string.h>

#include "base/cpu.h"
#include "base/maths.h"
#include "world/creature.h"
#include "world/genes_visit.h"
#include "world/taxa.h"

const char *const sk_section_names[SK_SECTIONS] = {"genome", "learned", "state"};
const char *const sk_activity_names[SK_ACTIVITIES] = {"resting", "moving",  "eating",   "attacking",
                                                      "mating",  "fleeing", "sneaking", "sleeping"};

void sk_mind_visit(const sk_species *species, void *mind, sk_section section, sk_codec *codec)
{
    sk_visit_enter(codec, sk_section_names[section]);
    if (species->mind_size > 0) {
        species->kind->visit(species, mind, section, codec);
    }
    sk_visit_leave(codec);
}

/* How to go over what every creature has. It is a constant wherever these are inlined, so each
 * manner compiles to code of its own, and the last two to plain moves. */
typedef enum {
    IN_FULL,
    PARTLY,  /* passing over what the JSON lacks */
    STORING, /* packing, where there is known to be room */
    LOADING  /* unpacking trusted bytes */
} manner;

typedef struct {
    manner how;
    sk_codec *codec;
    char *to;         /* when storing */
    const char *from; /* when loading */
} walk;

SK_ALWAYS_INLINE bool is_direct(const walk *way)
{
    return way->how == STORING || way->how == LOADING;
}

SK_ALWAYS_INLINE bool is_there(const walk *way, const char *name)
{
    return way->how != PARTLY || sk_visit_has(way->codec, name);
}

/* False if the value is left for the codec. */
SK_ALWAYS_INLINE bool move(walk *way, void *value, size_t size)
{
    if (way->how == STORING) {
        memcpy(way->to, value, size);
        way->to += size;
    } else if (way->how == LOADING) {
        memcpy(value, way->from, size);
        way->from += size;
    }
    return is_direct(way);
}

#define FIELD(way, name, pointer, low, high)                                                       \
    (move(way, pointer, sizeof *(pointer)) || !is_there(way, name)                                 \
         ? (void)0                                                                                 \
         : SK_VISIT((way)->codec, name, pointer, low, high))

SK_ALWAYS_INLINE void visit_choice(walk *way, const char *name, uint8_t *value,
                                   const char *const *names, size_t count)
{
    if (!move(way, value, sizeof *value) && is_there(way, name)) {
        sk_visit_choice(way->codec, name, value, names, count);
    }
}

SK_ALWAYS_INLINE void enter(const walk *way, const char *name)
{
    if (!is_direct(way)) {
        sk_visit_enter(way->codec, name);
    }
}

SK_ALWAYS_INLINE void leave(const walk *way)
{
    if (!is_direct(way)) {
        sk_visit_leave(way->codec);
    }
}

SK_ALWAYS_INLINE void visit_id(walk *way, const char *name, int64_t *id)
{
    if (!is_direct(way) && way->codec->mode == SK_TO_JSON && *id == SK_NOBODY) {
        sk_visit_note(way->codec, name, NULL);
    } else {
        FIELD(way, name, id, SK_NOBODY, SK_LARGEST_ID);
    }
}

SK_ALWAYS_INLINE void visit_life(const sk_model *model, sk_life *life, walk *way)
{
    visit_id(way, "id", &life->id);
    visit_id(way, "mother", &life->mother);
    visit_id(way, "father", &life->father);
    FIELD(way, "birth_island", &life->birth_island, 0, model->island_count - 1);
    FIELD(way, "generation", &life->generation, 0, INT32_MAX);
    FIELD(way, "parent_age", &life->parent_age, 0, INT32_MAX);
}

/* A saved creature may come from a world with other cues. */
SK_ALWAYS_INLINE void visit_cues_met(const sk_model *model, sk_body *body, walk *way)
{
    uint8_t met = body->flags >> SK_CUES_AT;
    FIELD(way, "cues_met", &met, 0, (1 << SK_MOST_CUES) - 1);
    met &= (1U << model->cue_count) - 1;
    if (met != body->flags >> SK_CUES_AT) {
        body->flags = (uint8_t)(body->flags % (1 << SK_CUES_AT) | met << SK_CUES_AT);
    }
}

SK_ALWAYS_INLINE void visit_body(const sk_model *model, sk_creature creature, walk *way)
{
    static const char *const sexes[] = {"none", "female", "male"};
    sk_body *body = creature.body;
    FIELD(way, "age", &body->age, 0, INT32_MAX);
    FIELD(way, "energy", &body->energy, 0, SK_MOST_ENERGY);
    visit_choice(way, "sex", &body->sex, sexes, SK_COUNT(sexes));
    if (!is_there(way, "body")) {
        return;
    }
    enter(way, "body");
    FIELD(way, "lifespan", &body->lifespan, 0, SK_NEVER);
    FIELD(way, "due", &creature.life->due, 0, SK_NEVER);
    FIELD(way, "debt", &body->debt, 0, UINT16_MAX);
    FIELD(way, "meal", &body->meal, -INT16_MAX, INT16_MAX);
    FIELD(way, "wound", &body->wound, 0, INT16_MAX);
    FIELD(way, "heading", &body->heading, 0, SK_DIRECTIONS - 1);
    FIELD(way, "colour", &body->colour, 0, UINT8_MAX);
    visit_choice(way, "activity", &body->activity, sk_activity_names, SK_ACTIVITIES);
    FIELD(way, "carried", &body->carried, 0, model->plant_count);
    if (model->cue_count > 0 || way->how == PARTLY) {
        visit_cues_met(model, body, way);
    }
    leave(way);
}

/* A trait that the species lacks is 0. */
SK_ALWAYS_INLINE void visit_traits(const sk_species *species, float *traits, bool clears, walk *way)
{
    enter(way, "traits");
    for (uint32_t t = 0, count = species->trait_count; t < count; t++) {
        const sk_trait_type *type = species->traits[t].type;
        if (type) {
            FIELD(way, type->name, &traits[t], type->low, type->high);
        } else if (clears) {
            traits[t] = 0;
        }
    }
    leave(way);
}

SK_ALWAYS_INLINE void visit_taxon(const sk_species *species, float *traits, bool reads, walk *way)
{
    uint32_t taxon = reads ? 0 : (uint32_t)traits[species->trait_count];
    FIELD(way, "taxon", &taxon, 0, species->mainland.taxon_count - 1);
    if (reads) {
        traits[species->trait_count] = (float)taxon;
    }
}

void sk_taxon_visit_given(const sk_species *species, float *traits, sk_codec *codec)
{
    if (sk_has_taxa(species) && sk_visit_has(codec, "taxon")) {
        visit_taxon(species, traits, true, &(walk){IN_FULL, codec});
    }
}

SK_ALWAYS_INLINE void visit_genes(const sk_genome *genome, uint64_t *genes, walk *way)
{
    size_t words = genome->words;
    /* The usual markers: a size that the compiler knows is one move. */
    if (!(words == 1 ? move(way, genes, 2 * sizeof *genes)
                     : move(way, genes, 2 * words * sizeof *genes))) {
        sk_genes_visit(genome, genes, way->codec);
    }
}

/* Zeros at the end are not packed, so a branch with further labels can read it. */
SK_ALWAYS_INLINE void visit_ancestry(const sk_model *model, float *ancestry, walk *way)
{
    uint32_t count = model->label_count;
    bool is_packed = is_direct(way) || !sk_codec_is_json(way->codec);
    while (is_packed && way->how != LOADING && count > 1 && ancestry[count - 1] == 0) {
        count--;
    }
    if (!move(way, &count, sizeof count)) {
        sk_visit_length(way->codec, "ancestry", &count, 1, model->label_count);
    }
    if (count == 1 && is_packed) {
        FIELD(way, "ancestry", ancestry, 0, 1);
    } else if (!move(way, ancestry, count * sizeof *ancestry)) {
        SK_VISIT_ARRAY(way->codec, "ancestry", ancestry, count, 0, 1);
    }
}

void sk_creature_visit_given(const sk_model *model, const sk_species *species, sk_creature creature,
                             sk_codec *codec)
{
    walk way = {PARTLY, codec};
    visit_body(model, creature, &way);
    if (sk_visit_has(codec, "traits")) {
        visit_traits(species, creature.traits, false, &way);
    }
    sk_taxon_visit_given(species, creature.traits, codec);
    sk_genes_visit_given(&species->genome, creature.genes, codec);
    if (sk_visit_has(codec, "ancestry")) {
        memset(creature.ancestry, 0, model->label_count * sizeof *creature.ancestry);
        visit_ancestry(model, creature.ancestry, &way);
    }
}

SK_ALWAYS_INLINE void visit_all_but_mind(const sk_population *population, sk_creature creature,
                                         walk *way)
{
    const sk_model *model = population->island->model;
    bool reads = is_direct(way) ? way->how == LOADING : sk_codec_reads(way->codec);
    if (reads) {
        *creature.body = (sk_body){.cell = SK_NO_CELL};
        *creature.life = (sk_life){.embryo = SK_NO_SLOT};
    }
    if (reads && (model->label_count > 1 || way->how != LOADING)) {
        memset(creature.ancestry, 0, model->label_count * sizeof *creature.ancestry);
    }
    visit_life(model, creature.life, way);
    visit_body(model, creature, way);
    visit_traits(population->species, creature.traits, reads, way);
    if (sk_has_taxa(population->species)) {
        visit_taxon(population->species, creature.traits, reads, way);
    }
    visit_genes(&population->species->genome, creature.genes, way);
    visit_ancestry(model, creature.ancestry, way);
}

/* No field is packed in more bytes than it has in memory. */
static size_t most_bytes(const sk_pool *pool)
{
    return sizeof(sk_body) + sizeof(sk_life) + sizeof(uint32_t) +
           (pool->trait_count + pool->label_count) * sizeof(float) +
           pool->gene_words * sizeof(uint64_t);
}

static bool has_room(const sk_pool *pool, const sk_codec *codec)
{
    size_t end = codec->out->size + most_bytes(pool);
    return end < codec->out->capacity && (!codec->turn || end < SK_CODEC_WINDOW);
}

/* These two return the address after the last byte. */
static char *store(const sk_population *population, const sk_pool *pool, uint32_t slot, char *to)
{
    walk way = {STORING, .to = to};
    visit_all_but_mind(population, sk_pool_at(pool, slot), &way);
    return way.to;
}

static const char *load(const sk_population *population, const sk_pool *pool, uint32_t slot,
                        const char *from)
{
    walk way = {LOADING, .from = from};
    visit_all_but_mind(population, sk_pool_at(pool, slot), &way);
    return way.from;
}

static __attribute__((noinline)) void
visit_in_full(const sk_population *population, const sk_pool *pool, uint32_t slot, sk_codec *codec)
{
    visit_all_but_mind(population, sk_pool_at(pool, slot), &(walk){IN_FULL, codec});
}

/* Or a value that has drifted out of its range would spoil every later checkpoint, unnoticed. */
static __attribute__((noinline)) void audit_mind(const sk_species *species, void *mind)
{
    sk_codec codec;
    sk_error error;
    sk_codec_audit(&codec, &error);
    for (int section = 0; section < SK_SECTIONS; section++) {
        sk_mind_visit(species, mind, (sk_section)section, &codec);
    }
    if (codec.failed) {
        sk_fatal("a mind of %s would not read back: %s. Keep it within the range that the `visit` "
                 "of %s gives, or widen that",
                 species->name, error.message, species->kind->name);
    }
}

static void visit_mind(const sk_species *species, void *mind, sk_codec *codec)
{
    if (sk_codec_reads(codec)) {
        memset(mind, 0, species->mind_size);
    } else if (species->is_foreign && codec->mode == SK_PACK) {
        audit_mind(species, mind);
    }
    for (int section = 0; section < SK_SECTIONS; section++) {
        sk_mind_visit(species, mind, (sk_section)section, codec);
    }
}

static void visit_one(const sk_population *population, const sk_pool *pool, uint32_t slot,
                      sk_codec *codec)
{
    if (codec->mode == SK_PACK && has_room(pool, codec)) {
        char *start = codec->out->data + codec->out->size;
        size_t size = (size_t)(store(population, pool, slot, start) - start);
        start[size] = '\0';
        codec->out->size += size;
        codec->size += size;
    } else if (codec->trusted) {
        codec->at = load(population, pool, slot, codec->at);
    } else {
        visit_in_full(population, pool, slot, codec);
    }
    if (population->species->mind_size > 0 || sk_codec_is_json(codec)) {
        visit_mind(population->species, sk_pool_at(pool, slot).mind, codec);
    }
    if (sk_codec_reads(codec) && !codec->failed && sk_has_derived_state(population->species)) {
        sk_creature_settle(population->species, sk_pool_at(pool, slot));
    }
}

static void visit_embryos(sk_population *population, uint32_t slot, uint32_t count, sk_codec *codec)
{
    sk_visit_enter_list(codec, "embryos");
    uint32_t embryo = population->living.lives[slot].embryo;
    for (uint32_t i = 0; i < count; i++) {
        if (sk_codec_reads(codec)) {
            embryo = sk_embryo_add(population, slot);
        }
        sk_visit_enter(codec, NULL);
        visit_one(population, &population->unborn, embryo, codec);
        sk_visit_leave(codec);
        embryo = population->unborn.lives[embryo].embryo;
    }
    sk_visit_leave(codec);
}

void sk_creature_visit(sk_population *population, uint32_t slot, sk_codec *codec)
{
    visit_one(population, &population->living, slot, codec);
    if (sk_codec_reads(codec) && sk_species_can(population->species, SK_CAN_STARVE) &&
        sk_body_at(population, slot)->energy == 0) {
        sk_codec_fail(codec, "energy", "it lives with none");
    }
    bool is_pregnant = population->living.lives[slot].embryo != SK_NO_SLOT;
    uint32_t count = is_pregnant ? sk_embryo_count(population, slot) : 0;
    if (sk_codec_is_json(codec)) {
        sk_visit_length(codec, "embryos", &count, 0, SK_LARGEST_LITTER);
    } else {
        SK_VISIT(codec, "embryos", &count, 0, SK_LARGEST_LITTER);
    }
    if (count > 0 || sk_codec_is_json(codec)) {
        visit_embryos(population, slot, count, codec);
    }
}

/* A codec would cost more than all the rest, for one that has only a body. */
static bool is_only_a_body(const sk_species *species)
{
    return species->mind_size == 0 && !sk_has_derived_state(species);
}

void sk_creature_pack(sk_population *population, uint32_t slot, sk_buffer *out)
{
    static const uint32_t no_embryos = 0;
    const sk_pool *pool = &population->living;
    if (is_only_a_body(population->species) && pool->lives[slot].embryo == SK_NO_SLOT &&
        out->size + most_bytes(pool) + sizeof no_embryos < out->capacity) {
        char *end = store(population, pool, slot, out->data + out->size);
        memcpy(end, &no_embryos, sizeof no_embryos);
        end[sizeof no_embryos] = '\0';
        out->size = (size_t)(end - out->data) + sizeof no_embryos;
        return;
    }
    sk_codec codec;
    sk_codec_pack(&codec, out);
    sk_creature_visit(population, slot, &codec);
}

void sk_creature_unpack(sk_population *population, uint32_t slot, const char *packed, size_t size)
{
    if (is_only_a_body(population->species) &&
        load(population, &population->living, slot, packed) + sizeof(uint32_t) == packed + size) {
        return;
    }
    sk_error error;
    sk_codec codec;
    sk_codec_unpack(&codec, packed, size, &error);
    codec.trusted = true;
    sk_creature_visit(population, slot, &codec);
    if (codec.at != codec.end) {
        sk_codec_fail(&codec, NULL, "it has bytes to spare");
    }
    if (codec.failed) {
        sk_fatal("a migrant to island %u is damaged: %s", population->island->index, error.message);
    }
}

sk_life sk_packed_life(const sk_model *model, const char *packed)
{
    sk_life life = {0};
    visit_life(model, &life, &(walk){LOADING, .from = packed});
    return life;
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
