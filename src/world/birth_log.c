#include "world/birth_log.h"

static void add(sk_buffer *buffer, const void *data, size_t size)
{
    if (size > 0) {
        sk_buffer_add(buffer, data, size);
    }
}

void sk_birth_log_add(sk_birth_log *log, const sk_descent *descent,
                      const sk_breakpoints *breakpoints)
{
    add(&log->descents, descent, sizeof *descent);
    if (breakpoints) {
        add(&log->counts, breakpoints->counts, sizeof breakpoints->counts);
        add(&log->at, breakpoints->at, sk_breakpoint_count(breakpoints) * sizeof(int64_t));
    }
}

void sk_birth_log_append(sk_birth_log *log, const sk_birth_log *later)
{
    add(&log->descents, later->descents.data, later->descents.size);
    add(&log->counts, later->counts.data, later->counts.size);
    add(&log->at, later->at.data, later->at.size);
}

void sk_birth_log_clear(sk_birth_log *log)
{
    log->descents.size = log->counts.size = log->at.size = 0;
}

void sk_birth_log_free(sk_birth_log *log)
{
    sk_buffer_free(&log->descents);
    sk_buffer_free(&log->counts);
    sk_buffer_free(&log->at);
}
