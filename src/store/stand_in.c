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

int sk_stand_in_begin(int descriptor, bool copies)
{
    int stand_in = memfd_create("skerry", MFD_CLOEXEC);
    if (stand_in >= 0 &&
        ((copies && !copy(descriptor, stand_in)) || dup3(stand_in, descriptor, O_CLOEXEC) < 0)) {
        close(stand_in);
        return -1;
    }
    return stand_in;
}

bool sk_stand_in_end(int stand_in, const char *path)
{
    int descriptor = path ? open(path, O_WRONLY | O_CLOEXEC) : -1;
    bool written = !path || (descriptor >= 0 && copy(stand_in, descriptor));
    if (descriptor >= 0) {
        written &= close(descriptor) == 0;
    }
    close(stand_in);
    return written;
}
