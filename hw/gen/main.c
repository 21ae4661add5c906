/* generate-contract OUTPUT isa.ini machine.ini: writes one form of the contract to stdout. */
#include <stdio.h>
#include <string.h>

#include "hw/gen/contract.h"

static const struct {
    const char *name;
    void (*write)(const struct contract *contract);
} outputs[] = {
    {"heddle_hw.h", write_c_header},
    {"heddle_isa.td", write_tablegen},
    {"heddle_pkg.sv", write_sv_package},
    {"reference.md", write_reference},
};

int main(int argc, char **argv) {
    static struct contract contract;
    for (size_t i = 0; argc == 4 && i < sizeof outputs / sizeof *outputs; i++) {
        if (strcmp(argv[1], outputs[i].name) != 0)
            continue;
        if (!read_contract(&contract, argv[2], argv[3]))
            return 1;
        outputs[i].write(&contract);
        return fflush(stdout) != 0;
    }
    fputs("usage: generate-contract heddle_hw.h|heddle_isa.td|heddle_pkg.sv|reference.md "
          "isa.ini machine.ini\n",
          stderr);
    return 2;
}
