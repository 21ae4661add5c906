/* One generation of Conway's game on a torus. */
__kernel void life(__global const uchar *cells, __global uchar *next, int width, int height) {
    int i = get_global_id(0);
    int x = i % width, y = i / width;
    int neighbours = 0;
    for (int dy = -1; dy <= 1; dy++)
        for (int dx = -1; dx <= 1; dx++)
            if (dx != 0 || dy != 0)
                neighbours += cells[(y + dy + height) % height * width + (x + dx + width) % width];
    next[i] = neighbours == 3 || (neighbours == 2 && cells[i]);
}
