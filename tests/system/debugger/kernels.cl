// The tests name these lines by number.
int fetch(global const int *table, int index) {
    return table[index];
}

void put(global int *out, int index, int value) {
    out[index] = value;
}

void spread(global int *out, int id, int stride) {
    int slot = id * stride;
    put(out, slot, id);
}

kernel void overrun(global int *out, int stride) {
    int id = get_global_id(0);
    spread(out, id, id == 5 ? stride : 1);
}

enum shade { DARK, LIGHT = 7 };
typedef struct {
    float4 position;
    short marks[2][3];
    enum shade shade;
    long weight;
} particle;
constant int primes[] = {2, 3, 5, 7};

kernel void types(global int *out, float scale) {
    local int tile[8];
    int id = get_global_id(0), total = 0;
    particle p = {(float4)(id, 0.1f, -2, scale), {{1, 2, 3}, {4, 5, -id}}, LIGHT, 1L << 40};
    particle *q = &p;
    tile[get_local_id(0)] = id * id;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int i = 0; i < 4; i++)
        total += primes[i] * fetch(out, id);
    out[id] = total + q->marks[1][2] + tile[7 - get_local_id(0)];
}

kernel void race(global int *out) {
    int id = get_global_id(0);
    out[id / 8] = id;
}

kernel void spin(global volatile int *flag) {
    int turns = 0;
    while (!*flag)
        turns++;
}
