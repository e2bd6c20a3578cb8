#include "data/save/directory.h"

#include "core/sim/plugin.h"

#include <stdio.h>
#include <string.h>

static void take_names(kith_save_reader *reader, const char *key, kith_map_builder *identity)
{
    int count = kith_take_up_to(reader, KITH_MAX_BEHAVIORS, "there are too many behaviors");
    kith_value *names = kith_take_alloc(reader, (size_t)count, sizeof *names);
    if (!names || count == 0) return;
    for (int i = 0; i < count; i++) names[i] = kith_value_string(kith_take_name(reader));
    *kith_map_add(identity, key) = kith_value_list(names, count);
}

static void take_shape(kith_save_reader *reader, kith_directory_archetype *archetype)
{
    archetype->shape.at = reader->rest.at;
    archetype->id_prefix = kith_take_name(reader);
    uint64_t base = kith_take_number(reader);
    if (base != 10 && base != 36) kith_take_fail(reader, "IDs are in an unknown base");
    archetype->id_base = base == 10 ? 10 : 36;

    int count = KITH_SAVED_FIRST_FIELD +
                kith_take_up_to(reader, KITH_MAX_FIELDS, "there are too many fields");
    kith_directory_column *columns = kith_take_alloc(reader, (size_t)count, sizeof *columns);
    if (!columns) return;
    columns[KITH_SAVED_GROUPS] = (kith_directory_column){"groups", .type = &kith_type_str_list};
    columns[KITH_SAVED_UNDECLARED] = (kith_directory_column){"state", .type = &kith_type_any};
    for (int i = KITH_SAVED_FIRST_FIELD; i < count; i++) {
        columns[i].name = kith_take_name(reader);
        columns[i].type = kith_take_type(reader);
        columns[i].omits_empty = kith_take_bool(reader);
    }
    archetype->columns = columns;
    archetype->column_count = count;
    archetype->shape.end = reader->rest.at;
}

static void take_archetype(kith_save_reader *reader, kith_directory_archetype *archetype)
{
    kith_map_builder identity = {.members = kith_take_alloc(reader, 3, sizeof(kith_member))};
    if (!identity.members) return;
    archetype->name = reader->archetype = kith_take_name(reader);
    *kith_map_add(&identity, "name") = kith_value_string(archetype->name);
    take_names(reader, "detached", &identity);
    take_names(reader, "attached", &identity);
    archetype->identity = kith_map_end(&identity);
    take_shape(reader, archetype);

    archetype->row_count = kith_take_count(reader, 1);
    for (int i = 0; i < archetype->column_count && reader->status == KITH_OK; i++) {
        kith_directory_column *column = &archetype->columns[i];
        reader->field = column->name;
        column->cells = kith_take_block(reader);
        uint64_t size = kith_reader_left(column->cells);
        uint64_t least = (uint64_t)kith_least_saved_size(column->type) * archetype->row_count;
        if (size < least || (kith_planar_size(column->type->kind) > 0 && size != least))
            kith_take_fail(reader, "the column's size does not fit its count of rows");
    }
    reader->archetype = reader->field = NULL;
}

kith_status kith_directory_read(kith_arena *arena, const void *payload, size_t size,
                                kith_directory *directory, kith_report *report)
{
    const uint8_t *bytes = payload;
    *directory = (kith_directory){
        .reader = {kith_make_reader(bytes, size), .arena = arena, .report = report}};
    kith_save_reader *reader = &directory->reader;
    directory->snapshot = kith_take_value(reader);
    directory->entity_list = (kith_value *)kith_value_find(&directory->snapshot, "entities");
    if (!directory->entity_list) kith_take_fail(reader, "it has no place for the entities");
    directory->entities = kith_take_block(reader);

    int count = kith_take_up_to(reader, KITH_MAX_ARCHETYPES, "there are too many layouts");
    directory->archetypes = kith_take_alloc(reader, (size_t)count, sizeof *directory->archetypes);
    for (; reader->status == KITH_OK && directory->archetype_count < count;
         directory->archetype_count++) {
        kith_directory_archetype *archetype = &directory->archetypes[directory->archetype_count];
        take_archetype(reader, archetype);
        KITH_TRY(reader->status);
        if (archetype->row_count > KITH_MAX_ENTITIES - directory->entity_count)
            return KITH_FAIL(report, KITH_ERROR_LIMIT, NULL,
                             "the save holds more than the limit of %d entities",
                             KITH_MAX_ENTITIES);
        directory->entity_count += archetype->row_count;
    }
    if ((size_t)directory->entity_count > kith_reader_left(directory->entities) / 2)
        kith_take_fail(reader, "it has more rows than entities");
    return kith_take_end(reader);
}

kith_status kith_directory_begin_walk(kith_directory *directory, kith_directory_walk *walk)
{
    kith_save_reader *reader = &directory->reader;
    *walk = (kith_directory_walk){
        .directory = directory,
        .rows_met = kith_take_alloc(reader, (size_t)directory->archetype_count, sizeof(int))};
    reader->rest = directory->entities;
    return reader->status;
}

bool kith_directory_next(kith_directory_walk *walk)
{
    kith_directory *directory = walk->directory;
    kith_save_reader *reader = &directory->reader;
    uint64_t head = kith_take_number(reader);
    uint64_t archetype = head >> KITH_SAVED_FLAG_BITS;
    if (archetype >= (uint64_t)directory->archetype_count ||
        walk->rows_met[archetype] == directory->archetypes[archetype].row_count) {
        kith_take_fail(reader, "an entity has no row");
        return false;
    }
    walk->archetype = (int)archetype;
    walk->row = walk->rows_met[archetype]++;
    walk->started = !(head & KITH_SAVED_UNSTARTED);
    walk->text = NULL;
    if (head & KITH_SAVED_TEXT_ID) {
        walk->text = kith_take_text(reader);
        if (strlen(walk->text) >= KITH_ID_SIZE) kith_take_fail(reader, "an ID is too long");
    } else {
        walk->number += (uint64_t)kith_take_signed(reader);
        if (walk->number == 0 || walk->number > KITH_MAX_COUNTER)
            kith_take_fail(reader, "an ID's number is out of range");
    }
    return reader->status == KITH_OK;
}

kith_id kith_directory_id(const kith_directory_walk *walk)
{
    const kith_directory_archetype *archetype = &walk->directory->archetypes[walk->archetype];
    uint64_t base = (uint64_t)archetype->id_base;
    char digits[16] = "";
    char *first = &digits[sizeof digits - 1];
    for (uint64_t number = walk->text ? 0 : walk->number; number > 0; number /= base)
        *--first = "0123456789abcdefghijklmnopqrstuvwxyz"[number % base];
    kith_id id;
    snprintf(id.text, sizeof id.text, "%s%s", walk->text ? walk->text : archetype->id_prefix,
             first);
    return id;
}

void kith_directory_enter(kith_directory *directory, const kith_directory_archetype *archetype,
                          const kith_directory_column *column)
{
    directory->reader.rest = column->cells;
    directory->reader.archetype = archetype->name;
    directory->reader.field = column->name;
}
