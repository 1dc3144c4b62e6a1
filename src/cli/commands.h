/* The commands of the `skerry` program. */
#ifndef SK_CLI_COMMANDS_H
#define SK_CLI_COMMANDS_H

#include "cli/arguments.h"

#define SK_SET_OPTION                                                                              \
    {                                                                                              \
        "--set", "PATH=VALUE", "Change one setting, as in migration.probability=0.05.", true       \
    }
#define SK_MAX_WALL_OPTION                                                                         \
    {                                                                                              \
        "--max-wall", "TIME", "Stop cleanly within this time (90m), or the Slurm job's."           \
    }
#define SK_THREADS_OPTION                                                                          \
    {                                                                                              \
        "--threads", "N", "For each rank. Default: the cores that no other rank has."              \
    }
#define SK_PLUGIN_OPTION                                                                           \
    {                                                                                              \
        "--plugin", "FILE", "Load a plugin, besides any in SKERRY_PLUGINS.", true                  \
    }
#define SK_QUIET_OPTION                                                                            \
    {                                                                                              \
        "--quiet", NULL, "Print only warnings and errors."                                         \
    }
#define SK_ABOUT_RUN "RUN is a run folder, meaning its newest checkpoint, or one checkpoint file."

/* run_commands.c */
sk_run_options sk_argument_run_options(const sk_arguments *arguments, sk_arena *arena);
sk_status sk_argument_threads(const sk_arguments *arguments, int32_t *threads, sk_error *error);
extern const sk_command sk_command_run, sk_command_resume, sk_command_check, sk_command_schema;

/* read_commands.c */
extern const sk_command sk_command_inspect, sk_command_creatures;

/* setup_commands.c */
extern const sk_command sk_command_init, sk_command_about;

/* python_commands.c */
extern const sk_command sk_command_report, sk_command_export, sk_command_geography,
    sk_command_watch;

/* verify_command.c */
extern const sk_command sk_command_verify;

/* study_commands.c */
extern const sk_command sk_command_sweep, sk_command_assay;

#endif
