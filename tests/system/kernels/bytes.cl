#if !defined(cl_khr_integer_dot_product) || !defined(__opencl_c_integer_dot_product_input_4x8bit)
#error the dot product is not advertised
#endif

// Each work-item has a row of n words. It reads the first four, and writes the others.
kernel void built_in(global uint *data, uint n) {
    global uint *row = data + get_global_id(0) * n;
    uint a = row[0], b = row[1], c = row[2] | 0xfffe0000;
    row[4] = dot(as_uchar4(a), as_uchar4(b));
    row[5] = dot(as_uchar4(a), as_char4(b));
    row[6] = dot(((global char4 *)row)[0], ((global uchar4 *)row)[1]);
    row[7] = dot_4x8packed_ss_int(a, b) + row[2];
    row[8] = dot_acc_sat_4x8packed_uu_uint(a, b, c);
    row[9] = dot_acc_sat(as_char4(a), as_char4(b), (int)(c >> 1));
}

kernel void written_out(global uint *data, uint n) {
    global uint *row = data + get_global_id(0) * n;
    global char *s = (global char *)row;
    global uchar *u = (global uchar *)row;
    int along = 0, mixed = 0, total = 0;
    for (uint k = 0; k < n / 2; k++) {
        along += s[k] * s[k + 8];
        mixed += u[k + 4] * s[k];
        total += u[k];
    }
    uint a = row[0], b = row[1];
    uchar4 x = as_uchar4(a), y = as_uchar4(b);
    char4 z = as_char4(b);
    row[4] = along, row[5] = mixed, row[6] = total;
    row[7] = 77 * x.x + 150 * x.y + 29 * x.z + 1000 * x.w;
    row[8] = z.x - 128 * z.y + 127 * z.w;
    row[9] = 255 * x.x - 3 * x.y;
    row[10] = x.x * z.x + x.z * z.z + x.y * z.w;
    row[11] = (short)(x.x * y.x) + (short)(x.y * y.y) + (ushort)(z.z * x.z) + (ushort)(z.w * x.w);
    row[12] = as_uint(x.y * (1.0f / 255)) ^ as_uint((a & 0xff0000) * 0.3f) >> 1;
    row[13] = as_uint(x.w * -0.7f);
    ulong wide = upsample(a, b);
    wide ^= wide >> 12;
    wide ^= wide << 25;
    row[14] = (uint)wide ^ rotate(a, b) ^ a >> (b & 31);
    row[15] = (uint)(wide >> 32) ^ b << (a & 31);
}
