// A kernel that reads what is not its own reads the first half of the buffer and writes the second.
#define HALF_WORDS 512

kernel void narrow_loads(global uint *data, uint stride) {
    uint id = get_global_id(0), at = id * stride + 1;
    data[HALF_WORDS + id] = ((global char *)data)[at] + 3 * ((global uchar *)data)[at + 1] +
                            5 * ((global short *)data)[at] + 7 * ((global ushort *)data)[at + 1];
}

kernel void byte_stores(global uchar *bytes, uint stride) {
    uint id = get_global_id(0);
    bytes[id * stride + 3] = id;
}

kernel void half_word_stores(global ushort *halves, uint stride) {
    uint id = get_global_id(0);
    halves[id * stride + 1] = ~id;
}

kernel void shifted_copy(global uint *data, uint shift) {
    uint id = get_global_id(0);
    data[HALF_WORDS + id + shift * 5 % 16] = data[id + shift] + data[id];
}

kernel void gather(global uint *data, uint span) {
    uint id = get_global_id(0);
    data[HALF_WORDS + (id * 37 + 11) % HALF_WORDS] = data[data[id] % span];
}

kernel void unaligned_vectors(global uint *data, uint shift) {
    uint id = get_global_id(0);
    vstore3(vload3(id, data + shift).zxy, id, data + HALF_WORDS + 1);
}

kernel void same_word(global uint *data, uint n) {
    data[get_group_id(0)] = n + get_local_id(0);
}

// Work-items `stride` words apart use one set of the cache, and so evict each other's dirty lines.
kernel void one_set(global uint *data, uint stride) {
    uint id = get_global_id(0);
    volatile global uint *own = data + id % 12 * stride + id / 12;
    *own += id;
    *own *= 3;
}

// Each warp writes whole lines of one set, reads them back, and changes a part of each.
kernel void lines_of_one_set(global uint *data, uint stride) {
    uint id = get_global_id(0);
    volatile global uint *own = data + id / 16 * stride + id % 16;
    *own = id;
    if (*own % 3 == 0)
        *own = ~*own;
}

// Arithmetic between the stores lets the cache write lines back while they still change.
kernel void rewrite(global uint *data, uint pause) {
    uint id = get_global_id(0), x = id;
    for (uint round = 0; round < 24; round++) {
        for (uint i = 0; i < (pause + round) % 7; i++)
            x = x * 5 + i;
        global uint *own = data + round % 6 * 160 + id;
        if (round < 6)
            *own = x;
        else if (round % 2)
            atomic_add(own, x);
        else
            atomic_xor(own, x);
    }
}
