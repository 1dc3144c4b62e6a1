#include "run/plugins.h"

#include <stdlib.h>
#include <string.h>

#include "kinds/registry.h"

sk_status sk_plugins_load(const char *const *files, size_t count, sk_error *error)
{
    sk_status status = SK_OK;
    for (size_t i = 0; i < count && status == SK_OK; i++) {
        status = sk_plugin_load(files[i], error);
    }
    return status;
}

static int by_name(const void *a, const void *b)
{
    return strcmp(((const sk_registered *)a)->plugin->name,
                  ((const sk_registered *)b)->plugin->name);
}

static void list_plugins(sk_buffer *out)
{
    const sk_registry *registry = sk_registry_now();
    size_t count = registry->plugin_count;
    if (count == 0) {
        sk_buffer_print(out, "none");
        return;
    }
    sk_registered *all = sk_copy(registry->plugins, count * sizeof *all);
    qsort(all, count, sizeof *all, by_name);
    for (size_t i = 0; i < count; i++) {
        sk_buffer_print(out, "%s%s version \"%s\"", i > 0 ? ", " : "", all[i].plugin->name,
                        all[i].plugin->version);
    }
    free(all);
}

sk_status sk_plugins_agree(const sk_team *team, sk_status loaded, sk_error *error)
{
    if (loaded != SK_OK && !sk_team_leads(team)) {
        sk_error_prefix(error, "on rank %d: ", team->rank);
    }
    if (sk_team_agree(team, loaded, error) != SK_OK) {
        return error->status;
    }
    sk_buffer ours = {0};
    sk_buffer first = {0};
    list_plugins(&ours);
    list_plugins(&first);
    sk_team_share_buffer(team, &first);
    sk_status status = strcmp(ours.data, first.data) == 0
                           ? SK_OK
                           : sk_fail(error, SK_BAD_INPUT,
                                     "all ranks must have the same plugins, but rank 0 has %s, and "
                                     "rank %d has %s",
                                     first.data, team->rank, ours.data);
    sk_buffer_free(&ours);
    sk_buffer_free(&first);
    return sk_team_agree(team, status, error);
}
