/* Without MPI every team has one rank, so there is never another to talk to. */
#include "parallel/transport.h"

#pragma GCC diagnostic ignored "-Wunused-parameter"
// NOLINTBEGIN(misc-unused-parameters,readability-non-const-parameter,bugprone-macro-parentheses)
#define NEVER(declaration)                                                                         \
    declaration                                                                                    \
    {                                                                                              \
        sk_fatal("%s needs MPI, and this Skerry was built without it", __func__);                  \
    }

NEVER(sk_team sk_transport_split(const sk_team *team, int group))
NEVER(void sk_transport_free(sk_team *team))
NEVER(void sk_transport_barrier(const sk_team *team))
NEVER(void sk_transport_reduce(const sk_team *team, void *values, size_t count, sk_reduced type,
                               sk_reduction reduction))
NEVER(void sk_transport_broadcast(const sk_team *team, int from, void *data, size_t size))
NEVER(sk_handle sk_transport_send(const sk_team *team, int to, sk_tag tag, const void *data,
                                  size_t size))
NEVER(sk_handle sk_transport_receive(const sk_team *team, int from, sk_tag tag, void *data,
                                     size_t size))
NEVER(bool sk_transport_done(sk_handle request, bool waits))
NEVER(bool sk_transport_probe(const sk_team *team, int from, sk_tag tag, bool waits, size_t *size))
// NOLINTEND(misc-unused-parameters,readability-non-const-parameter,bugprone-macro-parentheses)

char *sk_transport_describe(void)
{
    return sk_copy_text("none");
}
