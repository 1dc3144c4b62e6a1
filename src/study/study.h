/* sk_sweep and sk_assay, on any team. A sweep has no time limit but rank 0's `max_wall`. */
#ifndef SK_STUDY_STUDY_H
#define SK_STUDY_STUDY_H

#include "parallel/team.h"
#include "skerry/skerry.h"

sk_status sk_sweep_on(const sk_team *team, const sk_sweep_options *options, sk_error *error);
sk_status sk_assay_on(const sk_team *team, const sk_assay_options *options, FILE *out,
                      sk_error *error);

#endif
