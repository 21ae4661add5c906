#ifndef HEDDLE_HW_VERSION_H
#define HEDDLE_HW_VERSION_H

#define HD_VERSION "0.2"

#endif
