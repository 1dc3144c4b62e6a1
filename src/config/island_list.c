/* Reads a list of islands into a set. */
#include "config/reader.h"

sk_island_set sk_keep_island_set(sk_reader *reader, uint32_t *members, size_t count)
{
    qsort(members, count, sizeof *members, sk_island_order);
    uint32_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        if (kept == 0 || members[i] != members[kept - 1]) {
            members[kept++] = members[i];
        }
    }
    return (sk_island_set){sk_arena_keep(&reader->config->arena, members), kept};
}

sk_status sk_read_island_list(sk_reader *reader, const cJSON *node, const char *path,
                              sk_island_set *set)
{
    *set = (sk_island_set){0};
    if (!node || sk_read_list(reader, node, path) != SK_OK) {
        return node ? reader->error->status : SK_OK;
    }
    uint32_t *members = sk_alloc((size_t)cJSON_GetArraySize(node), sizeof *members);
    size_t count = 0;
    sk_status status = SK_OK;
    for (cJSON *item = node->child; item && status == SK_OK; item = item->next) {
        status = sk_read_island(reader, item, path, &members[count++]);
    }
    *set = sk_keep_island_set(reader, members, count);
    return status;
}
