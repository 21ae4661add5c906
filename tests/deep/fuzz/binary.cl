/* Its binary is the seed of binary.c: small, with something in every table. */
constant char *constant names[] = {"a", "b"};
kernel void k(global float *p, local int *q, long16 far, long16 further, int4 v) {
    printf("%s %v4hld\n", names[*q], v);
    *p = 0.123f * further.s1;
}
