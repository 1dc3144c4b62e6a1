/* Counts a rank's messages, and the memory that Skerry's own code holds. */
#include <malloc.h>
#include <math.h>
#include <mpi.h>

#include "simulation.h"

meters used;

static void *held(void *memory)
{
    used.bytes += (double)malloc_usable_size(memory);
    used.peak_bytes = fmax(used.peak_bytes, used.bytes);
    return memory;
}

// NOLINTBEGIN(bugprone-reserved-identifier,bugprone-macro-parentheses): the linker fixes the names
WRAP(void *, calloc, (size_t count, size_t size))
{
    return held(__real_calloc(count, size));
}

WRAP(void *, malloc, (size_t size))
{
    return held(__real_malloc(size));
}

WRAP(void *, aligned_alloc, (size_t alignment, size_t size))
{
    return held(__real_aligned_alloc(alignment, size));
}

WRAP(void *, realloc, (void *memory, size_t size))
{
    used.bytes -= (double)malloc_usable_size(memory);
    return held(__real_realloc(memory, size));
}

WRAP(void, free, (void *memory))
{
    used.bytes -= (double)malloc_usable_size(memory);
    __real_free(memory);
}

#define COUNT(meter, name, parameters, arguments)                                                  \
    WRAP(int, name, parameters)                                                                    \
    {                                                                                              \
        used.meter++;                                                                              \
        return __real_##name arguments;                                                            \
    }

COUNT(messages, MPI_Isend,
      (const void *data, int n, MPI_Datatype type, int to, int tag, MPI_Comm comm, MPI_Request *r),
      (data, n, type, to, tag, comm, r))
COUNT(messages, MPI_Irecv,
      (void *data, int n, MPI_Datatype type, int from, int tag, MPI_Comm comm, MPI_Request *r),
      (data, n, type, from, tag, comm, r))
COUNT(collectives, MPI_Barrier, (MPI_Comm comm), (comm))
COUNT(collectives, MPI_Bcast, (void *data, int n, MPI_Datatype type, int root, MPI_Comm comm),
      (data, n, type, root, comm))
COUNT(collectives, MPI_Allreduce,
      (const void *in, void *out, int n, MPI_Datatype type, MPI_Op op, MPI_Comm comm),
      (in, out, n, type, op, comm))

/* SMPI's own looks at a fixed rate, which is slow to simulate. This can only be later. */
WRAP(int, MPI_Probe, (int from, int tag, MPI_Comm comm, MPI_Status *status))
{
    int come = 0;
    MPI_Iprobe(from, tag, comm, &come, status);
    for (int looks = 1; !come; looks++) {
        spend(fmin(50e-6 * looks, 500e-6));
        MPI_Iprobe(from, tag, comm, &come, status);
    }
    return MPI_SUCCESS;
}
// NOLINTEND(bugprone-reserved-identifier,bugprone-macro-parentheses)
