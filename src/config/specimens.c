/* Reads a group's `file`: creatures as `skerry creatures` prints them, one to a line; or as jq and
 * pandas save them again, over many lines or in a list. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "config/reader.h"
#include "world/genes_visit.h"
#include "world/visit.h"

typedef struct {
    const sk_model *model;
    const sk_species *species;
    sk_arena *arena;
    sk_error *error;
    const char *wanted; /* the species whose lines are read */
    sk_specimen *specimens;
    size_t count, capacity;
    /* The first line that was skipped for a species that the config lacks, which may be a slip. */
    const char *stranger;
    int stranger_line;
} collection;

static void read_traits(const sk_species *species, float *traits, sk_codec *codec)
{
    for (uint32_t t = 0; t <= SK_MOST_TRAITS; t++) {
        traits[t] = NAN;
    }
    sk_taxon_visit_given(species, traits, codec);
    if (!sk_visit_has(codec, "traits")) {
        return;
    }
    sk_visit_enter(codec, "traits");
    for (uint32_t t = 0; t < species->trait_count; t++) {
        const sk_trait_type *type = species->traits[t].type;
        if (type && sk_visit_has(codec, type->name)) {
            SK_VISIT(codec, type->name, &traits[t], type->low, type->high);
        }
    }
    sk_visit_leave(codec);
    /* A founder is made with its specimen's value as `min`, and a size must be above 0. */
    int32_t size = species->size.trait;
    if (sk_size_matters(&species->size) && traits[size] < species->traits[size].min) {
        traits[size] = (float)species->traits[size].min;
    }
}

static uint64_t *read_genes_over(collection *self, const cJSON *line, int byte, sk_codec *codec)
{
    size_t size = 2 * (size_t)self->species->genome.words * sizeof(uint64_t);
    uint64_t *genes = memset(sk_arena_alloc(self->arena, size + 1, 1), byte, size);
    if (!codec->failed) {
        sk_codec_from_json(codec, line, self->error);
        sk_genes_visit_given(&self->species->genome, genes, codec);
    }
    return genes;
}

/* The line gives the bits that come out the same over zeros as over ones. */
static void read_genes(collection *self, const cJSON *line, sk_specimen *specimen, sk_codec *codec)
{
    const sk_species *species = self->species;
    if (species->genome.words == 0) {
        return;
    }
    uint64_t *genes = read_genes_over(self, line, 0, codec);
    uint64_t *known = read_genes_over(self, line, 0xff, codec);
    for (size_t word = 0; word < 2 * (size_t)species->genome.words; word++) {
        known[word] = ~(known[word] ^ genes[word]);
    }
    if (!codec->failed) {
        sk_genes_reconcile(species, genes, specimen->traits, line);
    }
    specimen->genes = genes;
    specimen->known = known;
}

static void read_learned(collection *self, sk_specimen *specimen, sk_codec *codec)
{
    const sk_species *species = self->species;
    void *mind = sk_alloc_aligned(1, species->mind_size);
    memcpy(mind, specimen->genome, species->mind_size);
    sk_mind_visit(species, mind, SK_LEARNED, codec);
    if (!codec->failed) {
        sk_buffer packed = {0};
        sk_codec packer;
        sk_codec_pack(&packer, &packed);
        sk_mind_visit(species, mind, SK_GENOME, &packer);
        sk_mind_visit(species, mind, SK_LEARNED, &packer);
        specimen->learned = sk_arena_keep(self->arena, packed.data);
        specimen->learned_size = packed.size;
    }
    free(mind);
}

/* The outer object is left open, since a line has many keys that a founder has no use for. */
static sk_status read_specimen(collection *self, const cJSON *line)
{
    const sk_species *species = self->species;
    sk_specimen specimen = {0};
    sk_codec codec;
    sk_codec_from_json(&codec, line, self->error);
    void *mind = sk_arena_keep(self->arena, sk_alloc_aligned(1, species->mind_size));
    sk_mind_visit(species, memset(mind, 0, species->mind_size), SK_GENOME, &codec);
    specimen.genome = species->mind_size > 0 ? mind : NULL;
    if (specimen.genome && !codec.failed && sk_visit_has(&codec, "learned")) {
        read_learned(self, &specimen, &codec);
    }
    read_traits(species, specimen.traits, &codec);
    read_genes(self, line, &specimen, &codec);
    self->specimens =
        sk_reserve(self->specimens, &self->capacity, self->count + 1, sizeof specimen);
    self->specimens[self->count++] = specimen;
    return codec.failed ? self->error->status : SK_OK;
}

static const char *species_of(const cJSON *line)
{
    return cJSON_GetStringValue(sk_json_get(line, "species"));
}

static sk_status read_if_wanted(collection *self, const cJSON *line)
{
    const char *name = species_of(line);
    if (!name || strcmp(name, self->wanted) == 0) {
        return read_specimen(self, line);
    }
    bool known = false;
    for (uint32_t s = 0; s < self->model->species_count; s++) {
        known |= strcmp(name, self->model->species_names[s]) == 0;
    }
    if (!known && !self->stranger) {
        self->stranger = sk_arena_keep(self->arena, sk_copy_text(name));
        self->stranger_line = sk_json_line(line);
    }
    return SK_OK;
}

/* For a file with none of the species' own name: it may hold one other. */
static sk_status read_if_alone(collection *self, const cJSON *line)
{
    const char *name = species_of(line);
    if (self->count == 0) {
        self->wanted = sk_arena_keep(self->arena, sk_copy_text(name));
    }
    if (strcmp(name, self->wanted) != 0) {
        return sk_fail(self->error, SK_BAD_INPUT,
                       "the file holds %s and %s, but no %s; save one of them with `skerry "
                       "creatures --species NAME`",
                       self->wanted, name, self->species->name);
    }
    return read_specimen(self, line);
}

typedef sk_status (*taker)(collection *self, const cJSON *creature);

static sk_status take_each(collection *self, const cJSON *value, taker take)
{
    for (const cJSON *one = cJSON_IsArray(value) ? value->child : value; one; one = one->next) {
        if (take(self, one) != SK_OK) {
            self->error->line = self->error->line > 0 ? self->error->line : sk_json_line(one);
            return self->error->status;
        }
    }
    return SK_OK;
}

static sk_status each_line(collection *self, const char *text, taker take)
{
    sk_json_cursor cursor = {text, 1};
    sk_status status = SK_OK;
    for (bool more = true; more && status == SK_OK;) {
        cJSON *value = NULL;
        status = sk_json_parse_next(&cursor, &value, self->error);
        more = value != NULL;
        status = more ? take_each(self, value, take) : status;
        cJSON_Delete(value);
    }
    return status;
}

static sk_status collect(collection *self, const char *text)
{
    sk_status status = each_line(self, text, read_if_wanted);
    if (status == SK_OK && self->count == 0) {
        self->stranger = NULL;
        status = each_line(self, text, read_if_alone);
    }
    if (status == SK_OK && self->count == 0) {
        return sk_fail(self->error, SK_BAD_INPUT, "the file holds no creatures");
    }
    return status;
}

/* What a file holds for one species. Many groups may draw on it. */
typedef struct sk_saved_creatures {
    uint32_t species, count;
    const sk_specimen *specimens;
    const struct sk_saved_creatures *next; /* for another species */
} saved_creatures;

static sk_status parse_file(sk_reader *reader, sk_input *input, const sk_species *species)
{
    sk_arena *arena = &reader->config->arena;
    collection self = {&reader->config->plan.model, species, arena, reader->error, species->name};
    const char *text = NULL;
    sk_status status = sk_read_text(reader, input->path, &input->bytes, &text);
    status = status == SK_OK ? collect(&self, text) : status;
    if (status == SK_OK && self.stranger) {
        sk_read_note(reader, "%s:%d: the config has no species \"%s\", so its lines are skipped",
                     input->path, self.stranger_line, self.stranger);
    }
    saved_creatures saved = {species->index, (uint32_t)self.count,
                             sk_arena_keep(arena, self.specimens), input->creatures};
    input->creatures = sk_arena_keep(arena, sk_copy(&saved, sizeof saved));
    return status;
}

sk_status sk_read_specimens(sk_reader *reader, cJSON *node, const char *path, sk_group *group)
{
    sk_input *input = NULL;
    if (sk_read_input(reader, node, path, &input) != SK_OK) {
        return reader->error->status;
    }
    const saved_creatures *saved = input->creatures;
    while (saved && saved->species != group->species) {
        saved = saved->next;
    }
    const sk_species *species = &reader->config->plan.model.species[group->species];
    if (!saved && parse_file(reader, input, species) != SK_OK) {
        sk_error_locate(reader->error, input->path);
        return sk_read_blame(reader, node, path);
    }
    saved = saved ? saved : input->creatures;
    group->specimens = saved->specimens;
    group->specimen_count = saved->count;
    return SK_OK;
}
