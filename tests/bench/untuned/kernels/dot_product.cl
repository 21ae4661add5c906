/* Each group sums its products in a tree. The host adds the groups' sums. */
__kernel void dot_product(__global const float *a, __global const float *b, __global float *sums,
                          __local float *scratch, int count) {
    int i = get_global_id(0), me = get_local_id(0);
    scratch[me] = i < count ? a[i] * b[i] : 0.0f;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int stride = get_local_size(0) / 2; stride > 0; stride /= 2) {
        if (me < stride)
            scratch[me] += scratch[me + stride];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (me == 0)
        sums[get_group_id(0)] = scratch[0];
}
