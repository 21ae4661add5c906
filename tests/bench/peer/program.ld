ENTRY(start)
SECTIONS {
    .text 0 : { *(.start) *(.text*) *(.rodata* .srodata* .data* .sdata*) }
    ASSERT(. < 0x4000, "the program runs into the stack")
}
