/* Moves particles under gravity and drag, and bounces them off the floor. */
typedef struct {
    float x, y, z;
    float vx, vy, vz;
    float mass;
} Particle;

__kernel void particles(__global Particle *all, float dt, float drag) {
    Particle p = all[get_global_id(0)];
    float slowing = drag * sqrt(p.vx * p.vx + p.vy * p.vy + p.vz * p.vz) / p.mass;
    p.vx -= slowing * p.vx * dt;
    p.vy -= (slowing * p.vy + 9.81f) * dt;
    p.vz -= slowing * p.vz * dt;
    p.x += p.vx * dt;
    p.y += p.vy * dt;
    p.z += p.vz * dt;
    if (p.y < 0.0f) {
        p.y = -p.y;
        p.vy *= -0.8f;
    }
    all[get_global_id(0)] = p;
}
