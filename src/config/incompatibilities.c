/* Reads a species' `incompatibilities`. */
#include "config/reader.h"
#include "world/selection.h"

static sk_status find_locus(sk_reader *reader, const sk_genome *genome, const cJSON *name,
                            const char *path, uint32_t *locus)
{
    const sk_track *track = &genome->tracks[genome->selected];
    const char *names[SK_MOST_LOCI];
    uint32_t count = genome->selected ? track->count : 0;
    for (uint32_t i = 0; i < count; i++) {
        names[i] = track->loci[i].name;
    }
    int32_t index = 0;
    sk_status status = sk_field_pick(name, names, count, &index, path, reader->error);
    if (status != SK_OK) {
        sk_error_append(reader->error, " (a new locus goes under the species' \"loci\")");
    }
    *locus = (uint32_t)index;
    return status;
}

static sk_status read_pair(sk_reader *reader, const sk_genome *genome, cJSON *node,
                           const char *path, sk_incompatible_pair *pair)
{
    if (sk_read_fields(reader, sk_incompatible_pair_fields, node, pair, path) != SK_OK) {
        return reader->error->status;
    }
    sk_path here = sk_path_join(path, "loci");
    if (!cJSON_IsArray(pair->names) || cJSON_GetArraySize(pair->names) != 2) {
        return sk_json_fail(reader->error, node,
                            "%s: expected a list of two names, such as [\"a\", \"b\"]", here.text);
    }
    const cJSON *first = pair->names->child;
    if (find_locus(reader, genome, first, here.text, &pair->loci[0]) != SK_OK ||
        find_locus(reader, genome, first->next, here.text, &pair->loci[1]) != SK_OK) {
        return reader->error->status;
    }
    if (pair->loci[0] == pair->loci[1]) {
        return sk_json_fail(reader->error, node, "%s: a locus cannot be incompatible with itself",
                            here.text);
    }
    return SK_OK;
}

static sk_status read_pairs(sk_reader *reader, sk_species *species, const char *path)
{
    sk_incompatibilities *all = &species->incompatibilities;
    if (sk_read_list(reader, all->pair_settings, path) != SK_OK) {
        return reader->error->status;
    }
    size_t count = (size_t)cJSON_GetArraySize(all->pair_settings);
    sk_incompatible_pair *pair = sk_arena_alloc(&reader->config->arena, count, sizeof *pair);
    all->pairs = pair;
    for (cJSON *node = all->pair_settings->child; node; node = node->next, pair++) {
        pair->harm = all->harm;
        sk_path here = sk_path_index(path, (int)all->pair_count++);
        if (read_pair(reader, &species->genome, node, here.text, pair) != SK_OK) {
            return reader->error->status;
        }
        all->lowers[pair->harm.lowers] = true;
    }
    return SK_OK;
}

sk_status sk_read_incompatibilities(sk_reader *reader, sk_species *species, const char *path)
{
    sk_incompatibilities *all = &species->incompatibilities;
    if (!all->settings) {
        return SK_OK;
    }
    if (species->reproduction == SK_CLONAL) {
        return sk_json_fail(reader->error, all->settings,
                            "%s: a clonal species has no hybrids; leave this out, or make "
                            "\"reproduction\" \"sexual\"",
                            path);
    }
    if (sk_read_fields(reader, sk_incompatibility_fields, all->settings, all, path) != SK_OK ||
        read_pairs(reader, species, sk_path_join(path, "pairs").text) != SK_OK) {
        return reader->error->status;
    }
    if (all->pair_count == 0 && all->loci < 2) {
        return sk_json_fail(reader->error, all->settings,
                            "%s: needs \"pairs\", or at least 2 \"loci\" at which they can arise",
                            path);
    }
    if (all->loci > 0) {
        sk_incompatibilities_draw(all, &species->genome, &reader->config->arena);
        all->lowers[all->harm.lowers] = true;
    }
    species->selects |= all->lowers[SK_LOWERS_VIABILITY] || !sk_species_can(species, SK_CAN_STAND);
    return SK_OK;
}
