/* Finding the parts of a plugin's minds that its `visit` leaves out. */
#ifndef SK_CLI_LOST_FIELDS_H
#define SK_CLI_LOST_FIELDS_H

#include "config/config.h"
#include "study/variation.h"

/* Runs `plain` again, packing and reading back as it goes, and fails with the fields that are to
 * blame if that does not give `expected`. If it does, it warns of any that were lost to no effect.
 */
sk_status sk_check_repacking(const sk_config *config, sk_variation plain,
                             const sk_outcome *expected, sk_error *error);

#endif
