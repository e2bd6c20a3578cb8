// Reading a binary save's entities as values, by the types that the save itself describes.
#ifndef KITH_DATA_SAVE_READ_VALUES_H
#define KITH_DATA_SAVE_READ_VALUES_H

#include "data/save/directory.h"

// Fills in the snapshot's "entities", which makes it the value that kith_snapshot gave.
kith_status kith_binary_read_entities(kith_directory *directory);

#endif
