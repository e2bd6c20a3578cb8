// Writes what reader.h reads, for saves and replays. A failure sets `out->failed`.
#ifndef KITH_DATA_SAVE_WRITER_H
#define KITH_DATA_SAVE_WRITER_H

#include "core/base/bytes.h"
#include "data/save/format.h"

#include <kith/value.h>

void kith_put_text(kith_buffer *out, const char *text);
void kith_put_value(kith_buffer *out, const kith_value *value);

// These point `*long_name` at a name that is past the limit, and otherwise leave it alone.
void kith_put_name(kith_buffer *out, const char *name, const char **long_name);
void kith_put_type(kith_buffer *out, const kith_type *type, const char **long_name);

#endif
