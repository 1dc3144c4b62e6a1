#include "store/write_watch.h"

static _Thread_local const char *watched;

void sk_watch_writes(const char *path)
{
    watched = path;
}

const char *sk_watched_file(void)
{
    return watched;
}
