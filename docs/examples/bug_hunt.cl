// Each work-item should give the sum of its number and its right neighbour's, or its own number at
// the end of the group. There are two bugs; docs/guide/first-steps.md hunts them.
kernel void pairs(global int *data) {
    local int tile[16];
    int i = get_local_id(0);
    tile[i] = data[i];
#ifdef WAIT
    barrier(CLK_LOCAL_MEM_FENCE);
#endif
#ifdef LAST
    if (i < 15)
#endif
        data[i] = tile[i] + tile[i + 1];
}
