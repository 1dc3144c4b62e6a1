/* Reads `own_traits`: the traits that a user names. */
#include <math.h>
#include <string.h>

#include "config/reader.h"
#include "kinds/registry.h"

#define LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"

/* An own trait has its plain name in statistics, snapshots and tables of creatures, beside these.
 */
static const char *const TAKEN[] = {"age",
                                    "ancestry",
                                    "birth_island",
                                    "body",
                                    "elevation",
                                    "embryos",
                                    "energy",
                                    "father",
                                    "genome",
                                    "generation",
                                    "cues",
                                    "height",
                                    "id",
                                    "island",
                                    "kind",
                                    "learned",
                                    "loci",
                                    "markers",
                                    "mother",
                                    "niche",
                                    "plant",
                                    "parent_age",
                                    "sex",
                                    "species",
                                    "state",
                                    "sea_level",
                                    "taxon",
                                    "terrain",
                                    "tick",
                                    "traits",
                                    "uplift",
                                    "width",
                                    "x",
                                    "y",
                                    "allele_bits",
                                    "allele_count",
                                    "allele_effects",
                                    "meioses",
                                    "trait_loci",
                                    "incompatibilities",
                                    "mating_choosiness"};

static bool has_prefix(const char *name, const char *prefix)
{
    size_t length = strlen(prefix);
    return strncmp(name, prefix, length) == 0 && name[length] == '_';
}

/* A plugin that is loaded but not used makes no difference to a config. */
static bool is_in_use(const sk_config *config, const sk_part *kind)
{
    bool used = !kind->plugin;
    for (const cJSON *species = config->species->child; species; species = species->next) {
        const char *name = cJSON_GetStringValue(sk_json_get(species, "kind"));
        used |= name && strcmp(name, kind->name) == 0;
    }
    return used;
}

static bool is_taken(const sk_config *config, const char *name)
{
    bool taken = has_prefix(name, "ancestry") || has_prefix(name, "allele_count");
    for (size_t i = 0; i < SK_COUNT(TAKEN); i++) {
        taken |= strcmp(name, TAKEN[i]) == 0;
    }
    const sk_parts *kinds = &config->plugins.registry->of[SK_KINDS];
    for (size_t k = 0; k < kinds->count; k++) {
        taken |= has_prefix(name, kinds->names[k]) && is_in_use(config, &kinds->parts[k]);
    }
    return taken;
}

static bool is_among(const sk_trait_type *type, const char *name)
{
    while (type && type->name && strcmp(type->name, name) != 0) {
        type++;
    }
    return type && type->name;
}

static sk_status check_name(const sk_config *config, const sk_kind *kind, const cJSON *node,
                            const char *path, sk_error *error)
{
    const char *name = node->string;
    if (!strchr(LETTERS, *name) || name[strspn(name, LETTERS "0123456789_")]) {
        return sk_json_fail(error, node,
                            "%s: the name must start with a letter from a to z, and have only such "
                            "letters, digits and _",
                            path);
    }
    if (is_among(sk_body_traits, name) || is_among(kind->traits, name)) {
        return sk_json_fail(error, node,
                            "%s: this is a built-in trait; set it under \"traits\", or choose "
                            "another name",
                            path);
    }
    if (is_taken(config, name)) {
        return sk_json_fail(
            error, node, "%s: the output uses this name for something else; choose another", path);
    }
    return SK_OK;
}

static double size_of(const cJSON *node, const char *key)
{
    const cJSON *given = cJSON_IsObject(node) ? sk_json_get(node, key) : NULL;
    return given && cJSON_IsNumber(given) ? fabs(given->valuedouble) : 0;
}

/* The range is also that of the histogram, so by default it is of the founders' own scale. */
double sk_own_trait_limit(double initial, double variation)
{
    return fmin(4 * fmax(1, fmax(fabs(initial), variation)), SK_LARGEST_TRAIT);
}

static void default_range(cJSON *node)
{
    double limit = sk_own_trait_limit(size_of(node, "initial"), size_of(node, "variation"));
    if (cJSON_IsObject(node) && !sk_json_get(node, "min")) {
        sk_json_put(node, "min", sk_json_number(-limit));
    }
    if (cJSON_IsObject(node) && !sk_json_get(node, "max")) {
        sk_json_put(node, "max", sk_json_number(limit));
    }
}

sk_status sk_read_own_traits(sk_reader *reader, sk_species *species, const char *path)
{
    cJSON *all = species->own_trait_settings;
    species->first_own_trait = species->trait_count;
    sk_status status = sk_read_entries(reader, all, SK_MOST_OWN_TRAITS, path);
    for (cJSON *node = all->child; node && status == SK_OK; node = node->next) {
        sk_path here = sk_path_join(path, node->string);
        if (check_name(reader->config, species->kind, node, here.text, reader->error) != SK_OK) {
            return reader->error->status;
        }
        sk_trait_type *type = sk_arena_alloc(&reader->config->arena, 1, sizeof *type);
        *type = (sk_trait_type){node->string, "", "1", -SK_LARGEST_TRAIT, SK_LARGEST_TRAIT};
        sk_trait *trait = &species->traits[species->trait_count++];
        trait->type = type;
        default_range(node);
        status = sk_read_trait(reader, node, species->kind, trait, here.text);
    }
    return status;
}
