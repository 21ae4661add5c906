#define OPERATIONS 13

// Applies every operation to its own word of `at`, and keeps the old values.
#define APPLY_ALL(space, at, x, old)                                                               \
    old[0] = atomic_add(at + 0, x);                                                                \
    old[1] = atomic_sub(at + 1, x);                                                                \
    old[2] = atomic_inc(at + 2);                                                                   \
    old[3] = atomic_dec(at + 3);                                                                   \
    old[4] = atomic_and(at + 4, ~(1u << x % 29));                                                  \
    old[5] = atomic_or(at + 5, 1u << x % 29);                                                      \
    old[6] = atomic_xor(at + 6, x);                                                                \
    old[7] = atomic_min(at + 7, x);                                                                \
    old[8] = atomic_max(at + 8, x);                                                                \
    old[9] = atomic_min((space int *)at + 9, (int)x);                                              \
    old[10] = atomic_max((space int *)at + 10, (int)x);                                            \
    old[11] = atomic_xchg(at + 11, x);                                                             \
    old[12] = atomic_cmpxchg(at + 12, 1000, x)

// `data` is `sets` sets of targets, then a record for each work-item that starts with its operand.
kernel void on_global(global uint *data, uint sets) {
    global uint *old = data + (sets + get_global_id(0)) * OPERATIONS;
    global uint *at = data + get_global_id(0) % sets * OPERATIONS;
    uint x = old[0];
    APPLY_ALL(global, at, x, old);
}

kernel void on_local(global uint *data, uint sets) {
    local uint targets[11 * OPERATIONS];
    uint id = get_local_id(0), size = get_local_size(0);
    global uint *old = data + (sets + id) * OPERATIONS;
    local uint *at = targets + id % sets * OPERATIONS;
    uint x = old[0];
    for (uint i = id; i < sets * OPERATIONS; i += size)
        targets[i] = data[i];
    barrier(CLK_LOCAL_MEM_FENCE);
    APPLY_ALL(local, at, x, old);
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint i = id; i < sets * OPERATIONS; i += size)
        data[i] = targets[i];
}

// Adds by compare-and-swap, so that lanes retry different numbers of times.
kernel void retry(volatile global uint *data, uint n) {
    uint seen = data[0], expected;
    do {
        expected = seen;
        seen = atomic_cmpxchg(data, expected, expected + n);
    } while (seen != expected);
}

// Neighbouring lanes add to the same word, the same bank or neither. Other accesses follow closely.
kernel void scatter(global uint *data, uint bins) {
    uint id = get_global_id(0);
    for (uint round = 1; round <= 3; round++) {
        atomic_add(data + id * id * round % bins, id + round);
        atomic_xor(data + bins + id % 5, id << round);
        ((volatile global uint *)data)[bins + 5 + id] += round;
    }
}
