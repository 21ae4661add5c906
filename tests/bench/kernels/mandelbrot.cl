kernel void mandelbrot(global uint *steps, uint width, uint height, uint limit) {
    uint column = get_global_id(0), row = get_global_id(1), step = 0;
    float real = column * (3.0f / width) - 2, imaginary = row * (2.0f / height) - 1, x = 0, y = 0;
    for (; step < limit; step++) {
        float yy = y * y;
        if (x * x + yy > 4)
            break;
        y = (x + x) * y + imaginary;
        x = x * x + (real - yy);
    }
    steps[row * width + column] = step;
}
