/* What `skerry help KEY` prints. */
#ifndef SK_CLI_KEY_HELP_H
#define SK_CLI_KEY_HELP_H

#include "skerry/error.h"

#include <stddef.h>

/* Explains the keys that `path` stands for. `commands` are what else a misspelling may mean. */
sk_status sk_key_help(const char *path, const char *const *commands, size_t command_count,
                      sk_error *error);

#endif
