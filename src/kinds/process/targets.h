/* Finding what a necessity calls for: food, water, or a mate. */
#ifndef SK_KINDS_PROCESS_TARGETS_H
#define SK_KINDS_PROCESS_TARGETS_H

#include "kinds/process/process.h"

/* Whether a target allows the deed now. A suitor follows any fertile mother (itself, if it is
 * clonal), but must wait until both urges together, with its attractiveness, are enough. */
bool sk_process_is_ready(const sk_process_self *self, sk_necessity necessity, uint32_t cell);

/* Whether a cell now holds what hunger, thirst or urge calls for. */
bool sk_process_is_target(const sk_process_self *self, sk_necessity necessity, uint32_t cell);

/* The nearest such cell within a radius of `centre`, or SK_NO_CELL. */
uint32_t sk_process_find(const sk_process_self *self, sk_necessity necessity, uint32_t centre,
                         int32_t radius, uint32_t spin);

#endif
