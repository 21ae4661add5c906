#include "tests/unit/rtl/fpu_unit.h"

#include "Vfpu_top.h"

uint32_t fpu_step(uint32_t instruction, uint32_t a, uint32_t b, uint32_t c) {
    static Vfpu_top top;
    top.instruction_i = instruction;
    top.a_i = a;
    top.b_i = b;
    top.c_i = c;
    top.clk_i = 0;
    top.eval();
    top.clk_i = 1;
    top.eval();
    return top.result_o;
}
