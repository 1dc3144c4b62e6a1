#include "skerry/version.h"
#include "build_info.h"

const char *sk_version(void)
{
    return SK_VERSION;
}
