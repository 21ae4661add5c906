#include "tests/system/kernels/portable.h"

static NOINLINE uint word_or(global const uint *maybe, uint otherwise) {
    return maybe ? *maybe : otherwise;
}

kernel void optional(global uint *out, global const uint *a, constant uint *b,
                     global const uint *c) {
    global const uint *volatile kept = c;
    out[0] = word_or(a, 10);
    out[1] = b != 0 ? *b : 20;
    out[2] = word_or(kept, 30);
    out[3] = ((size_t)a == 0) + 2 * ((size_t)b == 0) + 4 * !c;
}

kernel void optional_after_many(global uint *out, uint16 a, uint16 b, uint16 c, uint16 d, uint16 e,
                                uint16 f, uint16 g, uint16 h, global const uint *maybe) {
    out[0] = word_or(maybe, 10);
    out[1] = a.s0 + b.s1 + c.s2 + d.s3 + e.s4 + f.s5 + g.s6 + h.sf;
}

static NOINLINE uint local_or(local uint *maybe) {
    return maybe ? *maybe : 1;
}

static NOINLINE uint private_or(uint *maybe) {
    return maybe ? *maybe : 2;
}

kernel void first_bytes(global uint *out, uint n) {
    local uint shared;
    uint own = n + 1;
    shared = n;
    out[0] = local_or(&shared);
    out[1] = local_or(0);
    out[2] = private_or(&own);
    out[3] = private_or(0);
}

typedef struct {
    char tag;
    long wide;
    short narrow[3];
} parcel;

kernel void by_value(global long *out, char a, ulong b, short c, uchar3 d, parcel e, float f) {
    out[0] = a;
    out[1] = b;
    out[2] = c;
    out[3] = d.x + 1000 * d.z;
    e.narrow[get_global_id(0)] += e.tag;
    out[4] = e.wide + e.narrow[0] + e.narrow[2];
    out[5] = as_int(f);
}
