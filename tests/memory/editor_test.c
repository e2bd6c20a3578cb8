// Running out of memory in the editor. An edit is made and can be undone, or is refused in words.
#include "app/app_rig.h"
#include "refusal.h"

#include "app/editor/editor.h"

enum { EDITS = 5 };

static void make_edit(kith_editor *editor, int number, kith_entity box, kith_entity ring)
{
    const kith_behavior *named =
        kith_find_behavior(kith_registry_of(kith_editor_sim(editor)), "Named");
    editor->edits.dragging = false;
    if (number == 0) kith_editor_set(editor, box, "tags", KITH_LIST(kith_value_string("prize")));
    if (number == 1)
        kith_editor_run(editor, KITH_COMMAND_ATTACH, (kith_operands){box, .behavior = named});
    if (number == 2)
        kith_editor_run(editor, KITH_COMMAND_REPARENT, (kith_operands){box, .parent = ring});
    if (number == 3)
        kith_editor_run(editor, KITH_COMMAND_DUPLICATE, (kith_operands){.entity = ring});
    if (number == 4) kith_editor_run(editor, KITH_COMMAND_DELETE, (kith_operands){.entity = ring});
}

// Opening it takes too long to do for each allocation.
static int open_editor(void **app)
{
    *app = open_app_on(open_stage(), KITH_RENDERER_RAYTRACE, 16, 9);
    kith_app_set_inspecting(*app, true);
    draw(*app, 0);
    return 0;
}

static int close_editor(void **app)
{
    close_app(*app);
    return 0;
}

static void edit_and_undo(void *app, refusal plan)
{
    kith_editor *editor = ((kith_app *)app)->inspector.editor;
    kith_sim *sim = kith_app_sim(app);
    kith_entity box = spawn(sim, "Thing", "{}"), ring = spawn(sim, "Other", "{}");
    int count = kith_entity_count(sim);
    kith_id box_id = kith_entity_id(sim, box), ring_id = kith_entity_id(sim, ring);
    begin_refusing(plan);
    for (int i = 0; i < EDITS; i++) {
        uint64_t before = kith_hash(sim);
        make_edit(editor, i, box, ring);
        if (editor->edits.done > i) continue;
        assert_true(end_refusing());
        assert_contains(editor->message, "memory");
        assert_int_equal(kith_hash(sim), before);
        make_edit(editor, i, box, ring);
    }
    for (int i = EDITS; i-- > 0;) {
        kith_editor_undo(editor);
        if (editor->edits.done == i && !*editor->message) continue;
        assert_true(end_refusing());
        assert_contains(editor->message, "memory");
        kith_editor_undo(editor);
        assert_int_equal(editor->edits.done, i);
    }
    end_refusing();
    box = entity_of(sim, box_id.text);
    assert_int_equal(kith_entity_count(sim), count);
    assert_true(!kith_parent(sim, box) && !kith_behavior_at(sim, box, 0));
    assert_int_equal(kith_tags(sim, box).count + kith_undeclared_fields(sim, box).count, 0);
    kith_despawn(sim, box);
    kith_despawn(sim, entity_of(sim, ring_id.text));
}

TEST(edits_and_undoing_them)
{
    assert_true(refuse_each_allocation(edit_and_undo, *state) > 20);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(edits_and_undoing_them)};
    return cmocka_run_group_tests(tests, open_editor, close_editor);
}
