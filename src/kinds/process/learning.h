/* Reinforcement of priorities and tastes within a life. Nothing happens if learning is off. */
#ifndef SK_KINDS_PROCESS_LEARNING_H
#define SK_KINDS_PROCESS_LEARNING_H

#include <math.h>

#include "kinds/process/process.h"

/* Moves the running process's multiplier toward a bound above its innate value, or one below. */
void sk_process_reinforce(const sk_process_self *self, bool succeeded);

/* Its taste for a plant, plus that for each cue that is on, less that for each that is off. */
float sk_process_appeal(const sk_process_self *self, int plant, unsigned cues);

/* Moves that appeal toward 1 or -1, with an equal part of the change in each of its tastes. */
void sk_process_savour(const sk_process_self *self, int plant, unsigned cues, bool nourished);

/* Moves all tastes back toward the innate ones, so that a hungry creature tries things again. */
void sk_process_relax_tastes(const sk_process_self *self);

/* Rebuilds `liked`. */
void sk_process_list_liked(const sk_process_settings *settings, sk_process_mind *mind);

/* Part of the way from one value to another, and never subnormal, where CPUs differ. */
static inline float sk_process_toward(float from, double to, double share)
{
    double value = from + (to - from) * share;
    return fabs(value) > 1e-9 ? (float)value : 0;
}

#endif
