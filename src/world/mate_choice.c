#include "world/mate_choice.h"

#include "world/species.h"

const sk_field sk_mating_fields[] = {
    {"trait", SK_TEXT, offsetof(sk_mating, trait_name), NULL,
     "The trait in which mothers prefer a mate like themselves. By default they do not choose."},
    {SK_FIELD(sk_mating, choosiness, SK_REAL), NULL,
     "A mate counts for exp(-(choosiness × gap)² / 2), where the gap is between their traits. At 0 "
     "all count alike. Give the name of a trait, and each mother has her own, which evolves.",
     0, 1e9, NULL, SK_LIVE | SK_OR_NAME},
    {SK_FIELD(sk_mating, may_refuse_all, SK_FLAG), "false",
     "Whether a mother goes without when nobody in sight is like her. Otherwise she judges each "
     "against the best in sight.",
     .flags = SK_LIVE, .needs = SK_CAN_STAND},
    {0}};

sk_status sk_mating_read(sk_mating *mating, const cJSON *node, const char *path, sk_error *error)
{
    const cJSON *choosiness = sk_json_get(node, "choosiness");
    if (mating->trait_name && !choosiness) {
        return sk_json_fail(error, node,
                            "%s: needs a \"choosiness\", which is a number or the name of a trait",
                            path);
    }
    if (choosiness && cJSON_IsString(choosiness)) {
        mating->choosiness_name = choosiness->valuestring;
        mating->choosiness = SK_CHOOSINESS_EVOLVES;
    }
    return SK_OK;
}

sk_status sk_mating_configure(sk_species *species, sk_error *error)
{
    sk_mating *mating = &species->mating;
    if (!mating->trait_name && mating->choosiness == 0 && !mating->may_refuse_all) {
        return SK_OK;
    }
    if (species->reproduction == SK_CLONAL) {
        return sk_fail(error, SK_BAD_INPUT,
                       "mating: a clonal species has no mates to choose among; leave this out, or "
                       "make \"reproduction\" \"sexual\"");
    }
    sk_status status =
        sk_resolve_trait(species, mating->trait_name, "mating.trait", &mating->trait, error);
    if (status != SK_OK || !mating->choosiness_name) {
        return status;
    }
    if (mating->choosiness != SK_CHOOSINESS_EVOLVES) {
        return sk_fail(error, SK_BAD_INPUT,
                       "mating.choosiness: each mother has her own, the trait \"%.100s\", so an "
                       "event changes it with \"alter\"",
                       mating->choosiness_name);
    }
    return sk_resolve_trait(species, mating->choosiness_name, "mating.choosiness",
                            &mating->choosiness_trait, error);
}
