/* A command to run that is given again, for a folder that may hold its run already. */
#ifndef SK_RUN_REPEAT_H
#define SK_RUN_REPEAT_H

#include "parallel/team.h"
#include "skerry/skerry.h"

/* Starts the run if the folder holds none, and resumes it if it is the experiment that the options
 * describe. Any other is refused, and left as it is. Collective. */
sk_status sk_run_or_resume_on(const sk_team *team, const sk_run_options *options, sk_error *error);

#endif
