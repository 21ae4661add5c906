// Hashes each key 64 times, and counts the hashes by their top bits.
kernel void tally(global uint *out, global const uint *in) {
    uint x = in[get_global_id(0)];
    for (uint round = 0; round < 64; round++)
        x = (x ^ x >> 15) * 0x2c1b3c6du + round;
    atomic_inc(&out[x >> 28]);
}
