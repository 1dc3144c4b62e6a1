#include "kinds/wright_fisher/optimum.h"

#include <math.h>

#include "base/falloff.h"
#include "base/maths.h"
#include "world/selection.h"

const sk_field sk_optimum_fields[] = {
    {SK_FIELD(sk_optimum, trait, SK_TEXT), NULL, "The trait under selection. By default none is."},
    {SK_FIELD(sk_optimum, value, SK_REAL), "0", "The fittest value of the trait.",
     -SK_LARGEST_TRAIT, SK_LARGEST_TRAIT, NULL, SK_LIVE},
    {SK_FIELD(sk_optimum, offsets, SK_JSON), "{}",
     "For each habitat that has an optimum of its own, a number that is added to `value`."},
    {SK_FIELD(sk_optimum, width, SK_REAL), "1",
     "The standard deviation of the bell of fitness. The narrower, the stronger is selection.",
     1e-6, SK_LARGEST_TRAIT, NULL, SK_LIVE},
    {0}};

static sk_status read_offsets(sk_optimum *optimum, const sk_model *model, sk_error *error)
{
    static const char path[] = "wright_fisher.optimum.offsets";
    static const sk_field offset = {
        .type = SK_REAL, .low = -SK_LARGEST_TRAIT, .high = SK_LARGEST_TRAIT};
    if (!cJSON_IsObject(optimum->offsets)) {
        return sk_json_fail(error, optimum->offsets,
                            "%s: expected an object of habitats and numbers, not %s", path,
                            sk_json_describe(optimum->offsets).text);
    }
    double *values = sk_arena_alloc(model->arena, model->habitat_count + 1, sizeof *values);
    optimum->by_habitat = values + 1; /* after SK_NO_HABITAT */
    for (const cJSON *node = optimum->offsets->child; node; node = node->next) {
        int32_t habitat = sk_find_habitat(model, node->string);
        if (habitat == SK_NO_HABITAT) {
            return sk_no_such_habitat(node, model, path, error);
        }
        if (sk_field_parse(&offset, node, &values[habitat + 1],
                           sk_path_join(path, node->string).text, error) != SK_OK) {
            return error->status;
        }
    }
    return SK_OK;
}

/* No event changes the offsets, so an island's own copy of the settings keeps those that it has. */
sk_status sk_optimum_configure(sk_optimum *optimum, const sk_species *species,
                               const sk_model *model, sk_error *error)
{
    if (!optimum->by_habitat && read_offsets(optimum, model, error) != SK_OK) {
        return error->status;
    }
    if (!optimum->trait && optimum->value == 0 && optimum->width == 1 && !optimum->offsets->child) {
        return SK_OK;
    }
    return sk_resolve_trait(species, optimum->trait, "wright_fisher.optimum.trait",
                            &optimum->trait_index, error);
}

double sk_optimum_weigh(const sk_optimum *optimum, const sk_population *population, double *fitness)
{
    const float *values = population->living.traits + optimum->trait_index;
    size_t count = population->living.count, stride = population->living.trait_count;
    double best = optimum->value + optimum->by_habitat[population->island->habitat];
    double steepness = 1 / (2 * optimum->width * optimum->width);
    double least = INFINITY;
    for (size_t i = 0; i < count; i++) {
        double gap = values[i * stride] - best;
        least = fitness[i] > 0 && gap * gap < least ? gap * gap : least;
    }
    for (size_t i = 0; i < count; i++) {
        double gap = values[i * stride] - best;
        double fall = (gap * gap - least) * steepness;
        double bell = sk_falloff(sk_clamp(fall, 0, SK_FARTHEST_FALLOFF));
        fitness[i] *= fall < SK_FARTHEST_FALLOFF ? bell : 0;
    }
    return sk_exp(-least * steepness);
}
