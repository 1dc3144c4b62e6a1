#include "archipelago/sampling.h"

#include "base/maths.h"

int64_t sk_rows_until(const sk_plan *plan, sk_row_set set, int64_t tick)
{
    const sk_sampling *sampling = &plan->sampling;
    if (plan->sample_every == 0 || tick < sampling->first) {
        return 0;
    }
    int64_t dense = set == SK_ALL_ROWS ? tick : sk_min(tick, sampling->thin_after);
    return (dense - sampling->first) / plan->sample_every + 1 + tick / sampling->thin_every -
           dense / sampling->thin_every;
}

int64_t sk_rows_among(const sk_plan *plan, sk_row_set set, int64_t rows)
{
    return sk_rows_until(plan, set, plan->sampling.first + (rows - 1) * plan->sample_every);
}

bool sk_rows_include(const sk_plan *plan, sk_row_set set, int64_t tick)
{
    return sk_rows_until(plan, set, tick) > sk_rows_until(plan, set, tick - 1);
}

bool sk_rows_close(const sk_plan *plan, sk_row_set set, int64_t tick)
{
    return plan->sample_every > 0 && tick == plan->ticks && !sk_rows_include(plan, set, tick) &&
           (plan->sampling.last_tick || sk_rows_include(plan, SK_ALL_ROWS, tick));
}

int64_t sk_rows_taken(const sk_plan *plan, sk_row_set set, int64_t tick)
{
    return sk_rows_until(plan, set, tick) + sk_rows_close(plan, set, tick);
}

bool sk_rows_are_thinned(const sk_plan *plan)
{
    return sk_rows_until(plan, SK_THINNED_ROWS, plan->ticks) <
           sk_rows_until(plan, SK_ALL_ROWS, plan->ticks);
}

/* For a closing row, this is past the run's end. */
static int64_t regular_tick(const sk_plan *plan, sk_row_set set, int64_t row)
{
    const sk_sampling *sampling = &plan->sampling;
    int64_t dense = sk_rows_until(plan, SK_ALL_ROWS, sampling->thin_after);
    return set == SK_ALL_ROWS || row < dense
               ? sampling->first + row * plan->sample_every
               : (sampling->thin_after / sampling->thin_every + 1 + row - dense) *
                     sampling->thin_every;
}

int64_t sk_row_tick(const sk_plan *plan, sk_row_set set, int64_t row)
{
    return sk_min(regular_tick(plan, set, row), plan->ticks);
}

int64_t sk_row_place(const sk_plan *plan, sk_row_set set, int64_t row)
{
    return sk_rows_until(plan, SK_ALL_ROWS, sk_min(regular_tick(plan, set, row) - 1, plan->ticks));
}
