// Each work-item walks through the rows of a table. What it finds depends on what it found four
// steps before. The check takes the range from the next two lines.
// global: 512
// local: 16
#define STEPS 128
#define ROWS 2048

kernel void walk(global uint *out, global const uint *table) {
    local uint found[STEPS][16];
    uint id = get_global_id(0), lane = id % 16, row = id / 16 * 64;
    for (uint step = 0; step < STEPS; step++) {
        row = (row * 5 + 1) % ROWS;
        found[step][lane] = table[row * 16 + lane] + (step < 4 ? 0 : found[step - 4][lane] * 3);
    }
    out[id] = found[STEPS - 1][lane] ^ found[STEPS - 2][lane];
}
