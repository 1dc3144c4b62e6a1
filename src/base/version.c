#include "build_info.h"
#include "skerry/skerry.h"

const char *sk_version(void)
{
    return SK_VERSION;
}
