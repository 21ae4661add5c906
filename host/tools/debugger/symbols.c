#include "host/tools/debugger/symbols.h"

#include "host/driver/report/report.h"

#include <dwarf.h>
#include <gelf.h>
#include <stdlib.h>

void hd_open_symbols(struct hd_symbols *symbols, const struct hd_launch *launch) {
    *symbols = (struct hd_symbols){0};
    struct hd_bytes file;
    if (!hd_binary_debug_file(launch->binary, launch->kernel, &file))
        return;
    elf_version(EV_CURRENT);
    symbols->file = (char *)file.data;
    symbols->elf = elf_memory(symbols->file, file.size);
    symbols->dwarf = symbols->elf ? dwarf_begin_elf(symbols->elf, DWARF_C_READ, NULL) : NULL;
}

void hd_close_symbols(struct hd_symbols *symbols) {
    hd_free_types(symbols);
    dwarf_end(symbols->dwarf);
    elf_end(symbols->elf);
    free(symbols->file);
}

/* ---- Frames ---- */

static bool next_unit(const struct hd_symbols *symbols, Dwarf_CU **unit, Dwarf_Die *die) {
    return symbols->dwarf &&
           dwarf_get_units(symbols->dwarf, *unit, unit, NULL, NULL, die, NULL) == 0;
}

/* The nest of functions and blocks below `parent` that hold the pc. */
static size_t find_scopes(Dwarf_Die *parent, uint32_t pc, Dwarf_Die *scopes, size_t room) {
    HD_EACH_CHILD (child, parent) {
        if (room && dwarf_haspc(&child, pc) == 1) {
            *scopes = child;
            return 1 + find_scopes(scopes, pc, scopes + 1, room - 1);
        }
    }
    return 0;
}

static const char *calling_file(Dwarf_Die *unit, Dwarf_Die *call) {
    Dwarf_Files *files;
    const char *name = dwarf_getsrcfiles(unit, &files, NULL) == 0
                           ? dwarf_filesrc(files, hd_die_number(call, DW_AT_call_file), NULL, NULL)
                           : NULL;
    /* libdw puts the compiler's folder, which is always ".", before a name. */
    return !name ? "" : name + (strncmp(name, "./", 2) == 0 ? 2 : 0);
}

size_t hd_frames_at(const struct hd_symbols *symbols, const struct hd_launch *launch, uint32_t pc,
                    struct hd_frame *frames, size_t room) {
    const struct hd_binary_line *row = hd_line_at(launch, pc);
    if (!row || !row->line || !room)
        return 0;
    struct hd_frame frame = {.function = hd_binary_string(launch->binary, row->function),
                             .file = hd_binary_string(launch->binary, row->file),
                             .pc = pc,
                             .line = row->line,
                             .column = row->column};
    /* An instruction that has no line of its own belongs to the row, and so to the row's scope. */
    Dwarf_Die unit, scopes[HD_MAX_SCOPES];
    size_t end = 0, count = 0;
    for (Dwarf_CU *at = NULL; !end && next_unit(symbols, &at, &unit);)
        end = find_scopes(&unit, row->pc, scopes, HD_MAX_SCOPES);
    if (!end)
        frames[count++] = frame;
    for (size_t first = end; first-- > 0 && count < room;) {
        Dwarf_Die *function = &scopes[first];
        if (dwarf_tag(function) == DW_TAG_lexical_block)
            continue;
        const char *name = dwarf_diename(function);
        frame.function = name ? name : "?";
        frame.instance = dwarf_dieoffset(function);
        frame.scope_count = end - first;
        memcpy(frame.scopes, function, frame.scope_count * sizeof *function);
        frames[count++] = frame;
        frame.file = calling_file(&unit, function);
        frame.line = hd_die_number(function, DW_AT_call_line);
        frame.column = hd_die_number(function, DW_AT_call_column);
        end = first;
    }
    return count;
}

/* ---- Variables ---- */

static bool read_variable(struct hd_symbols *symbols, Dwarf_Die *die,
                          struct hd_variable *variable) {
    int tag = dwarf_tag(die);
    if ((tag != DW_TAG_variable && tag != DW_TAG_formal_parameter) || !dwarf_diename(die))
        return false;
    *variable = (struct hd_variable){dwarf_diename(die), hd_type_of(symbols, die),
                                     tag == DW_TAG_formal_parameter,
                                     hd_die_number(die, DW_AT_decl_line), *die};
    return true;
}

/* A variable takes the place of an earlier one of its name. */
static size_t add_variables(struct hd_symbols *symbols, Dwarf_Die *scope, uint32_t line,
                            struct hd_variable *variables, size_t count) {
    HD_EACH_CHILD (child, scope) {
        struct hd_variable variable;
        if (!read_variable(symbols, &child, &variable) ||
            (!variable.is_parameter && variable.line > line))
            continue;
        size_t at = 0;
        while (at < count && strcmp(variables[at].name, variable.name) != 0)
            at++;
        if (at < HD_MAX_VARIABLES) {
            variables[at] = variable;
            count += at == count;
        }
    }
    return count;
}

size_t hd_frame_variables(struct hd_symbols *symbols, const struct hd_frame *frame,
                          struct hd_variable variables[HD_MAX_VARIABLES]) {
    size_t count = 0;
    for (size_t i = 0; i < frame->scope_count; i++) {
        /* An inlined copy leaves out what has been optimised away, and its origin does not. */
        Dwarf_Die scope = frame->scopes[i], origin;
        Dwarf_Attribute attribute;
        if (dwarf_formref_die(dwarf_attr(&scope, DW_AT_abstract_origin, &attribute), &origin))
            count = add_variables(symbols, &origin, frame->line, variables, count);
        count = add_variables(symbols, &scope, frame->line, variables, count);
    }
    return count;
}

bool hd_find_variable(struct hd_symbols *symbols, const struct hd_frame *frame, const char *name,
                      struct hd_variable *variable) {
    struct hd_variable variables[HD_MAX_VARIABLES];
    for (size_t count = hd_frame_variables(symbols, frame, variables); count--;)
        if (strcmp(variables[count].name, name) == 0)
            return *variable = variables[count], true;
    Dwarf_Die unit;
    for (Dwarf_CU *at = NULL; next_unit(symbols, &at, &unit);)
        HD_EACH_CHILD (child, &unit)
            if (read_variable(symbols, &child, variable) && strcmp(variable->name, name) == 0)
                return true;
    return false;
}
