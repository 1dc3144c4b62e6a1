#include "store/shared_file.h"

#include <errno.h>
#include <semaphore.h>
#include <stdlib.h>
#include <string.h>

#include "formats/file.h"
#include "parallel/transport_mpi.h"

/* MPI-IO makes further names from a file's, by adding endings. */
enum { LONGEST_PLAIN_PATH = 180 };

/* While Open MPI opens a file, its rank 0 takes a semaphore that is named after the file and shared
 * by the whole node. One that a kill left held would hang every later run there. It guards only the
 * shared file pointer, which HDF5 never uses, so taking it from a live process does no harm. */
static void remove_semaphore(const char *path)
{
    char *name = sk_format("/OMPIO_%s", sk_file_name(path));
    sem_unlink(name);
    free(name);
}

static sk_shared_file reach(const char *path, const sk_team *team)
{
    if (sk_team_leads(team)) {
        remove_semaphore(path);
    }
    errno = 0; /* which would be taken for the cause of a failure to open */
    if (strlen(path) <= LONGEST_PLAIN_PATH && !strchr(path, ':')) {
        return (sk_shared_file){sk_copy_text(path)};
    }
    char *place = sk_file_folder(path);
    DIR *folder = opendir(place);
    if (!folder) {
        sk_fatal("cannot open %s: %s", path, strerror(errno));
    }
    free(place);
    return (sk_shared_file){sk_format("/proc/self/fd/%d/%s", dirfd(folder), sk_file_name(path)),
                            folder};
}

herr_t sk_shared_file_prepare(sk_shared_file *file, const char *path, hid_t access,
                              const sk_team *team)
{
    *file = reach(path, team);
    return H5Pset_fapl_mpio(access, sk_team_comm(team), MPI_INFO_NULL);
}

void sk_shared_file_free(sk_shared_file *file)
{
    if (file->folder) {
        closedir(file->folder);
    }
    free(file->name);
    *file = (sk_shared_file){0};
}
