#include "parallel/transport_mpi.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "base/hash.h"
#include "parallel/transport.h"

typedef union {
    sk_handle handle;
    MPI_Comm comm;
    MPI_Request request;
} held;

_Static_assert(sizeof(held) == sizeof(sk_handle), "a handle holds either");

sk_team sk_team_adopt(MPI_Comm comm)
{
    held own = {0};
    own.comm = comm;
    sk_team team = {-1, 0, own.handle};
    if (comm != MPI_COMM_NULL) {
        MPI_Comm_rank(comm, &team.rank);
        MPI_Comm_size(comm, &team.size);
    }
    if (team.size == 1) {
        sk_transport_free(&team);
    }
    return team;
}

MPI_Comm sk_team_comm(const sk_team *team)
{
    return (held){team->comm}.comm;
}

/* MPI_COMM_TYPE_SHARED leaves each rank alone under some launchers and builds, such as Open MPI 5
 * under srun with PMIx 4. So this goes by name. Slurm may have several nodes on one host. */
static MPI_Comm split_by_node(MPI_Comm comm, int rank)
{
    char host[MPI_MAX_PROCESSOR_NAME];
    int length = 0;
    MPI_Get_processor_name(host, &length);
    const char *node = getenv("SLURMD_NODENAME");
    uint64_t name = sk_hash(host, (size_t)length, node ? sk_hash(node, strlen(node), 0) : 0);
    /* A colour has 31 bits, too few to tell thousands of nodes apart. */
    MPI_Comm alike, same;
    MPI_Comm_split(comm, (int)(name & INT32_MAX), rank, &alike);
    MPI_Comm_split(alike, (int)(name >> 33), rank, &same);
    MPI_Comm_free(&alike);
    return same;
}

sk_team sk_transport_split(const sk_team *team, int group)
{
    MPI_Comm own = MPI_COMM_NULL;
    if (group == SK_SAME_NODE) {
        own = split_by_node(sk_team_comm(team), team->rank);
    } else {
        MPI_Comm_split(sk_team_comm(team), group < 0 ? MPI_UNDEFINED : group, team->rank, &own);
    }
    return sk_team_adopt(own);
}

void sk_transport_free(sk_team *team)
{
    MPI_Comm comm = sk_team_comm(team);
    MPI_Comm_free(&comm);
}

void sk_transport_barrier(const sk_team *team)
{
    MPI_Barrier(sk_team_comm(team));
}

/* MPI's counts are ints. */
static int as_count(size_t count)
{
    if (count > INT_MAX) {
        sk_fatal("one message between ranks is over 17 GB; use more ranks, or omit some variables");
    }
    return (int)count;
}

void sk_transport_reduce(const sk_team *team, void *values, size_t count, sk_reduced type,
                         sk_reduction reduction)
{
    const MPI_Datatype types[] = {MPI_UINT8_T, MPI_INT, MPI_UINT64_T, MPI_DOUBLE};
    const MPI_Op operations[] = {MPI_SUM, MPI_MIN, MPI_MAX, MPI_BOR};
    MPI_Allreduce(MPI_IN_PLACE, values, as_count(count), types[type], operations[reduction],
                  sk_team_comm(team));
}

void sk_transport_broadcast(const sk_team *team, int from, void *data, size_t size)
{
    enum { PIECE = 1 << 30 };
    for (size_t done = 0; done < size; done += PIECE) {
        int piece = size - done < PIECE ? (int)(size - done) : PIECE;
        MPI_Bcast((char *)data + done, piece, MPI_BYTE, from, sk_team_comm(team));
    }
}

// NOLINTBEGIN(clang-analyzer-optin.mpi.MPI-Checker): the caller waits, through the handle
sk_handle sk_transport_send(const sk_team *team, int to, sk_tag tag, const void *data, size_t size)
{
    held sending = {0};
    MPI_Isend(data, as_count(size / 8), MPI_UINT64_T, to, (int)tag, sk_team_comm(team),
              &sending.request);
    return sending.handle;
}

sk_handle sk_transport_receive(const sk_team *team, int from, sk_tag tag, void *data, size_t size)
{
    held receiving = {0};
    MPI_Irecv(data, as_count(size / 8), MPI_UINT64_T, from, (int)tag, sk_team_comm(team),
              &receiving.request);
    return receiving.handle;
}

bool sk_transport_done(sk_handle request, bool waits)
{
    held pending = {request};
    int done = 1;
    if (waits) {
        MPI_Wait(&pending.request, MPI_STATUS_IGNORE);
    } else {
        MPI_Test(&pending.request, &done, MPI_STATUS_IGNORE);
    }
    return done;
}
// NOLINTEND(clang-analyzer-optin.mpi.MPI-Checker)

bool sk_transport_probe(const sk_team *team, int from, sk_tag tag, bool waits, size_t *size)
{
    MPI_Status found;
    int come = 1;
    if (waits) {
        MPI_Probe(from, (int)tag, sk_team_comm(team), &found);
    } else {
        MPI_Iprobe(from, (int)tag, sk_team_comm(team), &come, &found);
    }
    int words = 0;
    if (come) {
        MPI_Get_count(&found, MPI_UINT64_T, &words);
    }
    *size = (size_t)words * 8;
    return come;
}

char *sk_transport_describe(void)
{
    char text[MPI_MAX_LIBRARY_VERSION_STRING] = "";
    int length = 0;
    MPI_Get_library_version(text, &length);
    return sk_format("%.*s", (int)strcspn(text, ",\n"), text);
}
