# out[i] = in[i] in even work-items, and 0 in odd ones. docs/hardware/tour.md follows it through the core.
.kernel tour
.argument out, global
.argument in, global
tour:
    lid.x   r0, c3
    andi    r1, r0, 1
    bne     r1, 0, odd
    ldx     r2, [c23 + r0 * 4]
    jmp     join
odd:
    li      r2, 0
join:
    stx     [c22 + r0 * 4], r2
    exit
