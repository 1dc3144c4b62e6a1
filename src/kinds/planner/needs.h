/* The 64-bit field of needs and severities, and the table that gives each bit a weight. */
#ifndef SK_KINDS_PLANNER_NEEDS_H
#define SK_KINDS_PLANNER_NEEDS_H

#include "formats/field.h"

typedef enum {
    SK_NEED_PROGRAMMATIC,
    SK_NEED_PHYSIOLOGICAL,
    SK_NEED_SAFETY,
    SK_NEED_SOCIAL,
    SK_NEED_ESTEEM,
    SK_NEED_COGNITIVE,
    SK_NEED_RESERVED_1,
    SK_NEED_RESERVED_2,
    SK_NEEDS,
    SK_NEEDS_IN_USE = SK_NEED_RESERVED_1
} sk_need;

typedef enum {
    SK_SEVERITY_DEBUG, /* unconscious: a concern at this level sets no bit */
    SK_SEVERITY_INFO,
    SK_SEVERITY_NOTICE,
    SK_SEVERITY_WARNING,
    SK_SEVERITY_DANGER,
    SK_SEVERITY_CRITICAL,
    SK_SEVERITY_ALERT,
    SK_SEVERITY_EMERGENCY,
    SK_SEVERITIES
} sk_severity;

enum { SK_NEED_BITS = SK_NEEDS * SK_SEVERITIES, SK_HEAVIEST_WEIGHT = 10 };

extern const char *const sk_need_severity_names[SK_SEVERITIES + 1];

/* A row for each need, which also names it. They fill an array of SK_NEEDS cJSON pointers. */
extern const sk_field sk_need_fields[];

/* Everyone is always at least at info, in each of the five needs of its own. */
#define SK_NEED_BACKGROUND UINT64_C(0x0002020202020000)

/* The first need has the highest byte, and an emergency the highest bit of its byte. */
static inline unsigned sk_need_bit(unsigned need, unsigned severity)
{
    return (SK_NEEDS - 1 - need) * SK_SEVERITIES + severity;
}

/* The set bit of greatest weight; of equals, the higher. The field must not be empty. */
static inline unsigned sk_need_top(uint64_t field, const float *weights)
{
    unsigned top = 0;
    float heaviest = -1;
    for (; field; field &= field - 1) {
        unsigned bit = (unsigned)__builtin_ctzll(field);
        top = weights[bit] >= heaviest ? bit : top;
        heaviest = weights[bit] > heaviest ? weights[bit] : heaviest;
    }
    return top;
}

/* Brings a weight into range, and flushes one that is on its way to subnormal. */
static inline float sk_need_weight(double weight)
{
    return weight < 1e-6 ? 0 : weight < SK_HEAVIEST_WEIGHT ? (float)weight : SK_HEAVIEST_WEIGHT;
}

/* Fills a weight for each bit from the rows of a config. */
sk_status sk_need_table_read(cJSON *const *rows, float *weights, const char *path, sk_error *error);

#endif
