#include "core/registry/inheritance.h"

#include "core/base/text.h"
#include "core/reflect/types.h"

#include <stdio.h>

bool kith_descends_from(const kith_behavior *behavior, const kith_behavior *ancestor)
{
    while (behavior && behavior != ancestor) behavior = behavior->base;
    return behavior != NULL;
}

int kith_total_fields(const kith_behavior *behavior)
{
    return behavior ? kith_total_fields(behavior->base) + behavior->field_count : 0;
}

int kith_total_operations(const kith_behavior *behavior)
{
    return behavior ? kith_total_operations(behavior->base) + behavior->operation_count : 0;
}

const kith_field *kith_field_at(const kith_behavior *behavior, int number)
{
    while (behavior->base && number < kith_total_fields(behavior->base)) behavior = behavior->base;
    return &behavior->fields[number - kith_total_fields(behavior->base)];
}

const kith_operation *kith_operation_at(const kith_behavior *behavior, int number)
{
    while (behavior->base && number < kith_total_operations(behavior->base))
        behavior = behavior->base;
    return &behavior->operations[number - kith_total_operations(behavior->base)];
}

const kith_field *kith_inherited_field(const kith_behavior *behavior, const char *name)
{
    for (; behavior; behavior = behavior->base)
        for (int i = 0; i < behavior->field_count; i++)
            if (kith_streq(behavior->fields[i].name, name)) return &behavior->fields[i];
    return NULL;
}

const kith_operation *kith_inherited_operation(const kith_behavior *behavior, const char *name)
{
    for (; behavior; behavior = behavior->base)
        for (int i = 0; i < behavior->operation_count; i++)
            if (kith_streq(behavior->operations[i].name, name)) return &behavior->operations[i];
    return NULL;
}

const kith_computation *kith_inherited_computation(const kith_behavior *behavior, const char *field)
{
    for (; behavior; behavior = behavior->base)
        for (int i = 0; i < behavior->computation_count; i++)
            if (kith_streq(behavior->computations[i].field, field))
                return &behavior->computations[i];
    return NULL;
}

kith_handler_fn *kith_inherited_handler(const kith_behavior *behavior, const kith_type *event)
{
    for (; behavior; behavior = behavior->base)
        for (int i = 0; i < behavior->handler_count; i++)
            if (behavior->handlers[i].event == event) return behavior->handlers[i].function;
    return NULL;
}

kith_hooks kith_inherited_hooks(const kith_behavior *behavior)
{
    if (!behavior->base) return behavior->hooks;
    kith_hooks hooks = kith_inherited_hooks(behavior->base);
    const kith_hooks *own = &behavior->hooks;
    if (own->state_ready) hooks.state_ready = own->state_ready;
    if (own->create) hooks.create = own->create;
    if (own->start) hooks.start = own->start;
    if (own->enable) hooks.enable = own->enable;
    if (own->disable) hooks.disable = own->disable;
    if (own->update) hooks.update = own->update;
    if (own->invalidate) hooks.invalidate = own->invalidate;
    if (own->mesh_loaded) hooks.mesh_loaded = own->mesh_loaded;
    if (own->destroy) hooks.destroy = own->destroy;
    if (own->release) hooks.release = own->release;
    if (own->batch) {
        hooks.batch = own->batch;
        hooks.batch_avx2 = own->batch_avx2;
    }
    return hooks;
}

bool kith_inherited_has_private(const kith_behavior *behavior)
{
    while (behavior && !behavior->has_private) behavior = behavior->base;
    return behavior != NULL;
}

bool kith_same_signature(const kith_operation *a, const kith_operation *b)
{
    if (a->parameter_count != b->parameter_count || !kith_type_equal(a->result, b->result))
        return false;
    for (int i = 0; i < a->parameter_count; i++)
        if (!kith_type_equal(a->parameters[i].type, b->parameters[i].type)) return false;
    return true;
}

static void append(kith_signature_text *signature, const char *first, const char *second)
{
    size_t length = strlen(signature->text);
    snprintf(signature->text + length, sizeof signature->text - length, "%s%s", first, second);
}

kith_signature_text kith_describe_signature(const kith_operation *operation)
{
    kith_signature_text signature = {""};
    append(&signature, operation->name, "(");
    for (int i = 0; i < operation->parameter_count; i++)
        append(&signature, i > 0 ? ", " : "", kith_type_phrase(operation->parameters[i].type).text);
    append(&signature, ")", "");
    if (operation->result) append(&signature, " -> ", kith_type_phrase(operation->result).text);
    return signature;
}
