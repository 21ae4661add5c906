#include "host/tools/cli/ethernet.h"

#include <stdio.h>

bool hd_explain_ethernet(const struct hd_ethernet_health *health) {
    switch (health->state) {
    case HD_ETHERNET_ABSENT:
        puts("not in this bitstream");
        return true;
    case HD_ETHERNET_OFF:
        puts("not used, as HEDDLE_ETHERNET is off");
        return true;
    case HD_ETHERNET_NO_CABLE:
        puts("not used, as the board has no PHY, or no cable with a link\n"
             "  A link takes a few seconds after power-up, and needs a port with the PHY's speed.");
        return true;
    case HD_ETHERNET_NO_INTERFACE:
        puts("FAILED: no interface of this host is up with an IPv6 link-local address, or not the "
             "one\n  that HEDDLE_ETHERNET names. `ip -6 address show scope link` lists them. For a "
             "direct\n  cable, set the connection's method to link-local.");
        return false;
    case HD_ETHERNET_NO_ANSWER:
        puts("FAILED: the board has a link, but does not answer on this host's networks\n"
             "  It must be on the host's own LAN, with no router between. A firewall must let "
             "IPv6\n  neighbour discovery through, and replies to UDP.");
        return false;
    case HD_ETHERNET_LOST:
        printf("FAILED: the board stopped answering on %s\n  Try another cable, and shorter wires "
               "to the PHY.\n",
               health->interface);
        return false;
    case HD_ETHERNET_IN_USE:
        break;
    }
    printf("ok, on %s\n", health->interface);
    return true;
}
