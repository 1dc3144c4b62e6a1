/* A file's name as MPI-IO can take it.
 *
 * Open MPI copies the name into 256 bytes, and ROMIO reads what comes before a colon as a file
 * system. Such a file is reached through a descriptor of its folder. */
#ifndef SK_STORE_MPI_PATH_H
#define SK_STORE_MPI_PATH_H

#include <dirent.h>

#include "parallel/team.h"

typedef struct {
    char *name;
    DIR *folder; /* NULL if the name is the plain path */
} sk_mpi_path;

/* Gets ready for the team to open `path`. Keep the result until the file is closed. */
sk_mpi_path sk_mpi_path_prepare(const char *path, const sk_team *team);

/* Safe on {0}. */
void sk_mpi_path_free(sk_mpi_path *path);

#endif
