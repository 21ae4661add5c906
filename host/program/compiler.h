/* Calls heddle-cc, or finds its answer in the cache. Blocks; any thread may call. */
#ifndef HEDDLE_PROGRAM_COMPILER_H
#define HEDDLE_PROGRAM_COMPILER_H

#include "host/program/binary.h"

enum hd_step { HD_STEP_BUILD, HD_STEP_COMPILE, HD_STEP_LINK };

/* A header of a compilation, or an object of a link, which has no name. */
struct hd_compiler_file {
    const char *name;
    struct hd_bytes contents;
};

struct hd_compiler_job {
    enum hd_step step;
    const struct hd_config *target;
    const char *options;
    struct hd_bytes input; /* Source or a binary; nothing for a link */
    const struct hd_compiler_file *files;
    size_t file_count;
    const char *variant; /* Unless NULL, the value of --variant */
    const char *path;    /* Unless NULL, the input is this file, and the cache is not used. */
};

/* The caller frees both. */
struct hd_compiler_result {
    int status; /* HD_CC_ */
    struct hd_binary *binary;
    char *log;
};

bool hd_advertises_fp64(const struct hd_config *config);

struct hd_compiler_result hd_run_compiler(const struct hd_compiler_job *job);

#endif
