// An entity that is written as Kith writes it goes straight into its row. Any other is read as a
// tree, and so is any value that is not a scalar or a vector.
#include "data/save/columns_json.h"

#include "core/base/text.h"
#include "core/reflect/types.h"
#include "core/reflect/validate.h"
#include "core/reflect/value_reader.h"
#include "core/registry/state_reader.h"
#include "core/state/restore.h"
#include "data/document/json_stream.h"

enum { ENTITY_DEPTH = 2, FIELD_DEPTH = 4 };

// A field that names an entity that has not been read yet.
typedef struct forward_reference {
    kith_json_cursor cursor;
    uint32_t slot;
    int column;
} forward_reference;

typedef struct tree_entity {
    kith_value item;
    uint32_t slot;
} tree_entity;

typedef struct class_reader {
    kith_archetype *archetype;
    kith_json_cached_key *keys; // by column
} class_reader;

typedef struct json_loader {
    kith_sim *sim;
    kith_staging *staging;
    kith_json_stream stream;
    kith_report saved_report; // the simulation's report as it was, while that is muted
    bool muted;
    kith_converter converter;
    bool refers_forward;
    KITH_ARRAY(class_reader) classes;
    kith_index class_index; // by name
    kith_json_cached_key id, name, started, state, axes[4];
    uint64_t highest_number; // of the counted IDs so far
    KITH_ARRAY(forward_reference) references;
    KITH_ARRAY(tree_entity) trees;
} json_loader;

static kith_status resolve_earlier(void *user, const kith_path *path, const char *id,
                                   const kith_origin *origin, kith_entity *entity)
{
    (void)path, (void)origin;
    json_loader *loader = user;
    *entity = kith_store_find(&loader->sim->storage, &loader->staging->store, id);
    loader->refers_forward |= *entity == KITH_NONE;
    return KITH_OK;
}

// False for anything but a float that is plainly written.
static bool take_f32(kith_json_stream *stream, float *cell)
{
    kith_value value;
    if (!kith_json_take_word(stream, &value)) return false;
    *cell = value.kind == KITH_VALUE_F64 ? (float)value.as.real : (float)(double)value.as.integer;
    return value.kind == KITH_VALUE_F64 || value.kind == KITH_VALUE_INTEGER;
}

static bool take_vector(json_loader *loader, int length, float *parts)
{
    kith_json_stream *stream = &loader->stream;
    for (int i = 0; i < length; i++)
        if (!kith_json_accept_key(stream, i ? ',' : '{', kith_axis_names[i], &loader->axes[i]) ||
            !take_f32(stream, &parts[i]))
            return false;
    return kith_json_accept(stream, '}');
}

typedef union plain_cell {
    bool boolean;
    int32_t i32;
    float floats[4];
    kith_entity entity;
    kith_list list;
} plain_cell;

// The commonest values, in the form that Kith writes. False leaves the cursor anywhere.
static bool take_plain(json_loader *loader, kith_kind kind, plain_cell *cell)
{
    kith_json_stream *stream = &loader->stream;
    kith_value value;
    switch (kind) {
    case KITH_KIND_F32: return take_f32(stream, cell->floats);
    case KITH_KIND_VEC2: return take_vector(loader, 2, cell->floats);
    case KITH_KIND_VEC3: return take_vector(loader, 3, cell->floats);
    case KITH_KIND_QUAT: return take_vector(loader, 4, cell->floats);
    case KITH_KIND_BOOL:
        if (!kith_json_take_word(stream, &value) || value.kind != KITH_VALUE_BOOL) return false;
        cell->boolean = value.as.boolean;
        return true;
    case KITH_KIND_I32:
        if (!kith_json_take_word(stream, &value) || value.kind != KITH_VALUE_INTEGER) return false;
        cell->i32 = (int32_t)value.as.integer;
        return cell->i32 == value.as.integer;
    case KITH_KIND_ENTITY:
        cell->entity = KITH_NONE;
        return kith_json_take_word(stream, &value) && value.kind == KITH_VALUE_NULL;
    case KITH_KIND_LIST:
        cell->list = (kith_list){0};
        return kith_json_accept(stream, '[') && kith_json_accept(stream, ']');
    case KITH_KIND_I64:
    case KITH_KIND_F64:
    case KITH_KIND_STR:
    case KITH_KIND_ENUM:
    case KITH_KIND_RECORD:
    case KITH_KIND_ANY: return false;
    }
    KITH_UNREACHABLE();
}

static kith_status take_value(kith_json_stream *stream, kith_kind kind, kith_value *value)
{
    const char *text = kith_json_take_string(stream);
    *value = kith_value_string(text);
    // An unquoted number or boolean that is read as text needs its spelling, which only a tree
    // keeps.
    bool wants_text = kind == KITH_KIND_STR || kind == KITH_KIND_ENUM;
    if (text || (!wants_text && kith_json_take_word(stream, value))) return KITH_OK;
    return kith_json_read_value(stream, FIELD_DEPTH, value);
}

static kith_status put_cell(json_loader *loader, uint32_t slot_number, int column, const void *cell)
{
    kith_storage *storage = &loader->sim->storage;
    const kith_slot *slot = &loader->staging->store.slots.items[slot_number];
    return kith_store_put(storage, &loader->staging->store,
                          storage->archetypes.items[slot->archetype], column, kith_slot_row(slot),
                          cell);
}

static kith_status read_field(json_loader *loader, const kith_converter *converter,
                              const kith_column *shape, uint32_t slot, int column)
{
    kith_json_cursor start = loader->stream.cursor;
    plain_cell plain;
    if (take_plain(loader, shape->type->kind, &plain)) {
        // The row is new, and holds the class's defaults.
        const kith_store *store = &loader->staging->store;
        void *cell = kith_store_cell(store, &store->slots.items[slot], column);
        if (shape->lazy || shape->type->kind == KITH_KIND_LIST) {
            bool same = shape->type->kind == KITH_KIND_LIST
                            ? kith_cell_list(cell).count == 0
                            : memcmp(cell, &plain, shape->size) == 0;
            return same ? KITH_OK : put_cell(loader, slot, column, &plain);
        }
        kith_copy_cell(cell, &plain, shape->size);
        return KITH_OK;
    }
    loader->stream.cursor = start;

    kith_path root = kith_path_root(NULL, NULL, NULL);
    kith_path path = kith_path_key(&root, shape->name);
    kith_value value;
    KITH_TRY(take_value(&loader->stream, shape->type->kind, &value));
    const void *cell;
    KITH_TRY(kith_read_state_field(converter, &path, shape->type, column - KITH_FIRST_FIELD, &value,
                                   &cell));
    return put_cell(loader, slot, column, cell);
}

// Reads the fields for as long as they come in their order, and leaves what follows.
static kith_status read_fields(json_loader *loader, const class_reader *reader, uint32_t slot)
{
    const kith_archetype *archetype = reader->archetype;
    // What the save lacks comes from the behaviors alone, never from the definition.
    if (kith_cell_list(archetype->defaults[KITH_COLUMN_GROUPS]).count > 0)
        KITH_TRY(put_cell(loader, slot, KITH_COLUMN_GROUPS, &(kith_str_list){0}));
    if (((const kith_value *)archetype->defaults[KITH_COLUMN_UNDECLARED])->kind != KITH_VALUE_NULL)
        KITH_TRY(put_cell(loader, slot, KITH_COLUMN_UNDECLARED, &(kith_value){0}));
    char before = '{';
    for (int i = KITH_FIRST_FIELD; i < archetype->field_end; i++) {
        if (!kith_json_accept_key(&loader->stream, before, archetype->columns[i].name,
                                  &reader->keys[i])) {
            KITH_TRY(put_cell(loader, slot, i,
                              archetype->composition.fields[i - KITH_FIRST_FIELD].initial));
            continue;
        }
        before = ',';
        forward_reference reference = {loader->stream.cursor, slot, i};
        loader->refers_forward = false;
        KITH_TRY(read_field(loader, &loader->converter, &archetype->columns[i], slot, i));
        if (loader->refers_forward &&
            !KITH_PUSH(&loader->sim->env.allocator, &loader->references, reference))
            return KITH_ERROR_MEMORY;
    }
    return before == ',' ? KITH_OK : KITH_ERROR_UNSUPPORTED;
}

static kith_status find_class(json_loader *loader, const char *name, const class_reader **found)
{
    uint64_t hash = kith_hash_text(name, 0);
    for (kith_probe probe = kith_probe_for(&loader->class_index, hash); kith_probe_next(&probe);) {
        *found = &loader->classes.items[probe.number];
        if (kith_streq((*found)->archetype->entry->key, name)) return KITH_OK;
    }
    const kith_allocator *allocator = &loader->sim->env.allocator;
    kith_path root = kith_path_root(NULL, NULL, NULL);
    kith_value item = KITH_MAP(KITH_KEY("name", kith_value_string(name)));
    class_reader reader;
    KITH_TRY(kith_stage_archetype(loader->staging, &root, &item, &reader.archetype));
    // Under an alias, every entity would add a reader.
    if (!kith_streq(reader.archetype->entry->key, name)) return KITH_ERROR_UNSUPPORTED;
    reader.keys =
        KITH_NEW(loader->stream.builder.arena, kith_json_cached_key, reader.archetype->field_end);
    if (!reader.keys ||
        !kith_index_reserve(allocator, &loader->class_index, loader->classes.count + 1) ||
        !KITH_PUSH(allocator, &loader->classes, reader))
        return KITH_ERROR_MEMORY;
    kith_index_insert(&loader->class_index, hash, (uint32_t)loader->classes.count - 1);
    *found = &loader->classes.items[loader->classes.count - 1];
    return KITH_OK;
}

// A counted ID below the counter and above all earlier ones is unique, so it needs no lookup.
static kith_status add_entity(json_loader *loader, kith_archetype *archetype, const char *id,
                              bool started)
{
    kith_storage *storage = &loader->sim->storage;
    kith_store *store = &loader->staging->store;
    uint64_t number = storage->id_prefix_count ? 0 : kith_id_number(storage, &store->ids, id);
    if (number <= loader->highest_number || number >= store->ids.counter.next) {
        kith_path root = kith_path_root(NULL, NULL, NULL);
        return kith_stage_entity(loader->staging, &root, NULL, archetype, id, started);
    }
    KITH_TRY(kith_store_reserve_row(storage, store, archetype));
    KITH_TRY(kith_store_reserve_slot(storage, store));
    kith_store_add(storage, store, archetype, archetype->defaults, number,
                   started ? 0 : KITH_SLOT_UNSTARTED);
    return KITH_OK;
}

// Adds the entity if it begins with its ID, its class and its state. Otherwise `*reader` is null.
static kith_status add_usual_entity(json_loader *loader, const class_reader **reader)
{
    kith_json_stream *stream = &loader->stream;
    *reader = NULL;
    kith_id id;
    if (!kith_json_accept_key(stream, '{', "id", &loader->id) || !kith_json_take_string(stream) ||
        stream->string.size >= sizeof id.text)
        return KITH_OK;
    memcpy(id.text, stream->string.data, stream->string.size + 1);
    if (!kith_json_accept_key(stream, ',', "name", &loader->name) || !kith_json_take_string(stream))
        return KITH_OK;
    plain_cell started = {.boolean = true};
    if (!kith_json_accept_key(stream, ',', "state", &loader->state) &&
        !(kith_json_accept_key(stream, ',', "started", &loader->started) &&
          take_plain(loader, KITH_KIND_BOOL, &started) &&
          kith_json_accept_key(stream, ',', "state", &loader->state)))
        return KITH_OK;
    KITH_TRY(find_class(loader, stream->string.data, reader));
    return add_entity(loader, (*reader)->archetype, id.text, started.boolean);
}

static kith_status read_entity(json_loader *loader)
{
    kith_json_stream *stream = &loader->stream;
    kith_json_peek(stream);
    kith_json_cursor start = stream->cursor;
    tree_entity tree = {.slot = (uint32_t)kith_staged_count(loader->staging)};
    const class_reader *reader;
    kith_arena_reset(loader->sim->env.scratch);
    KITH_TRY(add_usual_entity(loader, &reader));
    if (reader) {
        KITH_TRY(read_fields(loader, reader, tree.slot));
        if (kith_json_accept(stream, '}'))
            return kith_json_accept(stream, '}') ? KITH_OK : KITH_ERROR_UNSUPPORTED;
    }
    stream->cursor = start;
    KITH_TRY(kith_json_read_value(stream, ENTITY_DEPTH, &tree.item));
    kith_path root = kith_path_root(NULL, NULL, NULL);
    if (!reader)
        KITH_TRY(kith_stage_identity(loader->staging, &root, &tree.item));
    else if (!kith_streq(tree.item.as.members[tree.item.count - 1].key, "state"))
        return KITH_ERROR_UNSUPPORTED; // what follows could change what was added
    return KITH_PUSH(&loader->sim->env.allocator, &loader->trees, tree) ? KITH_OK
                                                                        : KITH_ERROR_MEMORY;
}

// Does the work that needs every entity to exist, such as forward references.
static kith_status finish_entities(json_loader *loader)
{
    kith_staging *staging = loader->staging;
    for (int i = 0; i < loader->references.count; i++) {
        const forward_reference *reference = &loader->references.items[i];
        const kith_slot *slot = &staging->store.slots.items[reference->slot];
        const kith_archetype *archetype = loader->sim->storage.archetypes.items[slot->archetype];
        loader->stream.cursor = reference->cursor;
        kith_arena_reset(loader->sim->env.scratch);
        KITH_TRY(read_field(loader, &staging->converter, &archetype->columns[reference->column],
                            reference->slot, reference->column));
    }
    for (int i = 0; i < loader->trees.count; i++)
        KITH_TRY(
            kith_stage_state(staging, loader->trees.items[i].slot, &loader->trees.items[i].item));
    return KITH_OK;
}

static void unmute(json_loader *loader)
{
    loader->sim->env.report = loader->saved_report;
    loader->muted = false;
}

static kith_status stage_entities(kith_staging *staging, void *user)
{
    json_loader *loader = user;
    kith_json_stream *stream = &loader->stream;
    loader->staging = staging;
    loader->converter = (kith_converter){staging->converter.arena, resolve_earlier, NULL, loader};
    if (!kith_json_accept(stream, '[')) return KITH_ERROR_UNSUPPORTED;
    for (bool first = true; !kith_json_accept(stream, ']'); first = false) {
        if (!first && !kith_json_accept(stream, ',')) return KITH_ERROR_UNSUPPORTED;
        KITH_TRY(read_entity(loader));
        uint64_t number =
            kith_slot_id_number(&staging->store.slots.items[kith_staged_count(staging) - 1]);
        if (number > loader->highest_number && number < staging->store.ids.counter.next)
            loader->highest_number = number;
    }
    if (!kith_json_accept(stream, '}') || kith_json_peek(stream)) return KITH_ERROR_UNSUPPORTED;
    KITH_TRY(finish_entities(loader));
    if (loader->sim->env.report.warning_count != loader->saved_report.warning_count)
        return KITH_ERROR_UNSUPPORTED;
    unmute(loader);
    return KITH_OK;
}

static kith_status load(json_loader *loader)
{
    kith_value head;
    KITH_TRY(kith_json_read_head(&loader->stream, "entities", &head));
    if (!kith_value_member(&head, "entities") || kith_migration_due(loader->sim, &head))
        return KITH_ERROR_UNSUPPORTED;
    return kith_restore_with(loader->sim, &head, stage_entities, loader);
}

bool kith_json_try_load(kith_sim *sim, kith_arena *arena, const char *name, const char *text,
                        size_t size, kith_status *status)
{
    json_loader loader = {.sim = sim, .saved_report = sim->env.report, .muted = true};
    sim->env.report.on_problem = NULL;
    *status = kith_json_open(&loader.stream, arena, name, text, size, NULL);
    if (*status == KITH_OK) *status = load(&loader);
    kith_json_close(&loader.stream);
    kith_free(&sim->env.allocator, loader.references.items);
    kith_free(&sim->env.allocator, loader.trees.items);
    kith_free(&sim->env.allocator, loader.classes.items);
    kith_index_free(&sim->env.allocator, &loader.class_index);
    if (!loader.muted) return true;
    unmute(&loader);
    if (*status != KITH_ERROR_MEMORY) return false;
    *status = KITH_OUT_OF_MEMORY(&sim->env.report);
    return true;
}
