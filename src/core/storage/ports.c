// Keeps the ports of an archetype's bindings pointing at the live columns.
#include "core/storage/storage.h"

static void bind_ports(kith_binding *binding, const kith_table *table)
{
    for (int i = 0; i < binding->field_count; i++) {
        const kith_column *column = &binding->archetype->columns[binding->columns[i]];
        const kith_column_data *cells = &table->cells[binding->columns[i]];
        bool direct = cells->stride > 0 && column->accessor_count == 0;
        bool readable = direct && !(column->traits & KITH_HOLDS_ENTITIES);
        bool plain = column->role == KITH_ROLE_PLAIN ||
                     (column->role == KITH_ROLE_TRANSFORM && binding->archetype->transforms_open);
        bool writable = direct && plain && !(column->traits & KITH_HOLDS_POINTERS);
        binding->ports[i] =
            (kith_port){readable ? cells->data : NULL, writable ? cells->data : NULL};
        binding->guarded->ports[i].read = binding->ports[i].read;
    }
}

void kith_archetype_bind(kith_storage *storage, kith_archetype *archetype)
{
    const kith_table *table = kith_live_table(storage, archetype);
    archetype->plan.owners = archetype->owners = kith_owners(table);
    bind_ports(archetype->whole, table);
    for (int i = 0; i < archetype->part_count; i++) bind_ports(archetype->parts[i].binding, table);
}
