#pragma OPENCL FP_CONTRACT OFF

// Operands and results of work-item i are n words apart.
kernel void arithmetic(global float *data, uint n) {
    data += get_global_id(0);
    float a = data[0], b = data[n], c = data[2 * n];
    data[0] = a + b;
    data[n] = a - b;
    data[2 * n] = a * b;
    data[3 * n] = fma(a, b, c);
    data[4 * n] = as_float((a < b) | (a <= b) << 1 | (a == b) << 2 | (a != b) << 3 |
                           !(a > b) << 4 | !(a >= b) << 5);
}

kernel void conversions(global uint *data, uint n) {
    data += get_global_id(0);
    uint bits = data[0];
    data[0] = convert_int_sat(as_float(bits));
    data[n] = convert_uint_sat(as_float(bits));
    data[2 * n] = as_uint((float)(int)bits);
    data[3 * n] = as_uint((float)bits);
}

// The compiler sees these operands, and must fold them as the device would compute them.
kernel void folded(global float *data, uint n) {
    float tiny = 0x1p-126f, denormal = 0x1p-130f;
    data[0] = tiny * 0.5f;
    data[1] = -tiny * 0.5f;
    data[2] = denormal * 0x1p20f;
    data[3] = 0x1.8p-126f - tiny;
    data[4] = denormal == 0;
}
