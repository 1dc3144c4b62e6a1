#include "parallel/agreement.h"

void sk_agreement_post(sk_agreement *agreement, const sk_ballot *ballot)
{
    MPI_Comm comm = agreement->team->comm;
    agreement->ballot = *ballot;
    MPI_Iallreduce(MPI_IN_PLACE, agreement->ballot.wishes, SK_WISHES, MPI_DOUBLE, MPI_MAX, comm,
                   &agreement->requests[0]);
    MPI_Iallreduce(MPI_IN_PLACE, agreement->ballot.news, SK_NEWS, MPI_DOUBLE, MPI_SUM, comm,
                   &agreement->requests[1]);
    agreement->open = true;
}

void sk_agreement_nudge(sk_agreement *agreement)
{
    int done = 0;
    if (agreement->open) {
        MPI_Testall(2, agreement->requests, &done, MPI_STATUSES_IGNORE);
    }
}

sk_ballot sk_agreement_close(sk_agreement *agreement)
{
    if (!agreement->open) {
        return (sk_ballot){0};
    }
    MPI_Waitall(2, agreement->requests, MPI_STATUSES_IGNORE);
    agreement->open = false;
    return agreement->ballot;
}
