#include "run/timing.h"

#include "base/clock.h"

void sk_timing_start(sk_timing *timing)
{
    *timing = (sk_timing){.mark = sk_clock()};
}

void sk_timing_book(sk_timing *timing, sk_phase phase)
{
    double now = sk_clock();
    timing->seconds[phase] += now - timing->mark;
    timing->mark = now;
}

void sk_timing_report(const sk_timing *timing, const sk_team *team, sk_journal *journal)
{
    static const char *const names[SK_PHASES] = {"setup",      "islands", "migration",  "waiting",
                                                 "statistics", "records", "checkpoints"};
    double least[SK_PHASES], sum[SK_PHASES], most[SK_PHASES];
    MPI_Allreduce(timing->seconds, least, SK_PHASES, MPI_DOUBLE, MPI_MIN, team->comm);
    MPI_Allreduce(timing->seconds, sum, SK_PHASES, MPI_DOUBLE, MPI_SUM, team->comm);
    MPI_Allreduce(timing->seconds, most, SK_PHASES, MPI_DOUBLE, MPI_MAX, team->comm);
    double total = 0;
    for (int phase = 0; phase < SK_PHASES; phase++) {
        total += sum[phase];
    }
    sk_journal_say(journal, SK_NOTE, "%-12s %10s %10s %10s %7s", "phase", "min (s)", "mean (s)",
                   "max (s)", "share");
    for (int phase = 0; phase < SK_PHASES; phase++) {
        sk_journal_say(journal, SK_NOTE, "%-12s %10.3f %10.3f %10.3f %6.1f%%", names[phase],
                       least[phase], sum[phase] / team->size, most[phase],
                       100 * sum[phase] / total);
    }
}
