#!/bin/sh
# The check of `make lint-layers` fails on each kind of forbidden use, with the project's own table.
. tests/support/expect.sh
root=$PWD
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cp -RL hw rtl host sim "$scratch"
cd "$scratch" || exit

# try NAME STATUS TEXT FILE LINE: checks the tree with a new file of that one line.
try() {
    mkdir -p "$(dirname "$4")" && printf '%s\n' "$5" > "$4"
    says "$1" "$2" "$3" "$root/.ci/check-layers" "$root/docs/contributing/contributing.md" hw rtl host sim
    rm "$4"
}

touch host/tools/tool.h host/base/base.h
try an_allowed_include_passes 0 '' host/driver/new.c '#include "host/base/base.h"'
try the_driver_includes_no_tool 1 'host/driver/new.c:1: host/driver/ may not use host/tools/tool.h' \
    host/driver/new.c '#include "host/tools/tool.h"'
try a_relative_path_counts 1 'may not use host/tools/tool.h' host/api/new.h '# include "../tools/tool.h"'
try angle_brackets_count 1 'hw/ may not use host/base/base.h' hw/gen/new.c '#include <host/base/base.h>'
try a_new_folder_needs_a_row 1 'has no row' host/other/new.c ''
try the_link_may_import_the_port_types 0 '' rtl/link/new.sv 'import heddle_port_pkg::*; // not heddle_core_pkg::*'
try the_link_imports_no_more_of_the_core 1 'may not use rtl/core/heddle_core_pkg.sv' \
    rtl/link/new.sv 'import heddle_pkg::*, heddle_core_pkg::*;'
try a_qualified_name_counts 1 'may not use rtl/link/' rtl/dram/new.sv 'heddle_link_pkg::symbol_t s;'
try the_core_has_no_memory_controller 1 'rtl/core/ may not use rtl/dram/heddle_sdram.sv' \
    rtl/core/memory/new.sv '  heddle_sdram sdram ('
try the_rtl_has_no_simulator_part 1 'may not use sim/rtl/' rtl/new.sv '  slow_memory #(.N(1)) memory ();'
exit $status
