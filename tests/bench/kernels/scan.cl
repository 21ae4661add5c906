// A chained scan in one pass. A group draws a chunk, and each work-item adds up a run of it. The
// group scans the runs, and waits for the sum of the chunks before its own.
#define RUN 8
#define CHUNK (GROUP * RUN)
#define PADDED(i) ((i) + (i) / 16)

enum { DRAWN, SUMMED, TOTAL };

kernel void scan(global const uint *in, global uint *out, volatile global uint *chain) {
    local uint words[PADDED(CHUNK)], runs[2][GROUP], chunk, carry;
    uint id = get_local_id(0);
    if (id == 0)
        chunk = atomic_inc(&chain[DRAWN]);
    barrier(CLK_LOCAL_MEM_FENCE);
    uint start = chunk * CHUNK + id;
    for (uint i = 0; i < RUN; i++)
        words[PADDED(id) + i * PADDED(GROUP)] = in[start + i * GROUP];
    barrier(CLK_LOCAL_MEM_FENCE);

    local uint *run = words + PADDED(id * RUN);
    uint partial[RUN], sum = 0;
    for (uint i = 0; i < RUN; i++)
        partial[i] = sum += run[i];
    for (uint step = 1, side = 0; step < GROUP; step *= 2, side ^= 1) {
        runs[side][id] = sum;
        barrier(CLK_LOCAL_MEM_FENCE);
        if (id >= step)
            sum += runs[side][id - step];
    }

    if (id == GROUP - 1) {
        // Between groups, any access but an atomic one is a race.
        while (atomic_or(&chain[SUMMED], 0) != chunk) {}
        carry = atomic_add(&chain[TOTAL], sum);
        mem_fence(CLK_GLOBAL_MEM_FENCE);
        atomic_inc(&chain[SUMMED]);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint i = 0; i < RUN; i++)
        run[i] = carry + sum - partial[RUN - 1] + partial[i];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint i = 0; i < RUN; i++)
        out[start + i * GROUP] = words[PADDED(id) + i * PADDED(GROUP)];
}

// Without a cache, local memory is no faster than global. So each work-item of one group reads its
// run twice: to add it up, and to write its sums.
kernel void scan_uncached(global const uint *in, global uint *out, uint n) {
    local uint runs[GROUP];
    uint id = get_local_id(0), length = n / GROUP, sum = 0;
    global const uint *first = in + id * length, *end = first + length;
    for (global const uint *word = first; word < end; word += 16)
        for (uint i = 0; i < 16; i++)
            sum += word[i];
    runs[id] = sum;
    barrier(CLK_LOCAL_MEM_FENCE);
    sum = 0;
    for (uint before = 0; before < id; before++)
        sum += runs[before];
    out += id * length;
    for (global const uint *word = first; word < end; word += 16, out += 16)
        for (uint i = 0; i < 16; i++)
            out[i] = sum += word[i];
}
