/* The commands of the `skerry` program. */
#ifndef SK_CLI_COMMANDS_H
#define SK_CLI_COMMANDS_H

#include "cli/arguments.h"

/* run_commands.c */
extern const sk_command sk_command_run, sk_command_resume, sk_command_check;

/* read_commands.c */
extern const sk_command sk_command_inspect, sk_command_creatures;

#endif
