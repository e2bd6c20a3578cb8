// Taking an entity out of a running game, and putting it back as it was.
#include "app/editor/editor.h"

#include <kith/copy.h>
#include <kith/global.h>
#include <kith/query.h>

// A field that refers to one of the removed entities, from one that stays.
typedef struct kith_lost_reference {
    struct kith_lost_reference *next;
    kith_id holder;
    const char *field;
    kith_value value;
} kith_lost_reference;

static bool lies_within(const kith_sim *sim, kith_entity entity, kith_entity root)
{
    while (entity && entity != root) entity = kith_parent(sim, entity);
    return entity == root;
}

static bool refers_within(const kith_sim *sim, const kith_type *type, const void *cell,
                          kith_entity root)
{
    if (type->kind == KITH_KIND_ENTITY) return lies_within(sim, *(const kith_entity *)cell, root);
    for (int i = 0; type->kind == KITH_KIND_LIST && i < kith_cell_list(cell).count; i++)
        if (refers_within(sim, type->element, kith_list_item(type, kith_cell_list(cell), i), root))
            return true;
    for (int i = 0; i < type->member_count; i++)
        if (refers_within(sim, type->members[i].type, kith_member_cell(&type->members[i], cell),
                          root))
            return true;
    return false;
}

// False without memory.
static bool keep_references(kith_editor *editor, kith_entity holder, kith_entity root,
                            kith_removal *removal)
{
    kith_sim *sim = kith_editor_sim(editor);
    const kith_composition *composition = kith_composition_of(sim, holder);
    bool has_node = kith_entry_of(sim, holder)->definition.node;
    for (int i = has_node ? KITH_NODE_FIELD_COUNT : 0; i < composition->field_count; i++) {
        const kith_composed_field *field = &composition->fields[i];
        if (!(kith_type_traits(field->type) & KITH_HOLDS_ENTITIES) ||
            !refers_within(sim, field->type, kith_stored_field(sim, holder, i), root) ||
            lies_within(sim, holder, root))
            continue;
        kith_lost_reference *lost = KITH_NEW(removal->arena, kith_lost_reference, 1);
        if (!lost || !(lost->field = kith_arena_string(removal->arena, field->name)) ||
            !kith_editor_get(editor, removal->arena, holder, field->name, &lost->value))
            return false;
        lost->holder = kith_entity_id(sim, holder);
        lost->next = removal->references;
        removal->references = lost;
    }
    return true;
}

static kith_status keep(kith_editor *editor, kith_entity root, kith_removal *removal)
{
    kith_sim *sim = kith_editor_sim(editor);
    removal->arena = kith_arena_create(&editor->app->allocator);
    if (!removal->arena) return KITH_OUT_OF_MEMORY(kith_sim_report(sim));
    KITH_TRY(kith_export_entities(sim, &root, 1, removal->arena, &removal->entities));
    bool kept = true;
    for (kith_entity at = kith_first(sim, NULL); kept && at; at = kith_next(sim, NULL, at))
        kept = keep_references(editor, at, root, removal);
    for (int i = 0; kept && kith_global_at(sim, i); i++)
        kept = keep_references(editor, kith_global_at(sim, i), root, removal);
    return kept ? KITH_OK : KITH_OUT_OF_MEMORY(kith_sim_report(sim));
}

// As a replica's entities go, which is with no `destroy` hook, and so from the leaves up.
static void despawn_quietly(kith_sim *sim, kith_entity root)
{
    for (kith_entity at = root; kith_alive(sim, root);) {
        for (kith_entity child; (child = kith_find_child(sim, at, NULL));) at = child;
        kith_entity parent = kith_parent(sim, at);
        kith_despawn_replica(sim, at);
        at = parent;
    }
}

void kith_free_removal(kith_removal *removal)
{
    kith_arena_destroy(removal->arena);
    *removal = (kith_removal){0};
}

bool kith_remove_entity(kith_editor *editor, kith_entity entity, bool runs_hooks,
                        kith_removal *removal)
{
    kith_free_removal(removal);
    if (keep(editor, entity, removal) != KITH_OK) {
        kith_free_removal(removal);
        return false;
    }
    if (runs_hooks) return kith_despawn(kith_editor_sim(editor), entity);
    despawn_quietly(kith_editor_sim(editor), entity);
    return true;
}

// Whether `now` differs from `then` only in references that have become none.
static bool has_only_faded(const kith_value *then, const kith_value *now)
{
    if (then->kind == KITH_VALUE_STRING && now->kind == KITH_VALUE_NULL) return true;
    bool list = then->kind == KITH_VALUE_LIST;
    if ((!list && then->kind != KITH_VALUE_MAP) || then->kind != now->kind ||
        then->count != now->count)
        return kith_value_equal(then, now);
    for (int i = 0; i < then->count; i++)
        if (!has_only_faded(list ? &then->as.items[i] : &then->as.members[i].value,
                            list ? &now->as.items[i] : &now->as.members[i].value))
            return false;
    return true;
}

bool kith_put_back(kith_editor *editor, kith_removal *removal)
{
    kith_sim *sim = kith_editor_sim(editor);
    if (kith_revive_entities(sim, &removal->entities) != KITH_OK) return false;
    // A field that play has given another value keeps that.
    for (const kith_lost_reference *lost = removal->references; lost; lost = lost->next) {
        kith_entity holder = kith_find(sim, lost->holder.text);
        kith_value now;
        if (kith_editor_get(editor, removal->arena, holder, lost->field, &now) &&
            has_only_faded(&lost->value, &now))
            kith_set(sim, holder, lost->field, lost->value);
    }
    kith_free_removal(removal);
    return true;
}
