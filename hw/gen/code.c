/* The contract as C, SystemVerilog and TableGen. */
#include <stdio.h>
#include <string.h>

#include "hw/gen/contract.h"

#define NOTICE "// Generated from hw/isa.ini and hw/machine.ini. Do not edit.\n"

/* Every number, through a language's way of declaring one. `code` marks opcodes and functions. */
typedef void declare_number(const char *name, const char *suffix, unsigned value, bool code);

static void declare(declare_number *language, const char *prefix, const char *name,
                    const char *suffix, unsigned value, bool code) {
    char joined[2 * NAME_SIZE];
    snprintf(joined, sizeof joined, "%s_%s", upper(prefix).text, upper(name).text);
    language(joined, suffix, value, code);
}

static void declare_numbers(const struct contract *contract, declare_number *language) {
    FOR_EACH (constant, contract)
        declare(language, constant->section, constant->key, "", constant->value, false);
    FOR_EACH (field, contract) {
        declare(language, "field", field->name, "_LOW", field->low, false);
        declare(language, "field", field->name, "_BITS", field->bits, false);
    }
    FOR_EACH (instruction, contract) {
        declare(language, "op", instruction->mnemonic, "", instruction->opcode, true);
        if (instruction->format->fn)
            declare(language, "fn", instruction->mnemonic, "", instruction->fn, true);
    }
}

static void declare_in_c(const char *name, const char *suffix, unsigned value, bool code) {
    printf(code || value < 256 ? "#define HD_%s%s %u\n" : "#define HD_%s%s 0x%x\n", name, suffix,
           value);
}

void write_c_header(const struct contract *contract) {
    puts(NOTICE "#ifndef HEDDLE_HW_H\n#define HEDDLE_HW_H\n");
    declare_numbers(contract, declare_in_c);

    puts(
        "\n// HD_FIELD(word, RD) reads a field; HD_PLACE(value, RD) puts a value in its place.\n"
        "#define HD_FIELD_MASK(name) ((1u << HD_FIELD_##name##_BITS) - 1)\n"
        "#define HD_FIELD(word, name) (((word) >> HD_FIELD_##name##_LOW) & HD_FIELD_MASK(name))\n"
        "#define HD_PLACE(value, name) (((value) & HD_FIELD_MASK(name)) << HD_FIELD_##name##_LOW)");

    puts("\n// X(FORMAT, syntax)\n#define HD_FORMATS(X) \\");
    FOR_EACH (format, contract)
        printf("    X(%s, \"%s\") \\\n", upper(format->name).text, format->syntax);

    puts("\n// X(NAME, mnemonic, FORMAT, GROUP, mask, match): a word is this instruction when\n"
         "// (word & mask) == match.\n#define HD_INSTRUCTIONS(X) \\");
    FOR_EACH (instruction, contract) {
        const struct field *opcode = &contract->fields[0];
        const struct field *fn = instruction->format->fn;
        unsigned mask = ((1U << opcode->bits) - 1) << opcode->low;
        unsigned match = instruction->opcode << opcode->low;
        if (fn) {
            mask |= ((1U << fn->bits) - 1) << fn->low;
            match |= instruction->fn << fn->low;
        }
        printf("    X(%s, \"%s\", %s, %s, 0x%08xu, 0x%08xu) \\\n",
               upper(instruction->mnemonic).text, instruction->mnemonic,
               upper(instruction->format->name).text, upper(instruction->group).text, mask, match);
    }

    puts("\n// X(NAME, FEATURE): the core needs that feature for the instruction.\n"
         "#define HD_OPTIONAL_INSTRUCTIONS(X) \\");
    FOR_EACH (instruction, contract)
        if (*instruction->feature)
            printf("    X(%s, %s) \\\n", upper(instruction->mnemonic).text,
                   upper(instruction->feature).text);

    puts("\n// X(code, name, meaning)\n#define HD_FAULTS(X) \\");
    FOR_EACH (constant, contract)
        if (strcmp(constant->section, "fault") == 0)
            printf("    X(%u, \"%s\", \"%s\") \\\n", constant->value, constant->key,
                   constant->meaning);

    puts("\n// X(NAME, name, meaning)\n#define HD_COUNTERS(X) \\");
    FOR_EACH (constant, contract)
        if (strcmp(constant->section, "counter") == 0)
            printf("    X(%s, \"%s\", \"%s\") \\\n", upper(constant->key).text, constant->key,
                   constant->meaning);
    puts("\n#endif");
}

static void declare_in_sv(const char *name, const char *suffix, unsigned value, bool code) {
    printf(code ? "  localparam logic [5:0] %s%s = 6'd%u;\n"
                : "  localparam int unsigned %s%s = 32'h%x;\n",
           name, suffix, value);
}

void write_sv_package(const struct contract *contract) {
    puts(NOTICE "package heddle_pkg;\n  /* verilator lint_off UNUSEDPARAM */");
    declare_numbers(contract, declare_in_sv);
    puts("  /* verilator lint_on UNUSEDPARAM */\nendpackage");
}

static void declare_in_tablegen(const char *name, const char *suffix, unsigned value, bool code) {
    (void)code;
    printf("defvar HD_%s%s = %u;\n", name, suffix, value);
}

void write_tablegen(const struct contract *contract) {
    puts(NOTICE "//\n"
                "// Include this twice: first for the constants, then, with HEDDLE_INSTRUCTIONS\n"
                "// defined, for the instructions. In between, define for each format\n"
                "//   class Format_<name><string mnemonic, int opcode, int fn>\n\n"
                "#ifndef HEDDLE_INSTRUCTIONS");
    declare_numbers(contract, declare_in_tablegen);
    FOR_EACH (format, contract)
        printf("defvar HD_SYNTAX_%s = \"%s\";\n", upper(format->name).text, format->syntax);
    puts("#else");
    FOR_EACH (instruction, contract) {
        if (*instruction->feature)
            printf("let Feature = HD_FEATURE_%s in\n", upper(instruction->feature).text);
        printf("def %s : Format_%s<\"%s\", %u, %u>;\n", upper(instruction->mnemonic).text,
               instruction->format->name, instruction->mnemonic, instruction->opcode,
               instruction->fn);
    }
    puts("#endif");
}
