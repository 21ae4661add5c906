/* The files that a command writes. None replaces an input, another output or a program, and an
 * earlier file stays whole until its successor is complete. docs/guide/command.md has the rules.
 *
 * A function that fails has said why on stderr. */
#ifndef HEDDLE_TOOLS_CLI_OUTPUTS_H
#define HEDDLE_TOOLS_CLI_OUTPUTS_H

#include <stdbool.h>
#include <stdio.h>

struct hd_output;

/* Changes no file. Returns NULL for a path that no output may have. `option` is for messages. */
struct hd_output *hd_add_output(const char *option, const char *path);

/* These fail if the file is one of the outputs so far. A command's words may name files. */
bool hd_keep_input(const char *path, const char *role);
bool hd_keep_command(char **words);

/* Whether every output can be created. From here on, other uses of their files are noticed. */
bool hd_prepare_outputs(void);

/* Fails if the earlier file of an output has been opened since then, as an included header is. */
bool hd_outputs_are_unread(void);

/* What to do with an earlier file. */
enum hd_succession {
    HD_REPLACE,
    HD_REPLACE_OWN_KIND, /* Only one that starts as the new one does; else do nothing */
    HD_YIELD,            /* Keep it, and drop the new one */
    HD_STAND_BESIDE,     /* Keep it, and give the new one another name */
};

/* Write to the stream that hd_begin_output returns, if that is not NULL. Then end or abandon it. */
FILE *hd_begin_output(struct hd_output *output);
bool hd_end_output(struct hd_output *output, enum hd_succession succession);
void hd_abandon_output(struct hd_output *output);

/* Files of one kind share their first bytes. This sets how many, if the usual 28 say too little. */
void hd_set_signature_bytes(struct hd_output *output, size_t count);

#endif
