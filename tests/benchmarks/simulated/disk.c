/* In place of store/h5.c, whose HDF5 cannot run under SMPI: a disk that keeps nothing. */
#include "simulation.h"
#include "store/h5.h"

static const double SECONDS_A_SYNC = 0.005;

#pragma GCC diagnostic ignored "-Wunused-parameter"
// NOLINTBEGIN(misc-unused-parameters)
sk_h5 sk_h5_create(const char *path, const char *format, sk_error *faults)
{
    return (sk_h5){0};
}

sk_h5 sk_h5_open_to_write(const char *path, const sk_team *team, sk_error *faults)
{
    return (sk_h5){0};
}

hid_t sk_h5_add(sk_h5 *file, const char *name, sk_number type, sk_box shape)
{
    return 1;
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
    spend(SECONDS_A_SYNC);
}

void sk_h5_write(sk_h5 *file, hid_t dataset, sk_number type, sk_box box, const void *values)
{
}
void sk_h5_set_integer(sk_h5 *file, hid_t object, const char *name, int64_t value)
{
}
void sk_h5_done(sk_h5 *file, hid_t dataset)
{
}
void sk_h5_close(sk_h5 *file)
{
}
void sk_h5_close_reserving(sk_h5 *file)
{
}
void sk_h5_finish(sk_h5 *file, const sk_team *team)
{
}
// NOLINTEND(misc-unused-parameters)
