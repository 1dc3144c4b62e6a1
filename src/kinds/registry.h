/* The kinds that this build has. The build registers one for each folder here: the folder NAME
 * defines `const sk_kind sk_kind_NAME`. */
#ifndef SK_KINDS_REGISTRY_H
#define SK_KINDS_REGISTRY_H

#include "world/kind.h"

/* By name; each ends with NULL. */
extern const sk_kind *const sk_kinds[];
extern const char *const sk_kind_names[];
extern const size_t sk_kind_count;

#endif
