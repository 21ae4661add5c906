# Each warp runs three branches in each turn. Its two lanes agree on the first and the last.
.kernel splits
.argument out, global
.argument turns, value
splits:
    lid.x   r0, c3
    andi    r1, r0, 1
    mov     r2, c23
again:
    bne     r2, 0, agreed
    addi    r0, r0, 1
agreed:
    beq     r1, 0, joined
    addi    r1, r1, 0
joined:
    addi    r2, r2, -1
    bne     r2, 0, again
    stx     [c22 + r0 * 4], r0
    exit
