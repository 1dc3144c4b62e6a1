#include "kinds/registry.h"

#include "build_info.h"

#define DECLARE(name) extern const sk_kind sk_kind_##name;
#define ADDRESS(name) &sk_kind_##name,
#define NAME(name) #name,

SK_EACH_KIND(DECLARE)

const sk_kind *const sk_kinds[] = {SK_EACH_KIND(ADDRESS) NULL};
const char *const sk_kind_names[] = {SK_EACH_KIND(NAME) NULL};
const size_t sk_kind_count = SK_COUNT(sk_kinds) - 1;
