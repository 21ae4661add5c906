// Each group sorts a list of 2 * GROUP numbers with Batcher's bitonic network.
kernel void sort(global uint *lists) {
    local uint list[2 * GROUP];
    uint id = get_local_id(0);
    lists += get_group_id(0) * 2 * GROUP;
    list[id] = lists[id];
    list[id + GROUP] = lists[id + GROUP];

    for (uint size = 2; size <= 2 * GROUP; size *= 2) {
        bool descends = id & size / 2;
        for (uint stride = size / 2; stride > 0; stride /= 2) {
            uint i = 2 * id - (id & (stride - 1));
            barrier(CLK_LOCAL_MEM_FENCE);
            uint a = list[i], b = list[i + stride];
            if ((a > b) != descends) {
                list[i] = b;
                list[i + stride] = a;
            }
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    lists[id] = list[id];
    lists[id + GROUP] = list[id + GROUP];
}
