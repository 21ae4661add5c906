kernel void reverse(global int *data) {
    local int tile[8];
    int i = get_local_id(0);
    tile[i] = data[i];
#ifndef FORGET
    barrier(CLK_LOCAL_MEM_FENCE);
#endif
    data[i] = tile[7 - i];
}
