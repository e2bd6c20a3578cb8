#include "net/replication/plan.h"

#include "core/base/text.h"
#include "core/reflect/cell.h"
#include "core/reflect/validate.h"
#include "core/sim/plugin.h"
#include "net/replication/quantize.h"

#include <stdlib.h>

// Where behaviors share a field, the last one that marks it decides.
static kith_replication marks_of(const kith_composition *composition, const char *name)
{
    for (int part = composition->part_count; part-- > 0;)
        for (const kith_behavior *kin = composition->parts[part]; kin; kin = kin->base)
            for (int i = 0; i < kin->field_count; i++)
                if (kin->fields[i].replication.replicated && kith_streq(kin->fields[i].name, name))
                    return kin->fields[i].replication;
    return (kith_replication){0};
}

// What changes most often comes first, which keeps the masks of deltas short.
static int rank(const kith_sent_field *field)
{
    if (field->marks.once || kith_quantized_count(field->type) == 0) return 2;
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
        if (kith_type_traits(field->type) & KITH_HOLDS_ENTITIES) form->referring |= bit;
    }
}

static kith_status add_class(kith_sim *sim, kith_plan *plan, const kith_entry *entry)
{
    kith_sent_field marked[KITH_MAX_REPLICATED_FIELDS];
    int count = 0;
    for (int i = 0; i < entry->composition.field_count; i++) {
        const kith_composed_field *field = &entry->composition.fields[i];
        kith_replication marks = marks_of(&entry->composition, field->name);
        if (!marks.replicated) continue;
        if (count == KITH_MAX_REPLICATED_FIELDS)
            return KITH_FAIL(kith_sim_report(sim), KITH_ERROR_LIMIT, NULL,
                             "%s: more than the limit of %d replicated fields", entry->key, count);
        marked[count] = (kith_sent_field){field->name, field->type, marks, i, 0};
        if (marks.predicted && rank(&marked[count]) == 2)
            return KITH_FAIL(kith_sim_report(sim), KITH_ERROR_UNSUPPORTED, NULL,
                             "%s: \"%s\" cannot be predicted: that takes a number, bool, enum or "
                             "vector, or a record of at most %d such numbers, without `once`",
                             entry->key, field->name, KITH_MAX_QUANTIZED);
        count++;
    }
    if (count == 0) return KITH_OK;

    kith_sent_class *sent = &plan->classes[plan->class_count++];
    for (int owned = 0; owned < 2; owned++) {
        kith_field_set *form = &sent->forms[owned];
        *form = (kith_field_set){.entry = entry, .owned = owned};
        form->fields = KITH_NEW(plan->arena, kith_sent_field, count);
        if (!form->fields) return KITH_OUT_OF_MEMORY(kith_sim_report(sim));
        fill_form(form, marked, count);
        if (form->integer_count > plan->most_words) plan->most_words = form->integer_count;
    }
    return KITH_OK;
}

static int compare_classes(const void *a, const void *b)
{
    return strcmp(((const kith_sent_class *)a)->forms[0].entry->key,
                  ((const kith_sent_class *)b)->forms[0].entry->key);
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

static kith_status take_fingerprint(kith_sim *sim, kith_plan *plan)
{
    const kith_protocol *protocol = &plan->protocol;
    kith_buffer out = {.allocator = kith_sim_allocator(sim)};
    kith_write_string(&out, protocol->name);
    describe_types(&out, &protocol->input, protocol->input != NULL);
    describe_types(&out, protocol->requests, protocol->request_count);
    describe_types(&out, protocol->events, protocol->event_count);
    for (int i = 0; i < plan->class_count; i++)
        for (int owned = 0; owned < 2; owned++) describe_form(&out, &plan->classes[i].forms[owned]);
    bool failed = out.failed;
    if (!failed) plan->fingerprint = kith_hash_bytes(out.data, out.size, 0);
    kith_buffer_free(&out);
    return failed ? KITH_OUT_OF_MEMORY(kith_sim_report(sim)) : KITH_OK;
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
    plan->classes = KITH_NEW(plan->arena, kith_sent_class, registry->entries.count);
    if (!plan->classes) return KITH_OUT_OF_MEMORY(kith_sim_report(sim));
    for (int i = 0; i < registry->entries.count; i++)
        KITH_TRY(add_class(sim, plan, registry->entries.items[i]));
    qsort(plan->classes, (size_t)plan->class_count, sizeof *plan->classes, compare_classes);
    for (int i = 0; i < plan->class_count; i++)
        plan->classes[i].forms[0].class_number = plan->classes[i].forms[1].class_number = i;
    return take_fingerprint(sim, plan);
}

void kith_free_plan(kith_plan *plan)
{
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
    if (KITH_LIKELY(summary.whole_class)) return field->number;
    int number = kith_composition_field(summary.composition, field->name);
    return number >= 0 && kith_type_equal(summary.composition->fields[number].type, field->type)
               ? number
               : -1;
}

const void *kith_read_sent(kith_sim *sim, kith_entity entity, const kith_field_set *form, int field)
{
    int number = kith_sent_field_number(kith_archetype_of(sim, entity), &form->fields[field]);
    return number >= 0 ? kith_get_field(sim, entity, number)
                       : form->entry->defaults[form->fields[field].number];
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
