/* Writes a program binary's tables as C, for host/bare. That library then needs no ELF reader. */
#include "host/program/binary.h"
#include "host/tools/cli/commands.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define LETTERS "_abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
#define EMBEDDED_TABLES(X)                                                                         \
    X(kernels)                                                                                     \
    X(strings)                                                                                     \
    X(code)                                                                                        \
    X(data) X(arguments) X(literals) X(uniforms) X(relocations) X(lines) X(formats) X(values)

/* Zeros follow each table, so none is empty and the last string has an end. */
static void write_table(const char *name, const void *table, size_t size) {
    enum { PER_LINE = 16 };
    printf("static const _Alignas(uint32_t) uint8_t table_of_%s[] = {", name);
    for (size_t i = 0; i < size; i++)
        printf("%s%u,", i % PER_LINE ? " " : "\n    ", ((const uint8_t *)table)[i]);
    puts("\n    0};\n");
}

static void write_program(const struct hd_binary *binary, const char *name) {
    puts("/* Written by `heddle embed`. */\n#include \"host/bare/heddle.h\"\n");
    write_table("target", &binary->program, sizeof binary->program);
#define WRITE_TABLE(table)                                                                         \
    write_table(#table, binary->table, binary->table##_count * sizeof *binary->table);
    EMBEDDED_TABLES(WRITE_TABLE)
#define MEMBER(table) "    ." #table " = (const void *)table_of_" #table ",\n"
    printf("const struct heddle_program %s = {\n" MEMBER(target)
               EMBEDDED_TABLES(MEMBER) "    .data_alignment = %u,\n    .kernels_count = %zu,\n    "
                                       ".strings_count = %zu,\n};\n",
           name, binary->data_alignment, binary->kernels_count, binary->strings_count);
}

static int embed(int count, char **arguments) {
    if (count != 2)
        return hd_complain(HD_EXIT_USAGE, "embed takes a program binary, and a name for it in C");
    const char *path = arguments[0], *name = arguments[1];
    if (!strspn(name, LETTERS) || name[strspn(name, LETTERS "0123456789")])
        return hd_complain(HD_EXIT_USAGE, "`%s` cannot be the name of a variable in C", name);
    struct hd_bytes file;
    if (!hd_read_file(path, &file))
        return hd_complain(EXIT_FAILURE, "cannot read %s: %s", path, strerror(errno));
    struct hd_error error = {0};
    struct hd_binary *binary = hd_binary_parse(file.data, file.size, &error);
    free(file.data);
    if (!binary)
        return hd_complain(EXIT_FAILURE, "%s is no program binary: %s; heddle-cc makes one", path,
                           error.text);
    const struct hd_binary_program *program = &binary->program;
    bool suits = program->version == HD_BINARY_VERSION && program->kind == HD_BINARY_EXECUTABLE &&
                 program->isa_version == HD_ISA_VERSION &&
                 !(program->flags & ~HD_PROGRAM_NON_UNIFORM);
    if (suits)
        write_program(binary, name);
    hd_binary_drop(binary);
    if (!suits)
        return hd_complain(EXIT_FAILURE,
                           "%s is not an executable of this release without checks, or it has "
                           "sub-group or work-group functions; give it to "
                           "heddle-cc again without those",
                           path);
    return fflush(stdout) == 0 && !ferror(stdout)
               ? EXIT_SUCCESS
               : hd_complain(EXIT_FAILURE, "cannot write the program: %s", strerror(errno));
}

HD_SUBCOMMAND(embed,
              .purpose = "Print a program binary as C, for a SoC without an operating system",
              .arguments = "BINARY NAME", .run = embed);
