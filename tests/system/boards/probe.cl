/* One kernel for each part that synthesis could get wrong by itself. */

kernel void integer(global uint *out, global const uint *in) {
    uint i = get_global_id(0), a = in[i], b = in[i + 1];
    uint mixed = (a + b) ^ (a - b) ^ (a & ~b) ^ min(a, b) ^ max((int)a, (int)b) ^ clz(a >> i);
    for (uint n = 0; n < i % 3; n++)
        mixed = (mixed << (b & 31)) + ((int)mixed >> (a & 31)) + (char)b;
    out[i] = mixed;
}

kernel void multiply(global uint *out, global const uint *in) {
    uint i = get_global_id(0), a = in[i], b = in[i + 1];
    out[i] = a * b + in[i + 2];
    out[i + get_global_size(0)] = mul_hi(a, b) ^ rotate((uint)mul_hi((int)b, (int)a), 7u);
}

kernel void floats(global float *out, global const int *in) {
    uint i = get_global_id(0);
    float a = in[i], b = as_float(in[i + 1] & 0x81ffffff | 0x3e000000);
    out[i] = fma(a, b, (float)in[i + 2]);
    out[i + get_global_size(0)] = a < b ? (int)(b * 1000) : a + b;
}

kernel void local_memory(global uint *out, global const uint *in) {
    local uint words[16], sum;
    uint i = get_local_id(0);
    words[i] = in[i];
    if (i == 0)
        sum = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    atomic_add(&sum, words[i * 5 % 16] + ((local uchar *)words)[3 * i]);
    barrier(CLK_LOCAL_MEM_FENCE);
    out[i] = sum + ((local ushort *)words)[31 - i];
}

kernel void printing(global uint *out, global const uint *in) {
    uint i = get_global_id(0);
    if (i % 5 == 0)
        printf("item %u has %08x\n", i, in[i]);
}
