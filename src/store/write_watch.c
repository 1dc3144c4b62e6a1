#include "store/write_watch.h"

#include <errno.h>
#include <mpi.h>
#include <string.h>

#include "base/error.h"

static _Thread_local const char *watched;

void sk_watch_writes(const char *path)
{
    watched = path;
}

/* Stands between HDF5 and MPI, by the standard's profiling interface. An error handler would not
 * do: Open MPI reports a failed write as a short one. Weak, so that a program may link its own. */
__attribute__((weak)) int MPI_File_write_at(MPI_File fh, MPI_Offset offset, const void *buf,
                                            int count, MPI_Datatype datatype, MPI_Status *status)
{
    if (!watched || status == MPI_STATUS_IGNORE) {
        return PMPI_File_write_at(fh, offset, buf, count, datatype, status);
    }
    errno = 0;
    int result = PMPI_File_write_at(fh, offset, buf, count, datatype, status);
    int code = errno;
    MPI_Count size = 0, written = 0;
    MPI_Type_size_x(datatype, &size);
    if (result == MPI_SUCCESS) {
        MPI_Get_elements_x(status, datatype, &written); /* HDF5's types are all made of bytes */
    }
    if (written != size * count) {
        sk_fatal("cannot write %s: %s", watched, code ? strerror(code) : "a write was cut short");
    }
    return result;
}
