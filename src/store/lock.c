/* Open-file-description locks: they work over NFS, turn from exclusive to shared with no gap, and
 * are not dropped when some other descriptor of the file is closed. */
#include "store/lock.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "formats/file.h"

#define CLAIM ".claim"

/* A living run touches its claim every second. */
static const double SECONDS_TO_DOUBT = 5;

static sk_status refuse_in_use(const char *folder, sk_error *error)
{
    return sk_fail(error, SK_BAD_INPUT,
                   "%s is in use by another run, or by the last ranks of one that is ending",
                   folder);
}

static sk_status set(sk_lock *lock, const char *folder, short type, sk_error *error)
{
    struct flock whole = {.l_type = type, .l_whence = SEEK_SET};
    if (fcntl(lock->descriptor, F_OFD_SETLK, &whole) == 0) {
        return SK_OK;
    }
    if (errno == EAGAIN || errno == EACCES) {
        return refuse_in_use(folder, error);
    }
    bool unsupported = errno == ENOLCK || errno == ENOSYS || errno == EOPNOTSUPP || errno == EINVAL;
    return unsupported ? SK_OK : sk_file_fail(error, SK_FAILED, "lock", folder);
}

static sk_status claim(sk_lock *lock, const char *folder, sk_error *error)
{
    char *stem = sk_file_join(folder, CLAIM);
    sk_status status = sk_claim_take(&lock->claim, stem, sk_claim_clock(), error);
    free(stem);
    return status == SK_OK && !lock->claim.stem ? refuse_in_use(folder, error) : status;
}

static sk_status take(sk_lock *lock, const char *folder, bool first, sk_error *error)
{
    char *path = sk_file_join(folder, SK_LOCK_FILE);
    lock->descriptor = open(path, O_RDWR | O_CLOEXEC | (first ? O_CREAT : 0), 0666);
    lock->held = lock->descriptor >= 0;
    sk_status status = lock->held ? SK_OK : sk_file_fail(error, SK_FAILED, "write", path);
    if (status != SK_OK && !first) {
        sk_error_append(error, " (every node must see the run folder)");
    }
    if (status == SK_OK && first) {
        status = set(lock, folder, F_WRLCK, error);
        status = status == SK_OK ? claim(lock, folder, error) : status;
    }
    free(path);
    return status == SK_OK ? set(lock, folder, F_RDLCK, error) : status;
}

sk_status sk_lock_take(sk_lock *lock, const char *folder, const sk_team *team, sk_error *error)
{
    bool leads = sk_team_leads(team);
    sk_status status = sk_team_agree(team, leads ? take(lock, folder, true, error) : SK_OK, error);
    if (status == SK_OK) {
        status = sk_team_agree(team, leads ? SK_OK : take(lock, folder, false, error), error);
    }
    return status;
}

void sk_lock_release(sk_lock *lock)
{
    sk_claim_release(&lock->claim);
    if (lock->held) {
        close(lock->descriptor);
    }
    *lock = (sk_lock){0};
}

static double silence_in(const char *folder)
{
    char *stem = sk_file_join(folder, CLAIM);
    double silence = sk_claim_silence(stem);
    free(stem);
    return silence;
}

double sk_lock_wait(const char *folder)
{
    double silence = silence_in(folder);
    return silence >= SECONDS_TO_DOUBT && silence < SK_CLAIM_LAPSE ? SK_CLAIM_LAPSE - silence : 0;
}

bool sk_lock_is_held(const char *folder)
{
    if (silence_in(folder) < SECONDS_TO_DOUBT) {
        return true;
    }
    char *path = sk_file_join(folder, SK_LOCK_FILE);
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    free(path);
    if (descriptor < 0) {
        return false;
    }
    struct flock whole = {.l_type = F_WRLCK, .l_whence = SEEK_SET};
    bool held = fcntl(descriptor, F_OFD_GETLK, &whole) == 0 && whole.l_type != F_UNLCK;
    close(descriptor);
    return held;
}
