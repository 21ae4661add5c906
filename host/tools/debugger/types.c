/* DWARF's types, as trees that are simple to walk. */
#include "host/tools/debugger/symbols.h"

#include <dwarf.h>
#include <stdio.h>
#include <stdlib.h>

enum { POINTER_BYTES = 4, MAX_DIMENSIONS = 16 };

/* Also stands for any type when the host is out of memory. */
static const struct hd_type void_type = {HD_TYPE_OPAQUE, .name = "void"};

uint32_t hd_die_number(Dwarf_Die *die, unsigned attribute) {
    Dwarf_Attribute found;
    Dwarf_Word number;
    return dwarf_formudata(dwarf_attr_integrate(die, attribute, &found), &number) == 0 ? number : 0;
}

static struct hd_type *keep(struct hd_symbols *symbols, struct hd_type type) {
    struct hd_type *kept = malloc(sizeof *kept);
    if (kept) {
        *kept = type;
        kept->next = symbols->types;
        symbols->types = kept;
    }
    return kept;
}

void hd_free_types(struct hd_symbols *symbols) {
    for (struct hd_type *type; (type = symbols->types); free(type)) {
        symbols->types = type->next;
        free(type->members);
    }
}

static void point_to(struct hd_type *type, const struct hd_type *target) {
    type->kind = HD_TYPE_POINTER;
    type->bytes = POINTER_BYTES;
    type->target = target;
    snprintf(type->name, sizeof type->name, "%.80s *", target->name);
}

static void repeat(struct hd_type *type, const struct hd_type *element, uint32_t count) {
    type->kind = HD_TYPE_ARRAY;
    type->bytes = element->bytes * count;
    type->count = count;
    type->target = element;
    int stem = (int)strcspn(element->name, "[");
    snprintf(type->name, sizeof type->name, "%.*s[%u]%.24s", stem < 56 ? stem : 56, element->name,
             count, element->name + stem);
}

const struct hd_type *hd_pointer_type(struct hd_symbols *symbols, const struct hd_type *target) {
    struct hd_type *type = keep(symbols, void_type);
    return type ? (point_to(type, target), type) : &void_type;
}

const struct hd_type *hd_array_type(struct hd_symbols *symbols, const struct hd_type *element,
                                    uint32_t count) {
    struct hd_type *type = keep(symbols, void_type);
    return type ? (repeat(type, element, count), type) : &void_type;
}

static enum hd_type_kind kind_of_number(Dwarf_Die *die) {
    switch (hd_die_number(die, DW_AT_encoding)) {
    case DW_ATE_float:
        return HD_TYPE_FLOAT;
    case DW_ATE_boolean:
        return HD_TYPE_BOOL;
    case DW_ATE_unsigned:
    case DW_ATE_unsigned_char:
        return HD_TYPE_UNSIGNED;
    default:
        return HD_TYPE_SIGNED;
    }
}

static void read_array(struct hd_symbols *symbols, Dwarf_Die *die, struct hd_type *type) {
    uint32_t counts[MAX_DIMENSIONS] = {0}, dimensions = 0;
    HD_EACH_CHILD (range, die)
        if (dimensions < MAX_DIMENSIONS)
            counts[dimensions++] = hd_die_number(&range, DW_AT_count);
    const struct hd_type *element = hd_type_of(symbols, die);
    while (dimensions > 1)
        element = hd_array_type(symbols, element, counts[--dimensions]);
    repeat(type, element, counts[0]);
    if (dwarf_hasattr(die, DW_AT_GNU_vector)) {
        type->kind = HD_TYPE_VECTOR;
        type->bytes += type->count == 3 ? element->bytes : 0;
    }
}

static void read_members(struct hd_symbols *symbols, Dwarf_Die *die, struct hd_type *type) {
    size_t room = 1;
    HD_EACH_CHILD (child, die)
        room++;
    if (!(type->members = calloc(room, sizeof *type->members)))
        return;
    HD_EACH_CHILD (child, die) {
        const char *name = dwarf_diename(&child) ? dwarf_diename(&child) : "";
        if (dwarf_tag(&child) == DW_TAG_member)
            type->members[type->count++] =
                (struct hd_member){name, hd_type_of(symbols, &child),
                                   hd_die_number(&child, DW_AT_data_member_location)};
        else if (dwarf_tag(&child) == DW_TAG_enumerator)
            type->members[type->count++] =
                (struct hd_member){name, NULL, hd_die_number(&child, DW_AT_const_value)};
    }
}

const struct hd_type *hd_type_of(struct hd_symbols *symbols, Dwarf_Die *die) {
    Dwarf_Attribute attribute;
    Dwarf_Die named, bare;
    if (!dwarf_formref_die(dwarf_attr_integrate(die, DW_AT_type, &attribute), &named) ||
        dwarf_peel_type(&named, &bare) != 0)
        return &void_type;
    if (!dwarf_diename(&named) && dwarf_dieoffset(&named) != dwarf_dieoffset(&bare))
        return hd_type_of(symbols, &named); /* Past a qualifier */
    for (const struct hd_type *known = symbols->types; known; known = known->next)
        if (known->die == dwarf_dieoffset(&named))
            return known;

    /* It is kept before its parts are read, since they may point back to it. */
    struct hd_type *type = keep(symbols, void_type);
    if (!type)
        return &void_type;
    const char *name = dwarf_diename(&named);
    type->die = dwarf_dieoffset(&named);
    type->bytes = hd_die_number(&bare, DW_AT_byte_size);
    snprintf(type->name, sizeof type->name, "%s", name ? name : "{...}");
    int tag = dwarf_tag(&bare);
    if (tag == DW_TAG_base_type) {
        type->kind = kind_of_number(&bare);
    } else if (tag == DW_TAG_pointer_type) {
        point_to(type, hd_type_of(symbols, &bare));
    } else if (tag == DW_TAG_array_type) {
        read_array(symbols, &bare, type);
    } else if (type->bytes) {
        type->kind = tag == DW_TAG_enumeration_type ? HD_TYPE_SIGNED : HD_TYPE_RECORD;
        read_members(symbols, &bare, type);
    }
    if (name)
        snprintf(type->name, sizeof type->name, "%s", name);
    return type;
}
