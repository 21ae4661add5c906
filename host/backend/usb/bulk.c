/* The transport to a board's FTDI bridge.
 *
 * The line has no flow control, and the chip's buffer fills in 2 ms. So enough reads are queued in
 * the kernel to take every reply that the link has asked for, however late the host looks. */
#include "heddle_hw.h"
#include "host/backend/link/transport.h"
#include "host/backend/usb/ftdi.h"
#include "host/base/clock.h"
#include "host/base/numbers.h"

#include <math.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum {
    /* A short packet ends a read: one for each reply, and at most one more each millisecond. */
    READS = 72,
    WRITES = 40,
    TRANSFER_BYTES = 1024,
    INPUT_BYTES = 1 << 16,
    TIMEOUT_MS = 32,
    POLL_MS = 100,
    DEAD_MS = 1000, /* Without any packet */
    AWAY_MS = 16,   /* Empty packets have used up many reads by then. */
    EXIT_SECONDS = 10,
};

struct transfer {
    struct usb *usb;
    struct libusb_transfer *libusb;
    bool pending;
    uint8_t bytes[TRANSFER_BYTES];
};

struct usb {
    struct hd_transport transport;
    struct usb *next;
    pthread_mutex_t lock; /* Keeps the exit handler out of a call. */
    pid_t owner;
    struct hd_ftdi ftdi;
    int failure; /* libusb's code */

    struct transfer transfers[READS + WRITES];
    size_t writes;      /* A running count */
    size_t recent_size; /* Bytes sent since the line was last known to be idle */
    uint32_t baud;

    uint8_t input[INPUT_BYTES];
    size_t input_taken, input_size;
    uint64_t ticks, completions; /* A tick is a packet that the latency timer sent. */
    double mute_ms, last_look_ms;
};

static pthread_mutex_t list_lock = PTHREAD_MUTEX_INITIALIZER;
static struct usb *open_ports;
static atomic_bool exiting;

/* ---- Transfers ---- */

static void fail(struct usb *usb, int code) {
    if (!usb->failure)
        usb->failure = code;
}

static void submit(struct transfer *transfer) {
    int code = transfer->usb->failure ?: libusb_submit_transfer(transfer->libusb);
    transfer->pending = code == LIBUSB_SUCCESS;
    fail(transfer->usb, code);
}

/* What does not fit is dropped, like what the chip drops, and the link asks again. */
static void take_packets(struct usb *usb, const uint8_t *bytes, size_t size) {
    usb->ticks += size == HD_FTDI_STATUS_BYTES ||
                  (size % usb->ftdi.packet_size && bytes[size - 1] != HD_LINK_FLAG);
    for (size_t at = 0; at + HD_FTDI_STATUS_BYTES < size; at += usb->ftdi.packet_size) {
        size_t count = hd_min(hd_min(size - at, usb->ftdi.packet_size) - HD_FTDI_STATUS_BYTES,
                              INPUT_BYTES - usb->input_size);
        memcpy(usb->input + usb->input_size, bytes + at + HD_FTDI_STATUS_BYTES, count);
        usb->input_size += count;
    }
}

static void LIBUSB_CALL complete(struct libusb_transfer *done) {
    struct transfer *transfer = done->user_data;
    struct usb *usb = transfer->usb;
    transfer->pending = false;
    usb->mute_ms = 0;
    usb->completions++;
    if (done->status != LIBUSB_TRANSFER_COMPLETED) {
        fail(usb,
             done->status == LIBUSB_TRANSFER_NO_DEVICE ? LIBUSB_ERROR_NO_DEVICE : LIBUSB_ERROR_IO);
    } else if (done->endpoint == usb->ftdi.in_endpoint) {
        take_packets(usb, done->buffer, (size_t)done->actual_length);
        submit(transfer);
    }
}

/* Returns false once the chip has said nothing for too long. Time that the process spent stopped
 * does not count. */
static bool handle_events(struct usb *usb, long limit_ms) {
    double start = hd_now_ms();
    int code = libusb_handle_events_timeout_completed(
        usb->ftdi.context, &(struct timeval){.tv_usec = limit_ms * 1000}, NULL);
    if (code != LIBUSB_ERROR_INTERRUPTED)
        fail(usb, code);
    usb->last_look_ms = hd_now_ms();
    double elapsed = usb->last_look_ms - start;
    usb->mute_ms += elapsed < POLL_MS ? elapsed : POLL_MS;
    return usb->mute_ms < DEAD_MS;
}

static bool is_working(struct usb *usb) {
    if (atomic_load(&exiting))
        fail(usb, LIBUSB_ERROR_INTERRUPTED);
    return !usb->failure;
}

static void work(struct usb *usb) {
    if (!handle_events(usb, POLL_MS))
        fail(usb, LIBUSB_ERROR_TIMEOUT);
}

/* Queues the reads again that ended while the host was away, before it asks for anything. libusb
 * takes only so many in a call. */
static void catch_up(struct usb *usb) {
    enum { FEW = 8 };
    bool behind = hd_now_ms() - usb->last_look_ms > AWAY_MS;
    for (int calls = 0; behind && calls < READS / FEW && is_working(usb); calls++) {
        uint64_t before = usb->completions;
        handle_events(usb, 0);
        behind = usb->completions - before >= FEW;
    }
}

/* The latency timer sends a packet each millisecond, which is a clock in the board's own time,
 * however slowly that is simulated. Packets may be left from before the call, so the host's clock
 * must agree. Returns the time that has passed. */
static double await_input(struct usb *usb, double limit_ms) {
    uint64_t first_tick = usb->ticks;
    double start = hd_now_ms(), waited = 0;
    while (is_working(usb) && usb->input_taken == usb->input_size && waited < limit_ms) {
        work(usb);
        waited = fmin((double)(usb->ticks - first_tick), hd_now_ms() - start);
    }
    return waited;
}

static void await_transfer(struct usb *usb, const struct transfer *transfer) {
    while (is_working(usb) && transfer->pending)
        work(usb);
}

static struct transfer *write_at(struct usb *usb, size_t position) {
    return &usb->transfers[READS + position % WRITES];
}

/* Waits until the chip's buffer must have emptied onto the line. */
static void await_idle_line(struct usb *usb) {
    if (!usb->recent_size)
        return;
    await_transfer(usb, write_at(usb, usb->writes - 1));
    uint64_t bits = 10 * hd_min(usb->recent_size, HD_FTDI_MAX_FIFO_BYTES);
    uint64_t ms = hd_divide_up(1000 * bits, usb->baud) + 1;
    /* The bound is for a line that never falls silent. */
    for (size_t rounds = 0; rounds < READS + ms; rounds++) {
        usb->input_taken = usb->input_size = 0;
        await_input(usb, (double)ms);
        if (!usb->input_size)
            break;
    }
    usb->recent_size = 0;
}

/* ---- The transport ---- */

static struct usb *enter(struct hd_transport *transport, struct hd_error *error) {
    struct usb *usb = (struct usb *)transport;
    if (usb->owner != getpid()) {
        hd_error_format(error, HD_FORKED_MESSAGE);
        return NULL;
    }
    pthread_mutex_lock(&usb->lock);
    return usb;
}

static bool leave(struct usb *usb, struct hd_error *error) {
    int failure = usb->failure;
    pthread_mutex_unlock(&usb->lock);
    error->quiet |= failure && atomic_load(&exiting);
    return !failure || hd_ftdi_explain(failure, error);
}

static bool send_bytes(struct hd_transport *transport, const uint8_t *bytes, size_t size,
                       struct hd_error *error) {
    struct usb *usb = enter(transport, error);
    if (!usb)
        return false;
    catch_up(usb);
    usb->recent_size += size;
    for (size_t done = 0; done < size; done += TRANSFER_BYTES) {
        struct transfer *transfer = write_at(usb, usb->writes++);
        await_transfer(usb, transfer);
        if (usb->failure)
            break;
        transfer->libusb->length = (int)hd_min(size - done, TRANSFER_BYTES);
        memcpy(transfer->bytes, bytes + done, (size_t)transfer->libusb->length);
        submit(transfer);
    }
    return leave(usb, error);
}

static bool receive_bytes(struct hd_transport *transport, uint8_t *bytes, size_t capacity,
                          size_t *size, struct hd_error *error) {
    struct usb *usb = enter(transport, error);
    if (!usb)
        return false;
    transport->waited_ms += await_input(usb, TIMEOUT_MS);
    *size = hd_min(capacity, usb->input_size - usb->input_taken);
    memcpy(bytes, usb->input + usb->input_taken, *size);
    usb->input_taken += *size;
    if (usb->input_taken == usb->input_size)
        usb->input_taken = usb->input_size = 0;
    return leave(usb, error);
}

static bool set_baud(struct hd_transport *transport, uint32_t baud, struct hd_error *error) {
    struct usb *usb = enter(transport, error);
    if (!usb)
        return false;
    await_idle_line(usb);
    usb->baud = baud;
    bool is_set = is_working(usb) && hd_ftdi_set_baud(&usb->ftdi, baud, error);
    return leave(usb, error) && is_set;
}

/* Returns false if libusb still holds a transfer, whose memory must then stay. */
static bool shut_down(struct usb *usb) {
    fail(usb, LIBUSB_ERROR_INTERRUPTED);
    for (size_t i = 0; i < HD_COUNT(usb->transfers); i++)
        if (usb->transfers[i].pending)
            libusb_cancel_transfer(usb->transfers[i].libusb);
    bool returned = true;
    usb->mute_ms = 0;
    for (size_t i = 0; i < HD_COUNT(usb->transfers); i++)
        while (returned && usb->transfers[i].pending)
            returned = handle_events(usb, POLL_MS);
    hd_ftdi_close(&usb->ftdi);
    for (size_t i = 0; i < HD_COUNT(usb->transfers); i++)
        usb->transfers[i].pending = false;
    return returned;
}

static void close_usb(struct hd_transport *transport) {
    struct usb *usb = (struct usb *)transport;
    if (usb->owner != getpid())
        return;
    pthread_mutex_lock(&list_lock);
    for (struct usb **place = &open_ports; *place; place = &(*place)->next)
        if (*place == usb) {
            *place = usb->next;
            break;
        }
    pthread_mutex_unlock(&list_lock);
    if (!shut_down(usb))
        return;
    for (size_t i = 0; i < HD_COUNT(usb->transfers); i++)
        libusb_free_transfer(usb->transfers[i].libusb);
    free(usb);
}

/* Linux frees a dead process's interface, but does not give it back to the serial driver. The
 * lock has a time limit because exit() may have been called from a signal handler that holds it. */
static void hand_ports_back(void) {
    struct timespec limit;
    clock_gettime(CLOCK_REALTIME, &limit);
    limit.tv_sec += EXIT_SECONDS;
    atomic_store(&exiting, true);
    if (pthread_mutex_timedlock(&list_lock, &limit) != 0)
        return;
    for (struct usb *usb = open_ports; usb; usb = usb->next)
        if (usb->owner == getpid() && pthread_mutex_timedlock(&usb->lock, &limit) == 0) {
            shut_down(usb);
            pthread_mutex_unlock(&usb->lock);
        }
    pthread_mutex_unlock(&list_lock);
}

static void watch_exit(void) {
    atexit(hand_ports_back);
}

static bool queue_reads(struct usb *usb, struct hd_error *error) {
    for (size_t i = 0; i < HD_COUNT(usb->transfers); i++) {
        struct transfer *transfer = &usb->transfers[i];
        transfer->usb = usb;
        if (!(transfer->libusb = libusb_alloc_transfer(0)))
            return HD_NO_MEMORY(error);
        libusb_fill_bulk_transfer(transfer->libusb, usb->ftdi.handle,
                                  i < READS ? usb->ftdi.in_endpoint : usb->ftdi.out_endpoint,
                                  transfer->bytes, TRANSFER_BYTES, complete, transfer, 0);
        if (i < READS)
            submit(transfer);
    }
    return !usb->failure || hd_ftdi_explain(usb->failure, error);
}

struct hd_transport *hd_usb_open(const struct hd_usb_device *device, struct hd_error *error) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    char tty[HD_USB_STRING_BYTES];
    if (hd_find_tty(device, tty) && !hd_serial_is_free(tty, error))
        return NULL;
    struct usb *usb = calloc(1, sizeof *usb);
    if (!usb) {
        (void)HD_NO_MEMORY(error);
        return NULL;
    }
    usb->transport =
        (struct hd_transport){send_bytes, receive_bytes, close_usb, .set_baud = set_baud};
    usb->owner = getpid();
    usb->last_look_ms = hd_now_ms();
    pthread_mutex_init(&usb->lock, NULL);
    if (!hd_ftdi_open(&usb->ftdi, device, error) || !queue_reads(usb, error)) {
        close_usb(&usb->transport);
        return NULL;
    }
    pthread_once(&once, watch_exit);
    pthread_mutex_lock(&list_lock);
    usb->next = open_ports;
    open_ports = usb;
    pthread_mutex_unlock(&list_lock);
    return &usb->transport;
}
