// `kith check` opens every model, image and sprite that a level names.
#include "support/gltf_text.h"
#include "support/process.h"

#define TEXTURED(image)                                                                            \
    "'nodes': [{'name': 'Lid', 'mesh': 0, 'extras': {}}], 'images': [{'uri': '" image "'}],"       \
    "'textures': [{'source': 0}], 'materials': [{'emissiveTexture': {'index': 0}}], 'meshes':"     \
    " [{'primitives': [{'material': 0, 'attributes': {'POSITION': <VEC3 0 0 0 1 0 0 0 1 0>}}]}]"

static process_result check(const char *level)
{
    return RUN_KITH("check", write_temporary_text("level.yaml", level).text);
}

TEST(a_model_is_opened_though_nothing_spawns_it)
{
    write_gltf("box.gltf", "'nodes': [{'name': 'Lid'}]");
    process_result run = check("name: a\n"
                               "definitions:\n"
                               "- {type: A, behaviors: [], model: gone.glb}\n"
                               "- {type: B, behaviors: [], model: box.gltf#Lit}\n"
                               "- {type: C, behaviors: [], children: [{entity: AA}]}\n");
    assert_exit(run, 1);
    assert_contains(run.err, "level.yaml:3:35: error: A: model:");
    assert_contains(run.err, "did you mean \"Lid\"?");
    assert_contains(run.err, "level.yaml:5:48: error: C: children: unknown entity \"AA\"");

    run = check("name: a\n"
                "definitions:\n"
                "- {type: A, behaviors: [], model: box.gltf, children: [{entity: B}]}\n"
                "- {type: B, behaviors: [Socket], defaultState: {socket: Lit}}\n");
    assert_exit(run, 1);
    assert_contains(run.err, "level.yaml:4:57: error: B: socket:");
}

TEST(an_image_that_is_missing_or_damaged_is_named)
{
    write_temporary_text("wall.png", "not a picture");
    write_temporary_text("coat.png", "not a picture");
    write_temporary_text("ship.png", "not a picture");
    write_gltf("room.gltf", TEXTURED("wall.png"));
    write_gltf("box.gltf", TEXTURED("coat.png"));
    process_result run =
        check("name: a\n"
              "scene: room.gltf\n"
              "definitions: [{type: A, behaviors: [], model: box.gltf}]\n"
              "arcade:\n"
              "  templates: {ship: {sprite: {texture: ship.png}, anim: {frames: [gone.png]}}}\n");
    assert_exit(run, 0);
    assert_contains(run.err, "level.yaml:5:67: warning: sprite \"gone.png\"");
    if (!WITH_APP) return;
    assert_contains(run.err, "wall.png");
    assert_contains(run.err, "coat.png");
    assert_contains(run.err, "level.yaml:5:40: warning: sprite \"ship.png\"");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_model_is_opened_though_nothing_spawns_it),
        cmocka_unit_test(an_image_that_is_missing_or_damaged_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
