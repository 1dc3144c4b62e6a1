#include "cli/process/launch.h"
#include "skerry/skerry.h"

sk_status sk_start(sk_error *error)
{
    long tasks = sk_launcher_tasks();
    return tasks > 1
               ? sk_fail(error, SK_BAD_INPUT,
                         "%ld tasks were started, but this Skerry was built without MPI; start "
                         "one, or use a build with MPI",
                         tasks)
               : SK_OK;
}

void sk_finish(void)
{
}

int sk_rank(void)
{
    return sk_launcher_rank();
}

sk_team sk_launch_world(void)
{
    return SK_TEAM_OF_ONE;
}
