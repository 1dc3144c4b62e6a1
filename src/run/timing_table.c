#include "run/timing_table.h"

#include <string.h>

void sk_timing_report(const sk_timing *timing, const sk_share *share, sk_journal *journal)
{
    const sk_team *team = share->team;
    static const char *const names[SK_PHASES] = {"setup",      "islands", "migration",  "waiting",
                                                 "statistics", "records", "checkpoints"};
    double least[SK_PHASES], sum[SK_PHASES], most[SK_PHASES];
    memcpy(least, timing->seconds, sizeof least);
    memcpy(sum, timing->seconds, sizeof sum);
    memcpy(most, timing->seconds, sizeof most);
    SK_TEAM_REDUCE(team, least, SK_PHASES, SK_MINIMUM);
    SK_TEAM_REDUCE(team, sum, SK_PHASES, SK_SUM);
    SK_TEAM_REDUCE(team, most, SK_PHASES, SK_MAXIMUM);
    double total = 0;
    for (int phase = 0; phase < SK_PHASES; phase++) {
        total += sum[phase];
    }
    sk_journal_say(journal, SK_NOTE, "%-12s %10s %10s %10s %7s   wall time on %s", "phase",
                   "min (s)", "mean (s)", "max (s)", "share",
                   sk_ranks_describe(&share->ranks).text);
    for (int phase = 0; phase < SK_PHASES; phase++) {
        sk_journal_say(journal, SK_NOTE, "%-12s %10.3f %10.3f %10.3f %6.1f%%", names[phase],
                       least[phase], sum[phase] / team->size, most[phase],
                       100 * sum[phase] / total);
    }
}
