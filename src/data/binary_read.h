// Reading a binary save's entities as values, by the types that the save itself describes.
#ifndef KITH_DATA_BINARY_READ_H
#define KITH_DATA_BINARY_READ_H

#include "data/binary_outline.h"

// Fills in the snapshot's "entities", which makes it the value that kith_snapshot gave.
kith_status kith_binary_read_entities(kith_outline *outline);

#endif
