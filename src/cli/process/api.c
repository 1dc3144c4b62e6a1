/* The public calls that put their work on all the ranks and threads of the job, within its time
 * limit. */
#include "cli/process/launch.h"
#include "cli/process/time_limit.h"
#include "run/plugins.h"
#include "run/repeat.h"
#include "run/run.h"
#include "run/stop.h"
#include "run/threads.h"
#include "study/study.h"

static double time_allowed(const sk_team *team, double max_wall)
{
    return sk_team_leads(team) ? sk_time_allowed(max_wall) : 0;
}

static sk_status leave(sk_team *team, sk_status status)
{
    sk_team_free(team);
    sk_stop_clear();
    return status;
}

static sk_status load_plugins(const sk_team *team, const char *const *files, size_t count,
                              sk_error *error)
{
    return sk_plugins_agree(team, sk_plugins_load(files, count, error), error);
}

sk_status sk_run(const sk_run_options *options, sk_error *error)
{
    sk_team team = sk_launch_world();
    if (load_plugins(&team, options->plugins, options->plugin_count, error) != SK_OK ||
        sk_threads_choose(&team, (sk_thread_options){options->threads}, &options->listener,
                          error) != SK_OK) {
        return leave(&team, error->status);
    }
    sk_run_options limited = *options;
    limited.max_wall = time_allowed(&team, options->max_wall);
    return leave(&team, options->resume ? sk_run_or_resume_on(&team, &limited, error)
                                        : sk_run_on(&team, &limited, NULL, error));
}

sk_status sk_resume(const sk_resume_options *options, sk_error *error)
{
    sk_team team = sk_launch_world();
    if (load_plugins(&team, options->plugins, options->plugin_count, error) != SK_OK ||
        sk_threads_choose(&team, (sk_thread_options){options->threads}, &options->listener,
                          error) != SK_OK) {
        return leave(&team, error->status);
    }
    sk_resume_options limited = *options;
    limited.max_wall = time_allowed(&team, options->max_wall);
    return leave(&team, sk_resume_on(&team, &limited, error));
}

sk_status sk_sweep(const sk_sweep_options *options, sk_error *error)
{
    sk_team team = sk_launch_world();
    if (load_plugins(&team, options->plugins, options->plugin_count, error) != SK_OK ||
        sk_threads_choose(
            &team,
            (sk_thread_options){options->threads, .modest = options->task || options->parts > 1},
            &options->listener, error) != SK_OK) {
        return leave(&team, error->status);
    }
    sk_sweep_options limited = *options;
    limited.max_wall = time_allowed(&team, options->max_wall);
    return leave(&team, sk_sweep_on(&team, &limited, error));
}

sk_status sk_assay(const sk_assay_options *options, FILE *out, sk_error *error)
{
    sk_team team = sk_launch_world();
    if (load_plugins(&team, options->plugins, options->plugin_count, error) != SK_OK ||
        sk_threads_choose(&team, (sk_thread_options){options->threads}, &options->listener,
                          error) != SK_OK) {
        return leave(&team, error->status);
    }
    return leave(&team, sk_assay_on(&team, options, out, error));
}
