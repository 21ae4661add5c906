#include "host/driver/memory/reservation.h"

#include "host/driver/memory/buffer_object.h"

#include <pthread.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t one_ended = PTHREAD_COND_INITIALIZER;
static struct hd_reservation *reservations; /* Oldest first */

/* A forked child has none of the threads that made them. */
static void forget_reservations(void) {
    pthread_mutex_init(&lock, NULL);
    pthread_cond_init(&one_ended, NULL);
    reservations = NULL;
}

__attribute__((constructor)) static void watch_forks(void) {
    pthread_atfork(NULL, NULL, forget_reservations);
}

/* Either may be NULL. */
static bool needs(const struct hd_reservation *reservation, const struct hd_device *device,
                  const struct hd_buffer_object *bo) {
    for (size_t i = 0; i < reservation->bo_count; i++) {
        const struct hd_buffer_object *own = reservation->bos[i];
        if (own && (own == bo || (device && own->home == device)))
            return true;
    }
    return reservation->device == device;
}

/* A buffer object moves only to the host, or to the device of the command that has it. So a
 * reservation never comes to need more than it was granted. */
static bool compete(const struct hd_reservation *a, const struct hd_reservation *b) {
    for (size_t i = 0; i < a->bo_count; i++)
        if (a->bos[i] && needs(b, a->bos[i]->home, a->bos[i]))
            return true;
    return needs(b, a->device, NULL);
}

static bool must_wait(const struct hd_reservation *reservation) {
    bool is_older = true;
    for (const struct hd_reservation *other = reservations; other; other = other->next) {
        if (other == reservation)
            is_older = false;
        else if ((is_older || other->granted) && compete(reservation, other))
            return true;
    }
    return false;
}

static struct hd_reservation **place_of(const struct hd_reservation *reservation) {
    struct hd_reservation **place = &reservations;
    while (*place != reservation)
        place = &(*place)->next;
    return place;
}

void hd_reserve(struct hd_reservation *reservation) {
    reservation->next = NULL;
    reservation->granted = false;
    pthread_mutex_lock(&lock);
    *place_of(NULL) = reservation;
    while (must_wait(reservation))
        pthread_cond_wait(&one_ended, &lock);
    reservation->granted = true;
    pthread_mutex_unlock(&lock);
}

void hd_end_reservation(struct hd_reservation *reservation) {
    pthread_mutex_lock(&lock);
    *place_of(reservation) = reservation->next;
    pthread_cond_broadcast(&one_ended);
    pthread_mutex_unlock(&lock);
}
