/* Making sure that all the ranks of a job have the same plugins, before any work is shared out. */
#ifndef SK_RUN_PLUGINS_H
#define SK_RUN_PLUGINS_H

#include "parallel/team.h"

sk_status sk_plugins_load(const char *const *files, size_t count, sk_error *error);

/* Collective. `loaded` is how this rank's loading went. */
sk_status sk_plugins_agree(const sk_team *team, sk_status loaded, sk_error *error);

#endif
