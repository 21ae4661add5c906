# Small kernels that each show one unit of the core at work. The pages of docs/hardware trace them.

# The scheduler and the issue queue: integer instructions, then a float one.
.kernel queue
.argument out, global
queue:
    lid.x   r0, c3
    itof    r1, r0
    addi    r0, r0, 1
    exit

# The coalescer: work-item i loads in[i * stride + first].
.kernel gather
.argument in, global
.argument stride, value
.argument first, value
gather:
    lid.x   r0, 0
    mul     r0, r0, c23
    add     r0, r0, c24
    ldx     r1, [c22 + r0 * 4]
    exit

# The bank network: work-item i loads word i * stride of local memory.
.kernel banks
.argument stride, value
.local_bytes 2048
.literal c23, 0x40000000
banks:
    lid.x   r0, 0
    mul     r0, r0, c22
    ldx     r1, [c23 + r0 * 4]
    exit

# A barrier, which the work-items from 4 up reach two instructions later than the others.
.kernel meet
.argument out, global
meet:
    lid.x   r0, 0
    blt     r0, 4, wait
    addi    r0, r0, 1
    addi    r0, r0, 1
wait:
    bar
    exit
