/* A reduction up a tree of ranks, then a broadcast down it. MPI_Iallreduce would do the same, but
 * how many messages it sends, and in how many rounds, is up to each library. */
#include "parallel/agreement.h"

#include <math.h>

#include "base/maths.h"
#include "parallel/transport.h"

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
    for (int i = 0; i < SK_REQUESTS; i++) {
        ballot->requests[i] = fmax(ballot->requests[i], other->requests[i]);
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
        agreement->requests[agreement->pending++] = sk_transport_receive(
            team, parent_of(team), SK_TAG_BALLOT, &agreement->outcome, sizeof(sk_ballot));
        agreement->requests[agreement->pending++] = sk_transport_send(
            team, parent_of(team), SK_TAG_BALLOT, &agreement->ballot, sizeof(sk_ballot));
    }
}

static void tell_children(sk_agreement *agreement)
{
    const sk_team *team = agreement->team;
    for (int i = 0; i < count_children(team); i++) {
        agreement->requests[agreement->pending++] = sk_transport_send(
            team, child_of(team, i), SK_TAG_BALLOT, &agreement->outcome, sizeof(sk_ballot));
    }
}

static void advance(sk_agreement *agreement, bool waits)
{
    while (agreement->stage != SK_STAGE_DONE) {
        for (; agreement->pending > 0; agreement->pending--) {
            if (!sk_transport_done(agreement->requests[agreement->pending - 1], waits)) {
                return;
            }
        }
        agreement->stage--;
        if (agreement->stage == SK_STAGE_PARENT) {
            ask_parent(agreement);
        } else if (agreement->stage == SK_STAGE_BROADCAST) {
            tell_children(agreement);
        }
    }
}

void sk_agreement_post(sk_agreement *agreement, const sk_ballot *ballot)
{
    const sk_team *team = agreement->team;
    agreement->ballot = *ballot;
    agreement->open = true;
    agreement->stage = SK_STAGE_GATHER;
    for (int i = 0; i < count_children(team); i++) {
        agreement->requests[agreement->pending++] = sk_transport_receive(
            team, child_of(team, i), SK_TAG_BALLOT, &agreement->children[i], sizeof(sk_ballot));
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
