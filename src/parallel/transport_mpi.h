/* Between a team and its communicator, for the few files that use MPI itself. */
#ifndef SK_PARALLEL_TRANSPORT_MPI_H
#define SK_PARALLEL_TRANSPORT_MPI_H

#include <mpi.h>

#include "parallel/team.h"

/* The team takes over `comm`, which may be MPI_COMM_NULL. */
sk_team sk_team_adopt(MPI_Comm comm);

MPI_Comm sk_team_comm(const sk_team *team);

#endif
