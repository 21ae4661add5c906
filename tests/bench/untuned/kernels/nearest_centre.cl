/* The assignment step of k-means. */
__kernel void nearest_centre(__global const float *points, __global const float *centres,
                             __global int *labels, int clusters, int features) {
    int i = get_global_id(0);
    float best = FLT_MAX;
    int label = 0;
    for (int c = 0; c < clusters; c++) {
        float distance = 0.0f;
        for (int f = 0; f < features; f++) {
            float difference = points[i * features + f] - centres[c * features + f];
            distance += difference * difference;
        }
        if (distance < best) {
            best = distance;
            label = c;
        }
    }
    labels[i] = label;
}
