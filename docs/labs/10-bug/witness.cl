// Make this fail in lock-step on the faulty core, with at most 12 instructions, and pass on yours.
// It is run with two work-items, and `out` starts as 0, 1, 2 and so on up to 7.
kernel void witness(global uint *out) {
    out[get_global_id(0)] += 1;
}
