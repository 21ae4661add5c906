/* The transport to a board on any serial port. */
#include "heddle_hw.h"
#include "host/backend/link/transport.h"
#include "host/base/clock.h"
#include "host/base/numbers.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/serial.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/ioctl.h>
#include <termios.h>
#include <unistd.h>

enum {
    TIMEOUT_MS = 40,
    STUCK_MS = 1500,
    /* tcdrain may return while an adapter still holds the bytes. */
    ADAPTER_DELAY_US = 20000,
};

/* termios has a constant for each rate, so these follow hw/machine.ini by hand. */
_Static_assert(HD_UART_FAST == 3000000 && HD_UART_SLOW == 500000 && HD_UART_CHOOSE_FAST == 115200 &&
                   HD_UART_CHOOSE_SLOW == 19200,
               "speed_of knows every rate");

struct serial {
    struct hd_transport transport;
    int descriptor;
    pid_t owner;
};

static speed_t speed_of(uint32_t baud) {
    return baud == HD_UART_FAST          ? B3000000
           : baud == HD_UART_SLOW        ? B500000
           : baud == HD_UART_CHOOSE_FAST ? B115200
                                         : B19200;
}

static bool explain(int problem, struct hd_error *error) {
    if (problem == EIO || problem == ENODEV || problem == ENXIO)
        return HD_ERROR(error, "the board was unplugged");
    return HD_ERROR(error, "the serial port failed: %s", strerror(problem));
}

static bool await(const struct serial *serial, short event, int ms, bool *ready,
                  struct hd_error *error) {
    if (serial->owner != getpid())
        return HD_ERROR(error, HD_FORKED_MESSAGE);
    struct pollfd port = {serial->descriptor, event, 0};
    /* An application's timer may interrupt every call. */
    for (uint64_t end = hd_whole_ms() + ms; poll(&port, 1, ms) < 0;
         ms = (int)(end - hd_min(end, hd_whole_ms())))
        if (errno != EINTR)
            return explain(errno, error);
    *ready = port.revents & event;
    return !(port.revents & (POLLERR | POLLHUP | POLLNVAL)) || explain(EIO, error);
}

static bool send_bytes(struct hd_transport *transport, const uint8_t *bytes, size_t size,
                       struct hd_error *error) {
    const struct serial *serial = (struct serial *)transport;
    for (size_t done = 0; done < size;) {
        bool ready;
        if (!await(serial, POLLOUT, STUCK_MS, &ready, error))
            return false;
        if (!ready)
            return HD_ERROR(error, "the serial port has stopped sending");
        ssize_t count = write(serial->descriptor, bytes + done, size - done);
        if (count < 0 && errno != EAGAIN && errno != EINTR)
            return explain(errno, error);
        done += count < 0 ? 0 : (size_t)count;
    }
    return true;
}

static bool receive_bytes(struct hd_transport *transport, uint8_t *bytes, size_t capacity,
                          size_t *size, struct hd_error *error) {
    const struct serial *serial = (struct serial *)transport;
    bool ready;
    double start = hd_now_ms();
    if (!await(serial, POLLIN, TIMEOUT_MS, &ready, error))
        return false;
    transport->waited_ms += hd_now_ms() - start;
    ssize_t count = ready ? read(serial->descriptor, bytes, capacity) : 0;
    *size = count < 0 ? 0 : (size_t)count;
    return count >= 0 || errno == EAGAIN || errno == EINTR || explain(errno, error);
}

/* A port that lacks the fast rate keeps another, and the link then falls back by itself. */
static bool set_baud(struct hd_transport *transport, uint32_t baud, struct hd_error *error) {
    const struct serial *serial = (struct serial *)transport;
    struct termios settings;
    tcdrain(serial->descriptor);
    usleep(ADAPTER_DELAY_US);
    if (tcgetattr(serial->descriptor, &settings) != 0)
        return explain(errno, error);
    cfmakeraw(&settings);
    settings.c_iflag &= ~(tcflag_t)(IXOFF | INPCK);
    settings.c_cflag = (settings.c_cflag & ~(tcflag_t)(CSTOPB | CRTSCTS)) | CLOCAL | CREAD;
    cfsetspeed(&settings, speed_of(baud));
    return tcsetattr(serial->descriptor, TCSANOW, &settings) == 0 ||
           (errno == EINVAL && baud == HD_UART_FAST) || explain(errno, error);
}

static void close_serial(struct hd_transport *transport) {
    close(((struct serial *)transport)->descriptor);
    free(transport);
}

/* On an FTDI adapter, this sets the latency timer to 1 ms. Others may refuse, and are only slower.
 */
static void ask_for_low_latency(int descriptor) {
    struct serial_struct settings;
    if (ioctl(descriptor, TIOCGSERIAL, &settings) == 0) {
        settings.flags |= ASYNC_LOW_LATENCY;
        ioctl(descriptor, TIOCSSERIAL, &settings);
    }
}

static bool refuse(const char *path, int problem, struct hd_error *error) {
    if (problem == ENOENT || problem == ENODEV || problem == ENXIO)
        return HD_ERROR(error,
                        "absent: there is no port %s\n"
                        "  Plug the board in. /dev/serial/by-id lists the ports on USB.",
                        path);
    if (problem == EACCES || problem == EPERM)
        return HD_ERROR(error,
                        "forbidden: this user may not open %s\n"
                        "  Join the port's group, which is usually dialout, and log in again.",
                        path);
    if (problem == EBUSY || problem == EWOULDBLOCK)
        return HD_ERROR(error,
                        "busy: another program has the port\n  Let it end. `fuser -v %s` names it.",
                        path);
    return HD_ERROR(error, "%s is not a serial port: %s", path, strerror(problem));
}

static int open_port(const char *path) {
    return open(path, O_RDWR | O_NOCTTY | O_NONBLOCK | O_CLOEXEC);
}

static bool lock_port(int descriptor) {
    for (int tries = 1; flock(descriptor, LOCK_EX | LOCK_NB) != 0; tries++) {
        if (tries == HD_BUSY_TRIES)
            return false;
        usleep(HD_BUSY_PAUSE_US);
    }
    return true;
}

bool hd_serial_is_free(const char *path, struct hd_error *error) {
    int descriptor = open_port(path);
    bool busy = descriptor < 0 ? errno == EBUSY : !lock_port(descriptor) && errno == EWOULDBLOCK;
    if (descriptor >= 0)
        close(descriptor);
    return !busy || refuse(path, EBUSY, error);
}

static bool take_port(int descriptor) {
    if (descriptor < 0 || !isatty(descriptor) || !lock_port(descriptor))
        return false;
    ask_for_low_latency(descriptor);
    return tcflush(descriptor, TCIOFLUSH) == 0;
}

struct hd_transport *hd_serial_open(const char *path, struct hd_error *error) {
    int descriptor = open_port(path);
    struct serial *serial = NULL;
    if (!take_port(descriptor))
        refuse(path, errno, error);
    else if (!(serial = malloc(sizeof *serial)))
        (void)HD_NO_MEMORY(error);
    if (!serial) {
        if (descriptor >= 0)
            close(descriptor);
        return NULL;
    }
    *serial = (struct serial){
        {send_bytes, receive_bytes, close_serial, .set_baud = set_baud}, descriptor, getpid()};
    return &serial->transport;
}
