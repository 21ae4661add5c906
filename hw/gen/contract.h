/* hw/isa.ini and hw/machine.ini in memory, and the writers that turn them into code and tables. */
#ifndef HEDDLE_GEN_CONTRACT_H
#define HEDDLE_GEN_CONTRACT_H

#include <stdbool.h>

enum { NAME_SIZE = 32, TEXT_SIZE = 200, MAX_ROWS = 512 };

struct field {
    char name[NAME_SIZE];
    unsigned low, bits;
};

struct format {
    char name[NAME_SIZE];
    char syntax[TEXT_SIZE];
    const struct field *fn; /* NULL when the opcode alone names the instruction. */
};

struct instruction {
    char mnemonic[NAME_SIZE], group[NAME_SIZE], meaning[TEXT_SIZE];
    char feature[NAME_SIZE]; /* That it needs, or empty */
    const struct format *format;
    unsigned opcode, fn;
};

struct constant {
    char section[NAME_SIZE], key[NAME_SIZE], spelling[NAME_SIZE], meaning[TEXT_SIZE];
    unsigned value;
};

struct contract {
    struct field fields[MAX_ROWS];
    struct format formats[MAX_ROWS];
    struct instruction instructions[MAX_ROWS];
    struct constant constants[MAX_ROWS];
    int field_count, format_count, instruction_count, constant_count;
};

#define FOR_EACH(kind, contract)                                                                   \
    for (const struct kind *kind = (contract)->kind##s;                                            \
         kind < (contract)->kind##s + (contract)->kind##_count; kind++)

/* Explains a mistake on stderr and returns false. */
bool read_contract(struct contract *contract, const char *isa_path, const char *machine_path);

/* `atom.add` as an identifier: ATOM_ADD. The text lasts to the end of the caller's statement. */
struct identifier {
    char text[NAME_SIZE];
};
struct identifier upper(const char *name);

/* These write to stdout. */
void write_c_header(const struct contract *contract);
void write_tablegen(const struct contract *contract);
void write_sv_package(const struct contract *contract);
void write_reference(const struct contract *contract);

#endif
