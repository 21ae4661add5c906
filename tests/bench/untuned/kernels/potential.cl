/* The electrostatic potential of a molecule on a plane. */
typedef struct {
    float x, y, z, charge;
} Atom;

__kernel void potential(__global const Atom *atoms, __global float *grid, int count,
                        float spacing) {
    int column = get_global_id(0), row = get_global_id(1);
    float sum = 0.0f;
    for (int a = 0; a < count; a++) {
        float dx = column * spacing - atoms[a].x;
        float dy = row * spacing - atoms[a].y;
        float dz = atoms[a].z;
        sum += atoms[a].charge / sqrt(dx * dx + dy * dy + dz * dz);
    }
    grid[row * get_global_size(0) + column] = sum;
}
