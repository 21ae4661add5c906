/* One step of heat diffusion on a plate whose edges keep their temperature. */
__kernel void heat(__global const float *now, __global float *next, int rows, int columns,
                   float alpha) {
    int i = get_global_id(0), j = get_global_id(1);
    int at = i * columns + j;
    if (i == 0 || j == 0 || i == rows - 1 || j == columns - 1)
        next[at] = now[at];
    else
        next[at] = now[at] + alpha * (now[at - columns] + now[at + columns] + now[at - 1] +
                                      now[at + 1] - 4.0f * now[at]);
}
