#include "host/base/numbers.h"
#include "host/base/version.h"
#include "host/cli/commands.h"
#include "host/driver/device.h"

#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const struct {
    const char *name, *arguments, *purpose;
    int (*run)(int argc, char **argv);
} commands[] = {
    {"list", "[--device D]", "Show the devices that a program would see", hd_list},
    {"run", "[--device D] -- PROGRAM [ARGUMENT...]", "Run any OpenCL program on Heddle", hd_run},
};

static void print_usage(FILE *out) {
    fputs("Usage:\n", out);
    for (size_t i = 0; i < HD_COUNT(commands); i++)
        fprintf(out, "  heddle %s %s\n      %s\n", commands[i].name, commands[i].arguments,
                commands[i].purpose);
    fputs("  heddle --help | --version\n\n"
          "D is rtl:CONFIG or model:CONFIG, or several with commas between them. CONFIG is a\n"
          "board's name or an .ini file. The default is $HEDDLE_DEVICE, else " HD_DEFAULT_DEVICE
          ".\n",
          out);
}

int hd_parse_options(int argc, char **argv) {
    static const struct option options[] = {
        {"device", required_argument, NULL, 'd'}, {"help", no_argument, NULL, 'h'}, {0}};
    for (int option; (option = getopt_long(argc, argv, "+h", options, NULL)) != -1;) {
        if (option == 'd' && *optarg) {
            setenv("HEDDLE_DEVICE", optarg, 1);
        } else {
            print_usage(option == 'h' ? stdout : stderr);
            exit(option == 'h' ? EXIT_SUCCESS : HD_EXIT_USAGE);
        }
    }
    return optind;
}

int main(int argc, char **argv) {
    const char *first = argc > 1 ? argv[1] : "";
    if (strcmp(first, "--version") == 0) {
        puts("heddle " HD_VERSION);
        return EXIT_SUCCESS;
    }
    if (strcmp(first, "--help") == 0 || strcmp(first, "-h") == 0) {
        print_usage(stdout);
        return EXIT_SUCCESS;
    }
    for (size_t i = 0; i < HD_COUNT(commands); i++)
        if (strcmp(first, commands[i].name) == 0)
            return commands[i].run(argc - 1, argv + 1);
    if (argc > 1)
        fprintf(stderr, "heddle: there is no command `%s`\n", first);
    print_usage(stderr);
    return HD_EXIT_USAGE;
}
