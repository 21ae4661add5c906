// Scrambles the even elements in one way, and the odd ones in another.
kernel void scramble(global uint *out, global const uint *in) {
    uint i = get_global_id(0);
    uint x = in[i];
    if (i % 2 == 0) {
        for (int round = 0; round < 48; round++)
            x = (x ^ x >> 7) * 2654435761u;
    } else {
        for (int round = 0; round < 48; round++)
            x = rotate(x, x) + (x >> 3);
    }
    out[i] = x;
}
