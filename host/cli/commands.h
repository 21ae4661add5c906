/* The subcommands of `heddle`. Each takes its own name as argv[0], and returns the exit status. */
#ifndef HEDDLE_CLI_COMMANDS_H
#define HEDDLE_CLI_COMMANDS_H

enum { HD_EXIT_USAGE = 2 };

int hd_list(int argc, char **argv);
int hd_run(int argc, char **argv);

/* Reads the options that subcommands share, and puts --device in the environment. Returns the
 * index of the first other argument. Exits for --help and for a wrong option. */
int hd_parse_options(int argc, char **argv);

#endif
