/* A claim is a lock on one byte of an empty file. The byte is given by the task's seed, which stays
 * the same when the sweep grows; byte 0 guards the index. */
#include "store/sweep_folder.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"

static const char *within(sk_sweep_folder *folder, const char *name)
{
    return sk_arena_keep(&folder->arena, sk_file_join(folder->root, name));
}

void sk_sweep_folder_init(sk_sweep_folder *folder, const char *root)
{
    *folder = (sk_sweep_folder){.claims = -1};
    folder->root = sk_arena_keep(&folder->arena, sk_copy_text(root));
    folder->sweep = within(folder, SK_SWEEP_FILE);
    folder->runs = within(folder, "runs.csv");
    folder->stop = within(folder, "STOP");
}

void sk_sweep_folder_free(sk_sweep_folder *folder)
{
    if (folder->claims >= 0) {
        close(folder->claims);
    }
    sk_arena_free(&folder->arena);
    *folder = (sk_sweep_folder){.claims = -1};
}

static bool was_written_by_a_sweep(const char *path)
{
    sk_design design;
    sk_error ignored;
    bool ours = sk_design_load(&design, path, &ignored) == SK_OK && design.fingerprint;
    sk_design_free(&design);
    return ours;
}

/* runs.csv is written second and so looked for first, since another process may be writing both. */
sk_status sk_sweep_folder_check(const sk_sweep_folder *folder, sk_error *error)
{
    if (sk_file_exists(folder->root) && !sk_directory_exists(folder->root)) {
        return sk_fail(error, SK_BAD_INPUT, "%s is a file, but --out needs a folder", folder->root);
    }
    bool has_runs = sk_file_exists(folder->runs);
    bool has_sweep = sk_file_exists(folder->sweep);
    if (has_sweep ? !was_written_by_a_sweep(folder->sweep) : has_runs) {
        return sk_fail(
            error, SK_BAD_INPUT,
            "%s is in the way, and was not written by a sweep here; choose another --out",
            has_sweep ? folder->sweep : folder->runs);
    }
    return SK_OK;
}

static bool file_holds(const char *path, const sk_buffer *text)
{
    sk_buffer bytes = {0};
    sk_error ignored;
    bool same = sk_file_read(path, &bytes, &ignored) == SK_OK && bytes.size == text->size &&
                memcmp(bytes.data, text->data, text->size) == 0;
    sk_buffer_free(&bytes);
    return same;
}

bool sk_sweep_folder_holds(const sk_sweep_folder *folder, const sk_buffer *sweep)
{
    return file_holds(folder->sweep, sweep);
}

static bool lock_byte(const sk_sweep_folder *folder, int command, short type, uint64_t byte)
{
    struct flock range = {.l_type = type, .l_whence = SEEK_SET, .l_start = (off_t)byte, .l_len = 1};
    return fcntl(folder->claims, command, &range) == 0;
}

sk_status sk_sweep_folder_open(sk_sweep_folder *folder, sk_error *error)
{
    if (sk_directory_make(folder->root, error) != SK_OK) {
        return error->status;
    }
    const char *path = within(folder, ".claims");
    folder->claims = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    if (folder->claims < 0) {
        return sk_file_fail(error, SK_FAILED, "write", path);
    }
    folder->can_lock = lock_byte(folder, F_OFD_GETLK, F_WRLCK, 0);
    return SK_OK;
}

static sk_status update(const char *path, const sk_buffer *text, sk_error *error)
{
    return file_holds(path, text) ? SK_OK : sk_file_write(path, text->data, text->size, error);
}

sk_status sk_sweep_folder_index(const sk_sweep_folder *folder, const sk_design *design,
                                const sk_buffer *sweep, sk_error *error)
{
    sk_buffer runs = {0};
    sk_design_tabulate(design, &runs);
    lock_byte(folder, F_OFD_SETLKW, F_WRLCK, 0);
    sk_status status = update(folder->sweep, sweep, error);
    status = status == SK_OK ? update(folder->runs, &runs, error) : status;
    lock_byte(folder, F_OFD_SETLK, F_UNLCK, 0);
    sk_buffer_free(&runs);
    return status;
}

bool sk_sweep_folder_claim(const sk_sweep_folder *folder, const sk_task *task)
{
    return lock_byte(folder, F_OFD_SETLK, F_WRLCK, task->seed + 1) ||
           (errno != EAGAIN && errno != EACCES);
}

void sk_sweep_folder_release(const sk_sweep_folder *folder, const sk_task *task)
{
    lock_byte(folder, F_OFD_SETLK, F_UNLCK, task->seed + 1);
}
