#include "cli/host.h"

#include <string.h>

#include "base/hash.h"
#include "cli/process/launch.h"

/* A script computes its calls, which a command line does not, so they may differ by rank. */
sk_status sk_host_agree(int count, char **words, const char *input, sk_error *error)
{
    uint64_t own = sk_hash(input, strlen(input), 0);
    for (int i = 0; i < count; i++) {
        own = sk_hash(words[i], strlen(words[i]), own);
    }
    uint64_t first = own;
    sk_team team = sk_launch_world();
    sk_team_share(&team, &first, sizeof first);
    sk_status status = own == first
                           ? SK_OK
                           : sk_fail(error, SK_BAD_INPUT,
                                     "the ranks must all ask for the same run, but rank %d "
                                     "differs from rank 0; for one each, give ranks=1",
                                     team.rank);
    status = sk_team_agree(&team, status, error);
    sk_team_free(&team);
    return status;
}
