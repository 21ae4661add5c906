#include "tests/system/kernels/portable.h"

typedef struct node {
    uchar weight;
    struct node *next;
    ulong sum;
} node;

static NOINLINE void insert_sorted(node **head, node *item) {
    while (*head && (*head)->weight < item->weight)
        head = &(*head)->next;
    item->next = *head;
    *head = item;
}

ITEM_FUNCTION(linked_list_of_private_structs) {
    node nodes[4], *head = 0;
    for (uint i = 0; i < 4; i++) {
        nodes[i].weight = (uchar)(x >> 8 * i);
        nodes[i].sum = (ulong)id << (29 + i);
        insert_sorted(&head, &nodes[i]);
    }
    ulong sum = 0;
    for (const node *at = head; at; at = at->next)
        sum = sum * 3 + at->sum + at->weight;
    return (uint)(sum ^ sum >> 32);
}

typedef struct {
    short tag;
    struct {
        uchar bytes[3];
        uint word;
    } inner[2];
} nest;

static NOINLINE nest make_nest(uint x) {
    nest made = {(short)x, {{{1, 2, (uchar)(x >> 8)}, x * 3}, {{(uchar)(x >> 16), 5, 6}, ~x}}};
    return made;
}

static NOINLINE uint spoil_copy(nest copy, uint which) {
    copy.inner[which % 2].bytes[which % 3] = 99;
    copy.tag = (short)(copy.tag / 2);
    return copy.inner[0].bytes[2] + copy.inner[1].bytes[0] * 256u + (uint)copy.tag;
}

ITEM_FUNCTION(structs_passed_and_returned_by_value_are_copies) {
    nest original = make_nest(x);
    uint first = spoil_copy(original, id), second = spoil_copy(original, id + 1);
    return first * 7 + second + original.inner[id % 2].bytes[id % 3] + original.inner[x % 2].word;
}

static NOINLINE uchar *byte_within(nest *whole, uint which) {
    return &whole->inner[which & 1].bytes[(which >> 1) % 3];
}

ITEM_FUNCTION(lanes_point_into_different_structs) {
    nest left = make_nest(x), right = make_nest(x * 5);
    nest *chosen = x & 16 ? &left : &right;
    *byte_within(chosen, id) += (uchar)n;
    chosen->inner[1].word += *byte_within(&left, id);
    return left.inner[1].word * 31 + right.inner[1].word + *byte_within(&right, id);
}

typedef union {
    ulong whole;
    ushort halves[4];
    uchar bytes[8];
} overlay;

static NOINLINE void patch(overlay *target, uint id) {
    target->bytes[id % 8] ^= 0x5a;
    target->halves[id / 8 % 4] += 0x0180;
}

ITEM_FUNCTION(union_written_in_parts_through_a_pointer) {
    overlay value;
    value.whole = (ulong)x * 0x9e3779b9u;
    patch(&value, id);
    return (uint)(value.whole >> 32) * 3 + (uint)value.whole;
}
