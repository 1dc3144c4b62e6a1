/* Serial HDF5 shares no file, and without MPI no team asks it to. */
#include "store/shared_file.h"

herr_t sk_shared_file_prepare(sk_shared_file *file, const char *path, hid_t access,
                              const sk_team *team)
{
    (void)file, (void)access;
    sk_fatal("%d ranks cannot share %s without MPI", team->size, path);
}

void sk_shared_file_free(sk_shared_file *file)
{
    *file = (sk_shared_file){0};
}
