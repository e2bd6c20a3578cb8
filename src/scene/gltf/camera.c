#include "scene/gltf/reader.h"

static kith_status read_perspective(const gltf_object *lens, kith_model_camera *camera)
{
    KITH_TRY(GLTF_REQUIRE(lens, "yfov", "znear"));
    KITH_TRY(kith_gltf_number(lens, "yfov", &camera->vertical_fov));
    KITH_TRY(kith_gltf_magnitude(lens, "aspectRatio", &camera->aspect_ratio));
    if (camera->vertical_fov <= 0 || camera->vertical_fov >= KITH_PI)
        return GLTF_FAIL(lens, "yfov", KITH_ERROR_VALUE, "must be between 0 and pi radians");
    if (camera->near_plane == 0)
        return GLTF_FAIL(lens, "znear", KITH_ERROR_VALUE, "cannot be zero");
    return KITH_OK;
}

static kith_status read_orthographic(const gltf_object *lens, kith_model_camera *camera)
{
    KITH_TRY(GLTF_REQUIRE(lens, "xmag", "ymag", "znear", "zfar"));
    KITH_TRY(kith_gltf_number(lens, "xmag", &camera->half_width));
    KITH_TRY(kith_gltf_number(lens, "ymag", &camera->half_height));
    if (camera->half_width != 0 && camera->half_height != 0) return KITH_OK;
    return GLTF_FAIL(lens, camera->half_width == 0 ? "xmag" : "ymag", KITH_ERROR_VALUE,
                     "cannot be zero");
}

static kith_status read_camera(const gltf_object *object, kith_model_camera *camera)
{
    static const char *const types[] = {"perspective", "orthographic"};
    int type = 0;
    gltf_object lens;
    KITH_TRY(GLTF_REQUIRE(object, "type"));
    KITH_TRY(kith_gltf_choice(object, "type", types, KITH_COUNT_OF(types), &type));
    KITH_TRY(kith_gltf_child(object, types[type], &lens));
    KITH_TRY(kith_gltf_magnitude(&lens, "znear", &camera->near_plane));
    KITH_TRY(kith_gltf_number(&lens, "zfar", &camera->far_plane));
    if (gltf_has(&lens, "zfar") && camera->far_plane <= camera->near_plane)
        return GLTF_FAIL(&lens, "zfar", KITH_ERROR_VALUE, "must be greater than znear");
    camera->orthographic = type == 1;
    return camera->orthographic ? read_orthographic(&lens, camera)
                                : read_perspective(&lens, camera);
}

kith_status kith_gltf_read_cameras(gltf_reader *reader)
{
    reader->cameras = KITH_NEW(reader->arena, kith_model_camera, reader->lists.cameras.count);
    if (!reader->cameras) return KITH_OUT_OF_MEMORY(reader->report);
    for (int i = 0; i < reader->lists.cameras.count; i++) {
        gltf_object camera = kith_gltf_item(&reader->lists.cameras, i);
        KITH_TRY(read_camera(&camera, &reader->cameras[i]));
    }
    return KITH_OK;
}
