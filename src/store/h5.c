#include "store/h5.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "build_info.h"
#include "formats/file.h"
#include "formats/text.h"
#include "parallel/transport.h"
#include "store/stand_in.h"
#include "store/write_watch.h"
#include "world/model.h"

enum { CAUSE_SIZE = 300 };

static hid_t type_of(sk_number type)
{
    const hid_t types[] = {H5T_NATIVE_UINT8, H5T_NATIVE_INT8,   H5T_NATIVE_UINT16,
                           H5T_NATIVE_INT16, H5T_NATIVE_UINT32, H5T_NATIVE_INT32,
                           H5T_NATIVE_INT64, H5T_NATIVE_FLOAT,  H5T_NATIVE_DOUBLE};
    return types[type];
}

static herr_t keep_innermost(unsigned depth, const H5E_error2_t *entry, void *cause)
{
    if (depth == 0 && entry->desc) {
        snprintf(cause, CAUSE_SIZE, "%s", entry->desc);
    }
    return 0;
}

static bool is_about_storage(int code)
{
    return code == ENOSPC || code == EDQUOT || code == EIO || code == EACCES || code == EROFS ||
           code == EFBIG || code == ESTALE || code == ENOMEM || code == EMFILE || code == EPERM;
}

/* HDF5 2 overwrites errno on its way out, but its report of a failed system call has the number. */
static herr_t recover_errno(unsigned depth, const H5E_error2_t *entry, void *code)
{
    (void)depth;
    static const char mark[] = ", errno = ";
    const char *found = entry->desc ? strstr(entry->desc, mark) : NULL;
    if (found && !is_about_storage(*(int *)code)) {
        *(int *)code = (int)strtol(found + strlen(mark), NULL, 10);
    }
    return 0;
}

/* A rank that is in the middle of a file finds out before the run's own check does. */
static void end_if_gone(const sk_h5 *file, const char *path)
{
    if (!file->error && !sk_file_exists(path) && errno == ENOENT) {
        sk_fatal("%s is gone: its folder was moved, removed or taken over by another run", path);
    }
}

hid_t sk_h5_check(sk_h5 *file, hid_t result, const char *action)
{
    int code = errno;
    errno = 0;
    if (result >= 0 || file->failed) {
        return result;
    }
    char cause[CAUSE_SIZE] = "HDF5 gave no reason";
    H5Ewalk2(H5E_DEFAULT, H5E_WALK_UPWARD, recover_errno, &code);
    if (is_about_storage(code)) {
        snprintf(cause, sizeof cause, "%s", strerror(code));
    } else {
        H5Ewalk2(H5E_DEFAULT, H5E_WALK_UPWARD, keep_innermost, cause);
    }
    if (!file->error) {
        if (!is_about_storage(code)) {
            end_if_gone(file, file->path);
        }
        sk_fatal("cannot %s %s: %s", action, file->path, cause);
    }
    file->failed = true;
    file->unreadable = is_about_storage(code);
    sk_error_set(file->error, SK_FAILED, "cannot %s %s: %s", action, file->path, cause);
    return result;
}

/* The format of HDF5 1.8 has checksums on its metadata, and no flag that a killed writer would
 * leave set. Skerry's own lock guards the folder, so HDF5's would only shut readers out. */
static hid_t prepare(sk_h5 *file, const char *path, bool writes, sk_error *error)
{
    *file = (sk_h5){.path = sk_copy_text(path), .writes = writes, .error = error};
    file->failed = writes && error && error->status != SK_OK;
    H5Eset_auto2(H5E_DEFAULT, NULL, NULL);
    hid_t access = sk_h5_check(file, H5Pcreate(H5P_FILE_ACCESS), "open");
    if (writes) {
        sk_h5_check(file, H5Pset_fapl_sec2(access), "open");
        sk_h5_check(file, H5Pset_libver_bounds(access, H5F_LIBVER_V18, H5F_LIBVER_V18), "open");
        /* A sieve would write rows again that are already safe, and report its faults late. */
        sk_h5_check(file, H5Pset_sieve_buf_size(access, 0), "open");
    }
#if H5_VERSION_GE(1, 12, 1) || (H5_VERSION_GE(1, 10, 7) && !H5_VERSION_GE(1, 11, 0))
    sk_h5_check(file, H5Pset_file_locking(access, false, true), "open");
#endif
    return access;
}

cJSON *sk_h5_provenance(const char *format)
{
    char *mpi = sk_transport_describe();
    cJSON *about = sk_json_object();
    sk_json_put(about, "format", sk_json_text(format));
    sk_json_put(about, "format_version", sk_json_number(SK_FORMAT_VERSION));
    sk_json_put(about, "model_version", sk_json_number(SK_MODEL_VERSION));
    sk_json_put(about, "skerry_version", sk_json_text(SK_VERSION));
    sk_json_put(about, "skerry_commit", sk_json_text(SK_COMMIT));
    sk_json_put(about, "compiler", sk_json_text(SK_COMPILER));
    sk_json_put(about, "mpi_library", sk_json_text(mpi));
    sk_json_put(about, "hdf5_library", sk_json_text(H5_VERS_INFO));
    free(mpi);
    return about;
}

void sk_h5_note(sk_error *faults, sk_status status, const sk_error *error)
{
    if (status != SK_OK && !faults) {
        sk_fatal("%s", error->message);
    }
    if (status != SK_OK && faults->status == SK_OK) {
        *faults = *error;
    }
}

static void begin_stand_in(sk_h5 *file, bool copies)
{
    void *descriptor = NULL;
    if (sk_h5_check(file, H5Fget_vfd_handle(file->id, H5P_DEFAULT, &descriptor), "write") >= 0) {
        file->stand_in =
            (int)sk_h5_check(file, sk_stand_in_begin(*(int *)descriptor, copies), "write");
    }
}

sk_h5 sk_h5_create(const char *path, const char *format, sk_error *faults)
{
    sk_h5 file;
    hid_t access = prepare(&file, path, true, faults);
    hid_t creation = sk_h5_check(&file, H5Pcreate(H5P_FILE_CREATE), "create");
    unsigned order = H5P_CRT_ORDER_TRACKED | H5P_CRT_ORDER_INDEXED; /* netCDF lists by it */
    sk_h5_check(&file, H5Pset_link_creation_order(creation, order), "create");
    sk_h5_check(&file, H5Pset_attr_creation_order(creation, order), "create");
    sk_h5_check(&file, H5Pset_obj_track_times(creation, false), "create");
    file.id = file.failed
                  ? -1
                  : sk_h5_check(&file, H5Fcreate(path, H5F_ACC_TRUNC, creation, access), "create");
    H5Pclose(creation);
    H5Pclose(access);
    if (faults && file.id > 0) {
        begin_stand_in(&file, true);
    }
    cJSON *about = sk_h5_provenance(format);
    sk_h5_set_attributes(&file, file.id, about);
    cJSON_Delete(about);
    return file;
}

void sk_h5_close_reserving(sk_h5 *file)
{
    char *path = sk_copy_text(file->path);
    sk_h5_close(file);
    int descriptor = open(path, O_WRONLY | O_CLOEXEC);
    struct stat about = {0};
    /* Not posix_fallocate, which writes to every block where the file system cannot reserve. */
    bool reserved = descriptor >= 0 && fstat(descriptor, &about) == 0 &&
                    (fallocate(descriptor, 0, 0, about.st_size) == 0 || !is_about_storage(errno));
    if (!reserved) {
        sk_error error;
        sk_error_set(&error, SK_FAILED, "cannot reserve %s for %s: %s",
                     sk_text_of_bytes((double)about.st_size).text, path, strerror(errno));
        end_if_gone(file, path);
        unlink(path);
        sk_h5_note(file->error, SK_FAILED, &error);
    }
    if (descriptor >= 0) {
        close(descriptor);
    }
    free(path);
}

sk_h5 sk_h5_open_to_write(const char *path, const sk_team *team, sk_error *faults)
{
    sk_h5 file;
    hid_t access = prepare(&file, path, true, faults);
    if (team && team->size > 1) {
        sk_h5_check(&file, sk_shared_file_prepare(&file.shared, path, access, team), "open");
        path = file.shared.name;
    }
    file.id = file.failed ? -1 : sk_h5_check(&file, H5Fopen(path, H5F_ACC_RDWR, access), "open");
    H5Pclose(access);
    return file;
}

static void check_format(sk_h5 *file, const char *format)
{
    char *found =
        H5Aexists(file->id, "format") > 0 ? sk_h5_get_text(file, file->id, "format") : NULL;
    if (!file->failed && (!found || strcmp(found, format) != 0)) {
        file->failed = true;
        sk_error_set(file->error, SK_FAILED, "%s is not a %s file", file->path, format);
    }
    free(found);
    file->version = sk_h5_get_integer(file, file->id, "format_version");
    if (file->version > SK_FORMAT_VERSION) {
        file->failed = true;
        sk_error_set(file->error, SK_BAD_INPUT,
                     "%s has format %lld, from a newer Skerry; this one reads up to format %d",
                     file->path, (long long)file->version, SK_FORMAT_VERSION);
    }
}

sk_h5 sk_h5_open_to_read(const char *path, const char *format, sk_error *error)
{
    sk_h5 file;
    hid_t access = prepare(&file, path, false, error);
    if (!sk_file_exists(path)) {
        file.failed = file.unreadable = true;
        sk_file_fail(error, SK_FAILED, "read", path);
    } else {
        file.id = sk_h5_check(&file, H5Fopen(path, H5F_ACC_RDONLY, access), "read");
    }
    H5Pclose(access);
    if (!file.failed) {
        check_format(&file, format);
    }
    return file;
}

void sk_h5_flush(sk_h5 *file)
{
    if (file->error) {
        return;
    }
    sk_watch_writes(file->path);
    sk_h5_check(file, H5Fflush(file->id, H5F_SCOPE_LOCAL), "write");
    sk_watch_writes(NULL);
}

/* A file that was opened to write has no new metadata, so what its close writes is not kept. */
void sk_h5_close(sk_h5 *file)
{
    bool is_new = file->stand_in > 0;
    if (file->id > 0 && file->writes && file->error && !is_new) {
        begin_stand_in(file, false);
    }
    if (file->id > 0) {
        sk_watch_writes(file->path);
        sk_h5_check(file, H5Fclose(file->id), file->writes ? "write" : "read");
        sk_watch_writes(NULL);
    }
    if (file->stand_in > 0) {
        bool written = sk_stand_in_end(file->stand_in, is_new && !file->failed ? file->path : NULL);
        sk_h5_check(file, written ? 0 : -1, "write");
    }
    file->stand_in = 0;
    sk_shared_file_free(&file->shared);
    free(file->path);
    file->id = 0;
    file->path = NULL;
}

void sk_h5_finish(sk_h5 *file, const sk_team *team)
{
    char *path = sk_copy_text(file->path);
    sk_h5_close(file);
    /* Each node has its own cache, so every rank syncs. */
    sk_error error;
    if (sk_file_sync(path, &error) != SK_OK) {
        end_if_gone(file, path);
        sk_h5_note(file->error, SK_FAILED, &error);
    }
    sk_team_wait(team);
    free(path);
}

static hid_t space_of(sk_h5 *file, sk_box box)
{
    return sk_h5_check(
        file, box.rank ? H5Screate_simple(box.rank, box.count, NULL) : H5Screate(H5S_SCALAR),
        "lay out");
}

hid_t sk_h5_add(sk_h5 *file, const char *name, sk_number type, sk_box shape)
{
    hid_t space = space_of(file, shape);
    hid_t creation = sk_h5_check(file, H5Pcreate(H5P_DATASET_CREATE), "lay out");
    sk_h5_check(file, H5Pset_alloc_time(creation, H5D_ALLOC_TIME_EARLY), "lay out");
    sk_h5_check(file, H5Pset_fill_time(creation, H5D_FILL_TIME_NEVER), "lay out");
    sk_h5_check(file, H5Pset_obj_track_times(creation, false), "lay out");
    hid_t dataset =
        H5Dcreate2(file->id, name, type_of(type), space, H5P_DEFAULT, creation, H5P_DEFAULT);
    sk_h5_check(file, dataset, "write");
    H5Pclose(creation);
    H5Sclose(space);
    return dataset;
}

bool sk_h5_has_dataset(sk_h5 *file, const char *name)
{
    return !file->failed && sk_h5_check(file, H5Lexists(file->id, name, H5P_DEFAULT), "read") > 0;
}

bool sk_h5_has_attribute(sk_h5 *file, hid_t object, const char *name)
{
    return !file->failed && sk_h5_check(file, H5Aexists(object, name), "read") > 0;
}

hid_t sk_h5_dataset(sk_h5 *file, const char *name)
{
    return file->failed ? -1 : sk_h5_check(file, H5Dopen2(file->id, name, H5P_DEFAULT), "read");
}

/* No dataset can be larger than its file, which bounds what a bad shape can make us allocate. */
hid_t sk_h5_sized_dataset(sk_h5 *file, const char *name, sk_box *shape)
{
    hid_t dataset = sk_h5_dataset(file, name);
    hsize_t file_size = 0;
    *shape = sk_h5_shape(file, dataset);
    if (shape->rank < 1 || H5Fget_filesize(file->id, &file_size) < 0 ||
        shape->count[0] > file_size) {
        *shape = (sk_box){1, {0}};
    }
    return dataset;
}

void sk_h5_done(sk_h5 *file, hid_t dataset)
{
    if (dataset > 0) {
        sk_h5_check(file, H5Dclose(dataset), file->writes ? "write" : "read");
    }
}

sk_box sk_h5_shape(sk_h5 *file, hid_t dataset)
{
    sk_box shape = {0};
    hid_t space = file->failed ? -1 : sk_h5_check(file, H5Dget_space(dataset), "read");
    if (space >= 0) {
        if (H5Sget_simple_extent_ndims(space) <= SK_H5_MOST_DIMENSIONS) {
            shape.rank = H5Sget_simple_extent_dims(space, shape.count, NULL);
        }
        H5Sclose(space);
    }
    return shape;
}

/* Writes `from`, or else reads into `to`. */
static void transfer(sk_h5 *file, hid_t dataset, sk_number type, sk_box box, const void *from,
                     void *to)
{
    if (file->failed || sk_box_size(box) == 0) {
        return;
    }
    const char *action = from ? "write" : "read";
    hid_t memory = space_of(file, box);
    hid_t space = sk_h5_check(file, H5Dget_space(dataset), action);
    if (sk_h5_shape(file, dataset).rank != box.rank) {
        sk_h5_check(file, -1, action);
    } else if (box.rank > 0) {
        sk_h5_check(file,
                    H5Sselect_hyperslab(space, H5S_SELECT_SET, box.start, NULL, box.count, NULL),
                    action);
    }
    if (!file->failed) {
        sk_h5_check(file,
                    from ? H5Dwrite(dataset, type_of(type), memory, space, H5P_DEFAULT, from)
                         : H5Dread(dataset, type_of(type), memory, space, H5P_DEFAULT, to),
                    action);
    }
    H5Sclose(space);
    H5Sclose(memory);
}

void sk_h5_write(sk_h5 *file, hid_t dataset, sk_number type, sk_box box, const void *values)
{
    transfer(file, dataset, type, box, values, NULL);
}

void sk_h5_read(sk_h5 *file, hid_t dataset, sk_number type, sk_box box, void *values)
{
    transfer(file, dataset, type, box, NULL, values);
    if (file->failed) {
        memset(values, 0, sk_box_size(box) * H5Tget_size(type_of(type)));
    }
}

static void set_attribute(sk_h5 *file, hid_t object, const char *name, hid_t type, sk_box shape,
                          const void *values)
{
    hid_t space = space_of(file, shape);
    hid_t attribute =
        sk_h5_check(file, H5Acreate2(object, name, type, space, H5P_DEFAULT, H5P_DEFAULT), "write");
    sk_h5_check(file, H5Awrite(attribute, type, values), "write");
    sk_h5_check(file, H5Aclose(attribute), "write");
    H5Sclose(space);
}

void sk_h5_set_text(sk_h5 *file, hid_t object, const char *name, const char *text)
{
    hid_t type = sk_h5_check(file, H5Tcopy(H5T_C_S1), "write");
    sk_h5_check(file, H5Tset_size(type, *text ? strlen(text) : 1), "write");
    sk_h5_check(file, H5Tset_strpad(type, H5T_STR_NULLPAD), "write");
    sk_h5_check(file, H5Tset_cset(type, H5T_CSET_UTF8), "write");
    set_attribute(file, object, name, type, (sk_box){0}, text);
    H5Tclose(type);
}

void sk_h5_set_numbers(sk_h5 *file, hid_t object, const char *name, sk_number type, size_t count,
                       const void *values)
{
    set_attribute(file, object, name, type_of(type), (sk_box){1, {count}}, values);
}

void sk_h5_set_integer(sk_h5 *file, hid_t object, const char *name, int64_t value)
{
    set_attribute(file, object, name, H5T_NATIVE_INT64, (sk_box){0}, &value);
}

void sk_h5_set_attributes(sk_h5 *file, hid_t object, const cJSON *texts_and_integers)
{
    for (const cJSON *node = texts_and_integers->child; node; node = node->next) {
        if (cJSON_IsString(node)) {
            sk_h5_set_text(file, object, node->string, node->valuestring);
        } else {
            sk_h5_set_integer(file, object, node->string, (int64_t)node->valuedouble);
        }
    }
}

/* Opens an attribute that must hold one value; negative, with a fault, otherwise. */
static hid_t open_single(sk_h5 *file, hid_t object, const char *name)
{
    hid_t attribute =
        file->failed ? -1 : sk_h5_check(file, H5Aopen(object, name, H5P_DEFAULT), "read");
    if (attribute >= 0) {
        hid_t space = H5Aget_space(attribute);
        bool single = H5Sget_simple_extent_npoints(space) == 1;
        H5Sclose(space);
        if (!single) {
            H5Aclose(attribute);
            return sk_h5_check(file, -1, "read");
        }
    }
    return attribute;
}

int64_t sk_h5_get_integer(sk_h5 *file, hid_t object, const char *name)
{
    int64_t value = 0;
    hid_t attribute = open_single(file, object, name);
    if (attribute >= 0) {
        sk_h5_check(file, H5Aread(attribute, H5T_NATIVE_INT64, &value), "read");
        H5Aclose(attribute);
    }
    return value;
}

char *sk_h5_get_text(sk_h5 *file, hid_t object, const char *name)
{
    hid_t attribute = open_single(file, object, name);
    if (attribute < 0) {
        return sk_copy_text("");
    }
    hid_t type = H5Aget_type(attribute);
    char *text = sk_alloc(H5Tget_size(type) + 1, 1);
    bool fixed = H5Tget_class(type) == H5T_STRING && H5Tis_variable_str(type) == 0;
    sk_h5_check(file, fixed ? H5Aread(attribute, type, text) : -1, "read");
    H5Tclose(type);
    H5Aclose(attribute);
    return text;
}
