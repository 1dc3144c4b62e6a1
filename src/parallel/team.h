/* The ranks that work on one run, and how they come to one verdict. A team of one calls no MPI, so
 * it works in a process that has not started MPI, or that was built without it. */
#ifndef SK_PARALLEL_TEAM_H
#define SK_PARALLEL_TEAM_H

#include <stdbool.h>
#include <stdint.h>

#include "base/memory.h"

/* Holds an MPI_Comm or an MPI_Request, whether the library makes them numbers or pointers. */
typedef struct {
    uintptr_t bits;
} sk_handle;

typedef struct {
    int rank, size;
    sk_handle comm; /* if there is more than one rank */
    int threads;    /* this rank's, in any team that is split from this one too; 0 means 1 */
} sk_team;

#define SK_TEAM_OF_ONE ((sk_team){.size = 1})

/* All that follows is collective. */

/* Ranks that give the same group become one team; a negative group gets one of size 0. With
 * SK_SAME_NODE, those on one node do. */
enum { SK_SAME_NODE = INT32_MAX };
sk_team sk_team_split(const sk_team *team, int group);

void sk_team_free(sk_team *team);

/* Returns once every rank has come here. */
void sk_team_wait(const sk_team *team);

typedef enum { SK_SUM, SK_MINIMUM, SK_MAXIMUM, SK_BITWISE_OR } sk_reduction;
typedef enum { SK_OF_BYTES, SK_OF_INTS, SK_OF_WORDS, SK_OF_DOUBLES } sk_reduced;

/* Combines the ranks' arrays, and gives each the result. 64-bit integers count as unsigned, and a
 * bool as a byte. */
#define SK_TEAM_REDUCE(team, values, count, reduction)                                             \
    sk_team_reduce(team, values, count,                                                            \
                   _Generic(*(values), bool                                                        \
                            : SK_OF_BYTES, uint8_t                                                 \
                            : SK_OF_BYTES, int                                                     \
                            : SK_OF_INTS, int64_t                                                  \
                            : SK_OF_WORDS, uint64_t                                                \
                            : SK_OF_WORDS, double                                                  \
                            : SK_OF_DOUBLES),                                                      \
                   reduction)
void sk_team_reduce(const sk_team *team, void *values, size_t count, sk_reduced type,
                    sk_reduction reduction);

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
