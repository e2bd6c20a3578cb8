// Behaviors and entities. What is wrong with a composition is for the core's checker to say.
#include "core/reflect/value_reader.h"
#include "core/registry/class_settings.h"
#include "core/registry/inheritance.h"
#include "schema/resolve/resolve.h"

const char *const hook_names[] = {"state_ready", "create",  "start",   "enable",
                                  "disable",     "batch",   "update",  "invalidate",
                                  "mesh_loaded", "destroy", "release", NULL};

// Stands in for each function that the game will define. It is never called.
static void promised(void)
{
}

static kith_status find_behavior(compilation *unit, const declaration *owner,
                                 const schema_name *name, declaration **found)
{
    const unsigned kinds = 1U << DECLARES_BEHAVIOR;
    *found = find_declaration(unit, owner->file, name->text, kinds, NULL);
    if (*found) return KITH_OK;
    kith_suggestion suggestion = {.written = name->text};
    find_declaration(unit, owner->file, name->text, kinds, &suggestion);
    return SCHEMA_FAIL(unit, KITH_ERROR_UNKNOWN, name, "%s: unknown behavior \"%s\"%s",
                       owner->name.text, name->text, advise_on_behavior(unit, &suggestion));
}

static kith_status use_behavior(compilation *unit, const declaration *owner,
                                const schema_name *name, const kith_behavior **behavior)
{
    declaration *found;
    KITH_TRY(find_behavior(unit, owner, name, &found));
    *behavior = &found->behavior;
    return resolve_used(unit, name, found);
}

// An unknown event gets a table outside the vocabulary, for the checker to refuse.
static kith_status use_event(compilation *unit, const declaration *owner, const schema_name *name,
                             const kith_type **event)
{
    declaration *found =
        find_declaration(unit, owner->file, name->text, 1U << DECLARES_EVENT, NULL);
    if (found) {
        *event = &found->type;
        return resolve_used(unit, name, found);
    }
    const char *advice = advise_import(unit, "event", name->text);
    if (advice)
        return SCHEMA_FAIL(unit, KITH_ERROR_UNKNOWN, name,
                           "%s: event \"%s\" is outside the vocabulary%s", owner->name.text,
                           name->text, advice);
    kith_type *stranger = SCHEMA_NEW(unit, kith_type, 1);
    stranger->name = name->text;
    *event = stranger;
    return KITH_OK;
}

static kith_status resolve_base(compilation *unit, declaration *item)
{
    return item->base.text ? use_behavior(unit, item, &item->base, &item->behavior.base) : KITH_OK;
}

static kith_status resolve_own_fields(compilation *unit, declaration *item)
{
    kith_field *fields;
    kith_status status = resolve_fields(unit, item, &item->fields, &fields);
    item->behavior.fields = fields;
    item->behavior.field_count = item->fields.count;
    return status;
}

static kith_status find_used(compilation *unit, const declaration *item, const schema_name *name,
                             declaration **found)
{
    *found = find_declaration(unit, item->file, name->text, 1U << DECLARES_ENTITY, NULL);
    if (!*found || !(*found)->global) KITH_TRY(find_behavior(unit, item, name, found));
    return resolve_used(unit, name, *found);
}

// A field that the behavior declares itself keeps its own default.
static void borrow_fields(compilation *unit, declaration *item, const schema_name *name,
                          const kith_behavior *used)
{
    kith_behavior *behavior = &item->behavior;
    kith_field *fields =
        SCHEMA_NEW(unit, kith_field, behavior->field_count + kith_total_fields(used));
    for (int i = 0; i < behavior->field_count; i++) {
        fields[i] = behavior->fields[i];
        note_location(unit, &fields[i],
                      i < item->fields.count ? &item->fields.items[i].name : name);
    }
    behavior->fields = fields;
    for (int i = 0; i < kith_total_fields(used); i++) {
        const kith_field *field = kith_field_at(used, i);
        if (kith_inherited_field(behavior, field->name)) continue;
        note_location(unit, &fields[behavior->field_count], name);
        fields[behavior->field_count++] =
            (kith_field){.name = field->name, .type = field->type, .initial = field->initial};
        behavior->borrowed_count++;
    }
}

// Its operations become needs, but for those whose names the behavior has another use for.
static void borrow_operations(compilation *unit, declaration *item, const schema_name *name,
                              const kith_behavior *used)
{
    kith_behavior *behavior = &item->behavior;
    kith_operation *operations =
        SCHEMA_NEW(unit, kith_operation, behavior->operation_count + kith_total_operations(used));
    for (int i = 0; i < behavior->operation_count; i++) {
        operations[i] = behavior->operations[i];
        note_location(unit, &operations[i],
                      i < item->operations.count ? &item->operations.items[i].name : name);
    }
    behavior->operations = operations;
    for (int i = 0; i < kith_total_operations(used); i++) {
        kith_operation need = *kith_operation_at(used, i);
        if (need.needed || kith_inherited_operation(behavior, need.name) ||
            kith_inherited_field(behavior, need.name))
            continue;
        need.needed = true;
        need.function = NULL;
        note_location(unit, &operations[behavior->operation_count], name);
        operations[behavior->operation_count++] = need;
    }
}

static kith_status resolve_uses(compilation *unit, declaration *item)
{
    const kith_behavior **uses = SCHEMA_NEW(unit, const kith_behavior *, item->used.count);
    item->behavior.uses = uses;
    for (int i = 0; i < item->used.count; i++) {
        declaration *found;
        KITH_TRY(find_used(unit, item, &item->used.items[i], &found));
        if (found->global) {
            *SCHEMA_APPEND(unit, &item->globals) = found;
            continue;
        }
        uses[item->behavior.use_count++] = &found->behavior;
        borrow_fields(unit, item, &item->used.items[i], &found->behavior);
        borrow_operations(unit, item, &item->used.items[i], &found->behavior);
    }
    return KITH_OK;
}

static kith_status resolve_operations(compilation *unit, declaration *item)
{
    kith_operation *operations = SCHEMA_NEW(unit, kith_operation, item->operations.count);
    for (int i = 0; i < item->operations.count; i++) {
        const operation_syntax *syntax = &item->operations.items[i];
        kith_field *parameters;
        KITH_TRY(resolve_fields(unit, item, &syntax->parameters, &parameters));
        operations[i] = (kith_operation){.name = syntax->name.text,
                                         .parameters = parameters,
                                         .parameter_count = syntax->parameters.count,
                                         .needed = syntax->needed,
                                         .function = syntax->needed ? NULL : promised};
        note_location(unit, &operations[i], &syntax->name);
        if (syntax->result.name.text)
            KITH_TRY(resolve_type(unit, item, &syntax->result, &operations[i].result));
    }
    item->behavior.operations = operations;
    item->behavior.operation_count = item->operations.count;
    return KITH_OK;
}

static kith_status check_not_misspelled_hook(compilation *unit, const declaration *item,
                                             const schema_name *name)
{
    if (find_declaration(unit, item->file, name->text, 1U << DECLARES_EVENT, NULL)) return KITH_OK;
    kith_suggestion suggestion = {.written = name->text};
    for (const char *const *hook = hook_names; *hook; hook++) kith_suggest(&suggestion, *hook);
    if (!suggestion.best) return KITH_OK;
    return SCHEMA_FAIL(
        unit, KITH_ERROR_UNKNOWN, name,
        "%s handles \"%s\", which is neither a hook nor an event in the vocabulary%s",
        item->name.text, name->text, kith_suggestion_text(&suggestion));
}

static bool has_hook(const declaration *item, const char *hook)
{
    for (int i = 0; i < item->hooks.count; i++)
        if (kith_streq(item->hooks.items[i].text, hook)) return true;
    return false;
}

// A local hook is a batch hook to the core, so it cannot stand beside one, or override a hook that
// runs in insertion order.
static kith_status resolve_local(compilation *unit, declaration *item)
{
    const schema_name *local = &item->local;
    if (local->text && item->kind == DECLARES_ENTITY)
        return SCHEMA_FAIL(unit, KITH_ERROR_COMPOSITION, local,
                           "%s: a class's own update cannot be local; put it in a behavior",
                           item->name.text);
    for (const kith_behavior *kin = &item->behavior; kin; kin = kin->base) {
        const declaration *other = DECLARATION_OF(kin, behavior);
        bool ordered = !other->local.text && has_hook(other, "update");
        bool batched = (other == item || !other->local.text) && has_hook(other, "batch");
        bool clashes = local->text ? ordered || batched
                                   : other->local.text &&
                                         (has_hook(item, "update") || has_hook(item, "batch"));
        if (clashes)
            return SCHEMA_FAIL(unit, KITH_ERROR_COMPOSITION, local->text ? local : &item->name,
                               "%s: a behavior that has \"on update local\", or inherits it, can "
                               "have no other update or batch hook",
                               item->name.text);
    }
    for (int i = 0; local->text && i < item->hooks.count; i++)
        if (kith_streq(item->hooks.items[i].text, "update")) item->hooks.items[i].text = "batch";
    if (local->text) item->behavior.hooks.batch = (kith_batch_fn *)promised;
    return KITH_OK;
}

static kith_status resolve_handlers(compilation *unit, declaration *item)
{
    const kith_str_list hooks = {hook_names, KITH_COUNT_OF(hook_names) - 1};
    kith_handler *handlers = SCHEMA_NEW(unit, kith_handler, item->handled.count);
    item->behavior.handlers = handlers;
    for (int i = 0; i < item->handled.count; i++) {
        const schema_name *name = &item->handled.items[i];
        if (kith_streq(name->text, "batch")) item->behavior.hooks.batch = (kith_batch_fn *)promised;
        if (kith_str_list_find(hooks, name->text) >= 0) {
            *SCHEMA_APPEND(unit, &item->hooks) = *name;
            continue;
        }
        KITH_TRY(check_not_misspelled_hook(unit, item, name));
        kith_handler *handler = &handlers[item->behavior.handler_count++];
        handler->function = (kith_handler_fn *)promised;
        note_location(unit, handler, name);
        KITH_TRY(use_event(unit, item, name, &handler->event));
    }
    return resolve_local(unit, item);
}

static kith_status resolve_emits(compilation *unit, declaration *item)
{
    const kith_type **events = SCHEMA_NEW(unit, const kith_type *, item->emitted.count);
    for (int i = 0; i < item->emitted.count; i++) {
        note_location(unit, &events[i], &item->emitted.items[i]);
        KITH_TRY(use_event(unit, item, &item->emitted.items[i], &events[i]));
    }
    item->behavior.emits = events;
    item->behavior.emit_count = item->emitted.count;
    return KITH_OK;
}

// Two behaviors may exclude each other, so these are only pointed at.
static kith_status resolve_excludes(compilation *unit, declaration *item)
{
    const kith_behavior **excluded = SCHEMA_NEW(unit, const kith_behavior *, item->excluded.count);
    for (int i = 0; i < item->excluded.count; i++) {
        declaration *found;
        KITH_TRY(find_behavior(unit, item, &item->excluded.items[i], &found));
        excluded[i] = &found->behavior;
    }
    item->behavior.excludes = excluded;
    item->behavior.exclude_count = item->excluded.count;
    return KITH_OK;
}

static kith_status resolve_computations(compilation *unit, declaration *item)
{
    kith_computation *computations = SCHEMA_NEW(unit, kith_computation, item->computed.count);
    for (int i = 0; i < item->computed.count; i++) {
        computations[i] =
            (kith_computation){item->computed.items[i].text, (void (*)(kith_self, void *))promised,
                               (void (*)(kith_self, const void *))promised};
        note_location(unit, &computations[i], &item->computed.items[i]);
    }
    item->behavior.computations = computations;
    item->behavior.computation_count = item->computed.count;
    return KITH_OK;
}

kith_status resolve_behavior(compilation *unit, declaration *item)
{
    static kith_status (*const parts[])(compilation *, declaration *) = {
        resolve_base,  resolve_own_fields, resolve_operations,   resolve_handlers,
        resolve_emits, resolve_excludes,   resolve_computations,
    };
    item->behavior = (kith_behavior){
        .name = item->name.text, .schema = &item->file->table, .has_private = item->has_private};
    note_location(unit, &item->behavior, &item->name);
    kith_status status = KITH_OK;
    for (int i = 0; i < KITH_COUNT_OF(parts); i++)
        if (!kith_keep_going(unit->report, &status, parts[i](unit, item))) break;
    if (status != KITH_OK) return status;
    KITH_TRY(resolve_uses(unit, item));
    kith_checker checker = located_checker(unit);
    return kith_check_behavior(&checker, &item->behavior);
}

static kith_status resolve_settings(compilation *unit, declaration *item)
{
    static const char *const keys[] = {KITH_CLASS_SETTING_KEYS, NULL};
    kith_value settings = kith_value_map(item->settings.items, item->settings.count);
    settings.origin = &item->name.origin;
    kith_path path = kith_path_root(unit->report, item->name.text, NULL);
    KITH_TRY(kith_expect_keys(&path, &settings, keys));
    KITH_TRY(kith_read_class_settings(unit->arena, &path, &settings, &item->entity_class));
    for (int i = 0; i < item->entity_class.action_count; i++)
        note_location(unit, &item->entity_class.actions[i], &item->name);
    return KITH_OK;
}

static kith_status resolve_listed_behaviors(compilation *unit, declaration *item)
{
    const kith_behavior **behaviors =
        SCHEMA_NEW(unit, const kith_behavior *, item->behaviors.count);
    item->entity_class.behaviors = behaviors;
    item->entity_class.behavior_count = item->behaviors.count;
    kith_status status = KITH_OK;
    for (int i = 0; i < item->behaviors.count; i++) {
        const schema_name *name = &item->behaviors.items[i];
        note_location(unit, &behaviors[i], name);
        if (!kith_keep_going(unit->report, &status, use_behavior(unit, item, name, &behaviors[i])))
            break;
    }
    return status;
}

// A definition in YAML may hold more, but here such state could only be a slip.
static kith_status check_state_is_declared(const compilation *unit, const declaration *item)
{
    const kith_value *state = &item->entity_class.default_state;
    for (int i = 0; i < state->count; i++) {
        const kith_member *member = &state->as.members[i];
        if (kith_composition_field(&item->composition, member->key) >= 0) continue;
        kith_suggestion suggestion = {.written = member->key};
        for (int field = 0; field < item->composition.field_count; field++)
            kith_suggest(&suggestion, item->composition.fields[field].name);
        return KITH_FAIL(unit->report, KITH_ERROR_UNKNOWN, member->origin,
                         "%s: defaultState has \"%s\", which the composition never declared%s",
                         item->name.text, member->key, kith_suggestion_text(&suggestion));
    }
    return KITH_OK;
}

static bool has_own_behavior(const declaration *item)
{
    return item->fields.count || item->operations.count || item->handled.count ||
           item->used.count || item->emitted.count || item->excluded.count ||
           item->computed.count || item->has_private;
}

kith_status resolve_entity(compilation *unit, declaration *item)
{
    kith_class *entity_class = &item->entity_class;
    *entity_class = (kith_class){.name = item->name.text,
                                 .own = has_own_behavior(item) ? &item->behavior : NULL,
                                 .node = item->node,
                                 .global = item->global};
    const kith_report *report = unit->report;
    kith_status status = KITH_OK;
    if (kith_keep_going(report, &status, resolve_listed_behaviors(unit, item)) &&
        kith_keep_going(report, &status, resolve_behavior(unit, item)))
        kith_keep_going(report, &status, resolve_settings(unit, item));
    if (status != KITH_OK) return status;

    note_location(unit, entity_class, &item->name);
    kith_checker checker = located_checker(unit);
    KITH_TRY(kith_compose(&checker, entity_class, unit->arena, &item->composition));
    KITH_TRY(check_state_is_declared(unit, item));
    return kith_register_located_class(unit->registry, NULL, entity_class, checker);
}
