/* Raises each number to a power, modulo a prime. */
__kernel void modular_power(__global const uint *bases, __global uint *powers, uint exponent,
                            uint modulus) {
    int i = get_global_id(0);
    ulong result = 1, base = bases[i] % modulus;
    for (uint e = exponent; e > 0; e >>= 1) {
        if (e & 1)
            result = result * base % modulus;
        base = base * base % modulus;
    }
    powers[i] = (uint)result;
}
