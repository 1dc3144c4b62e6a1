/* A plant's rule: a logical expression of cues, such as "red and not last(tall)", as a truth table.
 */
#ifndef SK_WORLD_RULE_H
#define SK_WORLD_RULE_H

#include <stdbool.h>
#include <stdint.h>

#include "base/error.h"

enum { SK_MOST_CUES = 5 };

/* Bit n is its value when the cues that are on are the bits of n. */
typedef uint32_t sk_rule;

#define SK_ALWAYS UINT32_MAX

/* The cues that a rule may name. */
typedef struct {
    const char *const *names;
    uint32_t count;
    unsigned shown; /* a bit for each that the plant itself shows; the others need last() */
} sk_rule_cues;

/* Text that is NULL or blank gives SK_ALWAYS. */
sk_status sk_rule_parse(const char *text, sk_rule_cues cues, sk_rule *rule, sk_error *error);

/* Whether a rule could name a cue that is called this. */
bool sk_rule_can_name(const char *name);

static inline bool sk_rule_holds(sk_rule rule, unsigned cues)
{
    return rule >> cues & 1;
}

#endif
