/* The contract as the tables of docs/reference/tables.md. */
#include <ctype.h>
#include <stdio.h>
#include <string.h>

#include "hw/gen/contract.h"

/* Ends a table's row with prose, in which Markdown must not see emphasis or tags. */
static void end_row(const char *text) {
    for (; *text; text++) {
        if (strchr("*|<", *text))
            putchar('\\');
        putchar(*text);
    }
    puts(" |");
}

static void write_encoding(const struct contract *contract) {
    puts("\n## Instruction fields\n\n| Field | Bits |\n| --- | --- |");
    FOR_EACH (field, contract)
        printf("| `%s` | %u:%u |\n", field->name, field->low + field->bits - 1, field->low);
    puts("\nA branch's `offset` is the signed 12 bits {`rc`, `rd`}.\n\n"
         "## Formats\n\n| Format | Operands | Field that holds fn |\n| --- | --- | --- |");
    FOR_EACH (format, contract)
        printf("| %s | %s | %s |\n", format->name, format->syntax,
               format->fn ? format->fn->name : "");
}

static void write_instructions(const struct contract *contract) {
    const char *group = "", *feature = "";
    FOR_EACH (instruction, contract) {
        const struct format *format = instruction->format;
        if (strcmp(group, instruction->group) != 0 || strcmp(feature, instruction->feature) != 0) {
            group = instruction->group;
            feature = instruction->feature;
            printf("\n## %c%s instructions", toupper((unsigned char)*group), group + 1);
            if (*feature && strcmp(feature, group) != 0)
                printf(" of the feature `%s`", feature);
            puts("\n\n| Assembly | Format | Opcode.fn | Meaning |\n| --- | --- | --- | --- |");
        }
        printf("| `%s%s%s` | %s | %u", instruction->mnemonic, *format->syntax ? " " : "",
               format->syntax, format->name, instruction->opcode);
        if (format->fn)
            printf(".%u", instruction->fn);
        printf(" | ");
        end_row(instruction->meaning);
    }
}

static void write_constants(const struct contract *contract) {
    puts("\n## Constants\n\nThe key `k` of section `s` is `HD_S_K` in C and `S_K` in "
         "SystemVerilog.");
    const char *section = "";
    FOR_EACH (constant, contract) {
        if (strcmp(section, constant->section) != 0) {
            section = constant->section;
            printf("\n### %s\n\n| Key | Value | Meaning |\n| --- | --- | --- |\n", section);
        }
        printf("| `%s` | %s | ", constant->key, constant->spelling);
        end_row(constant->meaning);
    }
}

void write_reference(const struct contract *contract) {
    puts("# Reference\n\n"
         "`make reference` writes this page from `hw/isa.ini` and `hw/machine.ini`.\n"
         "[The instruction set](isa.md) and [the link protocol](link.md) explain the tables.");
    write_encoding(contract);
    write_instructions(contract);
    write_constants(contract);
}
