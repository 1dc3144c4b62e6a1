#include "parallel/team.h"

#include "parallel/transport.h"

sk_team sk_team_split(const sk_team *team, int group)
{
    sk_team part = group < 0 ? (sk_team){.rank = -1} : SK_TEAM_OF_ONE;
    if (team->size > 1) {
        part = sk_transport_split(team, group);
    }
    part.threads = team->threads;
    return part;
}

void sk_team_free(sk_team *team)
{
    if (team->size > 1) {
        sk_transport_free(team);
    }
    team->size = 0;
}

void sk_team_wait(const sk_team *team)
{
    if (team->size > 1) {
        sk_transport_barrier(team);
    }
}

void sk_team_reduce(const sk_team *team, void *values, size_t count, sk_reduced type,
                    sk_reduction reduction)
{
    if (team->size > 1) {
        sk_transport_reduce(team, values, count, type, reduction);
    }
}

sk_status sk_team_agree(const sk_team *team, sk_status status, sk_error *error)
{
    int first = status == SK_OK ? team->size : team->rank;
    SK_TEAM_REDUCE(team, &first, 1, SK_MINIMUM);
    if (first == team->size || team->size == 1) {
        return status;
    }
    sk_transport_broadcast(team, first, error, sizeof *error);
    return error->status;
}

void sk_team_share(const sk_team *team, void *data, size_t size)
{
    if (team->size > 1) {
        sk_transport_broadcast(team, 0, data, size);
    }
}

void sk_team_share_buffer(const sk_team *team, sk_buffer *buffer)
{
    size_t size = buffer->size;
    sk_team_share(team, &size, sizeof size);
    if (!sk_team_leads(team)) {
        buffer->size = 0;
        sk_buffer_extend(buffer, size);
    }
    sk_team_share(team, buffer->data, size);
}
