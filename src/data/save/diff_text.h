// Formats a difference as text.
#ifndef KITH_DATA_SAVE_DIFF_TEXT_H
#define KITH_DATA_SAVE_DIFF_TEXT_H

#include "core/base/error_path.h"

#include <kith/diff.h>

// Appends the links below the root: `drops[2].count`.
void kith_write_field_path(kith_buffer *out, const kith_path *path);

// Appends what `difference->text` should be.
void kith_write_difference(kith_buffer *out, const kith_difference *difference);

#endif
