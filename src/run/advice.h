/* The ways on from a run that cannot be resumed, as commands that work when they are pasted. */
#ifndef SK_RUN_ADVICE_H
#define SK_RUN_ADVICE_H

#include "store/folder.h"

/* Adds to the message a command that branches from the folder's checkpoint at `tick`. It goes on to
 * `end` if that is later, and else for as long again. */
void sk_advise_branch(sk_error *error, const sk_folder *folder, int64_t tick, int64_t end);

/* Adds one that runs it all again elsewhere, if there is one, with words that introduce it. */
void sk_advise_repeat(sk_error *error, const sk_folder *folder, const sk_config *config);

#endif
