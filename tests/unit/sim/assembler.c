#include "tests/unit/sim/assembler.h"

#include <stdlib.h>
#include <string.h>

#include "heddle_hw.h"
#include "tests/support/check.h"

#define SEPARATORS " ,[]+*"

#define FORMAT_NUMBER(FORMAT, syntax) FORMAT_##FORMAT,
enum { HD_FORMATS(FORMAT_NUMBER) };

#define SYNTAX(FORMAT, syntax) syntax,
static const char *const syntaxes[] = {HD_FORMATS(SYNTAX)};

static const struct {
    const char *mnemonic;
    int format;
    uint32_t match;
} encodings[] = {
#define ENCODING(NAME, mnemonic, FORMAT, GROUP, mask, match) {mnemonic, FORMAT_##FORMAT, match},
    HD_INSTRUCTIONS(ENCODING)};

struct line {
    const char *label;
    char *text;
};

/* A number, a register's or constant's number, or the distance to a label. */
static uint32_t value_of(const char *operand, const struct line *lines, size_t here) {
    for (size_t i = 0; lines[i].text; i++)
        if (lines[i].label && strcmp(lines[i].label, operand) == 0)
            return (uint32_t)(i - here);
    char *end;
    long long value = strtoll(operand + (*operand == 'r' || *operand == 'c'), &end, 0);
    REQUIRE(!*end, "bad operand %s", operand);
    return (uint32_t)value;
}

static uint32_t place(const char *field, char prefix, uint32_t value) {
    if (strcmp(field, "b") == 0)
        return HD_PLACE(prefix == 'r'   ? value
                        : prefix == 'c' ? HD_OPERAND_CONSTANT | value
                                        : HD_OPERAND_IMMEDIATE | value % 64,
                        B);
    if (strcmp(field, "offset") == 0)
        return HD_PLACE(value, RD) | HD_PLACE(value >> HD_FIELD_RD_BITS, RC);
    return strcmp(field, "rd") == 0      ? HD_PLACE(value, RD)
           : strcmp(field, "ra") == 0    ? HD_PLACE(value, RA)
           : strcmp(field, "rc") == 0    ? HD_PLACE(value, RC)
           : strcmp(field, "imm14") == 0 ? HD_PLACE(value, IMM14)
           : strcmp(field, "imm20") == 0 ? HD_PLACE(value, IMM20)
                                         : 0;
}

static uint32_t encode(const struct line *lines, size_t here) {
    char *operands, *fields;
    const char *mnemonic = strtok_r(lines[here].text, SEPARATORS, &operands);
    REQUIRE(mnemonic, "instruction %zu is empty", here);
    if (strcmp(mnemonic, ".word") == 0)
        return value_of(operands, lines, here);
    size_t index = 0;
    while (strcmp(encodings[index].mnemonic, mnemonic) != 0)
        REQUIRE(++index < COUNT_OF(encodings), "unknown mnemonic %s", mnemonic);

    uint32_t word = encodings[index].match;
    char *syntax = check_format("%s", syntaxes[encodings[index].format]);
    for (const char *field = strtok_r(syntax, SEPARATORS, &fields); field;
         field = strtok_r(NULL, SEPARATORS, &fields)) {
        const char *operand = strtok_r(NULL, SEPARATORS, &operands);
        REQUIRE(operand, "%s lacks its operand %s", mnemonic, field);
        word |= place(field, *operand, value_of(operand, lines, here));
    }
    free(syntax);
    return word;
}

struct program assemble(const char *source) {
    struct program program = {0};
    struct line lines[MAX_PROGRAM_WORDS + 1] = {0};
    char *copy = check_format("%s", source), *rest;
    for (char *text = strtok_r(copy, ";", &rest); text; text = strtok_r(NULL, ";", &rest)) {
        REQUIRE(program.size < MAX_PROGRAM_WORDS, "the program is too long");
        char *colon = strchr(text, ':');
        if (colon)
            *colon = '\0';
        lines[program.size++] =
            (struct line){colon ? text + strspn(text, " ") : NULL, colon ? colon + 1 : text};
    }
    for (size_t i = 0; i < program.size; i++)
        program.words[i] = encode(lines, i);
    free(copy);
    return program;
}
