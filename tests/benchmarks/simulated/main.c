/* Usage: simulated CONFIG FOLDER TRACE COLUMNS SECONDS_A_STEP SECONDS
 *
 * TRACE holds doubles: for each row of ticks, the creatures on each of COLUMNS real islands. Every
 * island replays one column. After SECONDS, the last rank alone gets a signal to stop. Each rank
 * then prints a line of JSON about the time from its first tick to that stop. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "formats/file.h"
#include "parallel/transport_mpi.h"
#include "run/balance.h"
#include "run/sync_schedule.h"
#include "simulation.h"

enum { TICKS_A_ROW = 10 };

static struct {
    sk_buffer trace;
    size_t columns, rows;
    double seconds_a_step, seconds;
    bool is_signalled;
} given;

static struct {
    double started, signalled, stopped, worked, owed;
    meters at_start, at_stop;
} seen;

void spend(double seconds)
{
    struct timespec span = {(time_t)seconds, (long)(fmod(seconds, 1) * 1e9)};
    nanosleep(&span, NULL);
}

/* Islands that share a column start at different rows, and turn back at its ends. */
static double creatures_on(const sk_island *island)
{
    size_t place = (size_t)island->tick / TICKS_A_ROW + island->index / given.columns * 37;
    size_t row = place % (2 * given.rows);
    row = row < given.rows ? row : 2 * given.rows - 1 - row;
    return ((const double *)given.trace.data)[row * given.columns + island->index % given.columns];
}

/* Time is spent only where the loop can notice it, which saves the simulator most of its events. */
static void catch_up(void)
{
    if (seen.owed > 0) {
        spend(seen.owed);
        seen.worked += seen.owed;
        seen.owed = 0;
    }
    if (given.is_signalled && seen.signalled == 0 && MPI_Wtime() >= seen.started + given.seconds) {
        seen.signalled = MPI_Wtime();
        sk_request_stop();
    }
}

// NOLINTBEGIN(bugprone-reserved-identifier): the linker fixes the names
WRAP(void, sk_island_live, (sk_island * island))
{
    if (island->tick == 1) {
        seen.started = MPI_Wtime();
        seen.at_start = used;
    }
    seen.owed += creatures_on(island) * given.seconds_a_step;
}

WRAP(int64_t, sk_island_population, (const sk_island *island))
{
    return (int64_t)creatures_on(island);
}

WRAP(void, sk_agreement_nudge, (sk_agreement * agreement))
{
    catch_up();
    __real_sk_agreement_nudge(agreement);
}

WRAP(void, sk_balance_weigh, (sk_balance * balance, sk_deme *deme))
{
    catch_up();
    __real_sk_balance_weigh(balance, deme);
}

WRAP(sk_status, sk_file_publish, (const char *from, const char *to, sk_error *error))
{
    (void)from, (void)to, (void)error;
    return SK_OK;
}

WRAP(double, sk_sync_schedule_finish, (sk_sync_schedule * schedule))
{
    seen.stopped = MPI_Wtime();
    seen.at_stop = used;
    return __real_sk_sync_schedule_finish(schedule);
}
// NOLINTEND(bugprone-reserved-identifier)

static void report(const sk_running *run)
{
    printf("{\"tick\": %lld, \"started\": %.9f, \"signalled\": %.9f, \"stopped\": %.9f, "
           "\"worked\": %.9f, \"messages\": %.0f, \"collectives\": %.0f, \"bytes\": %.0f, "
           "\"bytes_at_start\": %.0f}\n",
           (long long)run->tick, seen.started, seen.signalled, seen.stopped, seen.worked,
           seen.at_stop.messages - seen.at_start.messages,
           seen.at_stop.collectives - seen.at_start.collectives, used.peak_bytes,
           seen.at_start.bytes);
}

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    sk_error error;
    if (argc != 7 || sk_file_read(argv[3], &given.trace, &error) != SK_OK) {
        sk_fatal("simulated.py starts this program");
    }
    used = (meters){0};
    MPI_Comm world = MPI_COMM_NULL;
    MPI_Comm_dup(MPI_COMM_WORLD, &world);
    sk_team team = sk_team_adopt(world);
    given.columns = strtoul(argv[4], NULL, 10);
    given.rows = given.trace.size / sizeof(double) / given.columns;
    given.seconds_a_step = strtod(argv[5], NULL);
    given.seconds = strtod(argv[6], NULL);
    given.is_signalled = team.rank == team.size - 1;

    sk_running run;
    sk_running_init(&run, &team, &(sk_listener){0}, 0);
    sk_folder_init(&run.folder, argv[2]);
    sk_config_source source = {argv[1], .default_islands = team.size};
    if (sk_running_configure(&run, &source, -1, &error) != SK_OK) {
        sk_fatal("%s", error.message);
    }
    sk_running_found(&run);
    if (sk_running_advance(&run, 0, NULL, &error) != SK_STOPPED) {
        sk_fatal("the run did not stop for its signal");
    }
    report(&run);
    sk_running_free(&run);
    sk_team_free(&team);
    MPI_Finalize();
    return 0;
}
