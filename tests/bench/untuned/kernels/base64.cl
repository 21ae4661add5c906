/* Encodes three bytes as four letters. */
__constant char alphabet[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

__kernel void base64(__global const uchar *data, __global char *text) {
    size_t i = get_global_id(0);
    uint bits = data[3 * i] << 16 | data[3 * i + 1] << 8 | data[3 * i + 2];
    for (int n = 0; n < 4; n++)
        text[4 * i + n] = alphabet[bits >> (18 - 6 * n) & 63];
}
