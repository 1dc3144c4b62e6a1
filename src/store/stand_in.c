#include "store/stand_in.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

/* Most of a new file is room for values, which is skipped. */
static bool copy(int from, int to)
{
    char piece[1 << 16];
    off_t size = lseek(from, 0, SEEK_END);
    for (off_t at = lseek(from, 0, SEEK_DATA); at >= 0; at = lseek(from, at, SEEK_DATA)) {
        ssize_t got = pread(from, piece, sizeof piece, at);
        ssize_t put = got > 0 ? pwrite(to, piece, (size_t)got, at) : -1;
        if (put <= 0) {
            return false;
        }
        at += put;
    }
    return errno == ENXIO && ftruncate(to, size) == 0;
}

static bool close_if_open(int descriptor)
{
    return descriptor < 0 || close(descriptor) == 0;
}

bool sk_stand_in_begin(sk_stand_in *stand_in, int descriptor, bool copies)
{
    *stand_in = (sk_stand_in){true, fcntl(descriptor, F_DUPFD_CLOEXEC, 0),
                              memfd_create("skerry", MFD_CLOEXEC)};
    return stand_in->real >= 0 && stand_in->memory >= 0 &&
           (!copies || copy(descriptor, stand_in->memory)) &&
           dup3(stand_in->memory, descriptor, O_CLOEXEC) >= 0;
}

bool sk_stand_in_end(sk_stand_in *stand_in, bool writes)
{
    if (!stand_in->active) {
        return true;
    }
    stand_in->active = false;
    bool written = !writes || copy(stand_in->memory, stand_in->real);
    close_if_open(stand_in->memory);
    return close_if_open(stand_in->real) && written;
}
