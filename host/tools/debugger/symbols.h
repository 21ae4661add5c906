/* What a kernel's DWARF says of its functions, variables and types. libdw reads it. */
#ifndef HEDDLE_TOOLS_DEBUGGER_SYMBOLS_H
#define HEDDLE_TOOLS_DEBUGGER_SYMBOLS_H

#include "host/driver/launch/launch.h"

#include <elfutils/libdw.h>

enum hd_type_kind {
    HD_TYPE_SIGNED,
    HD_TYPE_UNSIGNED,
    HD_TYPE_BOOL,
    HD_TYPE_FLOAT,
    HD_TYPE_POINTER,
    HD_TYPE_ARRAY,
    HD_TYPE_VECTOR,
    HD_TYPE_RECORD,
    HD_TYPE_OPAQUE, /* void, and what an image or a sampler points to */
};

struct hd_member {
    const char *name;
    const struct hd_type *type; /* NULL for an enumerator */
    uint32_t offset;            /* Or an enumerator's value */
};

struct hd_type {
    enum hd_type_kind kind;
    char name[96];
    uint32_t bytes, count;        /* The count is of elements or members. */
    const struct hd_type *target; /* The element, or what is pointed to */
    struct hd_member *members;

    Dwarf_Off die;
    struct hd_type *next;
};

struct hd_symbols {
    char *file;
    Elf *elf;
    Dwarf *dwarf; /* NULL for a kernel that has none */
    struct hd_type *types;
};

enum { HD_MAX_SCOPES = 32, HD_MAX_VARIABLES = 256 };

/* A call of one of the program's functions, which may have been inlined. */
struct hd_frame {
    const char *function, *file;
    uint32_t pc, line, column;
    bool is_calling;    /* The call at `pc` is under way. */
    Dwarf_Off instance; /* Differs for each inlined copy of a function */
    size_t scope_count; /* The function, and the blocks around `pc` from the outermost */
    Dwarf_Die scopes[HD_MAX_SCOPES];
};

struct hd_variable {
    const char *name;
    const struct hd_type *type;
    bool is_parameter;
    uint32_t line;
    Dwarf_Die die;
};

/* ---- symbols.c ---- */

void hd_open_symbols(struct hd_symbols *symbols, const struct hd_launch *launch);
void hd_close_symbols(struct hd_symbols *symbols);

/* The frames at a pc, from the innermost. The library's functions have none. */
size_t hd_frames_at(const struct hd_symbols *symbols, const struct hd_launch *launch, uint32_t pc,
                    struct hd_frame *frames, size_t room);

/* Those that have been declared and are not hidden, from the outermost. */
size_t hd_frame_variables(struct hd_symbols *symbols, const struct hd_frame *frame,
                          struct hd_variable variables[HD_MAX_VARIABLES]);

/* In the frame, or else at program scope. */
bool hd_find_variable(struct hd_symbols *symbols, const struct hd_frame *frame, const char *name,
                      struct hd_variable *variable);

/* ---- types.c. A type lasts until the symbols are closed, and is never NULL. ---- */

const struct hd_type *hd_type_of(struct hd_symbols *symbols, Dwarf_Die *die);
const struct hd_type *hd_pointer_type(struct hd_symbols *symbols, const struct hd_type *target);
const struct hd_type *hd_array_type(struct hd_symbols *symbols, const struct hd_type *element,
                                    uint32_t count);
void hd_free_types(struct hd_symbols *symbols);

/* 0 if the entry lacks the attribute. */
uint32_t hd_die_number(Dwarf_Die *die, unsigned attribute);

#define HD_EACH_CHILD(child, parent)                                                               \
    for (Dwarf_Die child, *more_ = dwarf_child(parent, &child) == 0 ? &child : NULL; more_;        \
         more_ = dwarf_siblingof(&child, &child) == 0 ? &child : NULL)

#endif
