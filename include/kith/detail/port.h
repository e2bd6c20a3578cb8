// How generated accessors reach a field without a call. Not API: it changes with KITH_ABI.
#ifndef KITH_DETAIL_PORT_H
#define KITH_DETAIL_PORT_H

// `self.ports[field]` holds the field's column, to be indexed by `self.row`. Where a pointer is
// null the access needs more than a copy, and goes through kith_self_get or kith_self_set.
typedef struct kith_port {
    const void *read;
    void *write;
} kith_port;

#endif
