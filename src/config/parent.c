/* Reads `parent`, and checks that a branch can hold the state of the run that it starts from. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "config/reader.h"
#include "config/seed.h"

const sk_field sk_parent_fields[] = {
    {SK_FIELD(sk_parent, tick, SK_INT), "0", "The tick that it branched at.", 0, SK_MOST_TICKS,
     "ticks"},
    {SK_FIELD(sk_parent, digest, SK_TEXT), "\"\"", "The parent's digest at that tick."},
    {SK_FIELD(sk_parent, topology_seed, SK_JSON), NULL,
     "For `small_world`: the seed that the parent's routes were drawn from."},
    {0}};

static sk_status same_names(const char *const *ours, size_t count, const char *const *theirs,
                            size_t their_count, const char *path, sk_error *error)
{
    bool same = count == their_count;
    for (size_t i = 0; same && i < count; i++) {
        same = strcmp(ours[i], theirs[i]) == 0;
    }
    if (same) {
        return SK_OK;
    }
    sk_error_set(error, SK_BAD_INPUT, "%s: a branch must have those of its parent run:%s", path,
                 their_count > 0 ? "" : " none");
    for (size_t i = 0; i < their_count; i++) {
        sk_error_append(error, "%s %s", i > 0 ? "," : "", theirs[i]);
    }
    return SK_BAD_INPUT;
}

static size_t list_cues(const sk_model *model, uint32_t type, const char **names)
{
    size_t count = 0;
    for (uint32_t cue = 0; cue < model->cue_count; cue++) {
        if (model->cues_of[type] >> cue & 1) {
            names[count++] = model->cue_names[cue];
        }
    }
    return count;
}

/* Plant by plant, since minds keep their tastes in the order of each plant's cues. */
static sk_status same_cues(const sk_model *ours, const sk_model *theirs, sk_error *error)
{
    for (uint32_t type = 0; type < ours->plant_count; type++) {
        const char *our[SK_MOST_CUES], *their[SK_MOST_CUES];
        size_t count = list_cues(ours, type, our), their_count = list_cues(theirs, type, their);
        sk_path plant = sk_path_join("world.plants", ours->plant_names[type]);
        if (same_names(our, count, their, their_count, sk_path_join(plant.text, "cues").text,
                       error) != SK_OK) {
            return error->status;
        }
    }
    return SK_OK;
}

static sk_status same_islands(const sk_plan *ours, const sk_plan *theirs, sk_error *error)
{
    if (ours->model.island_count != theirs->model.island_count) {
        return sk_fail(error, SK_BAD_INPUT, "islands: there are %u, but the parent run has %u",
                       ours->model.island_count, theirs->model.island_count);
    }
    for (uint32_t i = 0; i < ours->model.island_count; i++) {
        if (strcmp(ours->sites[i].name, theirs->sites[i].name) != 0) {
            return sk_fail(error, SK_BAD_INPUT,
                           "islands: island %u is \"%s\", but in the parent run it is \"%s\"", i,
                           ours->sites[i].name, theirs->sites[i].name);
        }
    }
    return SK_OK;
}

static sk_status same_keys(const cJSON *ours, const cJSON *theirs, const char *path,
                           sk_error *error)
{
    bool same = cJSON_GetArraySize(ours) == cJSON_GetArraySize(theirs);
    for (const cJSON *entry = theirs->child; entry; entry = entry->next) {
        same = same && sk_json_get(ours, entry->string);
    }
    if (same) {
        return SK_OK;
    }
    sk_error_set(error, SK_BAD_INPUT, "%s: a branch must have those of its parent run:%s", path,
                 theirs->child ? "" : " none");
    for (const cJSON *entry = theirs->child; entry; entry = entry->next) {
        sk_error_append(error, " %s%s", entry->string, entry->next ? "," : "");
    }
    return SK_BAD_INPUT;
}

static sk_status same_shape(const sk_field *fields, const cJSON *ours, const cJSON *theirs,
                            const char *path, sk_error *error)
{
    for (; fields->name; fields++) {
        const cJSON *our = sk_json_get(ours, fields->name);
        const cJSON *their = sk_json_get(theirs, fields->name);
        sk_path here = sk_path_join(path, fields->name);
        if (fields->type == SK_GROUP &&
            same_shape(fields->fields, our, their, here.text, error) != SK_OK) {
            return error->status;
        }
        if (!(fields->flags & SK_SHAPE) || (!our && !their)) {
            continue;
        }
        if (cJSON_IsObject(their)) {
            if (same_keys(our, their, here.text, error) != SK_OK) {
                return error->status;
            }
        } else if (!cJSON_Compare(our, their, true)) {
            return sk_fail(error, SK_BAD_INPUT,
                           "%s: a branch cannot change this; in the parent run it is %s", here.text,
                           their ? sk_json_describe(their).text : "not set");
        }
    }
    return SK_OK;
}

static sk_status same_species(const sk_config *config, const sk_config *parent, uint32_t s,
                              sk_error *error)
{
    const sk_species *species = &config->plan.model.species[s];
    const char *kind = species->kind->name;
    const cJSON *ours = sk_json_get(config->species, species->name);
    const cJSON *theirs = sk_json_get(parent->species, species->name);
    sk_path path = sk_path_join("species", species->name);
    if (same_shape(sk_species_fields, ours, theirs, path.text, error) != SK_OK ||
        same_shape(species->kind->fields, sk_json_get(ours, kind), sk_json_get(theirs, kind),
                   sk_path_join(path.text, kind).text, error) != SK_OK) {
        return error->status;
    }
    uint32_t taxa = parent->plan.model.species[s].mainland.taxon_count;
    if (taxa == 0 && species->mainland.taxon_count > 0) {
        return sk_fail(error, SK_BAD_INPUT,
                       "%s.mainland: a branch cannot gain a mainland, since its parent's creatures "
                       "have no taxa; give the parent one with \"immigrants\": 0",
                       path.text);
    }
    if (species->mainland.taxon_count != taxa) {
        return sk_fail(error, SK_BAD_INPUT,
                       "%s.mainland: a branch must have as many taxa as its parent run, %u; to "
                       "start or stop arrivals, change \"immigrants\"",
                       path.text, taxa);
    }
    if (species->mind_size != parent->plan.model.species[s].mind_size) {
        return sk_fail(error, SK_BAD_INPUT, "%s: its minds are not the size of the parent run's",
                       path.text);
    }
    return sk_same_loci(species, &parent->plan.model.species[s], path.text, error);
}

static sk_status check_branch(const sk_config *config, const sk_config *parent, sk_error *error)
{
    const sk_model *ours = &config->plan.model;
    const sk_model *theirs = &parent->plan.model;
    if (same_islands(&config->plan, &parent->plan, error) != SK_OK ||
        same_names(ours->plant_names, ours->plant_count, theirs->plant_names, theirs->plant_count,
                   "world.plants", error) != SK_OK ||
        same_cues(ours, theirs, error) != SK_OK ||
        same_names(ours->species_names, ours->species_count, theirs->species_names,
                   theirs->species_count, "species", error) != SK_OK) {
        return error->status;
    }
    for (uint32_t s = 0; s < ours->species_count; s++) {
        if (same_species(config, parent, s, error) != SK_OK) {
            return error->status;
        }
    }
    return SK_OK;
}

/* A small world is geography, which must not be drawn again under the creatures that live in it. */
static void record_parent(sk_config *config, const sk_config_source *source)
{
    const sk_plan *before = &source->parent->plan;
    cJSON *record = sk_json_put(config->resolved, "parent", sk_json_object());
    sk_json_put(record, "tick", sk_json_number(source->origin.tick));
    sk_json_put(record, "digest", sk_json_text(source->origin.digest));
    if (before->migration.topology == SK_SMALL_WORLD &&
        config->plan.migration.topology == SK_SMALL_WORLD) {
        char *digits = sk_format("%" PRIu64, before->topology_seed);
        sk_json_put(record, "topology_seed", sk_json_text(digits));
        free(digits);
    }
    config->parent_settings = record;
}

sk_status sk_read_parent(sk_reader *reader)
{
    sk_config *config = reader->config;
    const sk_config_source *source = reader->source;
    if (source->parent) {
        if (check_branch(config, source->parent, reader->error) != SK_OK) {
            return reader->error->status;
        }
        record_parent(config, source);
    }
    config->plan.topology_seed = config->plan.model.seed;
    if (!config->parent_settings) {
        return SK_OK;
    }
    if (sk_read_fields(reader, sk_parent_fields, config->parent_settings, &config->parent,
                       "parent") != SK_OK) {
        return reader->error->status;
    }
    if (config->plan.ticks <= config->parent.tick) {
        return sk_fail(reader->error, SK_BAD_INPUT,
                       "ticks: this is the tick to end at, so it must be later than %d, where the "
                       "branch starts",
                       config->parent.tick);
    }
    const cJSON *seed = config->parent.topology_seed;
    return seed ? sk_seed_parse(seed, "parent.topology_seed", &config->plan.topology_seed,
                                reader->error)
                : SK_OK;
}
