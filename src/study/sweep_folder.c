/* Claims, and the bytes that are locked, go by the task's seed, which stays the same when the sweep
 * grows. */
#include "study/sweep_folder.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "formats/file.h"

static const char *within(sk_sweep_folder *folder, const char *name)
{
    return sk_arena_keep(&folder->arena, sk_file_join(folder->root, name));
}

void sk_sweep_folder_init(sk_sweep_folder *folder, const char *root)
{
    *folder = (sk_sweep_folder){.claims = -1, .since = sk_claim_clock()};
    folder->root = sk_arena_keep(&folder->arena, sk_copy_text(root));
    folder->sweep = within(folder, SK_SWEEP_FILE);
    folder->runs = within(folder, "runs.csv");
    folder->stop = within(folder, "STOP");
}

void sk_sweep_folder_free(sk_sweep_folder *folder)
{
    sk_claim_release(&folder->claim);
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

static sk_status take_claim(sk_sweep_folder *folder, const char *name, sk_error *error)
{
    char *stem = sk_format("%s/.claim-%s", folder->root, name);
    sk_status status = sk_claim_take(&folder->claim, stem, folder->since, error);
    free(stem);
    return folder->claim.stem ? sk_claim_settle(&folder->claim, error) : status;
}

/* The tasks of an array all come here at once, and all but the first find it done. */
sk_status sk_sweep_folder_index(sk_sweep_folder *folder, const sk_design *design,
                                const sk_buffer *sweep, sk_error *error)
{
    sk_buffer runs = {0};
    sk_design_tabulate(design, &runs);
    sk_status status = SK_OK;
    while (status == SK_OK &&
           !(file_holds(folder->sweep, sweep) && file_holds(folder->runs, &runs))) {
        status = take_claim(folder, "index", error);
        if (status == SK_OK && folder->claim.stem) {
            status = update(folder->sweep, sweep, error);
            status = status == SK_OK ? update(folder->runs, &runs, error) : status;
            break;
        }
        nanosleep(&(struct timespec){.tv_nsec = 100000000}, NULL);
    }
    sk_claim_release(&folder->claim);
    sk_buffer_free(&runs);
    return status;
}

sk_status sk_sweep_folder_claim(sk_sweep_folder *folder, const sk_task *task, bool *claimed,
                                sk_error *error)
{
    *claimed = false;
    if (!lock_byte(folder, F_OFD_SETLK, F_WRLCK, task->seed + 1) &&
        (errno == EAGAIN || errno == EACCES)) {
        return SK_OK;
    }
    char name[24];
    snprintf(name, sizeof name, "%" PRIu64, task->seed);
    sk_status status = take_claim(folder, name, error);
    *claimed = folder->claim.stem != NULL;
    if (!*claimed) {
        sk_sweep_folder_release(folder, task, true);
    }
    return status;
}

void sk_sweep_folder_release(sk_sweep_folder *folder, const sk_task *task, bool unlock)
{
    sk_claim_release(&folder->claim);
    if (unlock) {
        lock_byte(folder, F_OFD_SETLK, F_UNLCK, task->seed + 1);
    }
}

sk_status sk_sweep_folder_set_aside(const char *run, char **aside, sk_error *error)
{
    *aside = sk_format("%s.set-aside", run);
    for (int number = 2; sk_file_exists(*aside); number++) {
        free(*aside);
        *aside = sk_format("%s.set-aside-%d", run, number);
    }
    return rename(run, *aside) == 0 ? SK_OK : sk_file_fail(error, SK_FAILED, "rename", run);
}
