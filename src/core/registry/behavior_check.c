// The half of the checker that looks at one behavior.
#include "core/base/text.h"
#include "core/reflect/types.h"
#include "core/reflect/validate.h"
#include "core/registry/composition.h"
#include "core/registry/inheritance.h"

#define REFUSE(checker, item, ...)                                                                 \
    KITH_FAIL((checker)->report, KITH_ERROR_COMPOSITION, kith_origin_of_item(checker, item),       \
              __VA_ARGS__)

static kith_status check_type(const kith_checker *checker, const kith_behavior *behavior,
                              const char *name, const kith_type *type, const void *item)
{
    const char *problem = kith_type_error(type);
    return problem ? REFUSE(checker, item, "%s: \"%s\": %s", behavior->name, name, problem)
                   : KITH_OK;
}

static kith_status check_field(const kith_checker *checker, const kith_behavior *behavior,
                               int index)
{
    const kith_field *field = &behavior->fields[index];
    if (!field->name || !*field->name)
        return REFUSE(checker, field, "%s has a field with no name", behavior->name);
    KITH_TRY(check_type(checker, behavior, field->name, field->type, field));
    if (!field->initial)
        return REFUSE(checker, field, "field \"%s\" of %s has no default", field->name,
                      behavior->name);
    if (kith_inherited_field(behavior, field->name) != field)
        return REFUSE(checker, field, "%s declares field \"%s\" twice", behavior->name,
                      field->name);

    const kith_field *inherited = kith_inherited_field(behavior->base, field->name);
    if (inherited && !kith_type_equal(inherited->type, field->type))
        return REFUSE(checker, field, "field \"%s\" has two types: %s in %s, and %s in %s",
                      field->name, kith_type_phrase(inherited->type).text, behavior->base->name,
                      kith_type_phrase(field->type).text, behavior->name);

    kith_path root = kith_path_root(checker->report, behavior->name, NULL);
    kith_path path = kith_path_key(&root, field->name);
    return kith_validate_cell(&path, field->type, field->initial);
}

static kith_status check_operation(const kith_checker *checker, const kith_behavior *behavior,
                                   int index)
{
    const kith_operation *operation = &behavior->operations[index];
    const char *name = operation->name;
    if (!name) return REFUSE(checker, operation, "%s has a nameless operation", behavior->name);
    if (operation->result)
        KITH_TRY(check_type(checker, behavior, name, operation->result, operation));
    for (int i = 0; i < operation->parameter_count; i++)
        KITH_TRY(check_type(checker, behavior, name, operation->parameters[i].type, operation));

    if (kith_inherited_operation(behavior, name) != operation)
        return REFUSE(checker, operation, "%s declares operation \"%s\" twice", behavior->name,
                      name);
    if (!operation->needed && !operation->function)
        return REFUSE(checker, operation, "operation \"%s\" of %s has no function behind it", name,
                      behavior->name);

    const kith_operation *inherited = kith_inherited_operation(behavior->base, name);
    if (!inherited) return KITH_OK;
    if (!kith_same_signature(inherited, operation))
        return REFUSE(checker, operation, "%s declares %s, but its base %s declares %s",
                      behavior->name, kith_describe_signature(operation).text, behavior->base->name,
                      kith_describe_signature(inherited).text);
    if (operation->needed && !inherited->needed)
        return REFUSE(checker, operation, "%s needs \"%s\", which it already has from its base %s",
                      behavior->name, name, behavior->base->name);
    return KITH_OK;
}

static kith_status check_vocabulary(const kith_checker *checker, const kith_behavior *behavior,
                                    const char *verb, const kith_type *event, const void *item)
{
    kith_suggestion suggestion = {.written = event && event->name ? event->name : ""};
    for (int i = 0; i < checker->vocabulary_count; i++) {
        if (checker->vocabulary[i] == event) return KITH_OK;
        kith_suggest(&suggestion, checker->vocabulary[i]->name);
    }
    return REFUSE(checker, item, "%s %s event \"%s\", which is outside the vocabulary%s",
                  behavior->name, verb, suggestion.written, kith_suggestion_text(&suggestion));
}

static kith_status check_handler(const kith_checker *checker, const kith_behavior *behavior,
                                 int index)
{
    const kith_handler *handler = &behavior->handlers[index];
    KITH_TRY(check_vocabulary(checker, behavior, "handles", handler->event, handler));
    for (int i = 0; i < index; i++)
        if (behavior->handlers[i].event == handler->event)
            return REFUSE(checker, handler, "%s handles event \"%s\" twice", behavior->name,
                          handler->event->name);
    if (handler->function) return KITH_OK;
    return REFUSE(checker, handler, "%s handles event \"%s\" with no function", behavior->name,
                  handler->event->name);
}

static kith_status check_emit(const kith_checker *checker, const kith_behavior *behavior, int index)
{
    return check_vocabulary(checker, behavior, "emits", behavior->emits[index],
                            &behavior->emits[index]);
}

static kith_status check_computation(const kith_checker *checker, const kith_behavior *behavior,
                                     int index)
{
    static const char *const kept_by_kith[] = {"tags", "enabled", "parentID", "nodeName"};
    const kith_computation *computation = &behavior->computations[index];
    const char *field = computation->field ? computation->field : "";
    if (!kith_inherited_field(behavior, field))
        return REFUSE(checker, computation, "%s computes \"%s\", which it does not declare",
                      behavior->name, field);
    if (kith_str_list_find((kith_str_list){kept_by_kith, KITH_COUNT_OF(kept_by_kith)}, field) >= 0)
        return REFUSE(checker, computation, "%s cannot compute \"%s\", which Kith itself keeps",
                      behavior->name, field);
    if (computation->get && computation->set) return KITH_OK;
    return REFUSE(checker, computation, "%s computes \"%s\" without both a getter and a setter",
                  behavior->name, field);
}

static kith_status check_shape(const kith_checker *checker, const kith_behavior *behavior)
{
    if (!behavior->name || !*behavior->name)
        return REFUSE(checker, behavior, "a behavior has no name");
    int ancestors = 0;
    for (const kith_behavior *base = behavior->base; base; base = base->base)
        if (++ancestors > KITH_MAX_ANCESTORS)
            return REFUSE(checker, behavior,
                          "%s extends itself, or has more than the limit of %d bases",
                          behavior->name, KITH_MAX_ANCESTORS);
    if (kith_total_fields(behavior) > KITH_MAX_FIELDS)
        return KITH_FAIL(checker->report, KITH_ERROR_LIMIT, kith_origin_of_item(checker, behavior),
                         "%s has more than the limit of %d fields", behavior->name,
                         KITH_MAX_FIELDS);
    if (behavior->hooks.batch_avx2 && !behavior->hooks.batch)
        return REFUSE(checker, behavior, "%s has an AVX2 batch hook but no baseline one",
                      behavior->name);
    return KITH_OK;
}

kith_status kith_check_behavior(const kith_checker *checker, const kith_behavior *behavior)
{
    KITH_TRY(check_shape(checker, behavior));
    const struct {
        kith_status (*check)(const kith_checker *, const kith_behavior *, int);
        int count;
    } lists[] = {
        {check_field, behavior->field_count},
        {check_operation, behavior->operation_count},
        {check_handler, behavior->handler_count},
        {check_emit, behavior->emit_count},
        {check_computation, behavior->computation_count},
    };
    kith_status status = KITH_OK;
    for (int list = 0; list < KITH_COUNT_OF(lists); list++)
        for (int i = 0; i < lists[list].count; i++)
            if (!kith_keep_going(checker->report, &status, lists[list].check(checker, behavior, i)))
                return status;
    return status;
}
