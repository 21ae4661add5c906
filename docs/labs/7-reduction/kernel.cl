// out[0] becomes the largest of the N scores, and out[1] the number of odd ones. Both start as 0.
// The check takes the range from the next two lines.
// global: 16384
// local: 64
#define N 16384

uint score(uint x) {
    return x * 2654435761u >> 8;
}

kernel void survey(global uint *out, global const uint *in) {
    uint mine = score(in[get_global_id(0)]);
    atomic_max(&out[0], mine);
    atomic_add(&out[1], mine & 1);
}
