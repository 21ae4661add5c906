#include "sim/usb/usbfs.h"

#include "sim/usb/clock.h"

#include <errno.h>
#include <stddef.h>
#include <string.h>

static const char serial_driver[] = "ftdi_sio";

struct file {
    struct hd_usbfs *device;
    GQueue finished;
    bool just_reaped;
};

/* ---- Interfaces ---- */

static int claim(struct file *file, unsigned port) {
    const void **owners = file->device->owners;
    if (port >= file->device->bus.chip.product.ports)
        return -ENOENT;
    if (owners[port] && owners[port] != file)
        return -EBUSY;
    owners[port] = file;
    return 0;
}

static int release(struct file *file, unsigned port) {
    if (port >= HD_MAX_PORTS || file->device->owners[port] != file)
        return -EINVAL;
    file->device->owners[port] = NULL;
    return 0;
}

/* libusb asks only to displace drivers other than usbfs. */
static int disconnect_and_claim(struct file *file, unsigned port) {
    if (port < HD_MAX_PORTS && file->device->owners[port] == serial_driver)
        file->device->owners[port] = NULL;
    return claim(file, port);
}

static int get_driver(struct hd_usbfs *device, struct usbdevfs_getdriver *request) {
    const void *owner = request->interface < HD_MAX_PORTS ? device->owners[request->interface] : 0;
    g_strlcpy(request->driver, owner == serial_driver ? serial_driver : "usbfs",
              sizeof request->driver);
    return owner ? 0 : -ENODATA;
}

static int move_driver(struct hd_usbfs *device, const struct usbdevfs_ioctl *request) {
    if ((unsigned)request->ifno >= device->bus.chip.product.ports)
        return -EINVAL;
    const void **owner = &device->owners[request->ifno];
    bool connects = request->ioctl_code == USBDEVFS_CONNECT;
    if (connects == (*owner != NULL))
        return connects ? -EBUSY : -ENODATA;
    *owner = connects ? serial_driver : NULL;
    return connects;
}

/* ---- Transfers ---- */

static void free_transfer(void *transfer) {
    g_object_unref(((struct hd_transfer *)transfer)->owner_data);
    g_free(transfer);
}

static int submit(struct file *file, UMockdevIoctlData *data) {
    struct usbdevfs_urb *urb = (void *)data->data;
    int problem =
        urb->type == USBDEVFS_URB_TYPE_CONTROL ? 0 : claim(file, hd_port_of(urb->endpoint));
    if (problem)
        return problem;
    g_autoptr(UMockdevIoctlData) buffer = umockdev_ioctl_data_resolve(
        data, offsetof(struct usbdevfs_urb, buffer), (size_t)urb->buffer_length, NULL);
    if (!buffer)
        return -EFAULT;
    struct hd_transfer *transfer = g_new(struct hd_transfer, 1);
    *transfer = (struct hd_transfer){urb, &file->finished, .owner_data = g_object_ref(data)};
    hd_bus_submit(&file->device->bus, transfer);
    return 0;
}

/* The file's oldest pending transfer, or with an address that one. */
static struct hd_transfer *find_pending(struct file *file, gulong address) {
    for (GList *link = file->device->bus.pending.head; link; link = link->next) {
        struct hd_transfer *transfer = link->data;
        const UMockdevIoctlData *data = transfer->owner_data;
        if (transfer->finished == &file->finished && (!address || data->client_addr == address))
            return transfer;
    }
    return NULL;
}

static int discard(struct file *file, gulong address) {
    struct hd_transfer *transfer = find_pending(file, address);
    if (!transfer)
        return -EINVAL;
    hd_bus_finish(&file->device->bus, transfer, -ENOENT);
    return 0;
}

/* umockdev's node is always ready for poll(), so the wait is here. libusb reaps until nothing is
 * left, and must then return to its caller before more time passes. */
static int reap(struct file *file, UMockdevIoctlData *place) {
    enum { MAX_WAIT_US = 32000 };
    struct hd_bus *bus = &file->device->bus;
    const uint64_t *now = &bus->chip.line.counts.time_us, end = *now + MAX_WAIT_US;
    while (*now < end && !file->just_reaped && !file->finished.length && find_pending(file, 0))
        hd_bus_run_frame(bus);
    struct hd_transfer *transfer = g_queue_pop_head(&file->finished);
    file->just_reaped = transfer != NULL;
    if (!transfer)
        return bus->unplugged ? -ENODEV : -EAGAIN;
    umockdev_ioctl_data_set_ptr(place, 0, transfer->owner_data);
    free_transfer(transfer);
    return 0;
}

/* ---- Files ---- */

/* As in Linux, the serial driver does not get a dead process's interface back. */
static void close_file(void *closed) {
    struct file *file = closed;
    hd_lock_boards();
    for (struct hd_transfer *transfer; (transfer = find_pending(file, 0));)
        hd_bus_finish(&file->device->bus, transfer, -ENOENT);
    g_queue_clear_full(&file->finished, free_transfer);
    for (unsigned port = 0; port < HD_MAX_PORTS; port++)
        release(file, port);
    hd_unlock_boards();
    g_free(file);
}

static void open_file(UMockdevIoctlBase *node, UMockdevIoctlClient *client, void *device) {
    (void)node;
    struct file *file = g_new0(struct file, 1);
    file->device = device;
    file->device->bus.chip.line.counts.opens++;
    g_object_set_data_full(G_OBJECT(client), "file", file, close_file);
}

static int serve_usb(struct file *file, gulong request, UMockdevIoctlData *data) {
    if (request == USBDEVFS_REAPURBNDELAY)
        return reap(file, data);
    if (file->device->bus.unplugged)
        return -ENODEV;
    void *bytes = data->data;
    switch (request) {
    case USBDEVFS_DISCARDURB:
        return discard(file, *(gulong *)bytes);
    case USBDEVFS_GET_CAPABILITIES:
        *(uint32_t *)bytes = USBDEVFS_CAP_BULK_CONTINUATION | USBDEVFS_CAP_NO_PACKET_SIZE_LIM |
                             USBDEVFS_CAP_BULK_SCATTER_GATHER | USBDEVFS_CAP_REAP_AFTER_DISCONNECT;
        return 0;
    case USBDEVFS_CLAIMINTERFACE:
        return claim(file, *(unsigned *)bytes);
    case USBDEVFS_RELEASEINTERFACE:
        return release(file, *(unsigned *)bytes);
    case USBDEVFS_DISCONNECT_CLAIM:
        return disconnect_and_claim(file, ((struct usbdevfs_disconnect_claim *)bytes)->interface);
    case USBDEVFS_GETDRIVER:
        return get_driver(file->device, bytes);
    case USBDEVFS_IOCTL:
        return move_driver(file->device, bytes);
    case USBDEVFS_SUBMITURB:
        return submit(file, data);
    default:
        return -ENOTTY;
    }
}

static int serve_control(struct hd_usbfs *device, gulong request, void *bytes) {
    struct hd_ftdi_chip *chip = &device->bus.chip;
    struct hd_emulator_counts *counts = &chip->line.counts;
    switch (request) {
    case HD_EMULATOR_COUNT:
        counts->clock_mhz = chip->line.pins->clock_mhz;
        counts->baud = (uint32_t)chip->line.baud;
        counts->latency_ms = chip->ports[chip->product.serial_port].latency_ms;
        counts->has_serial_driver = device->owners[chip->product.serial_port] == serial_driver;
        memcpy(bytes, counts, sizeof *counts);
        return 0;
    case HD_EMULATOR_DISTURB:
        memcpy(&chip->line.faults, bytes, sizeof chip->line.faults);
        return 0;
    case HD_EMULATOR_RELOAD:
        hd_line_configure(&chip->line, true);
        return 0;
    case HD_EMULATOR_PASS_TIME:
        for (uint64_t end = counts->time_us + UINT64_C(1000) * *(uint32_t *)bytes;
             counts->time_us < end;)
            hd_bus_run_frame(&device->bus);
        return 0;
    default:
        return -ENOTTY;
    }
}

static void unlist_if_unplugged(struct hd_usbfs *device) {
    if (!device->listed || !device->bus.unplugged)
        return;
    g_autofree char *path = g_strdup_printf("/sys/devices/usb1/1-%u", device->number + 1);
    umockdev_testbed_remove_device(device->testbed, path);
    device->listed = false;
}

static gboolean serve(UMockdevIoctlBase *node, UMockdevIoctlClient *client, void *device) {
    (void)node;
    struct file *file = g_object_get_data(G_OBJECT(client), "file");
    gulong request = umockdev_ioctl_client_get_request(client);
    UMockdevIoctlData *argument = umockdev_ioctl_client_get_arg(client);
    size_t size = _IOC_SIZE(request); /* With 0, the argument is the data. */
    g_autoptr(UMockdevIoctlData) data =
        size ? umockdev_ioctl_data_resolve(argument, 0, size, NULL) : g_object_ref(argument);
    int result = -EFAULT;
    hd_lock_boards();
    if (data)
        result = file ? serve_usb(file, request, data) : serve_control(device, request, data->data);
    hd_unlock_boards();
    unlist_if_unplugged(device);
    umockdev_ioctl_client_complete(client, MAX(result, -1), result < 0 ? -result : 0);
    return true;
}

static bool add_node(struct hd_usbfs *device, const char *path, bool is_usb, GError **error) {
    g_autoptr(UMockdevIoctlBase) node = umockdev_ioctl_base_new();
    g_signal_connect(node, "handle-ioctl", G_CALLBACK(serve), device);
    if (is_usb)
        g_signal_connect(node, "client-connected", G_CALLBACK(open_file), device);
    g_autofree char *root = umockdev_testbed_get_root_dir(device->testbed);
    g_autofree char *file = g_strconcat(root, path, NULL);
    return g_file_set_contents(file, "", 0, error) &&
           umockdev_testbed_attach_ioctl(device->testbed, path, node, error);
}

bool hd_usbfs_plug_in(struct hd_usbfs *device, GError **error) {
    unsigned port = device->number + 1, address = device->number + 2;
    g_autofree char *record = hd_product_record(&device->bus.chip.product, port, address);
    g_autofree char *usb_node = g_strdup_printf("/dev/bus/usb/001/%03u", address);
    g_autofree char *control_node = g_strdup_printf(HD_EMULATOR_NODE, device->number);
    for (unsigned i = 0; i < device->bus.chip.product.ports; i++)
        device->owners[i] = serial_driver;
    device->listed = device->bus.host_has_news = true;
    return umockdev_testbed_add_from_string(device->testbed, record, error) &&
           add_node(device, usb_node, true, error) && add_node(device, control_node, false, error);
}
