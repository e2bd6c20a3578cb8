#include "scene/animation/subject.h"

#include "core/base/text.h"

#include <stdlib.h>

// Several clips may have one name, each for its own objects.
const kith_clip *kith_find_clip(const kith_subject *subject, const char *name)
{
    const kith_model *model = subject->model;
    if (!model || !*name) return NULL;
    const kith_clip *found = NULL;
    for (const kith_clip *clip = model->clips; clip < model->clips + model->clip_count; clip++) {
        if (*clip->name != *name || !kith_streq(clip->name, name)) continue;
        if (found && (subject->root < 0 || kith_clip_moves(model, found, subject->root))) break;
        found = clip;
    }
    if (found || name[strspn(name, "0123456789")]) return found;
    long index = strtol(name, NULL, 10);
    return index < model->clip_count ? &model->clips[index] : NULL;
}

static const int *bones_of(const kith_subject *subject, int *count)
{
    if (subject->figure) {
        *count = subject->figure->node_count;
        return subject->figure->order;
    }
    const kith_model_node *root = &subject->model->nodes[subject->root];
    *count = root->rank_end - root->rank;
    return subject->model->tree_order + root->rank;
}

int kith_find_bone(const kith_subject *subject, const char *name)
{
    if (!subject->model || !*name) return -1;
    int count;
    const int *bones = bones_of(subject, &count);
    for (int i = 0; i < count; i++)
        if (kith_streq(subject->model->nodes[bones[i]].name, name)) return bones[i];
    return -1;
}

kith_status kith_require_clip(const kith_subject *subject, const kith_path *path,
                              const kith_origin *origin, const char *name)
{
    const kith_model *model = subject->model;
    if (!*name || kith_find_clip(subject, name)) return KITH_OK;
    if (!model)
        return KITH_FAIL_AT(path, KITH_ERROR_MISSING, origin,
                            "there is no model or adopted node to find the clip \"%.100s\" in",
                            name);
    kith_suggestion suggestion = {.written = name};
    for (int i = 0; i < model->clip_count; i++) kith_suggest(&suggestion, model->clips[i].name);
    return KITH_FAIL_AT(path, KITH_ERROR_UNKNOWN, origin, "%s has no clip named \"%.100s\"%s",
                        model->path, name,
                        suggestion.best ? kith_suggestion_text(&suggestion)
                                        : "; `kith scene` lists those that it has");
}

kith_status kith_require_bone(const kith_subject *subject, const kith_path *path,
                              const kith_origin *origin, const char *name)
{
    if (!*name || kith_find_bone(subject, name) >= 0) return KITH_OK;
    if (!subject->model)
        return KITH_FAIL_AT(path, KITH_ERROR_MISSING, origin,
                            "there is no model or adopted node to find the bone \"%.100s\" in",
                            name);
    const kith_model_node *nodes = subject->model->nodes;
    kith_suggestion suggestion = {.written = name};
    int count;
    const int *bones = bones_of(subject, &count);
    for (int i = 0; i < count; i++) kith_suggest(&suggestion, nodes[bones[i]].name);
    return KITH_FAIL_AT(path, KITH_ERROR_UNKNOWN, origin,
                        "%s%s%.100s has no bone named \"%.100s\"%s", subject->model->path,
                        subject->root < 0 ? "" : "#",
                        subject->root < 0 ? "" : nodes[subject->root].name, name,
                        kith_suggestion_text(&suggestion));
}
