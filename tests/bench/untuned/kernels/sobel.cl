/* Finds the edges of a grey picture. */
int pixel(__global const uchar *in, int x, int y, int width, int height) {
    return in[clamp(y, 0, height - 1) * width + clamp(x, 0, width - 1)];
}

__kernel void sobel(__global const uchar *in, __global uchar *out, int width, int height) {
    int x = get_global_id(0), y = get_global_id(1);
    int p[3][3];
    for (int j = 0; j < 3; j++)
        for (int i = 0; i < 3; i++)
            p[j][i] = pixel(in, x + i - 1, y + j - 1, width, height);
    int gx = p[0][2] + 2 * p[1][2] + p[2][2] - p[0][0] - 2 * p[1][0] - p[2][0];
    int gy = p[2][0] + 2 * p[2][1] + p[2][2] - p[0][0] - 2 * p[0][1] - p[0][2];
    out[y * width + x] = (uchar)fmin(sqrt((float)(gx * gx + gy * gy)), 255.0f);
}
