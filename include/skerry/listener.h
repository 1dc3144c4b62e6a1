/* How Skerry's calls tell their user what is going on. */
#ifndef SKERRY_LISTENER_H
#define SKERRY_LISTENER_H

#include <stdint.h>

typedef enum { SK_NOTE, SK_WARNING } sk_message_level;

typedef struct {
    int64_t tick, first_tick, last_tick;
    int64_t population;
    double steps_per_second; /* creature-steps, over all ranks */
    double seconds_left;
} sk_progress;

/* Called on rank 0 alone. Either may be NULL. A message has no final newline. */
typedef struct {
    void (*message)(void *context, sk_message_level level, const char *text);
    void (*progress)(void *context, const sk_progress *progress);
    void *context;
} sk_listener;

#endif
