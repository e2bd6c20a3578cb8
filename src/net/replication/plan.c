#include "net/replication/plan.h"

#include "core/base/text.h"
#include "core/reflect/cell.h"
#include "core/reflect/validate.h"
#include "core/registry/inheritance.h"
#include "core/sim/plugin.h"
#include "net/replication/quantize.h"

#include <stdlib.h>

// Where behaviors share a field, the last one that marks it decides.
static kith_replication marks_of(const kith_composition *composition, const char *name)
{
    for (int part = composition->part_count; part-- > 0;)
        for (const kith_behavior *ancestor = composition->parts[part]; ancestor;
             ancestor = ancestor->base)
            for (int i = 0; i < ancestor->field_count; i++)
                if (ancestor->fields[i].replication.replicated &&
                    kith_streq(ancestor->fields[i].name, name))
                    return ancestor->fields[i].replication;
    return (kith_replication){0};
}

// What changes most often comes first, which keeps the masks of deltas short.
static int rank(const kith_sent_field *field)
{
    if (field->marks.once || field->played || kith_quantized_count(field->type) == 0) return 2;
    return field->marks.smooth || field->marks.predicted ? 0 : 1;
}

static int compare_fields(const void *a, const void *b)
{
    const kith_sent_field *left = a;
    const kith_sent_field *right = b;
    return rank(left) != rank(right) ? rank(left) - rank(right) : strcmp(left->name, right->name);
}

static void fill_form(kith_field_set *form, const kith_sent_field *marked, int count)
{
    for (int i = 0; i < count; i++) {
        kith_sent_field field = marked[i];
        if (field.marks.owner && !form->owned) continue;
        field.marks.predicted &= form->owned;
        field.marks.smooth &= !form->owned;
        // A prediction that began from a rounded value would never quite agree with the server.
        if (field.marks.predicted) field.marks.precision = 0;
        form->fields[form->field_count++] = field;
        if (!form->entry->definition.node) continue;
        form->sends_position |= field.number == KITH_FIELD_POSITION;
        form->sends_rotation |= field.number == KITH_FIELD_ROTATION;
        form->sends_node_name |= field.number == KITH_FIELD_NODE_NAME;
        form->sends_parent |= field.number == KITH_FIELD_PARENT;
    }
    qsort(form->fields, (size_t)form->field_count, sizeof *form->fields, compare_fields);
    for (int i = 0; i < form->field_count; i++) {
        kith_sent_field *field = &form->fields[i];
        uint64_t bit = UINT64_C(1) << i;
        if (rank(field) < 2) {
            field->first_integer = form->integer_count;
            form->integer_count += kith_quantized_count(field->type);
            form->quantized_count++;
            continue;
        }
        form->whole |= bit;
        if (field->marks.once) form->once |= bit;
        if (field->played) form->played |= bit;
        if (kith_type_traits(field->type) & KITH_HOLDS_ENTITIES) form->referring |= bit;
    }
}

static void describe_type(kith_buffer *out, const kith_type *type, double precision)
{
    int64_t bits;
    kith_quantize(&kith_type_f64, 0, &precision, &bits);
    kith_write_varint(out, (uint64_t)bits);
    kith_write_varint(out, type->kind);
    kith_write_varint(out, (uint64_t)type->member_count + (uint64_t)type->choice_count);
    if (type->kind == KITH_KIND_LIST) describe_type(out, type->element, 0);
    for (int i = 0; i < type->choice_count; i++) kith_write_string(out, type->choices[i]);
    for (int i = 0; i < type->member_count; i++) {
        kith_write_string(out, type->members[i].name);
        describe_type(out, type->members[i].type, type->members[i].replication.precision);
    }
}

static void describe_types(kith_buffer *out, const kith_type *const *types, int count)
{
    kith_write_varint(out, (uint64_t)count);
    for (int i = 0; i < count; i++) {
        kith_write_string(out, types[i]->name);
        describe_type(out, types[i], 0);
    }
}

static void describe_form(kith_buffer *out, const kith_field_set *form)
{
    kith_write_string(out, form->entry->key);
    kith_write_varint(out, (uint64_t)form->field_count);
    for (int i = 0; i < form->field_count; i++) {
        const kith_sent_field *field = &form->fields[i];
        kith_write_string(out, field->name);
        kith_write_varint(out, (uint64_t)rank(field));
        describe_type(out, field->type, field->marks.precision);
    }
}

static kith_status finish_fingerprint(kith_sim *sim, kith_buffer *out, uint64_t *fingerprint)
{
    bool failed = out->failed;
    if (!failed) *fingerprint = kith_hash_bytes(out->data, out->size, 0);
    kith_buffer_free(out);
    return failed ? KITH_OUT_OF_MEMORY(kith_sim_report(sim)) : KITH_OK;
}

static kith_status take_fingerprint(kith_sim *sim, kith_plan *plan, int version)
{
    const kith_protocol *protocol = &plan->protocol;
    kith_buffer out = {.allocator = kith_sim_allocator(sim)};
    kith_write_string(&out, protocol->name);
    describe_types(&out, &protocol->input, protocol->input != NULL);
    describe_types(&out, protocol->requests, protocol->request_count);
    describe_types(&out, protocol->events, protocol->event_count);
    for (int i = 0; i < plan->classes.count; i++) {
        const kith_sent_class *shape = plan->classes.items[i];
        for (int owned = 0; owned < 2 && (version == 1 || shape->compiled); owned++)
            describe_form(&out, &shape->forms[owned]);
    }
    return finish_fingerprint(sim, &out, &plan->fingerprints[version]);
}

static kith_status find_marked(kith_sim *sim, const kith_entry *entry,
                               const kith_composition *composition, kith_sent_field *marked,
                               int *count)
{
    for (int i = 0; i < composition->field_count; i++) {
        const kith_composed_field *field = &composition->fields[i];
        kith_replication marks = marks_of(composition, field->name);
        if (!marks.replicated) continue;
        if (*count == KITH_MAX_REPLICATED_FIELDS)
            return KITH_FAIL(kith_sim_report(sim), KITH_ERROR_LIMIT, NULL,
                             "%s: more than the limit of %d replicated fields", entry->key, *count);
        bool in_class = i < entry->composition.field_count;
        kith_sent_field *sent = &marked[(*count)++];
        *sent = (kith_sent_field){field->name,
                                  field->type,
                                  marks,
                                  in_class ? i : -1,
                                  in_class ? entry->defaults[i] : field->initial,
                                  .played = false};
        if (marks.predicted && rank(sent) == 2)
            return KITH_FAIL(kith_sim_report(sim), KITH_ERROR_UNSUPPORTED, NULL,
                             "%s: \"%s\" cannot be predicted: that takes a number, bool, enum or "
                             "vector, or a record of at most %d such numbers, without `once`",
                             entry->key, field->name, KITH_MAX_QUANTIZED);
    }
    return KITH_OK;
}

static bool declares(const kith_behavior *behavior, const char *name)
{
    for (int i = 0; i < behavior->field_count; i++)
        if (kith_streq(behavior->fields[i].name, name)) return true;
    return false;
}

// A game that gives one of the behavior's fields marks of its own has them all sent as marked.
static void find_played(const kith_behavior *behavior, const kith_composition *composition,
                        kith_sent_field *marked, int count)
{
    bool plays = false;
    for (int i = 0; i < composition->part_count; i++)
        plays |= kith_descends_from(composition->parts[i], behavior);
    for (int i = 0; plays && i < count; i++) {
        kith_replication marks = marked[i].marks;
        if (marks.smooth || marks.predicted || marks.owner || marks.once || marks.precision > 0)
            plays = !declares(behavior, marked[i].name);
    }
    for (int i = 0; plays && i < count; i++) marked[i].played = declares(behavior, marked[i].name);
}

// `draft` has its attachments filled in.
static kith_status add_shape(kith_sim *sim, kith_plan *plan, const kith_entry *entry,
                             const kith_sent_class *draft, const kith_sent_class **added)
{
    kith_sent_field marked[KITH_MAX_REPLICATED_FIELDS];
    int count = 0;
    const kith_composition *composition =
        draft->archetype ? kith_summarize_archetype(draft->archetype).composition
                         : &entry->composition;
    KITH_TRY(find_marked(sim, entry, composition, marked, &count));
    if (count == 0) return KITH_OK;
    if (plan->playback) find_played(plan->playback->behavior, composition, marked, count);

    kith_sent_class *shape = kith_arena_copy(plan->arena, draft, sizeof *draft);
    kith_sent_field *fields = KITH_NEW(plan->arena, kith_sent_field, 2 * count);
    if (!shape || !fields) return KITH_OUT_OF_MEMORY(kith_sim_report(sim));
    kith_buffer out = {.allocator = kith_sim_allocator(sim)};
    for (int owned = 0; owned < 2; owned++, fields += count) {
        shape->forms[owned] = (kith_field_set){.entry = entry,
                                               .class_number = plan->classes.count,
                                               .owned = owned,
                                               .shape = shape,
                                               .fields = fields};
        fill_form(&shape->forms[owned], marked, count);
        describe_form(&out, &shape->forms[owned]);
    }
    KITH_TRY(finish_fingerprint(sim, &out, &shape->fingerprint));
    if (!KITH_PUSH(kith_sim_allocator(sim), &plan->classes, shape))
        return KITH_OUT_OF_MEMORY(kith_sim_report(sim));
    *added = shape;
    return KITH_OK;
}

kith_status kith_require_shape(kith_sim *sim, kith_plan *plan, const kith_entry *entry,
                               const kith_behavior *const *attached, int attached_count,
                               const kith_sent_class **shape)
{
    size_t size = sizeof(kith_behavior *) * (size_t)attached_count;
    for (int i = 0; i < plan->classes.count; i++) {
        *shape = plan->classes.items[i];
        if ((*shape)->forms[0].entry == entry && (*shape)->attached_count == attached_count &&
            (size == 0 ||
             memcmp((const void *)(*shape)->attached, (const void *)attached, size) == 0))
            return KITH_OK;
    }
    *shape = NULL;
    kith_sent_class draft = {.attached_count = attached_count};
    if (attached_count > 0) {
        int own = entry->definition.behavior_count;
        const kith_behavior **all =
            KITH_NEW(plan->arena, const kith_behavior *, own + attached_count);
        if (!all) return KITH_OUT_OF_MEMORY(kith_sim_report(sim));
        for (int i = 0; i < own + attached_count; i++)
            all[i] = i < own ? entry->definition.behaviors[i] : attached[i - own];
        draft.attached = all + own;
        KITH_TRY(
            kith_require_archetype(sim, entry, all, own + attached_count, NULL, &draft.archetype));
    }
    return add_shape(sim, plan, entry, &draft, shape);
}

static bool marks_a_field(const kith_behavior *behavior)
{
    for (const kith_behavior *ancestor = behavior; ancestor; ancestor = ancestor->base)
        for (int i = 0; i < ancestor->field_count; i++)
            if (ancestor->fields[i].replication.replicated) return true;
    return false;
}

// Attached behaviors with no replicated field are left out. They may be secret, and the client may
// lack them.
kith_status kith_shape_of(kith_sim *sim, kith_plan *plan, const kith_archetype *archetype,
                          const kith_sent_class **shape)
{
    kith_archetype_summary summary = kith_summarize_archetype(archetype);
    const kith_composition *original = &summary.entry->composition;
    const kith_behavior *attached[KITH_MAX_BEHAVIORS + 1];
    int count = 0;
    for (int i = 0; i < summary.composition->part_count; i++) {
        const kith_behavior *part = summary.composition->parts[i];
        bool added = marks_a_field(part);
        for (int j = 0; j < original->part_count; j++) added &= original->parts[j] != part;
        if (added) attached[count++] = part;
    }
    return kith_require_shape(sim, plan, summary.entry, attached, count, shape);
}

static int compare_classes(const void *a, const void *b)
{
    return strcmp((*(kith_sent_class *const *)a)->forms[0].entry->key,
                  (*(kith_sent_class *const *)b)->forms[0].entry->key);
}

static kith_status check_types(kith_sim *sim, const char *what, const kith_type *const *types,
                               int count)
{
    if (count < 0 || (count > 0 && !types))
        return KITH_FAIL(kith_sim_report(sim), KITH_ERROR_VALUE, NULL,
                         "the protocol's %s count does not fit its list", what);
    for (int i = 0; i < count; i++) {
        const char *flaw = kith_type_error(types[i]);
        if (!flaw && types[i]->kind != KITH_KIND_RECORD) flaw = "it is not a record or an event";
        if (flaw)
            return KITH_FAIL(kith_sim_report(sim), KITH_ERROR_TYPE, NULL,
                             "the protocol's %s type %d: %s", what, i, flaw);
    }
    return KITH_OK;
}

static kith_status copy_protocol(kith_sim *sim, const kith_protocol *protocol, kith_plan *plan)
{
    if (protocol->input && !protocol->move)
        return KITH_FAIL(kith_sim_report(sim), KITH_ERROR_MISSING, NULL,
                         "the protocol has an input type, but no move function");
    KITH_TRY(check_types(sim, "input", &protocol->input, protocol->input != NULL));
    KITH_TRY(check_types(sim, "request", protocol->requests, protocol->request_count));
    KITH_TRY(check_types(sim, "event", protocol->events, protocol->event_count));
    kith_protocol *copy = &plan->protocol;
    *copy = *protocol;
    copy->name = kith_arena_string(plan->arena, protocol->name ? protocol->name : "");
    copy->requests = kith_arena_copy(plan->arena, protocol->requests,
                                     sizeof(kith_type *) * (size_t)protocol->request_count);
    copy->events = kith_arena_copy(plan->arena, protocol->events,
                                   sizeof(kith_type *) * (size_t)protocol->event_count);
    return copy->name && copy->requests && copy->events ? KITH_OK
                                                        : KITH_OUT_OF_MEMORY(kith_sim_report(sim));
}

kith_status kith_make_plan(kith_sim *sim, const kith_protocol *protocol, kith_plan *plan)
{
    const kith_registry *registry = kith_registry_of(sim);
    *plan = (kith_plan){.arena = kith_arena_create(kith_sim_allocator(sim))};
    if (!plan->arena) return KITH_OUT_OF_MEMORY(kith_sim_report(sim));
    KITH_TRY(copy_protocol(sim, protocol, plan));
    for (int i = 0; i < kith_plugin_count(sim) && !plan->playback; i++)
        plan->playback = kith_plugin_at(sim, i)->playback;
    for (int i = 0; i < registry->entries.count; i++) {
        const kith_entry *entry = registry->entries.items[i];
        const kith_sent_class *added;
        kith_sent_class draft = {.first = true, .compiled = entry->source != &entry->definition};
        KITH_TRY(add_shape(sim, plan, entry, &draft, &added));
    }
    kith_sent_class **classes = plan->classes.items;
    if (plan->classes.count > 1)
        qsort((void *)classes, (size_t)plan->classes.count, sizeof(kith_sent_class *),
              compare_classes);
    for (int i = 0; i < plan->classes.count; i++)
        classes[i]->forms[0].class_number = classes[i]->forms[1].class_number = i;
    for (int version = KITH_OLDEST_WIRE_VERSION; version <= KITH_WIRE_VERSION; version++)
        KITH_TRY(take_fingerprint(sim, plan, version));
    return KITH_OK;
}

void kith_free_plan(kith_plan *plan)
{
    if (plan->arena) kith_free(kith_arena_allocator(plan->arena), (void *)plan->classes.items);
    kith_arena_destroy(plan->arena);
}

int kith_type_index(const kith_type *const *types, int count, const kith_type *type)
{
    for (int i = 0; i < count; i++)
        if (types[i] == type) return i;
    return -1;
}

int kith_sent_field_number(const kith_archetype *archetype, const kith_sent_field *field)
{
    kith_archetype_summary summary = kith_summarize_archetype(archetype);
    if (KITH_LIKELY(summary.whole_class && field->number >= 0)) return field->number;
    int number = kith_composition_field(summary.composition, field->name);
    return number >= 0 && kith_type_equal(summary.composition->fields[number].type, field->type)
               ? number
               : -1;
}

const void *kith_read_sent(kith_sim *sim, kith_entity entity, const kith_field_set *form, int field)
{
    int number = kith_sent_field_number(kith_archetype_of(sim, entity), &form->fields[field]);
    return number >= 0 ? kith_get_field(sim, entity, number) : form->fields[field].initial;
}

kith_status kith_check_record(kith_sim *sim, kith_arena *arena, const kith_type *type,
                              const void **data)
{
    kith_path path = kith_path_root(kith_sim_report(sim), type->name, NULL);
    if (*data) return kith_validate_cell(&path, type, *data);
    void *defaults = kith_arena_allocate(arena, type->size);
    if (!defaults) return KITH_OUT_OF_MEMORY(kith_sim_report(sim));
    kith_cell_default(type, defaults);
    *data = defaults;
    return KITH_OK;
}
