// The clock of units_top.sv, whose testbenches check themselves.
#include "Vunits_top.h"

int main(int argc, char **argv) {
    VerilatedContext context;
    context.randSeed(1);
    context.commandArgs(argc, argv);
    Vunits_top top(&context);
    for (top.clk_i = 0; !context.gotFinish(); top.clk_i = !top.clk_i) {
        top.eval();
        context.timeInc(top.clk_i);
    }
    return context.gotError();
}
