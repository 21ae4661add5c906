// In each of these, one work-item goes wrong while the others are in full flight.
#define CULPRIT (get_global_id(0) == 5)

kernel void store_at(global uint *data, uint address) {
    global uint *at = CULPRIT ? (global uint *)(size_t)address : data + get_global_id(0);
    *at += 1;
}

kernel void shifted_load(global uint *data, uint bytes) {
    global uchar *at = (global uchar *)(data + get_global_id(0)) + (CULPRIT ? bytes : 0);
    data[get_global_id(0)] = *(global uint *)at + 1;
}

kernel void skip_barrier(global uint *data, uint n) {
    if (CULPRIT && n)
        return;
    barrier(CLK_GLOBAL_MEM_FENCE);
    data[get_global_id(0)] += 1;
}
