/* The ranks that work on one run, and how they come to one verdict. */
#ifndef SK_PARALLEL_TEAM_H
#define SK_PARALLEL_TEAM_H

#include <mpi.h>
#include <stdbool.h>

#include "base/memory.h"

typedef struct {
    MPI_Comm comm;
    int rank, size;
} sk_team;

/* What a message between two ranks of a team carries. */
enum { SK_TAG_MIGRANTS = 1, SK_TAG_BALLOT, SK_TAG_ROWS };

/* Starts MPI unless the caller has, and refuses a launch that split the job into separate worlds.
 */
sk_status sk_mpi_start(sk_error *error);

/* Ends MPI, if sk_mpi_start started it. */
void sk_mpi_stop(void);

/* A team of the ranks of `comm`, with a communicator of its own. Collective, as is all below. */
sk_team sk_team_of(MPI_Comm comm);

/* Ranks that give the same group become one team; a negative group gets one of size 0. */
sk_team sk_team_split(const sk_team *team, int group);

void sk_team_free(sk_team *team);

/* If any rank's status is not SK_OK, all get the status and error of the first such rank. */
sk_status sk_team_agree(const sk_team *team, sk_status status, sk_error *error);

/* Gives every rank what rank 0 has. */
void sk_team_share(const sk_team *team, void *data, size_t size);
void sk_team_share_buffer(const sk_team *team, sk_buffer *buffer);

static inline bool sk_team_leads(const sk_team *team)
{
    return team->rank == 0;
}

#endif
