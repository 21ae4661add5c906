/* What `heddle doctor` and `heddle selftest` say of a board's Ethernet. */
#ifndef HEDDLE_TOOLS_CLI_ETHERNET_H
#define HEDDLE_TOOLS_CLI_ETHERNET_H

#include "host/backend/link/link.h"

/* Prints a line, and then any cure. Returns false if a cable is in and cannot be used. */
bool hd_explain_ethernet(const struct hd_ethernet_health *health);

#endif
