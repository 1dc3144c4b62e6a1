/* `skerry verify`: whether a config's plugins keep Skerry's promise of the same bits everywhere. */
#include <ftw.h>
#include <stdlib.h>
#include <string.h>

#include "base/maths.h"
#include "cli/commands.h"
#include "cli/lost_fields.h"
#include "cli/process/launch.h"
#include "formats/file.h"
#include "run/run.h"

enum { USUAL_TICKS = 200, USUAL_ISLANDS = 4, THREADS = 4 };

typedef struct {
    sk_config config;
    sk_buffer text; /* of that, resolved */
    sk_variation plain;
    sk_outcome expected;
    const char *obstacle; /* why the last check had nothing to compare, or NULL */
} subject;

static void report(const char *aspect, const char *finding)
{
    printf("%-9s %s\n", aspect, finding);
    fflush(stdout);
}

static sk_status prepare(subject *self, const sk_arguments *arguments, sk_error *error)
{
    sk_arena arena = {0};
    sk_run_options options = sk_argument_run_options(arguments, &arena);
    sk_config_source source = {options.config, options.settings, options.setting_count,
                               .default_islands = USUAL_ISLANDS, .in_place = true};
    sk_status status = sk_config_load(&self->config, &source, error);
    sk_arena_free(&arena);
    if (status != SK_OK) {
        return status;
    }
    const sk_plugin_use *use = &self->config.plugins;
    if (use->registry->plugin_count > 0 && !memchr(use->used, true, use->registry->plugin_count)) {
        return sk_fail(error, SK_BAD_INPUT,
                       "%s uses nothing of the plugin \"%s\", so that would not be checked",
                       options.config, use->registry->plugins[0].plugin->name);
    }
    int32_t ticks = self->config.plan.ticks;
    ticks = sk_argument(arguments, "--ticks") ? ticks : (int32_t)sk_min(ticks, USUAL_TICKS);
    if (ticks < 2) {
        return sk_fail(error, SK_BAD_INPUT, "ticks: there must be at least 2, to stop half-way");
    }
    sk_config_print(&self->config, &self->text);
    self->plain = (sk_variation){self->text.data, .ticks = ticks, .threads = 1};
    return sk_variation_run(&self->plain, &self->expected, error);
}

static sk_status compare(sk_variation variation, const sk_outcome *expected, const char *fault,
                         sk_error *error)
{
    sk_outcome outcome;
    if (sk_variation_run(&variation, &outcome, error) != SK_OK) {
        return error->status;
    }
    if (sk_same_outcome(&outcome, expected)) {
        return SK_OK;
    }
    bool same_state = strcmp(outcome.digest, expected->digest) == 0;
    return sk_fail(error, SK_FAILED, "the %s differ %s", same_state ? "statistics" : "creatures",
                   fault);
}

static sk_status check_repeat(subject *self, sk_error *error)
{
    return compare(self->plain, &self->expected,
                   "when the same run is made again. A hook keeps something in a global, reads "
                   "memory that nothing has set, or has chance from outside Skerry's streams",
                   error);
}

static sk_status check_packing(subject *self, sk_error *error)
{
    return sk_check_repacking(&self->config, self->plain, &self->expected, error);
}

static sk_status check_threads(subject *self, sk_error *error)
{
    if (self->config.plan.model.island_count == 1) {
        self->obstacle = "not compared: that needs two islands";
        return SK_OK;
    }
    sk_variation shared = self->plain;
    shared.threads = THREADS;
    return compare(shared, &self->expected,
                   "on several threads. A hook writes to a global or a static, which they share",
                   error);
}

/* Tiles are made as small as the kinds' reach allows. */
static sk_status check_tiles(subject *self, sk_error *error)
{
    sk_variation tiled = self->plain;
    tiled.setting = "world.tile=8";
    sk_outcome expected;
    if (sk_variation_run(&tiled, &expected, error) != SK_OK) {
        return error->status;
    }
    if (!expected.is_tiled) {
        self->obstacle = "not compared: no island is large enough, or no kind stands on one";
        return SK_OK;
    }
    tiled.threads = THREADS;
    return compare(tiled, &expected,
                   "when threads share an island. `think` writes to more than its own creatures, "
                   "or `act` goes further than `reach` says",
                   error);
}

static sk_status check_in_memory(subject *self, sk_error *error)
{
    static const struct {
        sk_status (*check)(subject *, sk_error *);
        const char *aspect, *finding;
    } CHECKS[] = {{check_repeat, "repeat", "the same when it is run again"},
                  {check_packing, "packing", "the same when it is packed and read back"},
                  {check_threads, "threads", "the same on 1 and on 4"},
                  {check_tiles, "tiles", "the same when threads share an island"}};
    if (self->expected.population == 0) {
        return sk_fail(error, SK_BAD_INPUT,
                       "nobody lives to tick %d, so there is little to compare; give fewer --ticks",
                       self->plain.ticks);
    }
    for (size_t i = 0; i < SK_COUNT(CHECKS); i++) {
        self->obstacle = NULL;
        if (CHECKS[i].check(self, error) != SK_OK) {
            return error->status;
        }
        report(CHECKS[i].aspect, self->obstacle ? self->obstacle : CHECKS[i].finding);
    }
    return SK_OK;
}

/* Collective. Rank 0 runs the first half alone, and all the ranks resume it. */
static sk_status run_in_halves(const sk_team *team, const char *config, const char *out,
                               int32_t ticks, sk_error *error)
{
    char *half = sk_format("ticks=%d", ticks / 2);
    sk_run_options start = {config, (const char *[]){half}, 1, out};
    sk_status status =
        sk_team_leads(team) ? sk_run_on(&SK_TEAM_OF_ONE, &start, NULL, error) : SK_OK;
    free(half);
    if (sk_team_agree(team, status, error) != SK_OK) {
        return error->status;
    }
    return sk_resume(&(sk_resume_options){out, ticks, .threads = 1}, error);
}

static sk_status judge_run(const subject *self, const char *out, int ranks, sk_error *error)
{
    sk_inspection inspection;
    if (sk_inspect(out, NULL, &inspection, error) != SK_OK) {
        return error->status;
    }
    if (strcmp(inspection.digest, self->expected.digest) != 0) {
        return sk_fail(error, SK_FAILED,
                       "the creatures differ when the run is stopped, and resumed on %d rank%s. A "
                       "hook keeps something in a global, which each process has its own of",
                       ranks, ranks == 1 ? "" : "s");
    }
    report("resume", "the same when it is stopped and resumed");
    char *finding = sk_format("the same on 1 and on %d", ranks);
    bool shares = ranks > 1 && self->config.plan.model.island_count > 1;
    report("ranks", shares ? finding : "not compared: that needs mpirun -n 2, and two islands");
    free(finding);
    return SK_OK;
}

static int remove_entry(const char *path, const struct stat *info, int type, struct FTW *place)
{
    (void)info, (void)type, (void)place;
    return remove(path);
}

/* Collective. The folder is made here, and not under /tmp, so that ranks on other nodes see it. */
static sk_status check_on_disk(const subject *self, const sk_team *team, sk_error *error)
{
    char folder[] = "skerry-verify-XXXXXX";
    bool leads = sk_team_leads(team);
    sk_status status =
        leads && !mkdtemp(folder) ? sk_file_fail(error, SK_FAILED, "create", folder) : SK_OK;
    if (sk_team_agree(team, status, error) != SK_OK) {
        return error->status;
    }
    int32_t ticks = self->plain.ticks;
    sk_team_share(team, folder, sizeof folder);
    sk_team_share(team, &ticks, sizeof ticks);
    char *config = sk_file_join(folder, "config.json");
    char *out = sk_file_join(folder, "run");
    status = leads ? sk_file_write(config, self->text.data, self->text.size, error) : SK_OK;
    status = sk_team_agree(team, status, error);
    status = status == SK_OK ? run_in_halves(team, config, out, ticks, error) : status;
    if (leads) {
        status = status == SK_OK ? judge_run(self, out, team->size, error) : status;
        nftw(folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
    }
    free(config);
    free(out);
    return sk_team_agree(team, status, error);
}

static sk_status verify(const sk_arguments *arguments, sk_error *error)
{
    sk_team team = sk_launch_world();
    subject self = {0};
    sk_status status = SK_OK;
    if (sk_team_leads(&team)) {
        status = prepare(&self, arguments, error);
        status = status == SK_OK ? check_in_memory(&self, error) : status;
    }
    status = sk_team_agree(&team, status, error);
    status = status == SK_OK ? check_on_disk(&self, &team, error) : status;
    sk_buffer_free(&self.text);
    sk_config_free(&self.config);
    sk_team_free(&team);
    return status;
}

const sk_command sk_command_verify = {
    .name = "verify",
    .operands = "CONFIG",
    .fewest = 1,
    .most = 1,
    .summary = "Check that a plugin gives the same results on any ranks, threads and resumes.",
    .details =
        "It runs the start of CONFIG in several ways, and names any field of a mind that is not\n"
        "stored. Ranks are compared only under mpirun. It keeps no files.\n\n"
        "example: mpirun -n 2 skerry verify config.json --plugin build/mine.so",
    .options = (const sk_option[]){{"--ticks", "N", "The tick to end at. Default: 200 at most."},
                                   SK_SET_OPTION,
                                   SK_PLUGIN_OPTION,
                                   {0}},
    .collective = true,
    .run = verify,
};
