/* Reads each species' `founders`. */
#include "archipelago/founders.h"
#include "config/reader.h"
#include "world/group_draw.h"

enum { MOST_IN_A_GROUP = SK_LARGEST_POPULATION / 2 };

typedef struct {
    int32_t count;
    double density;
    cJSON *islands, *genome, *file, *creatures, *label;
} group_settings;

const sk_field sk_group_fields[] = {
    {SK_FIELD(group_settings, count, SK_INT), NULL, "How many go on each island.", 0,
     MOST_IN_A_GROUP, "creatures"},
    {SK_FIELD(group_settings, density, SK_REAL), NULL,
     "Instead of `count`: how many go on each land cell. By default the kind's own figure.", 0, 1,
     "creatures per cell", .needs = SK_CAN_STAND},
    {SK_FIELD(group_settings, islands, SK_JSON), NULL,
     "Names or numbers of the islands that get them. By default all."},
    {SK_FIELD(group_settings, genome, SK_JSON), NULL,
     "Their genome: an object as `skerry creatures` prints it, text in the kind's own notation, or "
     "the name of a file that holds either. By default the kind's own founder."},
    {SK_FIELD(group_settings, file, SK_JSON), NULL,
     "Instead of `genome`: a file from `skerry creatures`. They take the genome, traits, alleles "
     "and learning of creatures drawn from it."},
    {SK_FIELD(group_settings, creatures, SK_JSON), NULL,
     "Instead of `count`: a list of creatures as `skerry creatures` prints them, whole or in part. "
     "Each island gets one of each."},
    {SK_FIELD(group_settings, label, SK_JSON), NULL,
     "The label of their ancestry. By default the first of `labels`."},
    {0}};

/* sk_read_patches reads the creatures themselves. */
static sk_status count_listed(sk_reader *reader, group_settings *given, const char *path)
{
    if (given->count >= 0 || given->density >= 0 || given->file) {
        return sk_json_fail(reader->error, given->creatures,
                            "%s: \"creatures\" lists the whole group, so it goes with no count, "
                            "density or file",
                            path);
    }
    given->count = cJSON_GetArraySize(given->creatures);
    return sk_read_list(reader, given->creatures, sk_path_join(path, "creatures").text);
}

static sk_status read_size(sk_reader *reader, cJSON *node, const sk_species *species,
                           group_settings *given, const char *path)
{
    if (given->creatures) {
        return count_listed(reader, given, path);
    }
    if (given->count >= 0 && given->density >= 0) {
        return sk_json_fail(reader->error, sk_json_get(node, "count"),
                            "%s: give a count or a density, not both", path);
    }
    /* Defaults stay out of the resolved config, so that either can still be set there. */
    if (given->count < 0 && given->density < 0) {
        if (sk_species_can(species, SK_CAN_STAND)) {
            given->density = species->founder_density;
        } else {
            given->count = (int32_t)species->unplaced_count;
        }
    }
    return SK_OK;
}

static sk_status read_descent(sk_reader *reader, const group_settings *given, const char *path,
                              sk_group *group)
{
    const sk_species *species = &reader->config->plan.model.species[group->species];
    if (given->genome && given->file) {
        return sk_json_fail(reader->error, given->file, "%s: give a genome or a file, not both",
                            path);
    }
    if (given->file) {
        return sk_read_specimens(reader, given->file, sk_path_join(path, "file").text, group);
    }
    if (!given->genome) {
        return SK_OK;
    }
    return sk_read_genome(reader, species, given->genome, sk_path_join(path, "genome").text,
                          &group->genome);
}

sk_status sk_read_group(sk_reader *reader, cJSON *node, uint32_t species, const char *path,
                        sk_group *group)
{
    const sk_species *owner = &reader->config->plan.model.species[species];
    group_settings given = {.count = -1, .density = -1};
    sk_field_reader fields = {reader->error, owner->kind->abilities, "an unplaced species",
                              .advise = sk_suggest_place};
    if (sk_fields_read(sk_group_fields, node, &given, path, fields) != SK_OK ||
        read_size(reader, node, owner, &given, path) != SK_OK) {
        return reader->error->status;
    }
    *group = (sk_group){species, given.count, given.density, .is_labelled = given.label != NULL};
    if (read_descent(reader, &given, path, group) != SK_OK ||
        (given.label && sk_read_label(reader, given.label, sk_path_join(path, "label").text,
                                      &group->label) != SK_OK)) {
        return reader->error->status;
    }
    return sk_read_island_list(reader, given.islands, sk_path_join(path, "islands").text,
                               &group->islands);
}

static size_t count_groups(const sk_species *species)
{
    return cJSON_IsArray(species->founders) ? (size_t)cJSON_GetArraySize(species->founders) : 1;
}

sk_path sk_founders_path(const sk_species *species, size_t group)
{
    sk_path path = sk_path_join(sk_path_join("species", species->name).text, "founders");
    return cJSON_IsArray(species->founders) ? sk_path_index(path.text, (int)group) : path;
}

static sk_status read_groups(sk_reader *reader, sk_species *species)
{
    sk_plan *plan = &reader->config->plan;
    bool is_list = cJSON_IsArray(species->founders);
    size_t count = count_groups(species);
    species->groups = &plan->founders[plan->founder_count];
    species->group_count = (uint32_t)count;
    cJSON *node = is_list ? species->founders->child : species->founders;
    for (size_t i = 0; i < count; i++, node = node->next) {
        sk_group *group = &plan->founders[plan->founder_count++];
        sk_path here = sk_founders_path(species, i);
        if (sk_read_group(reader, node, species->index, here.text, group) != SK_OK) {
            return reader->error->status;
        }
    }
    sk_groups_index(species, &reader->config->arena);
    return SK_OK;
}

static sk_status check_room(sk_reader *reader, uint32_t island)
{
    const sk_plan *plan = &reader->config->plan;
    const sk_site *site = &plan->sites[island];
    uint64_t placed = 0;
    sk_founders founders = sk_founders_of(plan, island);
    for (const sk_group *group; (group = sk_founders_next(&founders));) {
        const sk_species *species = &plan->model.species[group->species];
        if (sk_species_can(species, SK_CAN_STAND)) {
            placed += sk_group_size(group, island, site->land);
        }
        if (placed > site->land) {
            return sk_fail(
                reader->error, SK_BAD_INPUT,
                "species.%s.founders: these bring the founders of %s to %llu, but it has "
                "only %u land cells",
                species->name, site->name, (unsigned long long)placed, site->land);
        }
    }
    return SK_OK;
}

static void index_groups(sk_config *config)
{
    sk_plan *plan = &config->plan;
    for (uint32_t i = 0; i < plan->founder_count; i++) {
        sk_place_index_add_on(&plan->founders_by_place, plan->founders[i].islands, 0, i);
    }
    sk_place_index_sort(&plan->founders_by_place);
    sk_arena_keep(&config->arena, plan->founders_by_place.entries);
}

sk_status sk_read_founders(sk_reader *reader)
{
    sk_plan *plan = &reader->config->plan;
    size_t count = 0;
    for (uint32_t s = 0; s < plan->model.species_count; s++) {
        count += count_groups(&plan->model.species[s]);
    }
    plan->founders = sk_arena_alloc(&reader->config->arena, count, sizeof *plan->founders);
    sk_status status = SK_OK;
    for (uint32_t s = 0; s < plan->model.species_count && status == SK_OK; s++) {
        status = read_groups(reader, &plan->model.species[s]);
    }
    index_groups(reader->config);
    /* A branch places no founders, and its land may not be what they were meant for. */
    bool placed = !reader->source->parent && !reader->config->parent_settings;
    for (uint32_t i = 0; placed && i < plan->model.island_count && status == SK_OK; i++) {
        status = plan->sites[i].has_elevation ? SK_OK : check_room(reader, i);
    }
    return status;
}
