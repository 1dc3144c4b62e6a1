/* All that Skerry asks of MPI, for teams of more than one. transport_mpi.c supplies it, and
 * transport_serial.c stands in where there is no MPI. */
#ifndef SK_PARALLEL_TRANSPORT_H
#define SK_PARALLEL_TRANSPORT_H

#include "parallel/team.h"

/* For team.c. */
sk_team sk_transport_split(const sk_team *team, int group);
void sk_transport_free(sk_team *team);
void sk_transport_barrier(const sk_team *team);
void sk_transport_reduce(const sk_team *team, void *values, size_t count, sk_reduced type,
                         sk_reduction reduction);
void sk_transport_broadcast(const sk_team *team, int from, void *data, size_t size);

/* What a message between two ranks carries. Its size is a multiple of 8 bytes. */
typedef enum { SK_TAG_MIGRANTS = 1, SK_TAG_BALLOT, SK_TAG_ROWS } sk_tag;

/* Neither blocks. The data must stay until the request is done. */
sk_handle sk_transport_send(const sk_team *team, int to, sk_tag tag, const void *data, size_t size);
sk_handle sk_transport_receive(const sk_team *team, int from, sk_tag tag, void *data, size_t size);

/* Whether a request is done; it is then gone. */
bool sk_transport_done(sk_handle request, bool waits);

/* Whether a message has come, and its size. */
bool sk_transport_probe(const sk_team *team, int from, sk_tag tag, bool waits, size_t *size);

/* The MPI library's name and version. This may be called at any time. Release with free(). */
char *sk_transport_describe(void);

#endif
