/* The examples that come with the program: listing them, and copying one with all that it needs. */
#ifndef SK_CLI_EXAMPLES_H
#define SK_CLI_EXAMPLES_H

#include "skerry/error.h"

/* Both print to standard output. `folder` holds the examples. */
sk_status sk_examples_list(const char *folder, sk_error *error);
sk_status sk_examples_copy(const char *folder, const char *name, const char *out, sk_error *error);

#endif
