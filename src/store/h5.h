/* The one wrapper around HDF5.
 *
 * A fault sticks to the file: later reads give zeros, and later writes do nothing. What writes
 * takes `faults`, an error that starts as {0} and keeps the first fault; once it has one, no more
 * files are opened. A run gives NULL, which makes a fault fatal (see sk_fatal): only some of its
 * ranks would see it, and closing the file afterwards hangs.
 *
 * All transfers are independent, because
 * a collective write to a full disk can report success. */
#ifndef SK_STORE_H5_H
#define SK_STORE_H5_H

#include <hdf5.h>

#include "formats/codec.h"
#include "parallel/team.h"
#include "store/shared_file.h"
#include "store/stand_in.h"

/* Of every HDF5 file that Skerry writes. Readers must go on taking the older ones. */
enum { SK_FORMAT_VERSION = 2 };

enum { SK_H5_MOST_DIMENSIONS = 4 };

typedef struct {
    hid_t id;
    char *path;
    int64_t version; /* of the format, in a file that is being read */
    bool failed;
    bool unreadable; /* the fault was the file system's, so the file itself may be sound */
    bool writes;
    sk_stand_in stand_in;  /* for a file with `faults` */
    sk_error *error;       /* NULL if a fault is fatal */
    sk_shared_file shared; /* if a team opened it */
} sk_h5;

/* A dataset's extent, or a box within it. A rank of 0 is a single value. */
typedef struct {
    int rank;
    hsize_t count[SK_H5_MOST_DIMENSIONS];
    hsize_t start[SK_H5_MOST_DIMENSIONS];
} sk_box;

/* Creates a file from this rank alone, with its format and provenance as attributes. */
sk_h5 sk_h5_create(const char *path, const char *format, sk_error *faults);

/* The object of those attributes. */
cJSON *sk_h5_provenance(const char *format);

/* Counts the outcome of some other work on a file that is being written among `faults`. */
void sk_h5_note(sk_error *faults, sk_status status, const sk_error *error);

/* Closes a file that was just created, and reserves the disk for all of it where the file system
 * can, so that a lack of room shows now and not in the middle of a write. */
void sk_h5_close_reserving(sk_h5 *file);

/* Opens a file for writing: by all the team together, or by this rank alone if that is NULL. */
sk_h5 sk_h5_open_to_write(const char *path, const sk_team *team, sk_error *faults);

/* Opens a file from this rank alone, and checks its format. A version from a newer Skerry fails
 * with SK_BAD_INPUT, and anything else with SK_FAILED. */
sk_h5 sk_h5_open_to_read(const char *path, const char *format, sk_error *error);

/* These two are collective for a file that a team opened. Close is safe on {0}. A file with
 * `faults` is not flushed: its writer syncs it when it is whole. */
void sk_h5_flush(sk_h5 *file);
void sk_h5_close(sk_h5 *file);

/* Collective. Closes a file that the team opened, and returns once all of it is on disk. */
void sk_h5_finish(sk_h5 *file, const sk_team *team);

/* Passes on a result of HDF5's; a negative one is a fault while doing `action`. */
hid_t sk_h5_check(sk_h5 *file, hid_t result, const char *action);

/* A dataset that is contiguous, allocated in full and not filled. Close it with sk_h5_done. */
hid_t sk_h5_add(sk_h5 *file, const char *name, sk_number type, sk_box shape);

/* Both are false once the file has failed. */
bool sk_h5_has_dataset(sk_h5 *file, const char *name);
bool sk_h5_has_attribute(sk_h5 *file, hid_t object, const char *name);

hid_t sk_h5_dataset(sk_h5 *file, const char *name);
/* With a shape that is safe to allocate for, however damaged the file. */
hid_t sk_h5_sized_dataset(sk_h5 *file, const char *name, sk_box *shape);

void sk_h5_done(sk_h5 *file, hid_t dataset);
sk_box sk_h5_shape(sk_h5 *file, hid_t dataset);

/* `values` fills the box, and is of the given type. */
void sk_h5_write(sk_h5 *file, hid_t dataset, sk_number type, sk_box box, const void *values);
void sk_h5_read(sk_h5 *file, hid_t dataset, sk_number type, sk_box box, void *values);

/* Attributes of a dataset, or of the file's own id. */
void sk_h5_set_text(sk_h5 *file, hid_t object, const char *name, const char *text);
void sk_h5_set_attributes(sk_h5 *file, hid_t object, const cJSON *texts_and_integers);
void sk_h5_set_numbers(sk_h5 *file, hid_t object, const char *name, sk_number type, size_t count,
                       const void *values);
void sk_h5_set_integer(sk_h5 *file, hid_t object, const char *name, int64_t value);
int64_t sk_h5_get_integer(sk_h5 *file, hid_t object, const char *name);
char *sk_h5_get_text(sk_h5 *file, hid_t object, const char *name); /* release with free() */

static inline size_t sk_box_size(sk_box box)
{
    size_t size = 1;
    for (int i = 0; i < box.rank; i++) {
        size *= box.count[i];
    }
    return size;
}

#endif
