/* Usage: simulated CONFIG FOLDER TRACE SIZES COLUMNS SECONDS_A_STEP MIGRANTS BYTES_A_MIGRANT
 * SECONDS
 *
 * TRACE holds doubles: for each row of ticks, the creatures on each of COLUMNS real islands. Every
 * island replays one column, times its own double in SIZES. After SECONDS, the last rank alone gets
 * a signal to stop. Each rank then prints a line of JSON about the time from its first tick to that
 * stop.
 *
 * All ranks are in one process. So what each would work out alike and then only read, which is the
 * config and the placement, rank 0 works out for all; each is still charged its memory. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "base/threads.h"
#include "formats/file.h"
#include "parallel/exchange.h"
#include "parallel/transport.h"
#include "parallel/transport_mpi.h"
#include "run/balance.h"
#include "run/sync_schedule.h"
#include "simulation.h"

static const double LINK_BYTES_A_SECOND = 390e6; /* as in simulated.py's platform */
static const double SECONDS_A_NUDGE = 0.005;

static sk_team team;

static struct {
    double started, signal_due, signalled, stopped, worked;
    meters at_start, at_stop;
} seen;

void spend(double seconds)
{
    struct timespec span = {(time_t)seconds, (long)(fmod(seconds, 1) * 1e9)};
    nanosleep(&span, NULL);
}

/* Time is spent only where the loop can notice it, which saves the simulator most of its events. */
static void catch_up(void)
{
    if (seconds_owed > 0) {
        spend(seconds_owed);
        seen.worked += seconds_owed;
        seconds_owed = 0;
    }
    if (team.rank == team.size - 1 && seen.signalled == 0 &&
        MPI_Wtime() >= seen.started + seen.signal_due) {
        seen.signalled = MPI_Wtime();
        sk_request_stop();
    }
}

// NOLINTBEGIN(bugprone-reserved-identifier): the linker fixes the names
/* Ballots are moved on less often than in a real run, which can only make them later. */
WRAP(void, sk_agreement_nudge, (sk_agreement * agreement))
{
    if (seconds_owed >= SECONDS_A_NUDGE) {
        catch_up();
        __real_sk_agreement_nudge(agreement);
    }
}

/* Simulated messages need no help to move. */
WRAP(void, sk_exchange_nudge, (sk_exchange * exchange))
{
    (void)exchange;
}

/* Migrants are taken in only when they are due, which is no sooner than in a real run. */
WRAP(bool, sk_transport_probe,
     (const sk_team *ranks, int from, sk_tag tag, bool waits, size_t *size))
{
    return waits && __real_sk_transport_probe(ranks, from, tag, waits, size);
}

/* The simulator's own processor time would mean nothing. */
WRAP(double, sk_thread_seconds, (const sk_thread *thread))
{
    (void)thread;
    return 0;
}

WRAP(void, sk_exchange_send, (sk_exchange * exchange, int64_t tick))
{
    catch_up();
    __real_sk_exchange_send(exchange, tick);
}

/* The rank waits while the migrants' bytes would cross its link. */
WRAP(void, sk_exchange_receive, (sk_exchange * exchange, int64_t tick))
{
    catch_up();
    bytes_come = 0;
    __real_sk_exchange_receive(exchange, tick);
    if (bytes_come > 0) {
        spend(bytes_come / LINK_BYTES_A_SECOND);
    }
}

/* As at the start of a real run, placement knows each island's size but not how it will fare. */
WRAP(sk_workload, sk_workload_of,
     (const sk_plan *plan, const double *costs, const uint64_t *populations))
{
    (void)costs;
    return sk_team_leads(&team) ? __real_sk_workload_of(plan, given.sizes, populations)
                                : (sk_workload){plan->model.island_count};
}

WRAP(void, sk_place_islands, (const sk_workload *work, const sk_ranks *ranks, int *owners))
{
    if (sk_team_leads(&team)) {
        __real_sk_place_islands(work, ranks, owners);
    }
    sk_team_share(&team, owners, work->count * sizeof *owners);
}

WRAP(void, sk_sync_schedule_init, (sk_sync_schedule * schedule, sk_running *run))
{
    sk_team_wait(&team);
    seen.started = MPI_Wtime();
    used.peak_bytes = used.bytes;
    seen.at_start = used;
    __real_sk_sync_schedule_init(schedule, run);
}

WRAP(double, sk_sync_schedule_finish, (sk_sync_schedule * schedule))
{
    seen.stopped = MPI_Wtime();
    seen.at_stop = used;
    return __real_sk_sync_schedule_finish(schedule);
}

/* These come before or after what is measured. */
WRAP(void, sk_running_announce, (sk_running * run))
{
    (void)run;
}

WRAP(void, sk_running_save, (sk_running * run))
{
    (void)run;
}

WRAP(void, sk_timing_report, (const sk_timing *timing, const sk_share *share, sk_journal *journal))
{
    (void)timing, (void)share, (void)journal;
}
// NOLINTEND(bugprone-reserved-identifier)

static void report(const sk_running *run)
{
    const meters *end = &seen.at_stop;
    printf("{\"tick\": %lld, \"islands\": %u, \"started\": %.9f, \"signalled\": %.9f, "
           "\"stopped\": %.9f, \"worked\": %.9f, \"messages\": %.0f, \"collectives\": %.0f, "
           "\"bytes\": %.0f, \"bytes_at_start\": %.0f, \"writes\": %.0f, \"written\": %.0f, "
           "\"flushes\": %.0f}\n",
           (long long)run->tick, run->share.sim.count, seen.started, seen.signalled, seen.stopped,
           seen.worked, end->messages - seen.at_start.messages,
           end->collectives - seen.at_start.collectives, end->peak_bytes, seen.at_start.bytes,
           end->writes, end->written, end->flushes);
}

static sk_buffer read_file(const char *path)
{
    sk_buffer bytes = {0};
    sk_error error;
    if (sk_file_read(path, &bytes, &error) != SK_OK) {
        sk_fatal("%s", error.message);
    }
    return bytes;
}

static void read_arguments(char **words, sk_config *config)
{
    sk_buffer trace = read_file(words[3]);
    size_t columns = strtoul(words[5], NULL, 10);
    given = (islands){(const double *)trace.data,
                      trace.size / sizeof(double) / columns,
                      columns,
                      strtod(words[6], NULL),
                      strtod(words[7], NULL),
                      strtod(words[8], NULL),
                      (const double *)read_file(words[4]).data};
    used = (meters){0};
    sk_error error;
    if (sk_config_load(config, &(sk_config_source){words[1]}, &error) != SK_OK) {
        sk_fatal("%s", error.message);
    }
}

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    if (argc != 10) {
        sk_fatal("simulated.py starts this program");
    }
    MPI_Comm world = MPI_COMM_NULL;
    MPI_Comm_dup(MPI_COMM_WORLD, &world);
    team = sk_team_adopt(world);
    seen.signal_due = strtod(argv[9], NULL);
    sk_running run;
    sk_running_init(&run, &team, &(sk_listener){0}, 0);
    sk_folder_init(&run.folder, argv[2]);
    if (sk_team_leads(&team)) {
        read_arguments(argv, &run.config);
    }
    sk_team_share(&team, &used.bytes, sizeof used.bytes);
    sk_team_share(&team, &given, sizeof given);
    sk_team_share(&team, &run.config, sizeof run.config);
    sk_running_found(&run);
    sk_error error;
    if (sk_running_advance(&run, 0, NULL, &error) != SK_STOPPED) {
        sk_fatal("the run did not stop for its signal");
    }
    report(&run);
    sk_team_wait(&team);
    sk_team_free(&team);
    MPI_Finalize();
    return 0;
}
