/* Where a variable is: runs DWARF's location expressions on a work-item's registers and memory.
 * Whatever they do not account for has been optimised out. */
#include "host/base/numbers.h"
#include "host/tools/debugger/debugger.h"

#include <dwarf.h>

enum { STACK_WORDS = 32, REGISTER_BYTES = 4 };

struct machine {
    const struct hd_scope *scope;
    struct hd_warp_view view;
    uint64_t stack[STACK_WORDS];
    unsigned size;
    bool is_value; /* The top of the stack is the value, and not its address. */
    bool failed;
};

static void push(struct machine *machine, uint64_t word) {
    machine->failed |= machine->size == STACK_WORDS;
    if (!machine->failed)
        machine->stack[machine->size++] = word;
}

static uint64_t pop(struct machine *machine) {
    machine->failed |= !machine->size;
    return machine->failed ? 0 : machine->stack[--machine->size];
}

static uint32_t register_word(struct machine *machine, uint64_t number) {
    machine->failed |= number >= HD_MAX_REGISTERS;
    return machine->view.registers[number % HD_MAX_REGISTERS]
                                  [machine->scope->place % hd_lanes(machine->scope->debugger)];
}

static uint32_t combine(struct machine *machine, unsigned operation, uint32_t a, uint32_t b) {
    switch (operation) {
    case DW_OP_plus:
        return a + b;
    case DW_OP_minus:
        return a - b;
    case DW_OP_mul:
        return a * b;
    case DW_OP_and:
        return a & b;
    case DW_OP_or:
        return a | b;
    case DW_OP_xor:
        return a ^ b;
    case DW_OP_shl:
        return (uint64_t)a << hd_min(b, 32);
    case DW_OP_shr:
        return (uint64_t)a >> hd_min(b, 32);
    case DW_OP_shra:
        return (int32_t)a >> hd_min(b, 31);
    case DW_OP_xderef: /* Clang names an address space so. Here the address alone tells it. */
        return b;
    default:
        machine->failed = true;
        return 0;
    }
}

static void operate(struct machine *machine, const Dwarf_Op *op) {
    const struct hd_scope *scope = machine->scope;
    unsigned code = op->atom;
    if (code >= DW_OP_lit0 && code <= DW_OP_lit31) {
        push(machine, code - DW_OP_lit0);
    } else if (code >= DW_OP_const1u && code <= DW_OP_consts) {
        push(machine, op->number);
    } else if ((code >= DW_OP_reg0 && code <= DW_OP_reg31) || code == DW_OP_regx) {
        push(machine, register_word(machine, code == DW_OP_regx ? op->number : code - DW_OP_reg0));
        machine->is_value = true;
    } else if (code >= DW_OP_breg0 && code <= DW_OP_breg31) {
        push(machine, (uint32_t)(register_word(machine, code - DW_OP_breg0) + op->number));
    } else if (code == DW_OP_bregx) {
        push(machine, (uint32_t)(register_word(machine, op->number) + op->number2));
    } else if (code == DW_OP_fbreg) {
        push(machine, HD_WINDOW_PRIVATE + op->number);
    } else if (code == DW_OP_addr) {
        bool is_local = op->number >= HD_WINDOW_LOCAL;
        push(machine, op->number + (is_local ? 0 : scope->debugger->placement->data));
    } else if (code == DW_OP_plus_uconst) {
        push(machine, (uint32_t)(pop(machine) + op->number));
    } else if (code == DW_OP_not) {
        push(machine, ~pop(machine));
    } else if (code == DW_OP_deref || code == DW_OP_deref_size) {
        uint32_t word = 0;
        machine->failed |= !hd_peek(scope->debugger, scope->place, pop(machine), &word,
                                    code == DW_OP_deref ? sizeof word : hd_min(op->number, 4));
        push(machine, word);
    } else if (code == DW_OP_stack_value) {
        machine->is_value = true;
    } else {
        uint64_t b = pop(machine), a = pop(machine);
        if (code == DW_OP_swap)
            push(machine, b);
        push(machine, code == DW_OP_swap ? a : combine(machine, code, a, b));
    }
}

/* Puts the result of the operations so far in a part of the value, and starts afresh. */
static void take_piece(struct machine *machine, struct hd_value *value, uint64_t offset,
                       uint64_t size) {
    uint64_t top = pop(machine);
    for (uint64_t n = 0; !machine->failed && n < size && offset + n < HD_VALUE_BYTES; n++) {
        uint8_t *byte = &value->bytes[offset + n];
        *byte = (uint8_t)(top >> 8 * (n % sizeof top));
        value->known[offset + n] =
            machine->is_value
                ? n < sizeof top
                : hd_peek(machine->scope->debugger, machine->scope->place, top + n, byte, 1);
    }
    machine->size = 0;
    machine->is_value = machine->failed = false;
}

static void run(const struct hd_scope *scope, const Dwarf_Op *ops, size_t count,
                struct hd_value *value) {
    struct machine machine = {
        scope, .view = hd_view_warp(scope->debugger, scope->place / hd_lanes(scope->debugger))};
    uint64_t offset = 0;
    for (const Dwarf_Op *op = ops; op < ops + count; op++) {
        if (op->atom == DW_OP_piece) {
            take_piece(&machine, value, offset, op->number);
            offset += op->number;
        } else {
            operate(&machine, op);
        }
    }
    if (offset)
        return;
    if (machine.is_value) {
        /* LLVM may describe a long by the register of its low half, with no word on the rest. */
        bool is_constant = ops->atom >= DW_OP_const1u && ops->atom <= DW_OP_consts;
        is_constant |= ops->atom >= DW_OP_lit0 && ops->atom <= DW_OP_lit31;
        take_piece(&machine, value, 0, is_constant ? sizeof(uint64_t) : REGISTER_BYTES);
    } else {
        value->address = pop(&machine);
        value->in_memory = !machine.failed;
    }
}

static bool read_constant(Dwarf_Die *die, struct hd_value *value) {
    Dwarf_Attribute attribute;
    Dwarf_Word bits;
    if (value->type->bytes > sizeof bits || !dwarf_attr(die, DW_AT_const_value, &attribute) ||
        dwarf_formudata(&attribute, &bits) != 0)
        return false;
    *value = hd_make_value(value->type, &bits);
    return true;
}

/* Before a kernel's first line, its parameters are still as the host passed them. */
static bool read_argument(const struct hd_scope *scope, const char *name, struct hd_value *value) {
    const struct hd_launch *launch = scope->debugger->launch;
    const struct hd_call_stack *stack = &scope->debugger->stacks[scope->place];
    if (stack->depth || stack->calls[0].line_pc != UINT32_MAX)
        return false;
    for (size_t i = 0; i < launch->kernel->arguments.count; i++) {
        const struct hd_binary_argument *declared = hd_declared_argument(launch, i);
        if (strcmp(hd_binary_string(launch->binary, declared->name), name) != 0 ||
            declared->size != value->type->bytes)
            continue;
        *value = hd_make_value(value->type, declared->kind == HD_ARGUMENT_VALUE
                                                ? (const void *)launch->arguments[i].bytes
                                                : &scope->debugger->placement->arguments[i]);
        return true;
    }
    return false;
}

struct hd_value hd_locate(const struct hd_scope *scope, struct hd_variable *variable) {
    struct hd_value value = {.type = variable->type};
    const struct hd_frame *frame = &scope->frame;
    Dwarf_Attribute attribute;
    Dwarf_Op *ops, *later;
    size_t count, later_count;
    if (read_constant(&variable->die, &value) ||
        (variable->is_parameter && read_argument(scope, variable->name, &value)) ||
        !dwarf_attr_integrate(&variable->die, DW_AT_location, &attribute) ||
        dwarf_getlocation_addr(&attribute, frame->pc, &ops, &count, 1) != 1 || !count)
        return value;
    /* A place that the callee may overwrite holds only up to the call's end. */
    if (!frame->is_calling ||
        (dwarf_getlocation_addr(&attribute, frame->pc + 4, &later, &later_count, 1) == 1 &&
         later == ops))
        run(scope, ops, count, &value);
    return value;
}
