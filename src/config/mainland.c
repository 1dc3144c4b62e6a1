/* Reads a species' `mainland`: its pool of taxa, and how they reach the islands. */
#include <math.h>
#include <stdlib.h>

#include "base/maths.h"
#include "config/abundances.h"
#include "config/taxon_table.h"

enum { LOG_SERIES, LOGNORMAL, GEOMETRIC, EVEN };

static const char *const DISTRIBUTIONS[] = {"log_series", "lognormal", "geometric", "even", NULL};
static const char *const PARAMETERS[] = {"alpha", "sigma", "ratio"};

typedef struct {
    sk_mainland mainland; /* first, so that events find its fields at the same offsets */
    cJSON *taxa, *trait_spread, *label;
    int32_t abundances;
    double alpha, sigma, ratio;
} mainland_settings;

const sk_field sk_mainland_fields[] = {
    {SK_FIELD(mainland_settings, taxa, SK_JSON), "1000",
     "How many taxa there are, up to 100,000; or a CSV file with each one's `abundance` and any of "
     "its traits."},
    {SK_FIELD(mainland_settings, abundances, SK_CHOICE), NULL,
     "For a number of taxa: how common they are. By default `log_series`.",
     .choices = DISTRIBUTIONS},
    {SK_FIELD(mainland_settings, alpha, SK_REAL), NULL,
     "For `log_series`: Fisher's alpha. By default a tenth of the taxa.", 0.01, 1e6},
    {SK_FIELD(mainland_settings, sigma, SK_REAL), NULL,
     "For `lognormal`: the standard deviation of the natural log of abundance. By default 2.", 0,
     20},
    {SK_FIELD(mainland_settings, ratio, SK_REAL), NULL,
     "For `geometric`: each taxon's abundance over that of the one before. By default 0.9.", 1e-9,
     1},
    {SK_FIELD(mainland_settings, trait_spread, SK_JSON), "{}",
     "Traits by name, with the standard deviation among the taxa's means."},
    {SK_FIELD(sk_mainland, immigrants, SK_REAL), "0.1",
     "Mean arrivals on an island at no distance.", 0, 1e6, "creatures per tick", SK_LIVE},
    {SK_FIELD(sk_mainland, distance_scale, SK_REAL), NULL,
     "Arrivals fall by exp(-mainland_distance / this). By default the islands' mean distance.",
     1e-9, 1e15, "km", SK_LIVE},
    {SK_FIELD(sk_mainland, propagule, SK_INT), "1",
     "How many of one taxon arrive together. Landings are fewer by as much.", 1, 1000, "creatures",
     SK_LIVE},
    {SK_FIELD(mainland_settings, label, SK_JSON), NULL,
     "The label of the immigrants' ancestry. By default the first of `labels`."},
    {0}};

/* Refuses the keys that another distribution, or a table, has no use for. */
static sk_status refuse_idle_keys(sk_reader *reader, const cJSON *node,
                                  const mainland_settings *given, const char *path)
{
    bool has_table = cJSON_IsString(given->taxa);
    const cJSON *idle = has_table ? sk_json_get(node, "abundances") : NULL;
    for (int i = 0; !idle && i < (int)SK_COUNT(PARAMETERS); i++) {
        idle = has_table || i != given->abundances ? sk_json_get(node, PARAMETERS[i]) : NULL;
    }
    return idle ? sk_json_fail(reader->error, idle, "%s.%s: this does not go with %s%s", path,
                               idle->string, has_table ? "a table of taxa" : "abundances of ",
                               has_table ? "" : DISTRIBUTIONS[given->abundances])
                : SK_OK;
}

static sk_status make_pool(sk_reader *reader, const mainland_settings *given, const char *path,
                           sk_taxon_pool *pool)
{
    static const sk_field number = {.type = SK_INT, .low = 1, .high = SK_MOST_TAXA};
    int32_t count = 0;
    if (sk_field_parse(&number, given->taxa, &count, sk_path_join(path, "taxa").text,
                       reader->error) != SK_OK) {
        return reader->error->status;
    }
    double alpha = given->alpha > 0 ? given->alpha : count / 10.0;
    if (count > SK_MOST_TAXA_PER_ALPHA * alpha) {
        return sk_fail(reader->error, SK_BAD_INPUT,
                       "%s.alpha: with %d taxa this must be at least %g, since most would never "
                       "arrive; or give fewer taxa",
                       path, count, (double)count / SK_MOST_TAXA_PER_ALPHA);
    }
    pool->count = (uint32_t)count;
    pool->abundances = sk_arena_alloc(&reader->config->arena, pool->count, sizeof(double));
    if (given->abundances == LOG_SERIES) {
        sk_abundances_log_series(pool->abundances, pool->count, alpha);
    } else if (given->abundances == LOGNORMAL) {
        sk_abundances_lognormal(pool->abundances, pool->count, given->sigma);
    } else {
        sk_abundances_geometric(pool->abundances, pool->count,
                                given->abundances == EVEN ? 1 : given->ratio);
    }
    return SK_OK;
}

/* The seed has no part in it, so that replicates and branches share one mainland. */
static void spread_trait(const sk_species *species, uint32_t t, double deviation,
                         sk_taxon_pool *pool)
{
    const sk_trait *trait = &species->traits[t];
    sk_random random = sk_random_keyed(0, species->index, 0, trait->type->name);
    for (size_t i = 0; i < pool->count; i++) {
        float *mean = &pool->trait_means[i * species->trait_count + t];
        *mean =
            (float)sk_clamp(*mean + deviation * sk_random_normal(&random), trait->min, trait->max);
    }
}

static sk_status spread_traits(sk_reader *reader, cJSON *node, const sk_species *species,
                               const char *path, sk_taxon_pool *pool)
{
    sk_field fields[SK_MOST_TRAITS + 1] = {{0}};
    double deviations[SK_MOST_TRAITS] = {0};
    for (uint32_t t = 0, count = 0; t < species->trait_count; t++) {
        if (species->traits[t].type) {
            fields[count++] =
                (sk_field){species->traits[t].type->name, SK_REAL, t * sizeof(double), .high = 1e9};
        }
    }
    if (sk_fields_read(fields, node, deviations, path, (sk_field_reader){reader->error}) != SK_OK) {
        return reader->error->status;
    }
    for (uint32_t t = 0; t < species->trait_count; t++) {
        if (species->traits[t].type && deviations[t] > 0) {
            sk_taxon_pool_add_traits(pool, species, &reader->config->arena);
            spread_trait(species, t, deviations[t], pool);
        }
    }
    return SK_OK;
}

/* The default stays out of the resolved config, so that it follows another table of islands. */
static sk_status settle_distances(sk_reader *reader, const cJSON *node, const char *path,
                                  sk_mainland *mainland)
{
    const sk_plan *plan = &reader->config->plan;
    const cJSON *table = reader->config->islands.table;
    uint32_t given = 0;
    double total = 0;
    for (const cJSON *row = table ? table->child : NULL; row; row = row->next) {
        const cJSON *distance = sk_json_get(row, "mainland_distance");
        given += distance != NULL;
        total += distance ? distance->valuedouble : 0;
    }
    if (given < plan->model.island_count && (given > 0 || mainland->distance_scale > 0)) {
        return sk_json_fail(reader->error, node,
                            "%s: %severy island needs a mainland_distance in islands.table", path,
                            given > 0 ? "" : "with a distance_scale, ");
    }
    if (given == 0 && table) {
        sk_read_note(
            reader, "%s: islands.table has no mainland_distance, so all islands are as near", path);
    }
    if (mainland->distance_scale == 0) {
        mainland->distance_scale = total > 0 ? fmax(total / given, 1e-9) : 1;
    }
    return SK_OK;
}

static void keep_pool(sk_taxon_pool *pool, sk_mainland *mainland)
{
    for (uint32_t i = 1; i < pool->count; i++) {
        pool->abundances[i] += pool->abundances[i - 1];
    }
    mainland->taxon_count = pool->count;
    mainland->reach = pool->abundances;
    mainland->trait_means = pool->trait_means;
}

sk_status sk_read_mainland(sk_reader *reader, sk_species *species, const char *path)
{
    cJSON *node = species->mainland_settings;
    mainland_settings given = {.sigma = 2, .ratio = 0.9};
    sk_taxon_pool pool = {0};
    if (sk_read_fields(reader, sk_mainland_fields, node, &given, path) != SK_OK ||
        refuse_idle_keys(reader, node, &given, path) != SK_OK ||
        (cJSON_IsString(given.taxa)
             ? sk_read_taxon_table(reader, given.taxa, sk_path_join(path, "taxa").text, species,
                                   &pool)
             : make_pool(reader, &given, path, &pool)) != SK_OK ||
        spread_traits(reader, given.trait_spread, species, sk_path_join(path, "trait_spread").text,
                      &pool) != SK_OK ||
        settle_distances(reader, node, path, &given.mainland) != SK_OK ||
        (given.label && sk_read_label(reader, given.label, sk_path_join(path, "label").text,
                                      &given.mainland.label) != SK_OK)) {
        return reader->error->status;
    }
    keep_pool(&pool, &given.mainland);
    species->mainland = given.mainland;
    reader->config->plan.model.has_mainland = true;
    return SK_OK;
}
