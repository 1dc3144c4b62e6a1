/* Ballots are merged up a tree of ranks, and the outcome comes back down it. MPI_Iallreduce would
 * do the same, but how many messages it sends, and in how many rounds, is up to each library. */
#include "parallel/agreement.h"

#include <math.h>

#include "base/maths.h"

enum { WORDS = sizeof(sk_ballot) / sizeof(double) };

static int parent_of(const sk_team *team)
{
    return (team->rank - 1) / SK_BRANCHES;
}

static int child_of(const sk_team *team, int i)
{
    return team->rank * SK_BRANCHES + 1 + i;
}

static int count_children(const sk_team *team)
{
    int64_t beyond = team->size - 1 - (int64_t)team->rank * SK_BRANCHES;
    return (int)sk_max(0, sk_min(beyond, SK_BRANCHES));
}

static void merge(sk_ballot *ballot, const sk_ballot *other)
{
    for (int i = 0; i < SK_WISHES; i++) {
        ballot->wishes[i] = fmax(ballot->wishes[i], other->wishes[i]);
    }
    for (int i = 0; i < SK_NEWS; i++) {
        ballot->news[i] += other->news[i];
    }
}

static void ask_parent(sk_agreement *agreement)
{
    const sk_team *team = agreement->team;
    for (int i = 0; i < count_children(team); i++) {
        merge(&agreement->ballot, &agreement->children[i]);
    }
    agreement->outcome = agreement->ballot;
    if (!sk_team_leads(team)) {
        MPI_Irecv(&agreement->outcome, WORDS, MPI_DOUBLE, parent_of(team), SK_TAG_BALLOT,
                  team->comm, &agreement->requests[agreement->pending++]);
        MPI_Isend(&agreement->ballot, WORDS, MPI_DOUBLE, parent_of(team), SK_TAG_BALLOT, team->comm,
                  &agreement->requests[agreement->pending++]);
    }
}

static void tell_children(sk_agreement *agreement)
{
    const sk_team *team = agreement->team;
    for (int i = 0; i < count_children(team); i++) {
        MPI_Isend(&agreement->outcome, WORDS, MPI_DOUBLE, child_of(team, i), SK_TAG_BALLOT,
                  team->comm, &agreement->requests[agreement->pending++]);
    }
}

static void advance(sk_agreement *agreement, bool waits)
{
    while (agreement->stage != SK_SETTLED) {
        for (int done = 1; agreement->pending > 0; agreement->pending--) {
            MPI_Request *request = &agreement->requests[agreement->pending - 1];
            if (waits) {
                MPI_Wait(request, MPI_STATUS_IGNORE);
            } else {
                MPI_Test(request, &done, MPI_STATUS_IGNORE);
            }
            if (!done) {
                return;
            }
        }
        agreement->stage--;
        if (agreement->stage == SK_ASKING) {
            ask_parent(agreement);
        } else if (agreement->stage == SK_TELLING) {
            tell_children(agreement);
        }
    }
}

void sk_agreement_post(sk_agreement *agreement, const sk_ballot *ballot)
{
    const sk_team *team = agreement->team;
    agreement->ballot = *ballot;
    agreement->open = true;
    agreement->stage = SK_HEARING;
    for (int i = 0; i < count_children(team); i++) {
        MPI_Irecv(&agreement->children[i], WORDS, MPI_DOUBLE, child_of(team, i), SK_TAG_BALLOT,
                  team->comm, &agreement->requests[agreement->pending++]);
    }
    advance(agreement, false);
}

void sk_agreement_nudge(sk_agreement *agreement)
{
    advance(agreement, false);
}

sk_ballot sk_agreement_close(sk_agreement *agreement)
{
    if (!agreement->open) {
        return (sk_ballot){0};
    }
    advance(agreement, true);
    agreement->open = false;
    return agreement->outcome;
}
