/* In place of store/h5.c, whose HDF5 cannot run under SMPI: a file system that keeps nothing. It
 * gives each writer the same speed however many there are, and they never wait for its locks. */
#include "simulation.h"
#include "store/stats.h"

static const double SECONDS_A_WRITE = 0.001, BYTES_A_SECOND = 200e6, SECONDS_A_SYNC = 0.005;

/* A writer's copying of values from message to message, in many small parts. */
static const double SECONDS_A_PART = 10e-9, BYTES_COPIED_A_SECOND = 5e9;
static double copying;

// NOLINTBEGIN(bugprone-reserved-identifier): the linker fixes the names
WRAP(size_t, sk_piece_bytes,
     (const sk_piece *piece, const sk_plan *plan, uint32_t first, uint32_t end))
{
    size_t bytes = __real_sk_piece_bytes(piece, plan, first, end);
    copying += SECONDS_A_PART + (double)bytes / BYTES_COPIED_A_SECOND;
    return bytes;
}

WRAP(double, sk_stats_advance, (sk_stats * stats))
{
    double waited = __real_sk_stats_advance(stats);
    spend(copying);
    copying = 0;
    return waited;
}
// NOLINTEND(bugprone-reserved-identifier)

#pragma GCC diagnostic ignored "-Wunused-parameter"
// NOLINTBEGIN(misc-unused-parameters)
sk_h5 sk_h5_open_to_write(const char *path, const sk_team *team, sk_error *faults)
{
    return (sk_h5){0};
}

hid_t sk_h5_dataset(sk_h5 *file, const char *name)
{
    return 1;
}

bool sk_h5_has_attribute(sk_h5 *file, hid_t object, const char *name)
{
    return false;
}

void sk_h5_flush(sk_h5 *file)
{
    used.flushes++;
    spend(SECONDS_A_SYNC);
}

void sk_h5_write(sk_h5 *file, hid_t dataset, sk_number type, sk_box box, const void *values)
{
    double bytes = (double)(sk_box_size(box) * sk_series_bytes(type));
    used.writes++;
    used.written += bytes;
    spend(SECONDS_A_WRITE + bytes / BYTES_A_SECOND);
}

void sk_h5_done(sk_h5 *file, hid_t dataset)
{
}
void sk_h5_close(sk_h5 *file)
{
}
// NOLINTEND(misc-unused-parameters)
