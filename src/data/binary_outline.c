#include "data/binary_outline.h"

#include "core/ids.h"
#include "core/layout.h"

#include <stdio.h>
#include <string.h>

static void take_names(kith_taker *taker, const char *key, kith_map_builder *identity)
{
    int count = kith_take_up_to(taker, KITH_MAX_BEHAVIORS, "there are too many behaviors");
    kith_value *names = kith_take_room(taker, (size_t)count, sizeof *names);
    if (!names || count == 0) return;
    for (int i = 0; i < count; i++) names[i] = kith_value_string(kith_take_name(taker));
    *kith_map_add(identity, key) = kith_value_list(names, count);
}

static void take_shape(kith_taker *taker, kith_outline_layout *layout)
{
    layout->shape.at = taker->rest.at;
    layout->id_prefix = kith_take_name(taker);
    uint64_t base = kith_take_number(taker);
    if (base != 10 && base != 36) kith_take_flaw(taker, "IDs are in an unknown base");
    layout->id_base = base == 10 ? 10 : 36;

    int count = KITH_SAVED_FIRST_FIELD +
                kith_take_up_to(taker, KITH_MAX_FIELDS, "there are too many fields");
    kith_outline_column *columns = kith_take_room(taker, (size_t)count, sizeof *columns);
    if (!columns) return;
    columns[KITH_SAVED_GROUPS] = (kith_outline_column){"groups", .type = &kith_type_str_list};
    columns[KITH_SAVED_UNDECLARED] = (kith_outline_column){"state", .type = &kith_type_any};
    for (int i = KITH_SAVED_FIRST_FIELD; i < count; i++) {
        columns[i].name = kith_take_name(taker);
        columns[i].type = kith_take_type(taker);
        columns[i].omits_empty = kith_take_bool(taker);
    }
    layout->columns = columns;
    layout->column_count = count;
    layout->shape.end = taker->rest.at;
}

static void take_layout(kith_taker *taker, kith_outline_layout *layout)
{
    kith_map_builder identity = {.members = kith_take_room(taker, 3, sizeof(kith_member))};
    if (!identity.members) return;
    layout->name = taker->layout = kith_take_name(taker);
    *kith_map_add(&identity, "name") = kith_value_string(layout->name);
    take_names(taker, "detached", &identity);
    take_names(taker, "attached", &identity);
    layout->identity = kith_map_end(&identity);
    take_shape(taker, layout);

    layout->row_count = kith_take_count(taker, 1);
    for (int i = 0; i < layout->column_count && taker->status == KITH_OK; i++) {
        kith_outline_column *column = &layout->columns[i];
        taker->field = column->name;
        column->cells = kith_take_block(taker);
        uint64_t size = kith_span_size(column->cells);
        uint64_t least = (uint64_t)kith_least_saved_size(column->type) * layout->row_count;
        if (size < least || (kith_planar_size(column->type->kind) > 0 && size != least))
            kith_take_flaw(taker, "the column's size does not fit its count of rows");
    }
    taker->layout = taker->field = NULL;
}

kith_status kith_outline_read(kith_arena *arena, const void *payload, size_t size,
                              kith_outline *outline, kith_report *report)
{
    const uint8_t *bytes = payload;
    *outline = (kith_outline){.taker = {{bytes, bytes + size}, .arena = arena, .report = report}};
    kith_taker *taker = &outline->taker;
    outline->snapshot = kith_take_value(taker);
    outline->entity_list = (kith_value *)kith_value_find(&outline->snapshot, "entities");
    if (!outline->entity_list) kith_take_flaw(taker, "it has no place for the entities");
    outline->entities = kith_take_block(taker);

    int count = kith_take_up_to(taker, KITH_MAX_LAYOUTS, "there are too many layouts");
    outline->layouts = kith_take_room(taker, (size_t)count, sizeof *outline->layouts);
    for (; taker->status == KITH_OK && outline->layout_count < count; outline->layout_count++) {
        kith_outline_layout *layout = &outline->layouts[outline->layout_count];
        take_layout(taker, layout);
        KITH_TRY(taker->status);
        if (layout->row_count > KITH_MAX_ENTITIES - outline->entity_count)
            return KITH_FAIL(report, KITH_ERROR_LIMIT, NULL,
                             "the save holds more than the limit of %d entities",
                             KITH_MAX_ENTITIES);
        outline->entity_count += layout->row_count;
    }
    if ((size_t)outline->entity_count > kith_span_size(outline->entities) / 2)
        kith_take_flaw(taker, "it has more rows than entities");
    return kith_take_end(taker);
}

kith_status kith_outline_begin_walk(kith_outline *outline, kith_outline_walk *walk)
{
    kith_taker *taker = &outline->taker;
    *walk = (kith_outline_walk){
        .outline = outline,
        .rows_met = kith_take_room(taker, (size_t)outline->layout_count, sizeof(int))};
    taker->rest = outline->entities;
    return taker->status;
}

bool kith_outline_next(kith_outline_walk *walk)
{
    kith_outline *outline = walk->outline;
    kith_taker *taker = &outline->taker;
    uint64_t head = kith_take_number(taker);
    uint64_t layout = head >> KITH_SAVED_FLAG_BITS;
    if (layout >= (uint64_t)outline->layout_count ||
        walk->rows_met[layout] == outline->layouts[layout].row_count) {
        kith_take_flaw(taker, "an entity has no row");
        return false;
    }
    walk->layout = (int)layout;
    walk->row = walk->rows_met[layout]++;
    walk->started = !(head & KITH_SAVED_UNSTARTED);
    walk->text = NULL;
    if (head & KITH_SAVED_TEXT_ID) {
        walk->text = kith_take_text(taker);
        if (strlen(walk->text) >= KITH_ID_SIZE) kith_take_flaw(taker, "an ID is too long");
    } else {
        walk->number += (uint64_t)kith_take_signed(taker);
        if (walk->number == 0 || walk->number > KITH_MAX_COUNTER)
            kith_take_flaw(taker, "an ID's number is out of range");
    }
    return taker->status == KITH_OK;
}

kith_id kith_outline_id(const kith_outline_walk *walk)
{
    const kith_outline_layout *layout = &walk->outline->layouts[walk->layout];
    uint64_t base = (uint64_t)layout->id_base;
    char digits[16] = "";
    char *first = &digits[sizeof digits - 1];
    for (uint64_t number = walk->text ? 0 : walk->number; number > 0; number /= base)
        *--first = "0123456789abcdefghijklmnopqrstuvwxyz"[number % base];
    kith_id id;
    snprintf(id.text, sizeof id.text, "%s%s", walk->text ? walk->text : layout->id_prefix, first);
    return id;
}

void kith_outline_enter(kith_outline *outline, const kith_outline_layout *layout,
                        const kith_outline_column *column)
{
    outline->taker.rest = column->cells;
    outline->taker.layout = layout->name;
    outline->taker.field = column->name;
}
