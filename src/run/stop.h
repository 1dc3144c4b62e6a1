/* Why and when a run should stop early. */
#ifndef SK_RUN_STOP_H
#define SK_RUN_STOP_H

#include <stdbool.h>

typedef enum { SK_GO_ON, SK_STOP_DEADLINE, SK_STOP_FILE, SK_STOP_REQUEST } sk_stop_reason;

/* Whether sk_request_stop has been called on this rank, and forgetting that it has. */
bool sk_stop_requested(void);
void sk_stop_clear(void);

/* Whether the file that SKERRY_STOP_FILE names is there. With it a job's script asks for a stop of
 * its own ranks, which a signal might kill while they start. It binds no other job. */
bool sk_stop_requested_by_job(void);

const char *sk_stop_describe(sk_stop_reason reason);

/* Set-up can be long and looks at no flag, but files are sound at every instant. So a program may
 * give a handler that ends it at once, for times when no work would be lost. That gets the run
 * folder as a shell word, or "" if there is none yet. NULL means never to quit. */
void sk_quit_set_handler(void (*handler)(const char *folder));

/* Calls the handler now, or as soon as that is allowed. Safe in a signal handler. */
void sk_quit_request(void);

/* `folder` holds a run that resumes, or is NULL. */
void sk_quit_allow(const char *folder);
void sk_quit_forbid(void);

#endif
