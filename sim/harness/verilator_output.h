// Verilator's runtime is compiled with this file in front, so that what it would print goes to the
// plug-in and not to the host program's stdout.
#ifndef HEDDLE_SIM_VERILATOR_OUTPUT_H
#define HEDDLE_SIM_VERILATOR_OUTPUT_H

__attribute__((format(printf, 1, 2))) int hd_verilator_printf(const char *format, ...);
#define VL_PRINTF hd_verilator_printf

#endif
