/* Opening an HDF5 file from several ranks at once, through MPI-IO.
 *
 * Open MPI copies a file's name into 256 bytes, and ROMIO reads what comes before a colon as a file
 * system. Such a file is reached through a descriptor of its folder. */
#ifndef SK_STORE_SHARED_FILE_H
#define SK_STORE_SHARED_FILE_H

#include <dirent.h>
#include <hdf5.h>

#include "parallel/team.h"

typedef struct {
    char *name;  /* to give to HDF5 */
    DIR *folder; /* NULL if the name is the plain path */
} sk_shared_file;

/* For a team of more than one. Gets `access` and `file` ready for the team to open `path`, and
 * gives HDF5's result. Keep `file` until the file is closed. */
herr_t sk_shared_file_prepare(sk_shared_file *file, const char *path, hid_t access,
                              const sk_team *team);

/* Safe on {0}. */
void sk_shared_file_free(sk_shared_file *file);

#endif
