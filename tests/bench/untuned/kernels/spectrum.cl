/* The magnitudes of a discrete Fourier transform, straight from its definition. */
__kernel void spectrum(__global const float *signal, __global float *magnitude, int length) {
    int k = get_global_id(0);
    float re = 0.0f, im = 0.0f;
    for (int t = 0; t < length; t++) {
        float angle = 2.0f * M_PI_F * k * t / length;
        re += signal[t] * cos(angle);
        im -= signal[t] * sin(angle);
    }
    magnitude[k] = hypot(re, im);
}
