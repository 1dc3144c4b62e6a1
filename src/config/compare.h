/* Whether two configs are one experiment. */
#ifndef SK_CONFIG_COMPARE_H
#define SK_CONFIG_COMPARE_H

#include "config/config.h"

/* Fails with the first difference in their settings or files, as in "seed was 1 and is now 2". The
 * tick to end at and the checkpoint settings may differ, since they change no result. */
sk_status sk_config_compare(const sk_config *was, const sk_config *is, sk_error *error);

#endif
