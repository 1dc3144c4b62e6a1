/* Opening and closing files, and what becomes of a fault. */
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
#include "store/write_watch.h"
#include "world/model.h"

enum { CAUSE_SIZE = 300 };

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
        bool began = sk_stand_in_begin(&file->stand_in, *(int *)descriptor, copies);
        sk_h5_check(file, began ? 0 : -1, "write");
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
    bool is_new = file->stand_in.active;
    if (file->id > 0 && file->writes && file->error && !is_new) {
        begin_stand_in(file, false);
    }
    if (file->id > 0) {
        sk_watch_writes(file->path);
        sk_h5_check(file, H5Fclose(file->id), file->writes ? "write" : "read");
        sk_watch_writes(NULL);
    }
    sk_h5_check(file, sk_stand_in_end(&file->stand_in, is_new && !file->failed) ? 0 : -1, "write");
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
