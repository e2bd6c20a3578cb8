// The shaders. Their lighting is that of software/shading.c, and they give linear light.
#include "app/raster/gl.h"

#include <stdio.h>

_Static_assert(sizeof(kith_lamp) * KITH_MAX_LAMPS == 128 * sizeof(float[4]), "see `lamps` below");

static const char deforming[] =
    "layout(location = 0) in vec3 position;\n"
    "layout(location = 1) in vec3 normal;\n"
    "layout(location = 6) in vec4 tangent;\n"
    "layout(location = 8) in vec4 joints;\n"
    "layout(location = 9) in vec4 weights;\n"
    "layout(location = 10) in vec4 moreJoints;\n"
    "layout(location = 11) in vec4 moreWeights;\n"
    "uniform samplerBuffer poses, morphs;\n"
    "uniform ivec4 rig;\n" // sets of influences, joints, morph targets, vertices
    "vec3 p, n, t;\n"
    "float hand;\n"
    "mat4x3 matrixAt(samplerBuffer rows, int first) {\n"
    "    return transpose(mat3x4(texelFetch(rows, first), texelFetch(rows, first + 1),\n"
    "        texelFetch(rows, first + 2)));\n"
    "}\n"
    "vec3 turnNormal(mat4x3 m, vec3 way) {\n"
    "    mat3 cofactors = mat3(cross(m[1], m[2]), cross(m[2], m[0]), cross(m[0], m[1]));\n"
    "    return cofactors * way * sign(dot(m[0], cofactors[0]));\n"
    "}\n"
    "mat4x3 follow(int pose, ivec4 which, vec4 shares) {\n"
    "    which = pose + 3 * which;\n"
    "    return matrixAt(poses, which.x) * shares.x + matrixAt(poses, which.y) * shares.y +\n"
    "        matrixAt(poses, which.z) * shares.z + matrixAt(poses, which.w) * shares.w;\n"
    "}\n"
    "void deform(int pose) {\n"
    "    for (int i = 0; i < rig.z; i++) {\n"
    "        float weight = texelFetch(poses, pose + 3 * rig.y + i / 4)[i % 4];\n"
    "        if (weight == 0.0) continue;\n"
    "        int delta = 2 * (i * rig.w + gl_VertexID);\n"
    "        p += weight * texelFetch(morphs, delta).xyz;\n"
    "        n += weight * texelFetch(morphs, delta + 1).xyz;\n"
    "    }\n"
    "    if (rig.x == 0) return;\n"
    "    mat4x3 skin = follow(pose, ivec4(joints), weights);\n"
    "    if (rig.x > 1) skin += follow(pose, ivec4(moreJoints), moreWeights);\n"
    "    p = skin * vec4(p, 1);\n"
    "    n = turnNormal(skin, n);\n"
    "    t = skin * vec4(t, 0);\n"
    "    hand *= sign(determinant(mat3(skin)));\n"
    "}\n";

static const char mesh_vertex[] =
    "layout(location = 2) in vec2 uv;\n"
    "layout(location = 3) in vec2 secondUv;\n"
    "layout(location = 4) in vec3 color;\n"
    "layout(location = 5) in float alpha;\n"
    "layout(location = 7) in uint item;\n"
    "uniform samplerBuffer instances;\n"
    "uniform mat4 toClip;\n"
    "out vec3 place, facing;\n"
    "out vec4 at, painted, along;\n"
    "flat out vec4 glow;\n"
    "void main() {\n"
    "    int first = int(item) * 5;\n"
    "    mat4x3 world = matrixAt(instances, first);\n"
    "    vec4 tint = texelFetch(instances, first + 3), last = texelFetch(instances, first + 4);\n"
    "    p = position;\n"
    "    n = normal;\n"
    "    t = tangent.xyz;\n"
    "    hand = tangent.w;\n"
    "    if (rig.x + rig.z > 0) deform(int(last.w));\n"
    "    place = world * vec4(p, 1);\n"
    "    facing = turnNormal(world, n);\n"
    "    if (facing != vec3(0)) facing = normalize(facing);\n"
    "    along = vec4(world * vec4(t, 0), hand * sign(determinant(mat3(world))));\n"
    "    painted = vec4(color * tint.rgb, alpha);\n"
    "    at = vec4(uv, secondUv);\n"
    "    glow = vec4(last.rgb, tint.a);\n"
    "    gl_Position = toClip * vec4(place, 1);\n"
    "}\n";

static const char air[] =
    "uniform vec3 sky, horizon, ground;\n"
    "uniform float exposure;\n"
    "out vec4 result;\n"
    "vec3 skyAt(vec3 way) {\n"
    "    float height = min(abs(way.y) * (way.y > 0.0 ? 1.6 : 4.0), 1.0);\n"
    "    return mix(horizon, way.y > 0.0 ? sky : ground, height * (2.0 - height));\n"
    "}\n"
    "vec3 toneMap(vec3 light) {\n"
    "    return mix(max(light, 0.0), 1.0 - 0.04 / (light - 0.6), greaterThan(light, vec3(0.8)));\n"
    "}\n";

static const char material[] =
    "in vec4 at, painted;\n"
    "uniform sampler2D maps[5];\n"
    "uniform ivec2 mapBits;\n" // which maps there are, and which follow the second coordinates
    "uniform int alphaMode;\n"
    "uniform vec4 base, finish;\n" // finish: metallic, roughness, alpha cutoff, unlit
    "#define UV(n) ((mapBits.y & (1 << n)) != 0 ? at.zw : at.xy)\n"
    "#define MAP(n) ((mapBits.x & (1 << n)) != 0 ? texture(maps[n], UV(n)) : vec4(1))\n";

static const char masked_shadow_fragment[] =
    "void main() { if (base.a * painted.a * MAP(0).a < finish.z) discard; }\n";

static const char lighting[] =
    "in vec3 place, facing;\n"
    "in vec4 along;\n"
    "flat in vec4 glow;\n"
    "uniform sampler2DShadow shadow;\n"
    "uniform mat4 toShadow;\n"
    "uniform vec3 eye, toSun, sun;\n"
    "uniform vec4 toViewer;\n" // w is 1 for an orthographic camera, whose rays are parallel
    "uniform float ambient, fogDensity, shadowTexel, shadowStep;\n"
    "uniform int lampCount;\n"
    "uniform vec4 lamps[128];\n"
    "vec3 albedo, mirror, way, toEye;\n"
    "float metallic, roughness;\n"
    "vec3 reflected(vec3 toLight) {\n"
    "    vec3 between = normalize(toEye + toLight);\n"
    "    float aligned = dot(way, between), glancing = dot(toLight, between);\n"
    "    float width = roughness * roughness * roughness * roughness;\n"
    "    float spread = aligned * aligned * (width - 1.0) + 1.0;\n"
    "    float shine = width / (spread * spread * max(glancing * glancing, 0.1) * 4.0);\n"
    "    return (albedo * (1.0 - metallic) + mirror * shine) * max(dot(way, toLight), 0.0);\n"
    "}\n"
    "float sunlit(vec3 lift) {\n"
    "    vec3 p = (toShadow * vec4(place + lift * shadowTexel * 2.0, 1)).xyz;\n"
    "    float edge = clamp((max(abs(p.x), abs(p.y)) - 0.92) * 12.5, 0.0, 1.0);\n"
    "    p = p * 0.5 + 0.5;\n"
    "    float sum = texture(shadow, p + vec3(shadowStep, shadowStep, 0)) +\n"
    "        texture(shadow, p - vec3(shadowStep, shadowStep, 0));\n"
    "    return mix(sum * 0.5, 1.0, edge);\n"
    "}\n"
    "vec3 lamplight(int i) {\n"
    "    vec4 where = lamps[4 * i], color = lamps[4 * i + 1], aim = lamps[4 * i + 2];\n"
    "    vec3 toLamp = where.w < 0.0 ? -aim.xyz : where.xyz - place;\n"
    "    float square = max(dot(toLamp, toLamp), 1e-12);\n"
    "    toLamp *= inversesqrt(square);\n"
    "    float far = where.w > 0.0 ? min(square / (where.w * where.w), 1.0) : 0.0;\n"
    "    float cone = clamp((-dot(toLamp, aim.xyz) - color.w) / (aim.w - color.w), 0.0, 1.0);\n"
    "    float left = where.w < 0.0 ? 1.0\n"
    "        : (1.0 - far * far) * cone * cone / (square + lamps[4 * i + 3].x);\n"
    "    return reflected(toLamp) * color.rgb * left;\n"
    "}\n";

// Without tangents, a normal map's axes follow from how its coordinates change across the screen.
static const char mesh_fragment[] =
    "uniform vec3 emissive;\n"
    "uniform vec2 strengths;\n" // of the normal map and the occlusion map
    "vec3 bumped(vec3 across, vec3 up) {\n"
    "    vec2 atAcross = dFdx(UV(2)), atUp = dFdy(UV(2));\n"
    "    vec3 bump = (MAP(2).xyz * 2.0 - 1.0) * vec3(strengths.xx, 1);\n"
    "    float side = gl_FrontFacing ? 1.0 : -1.0;\n"
    "    vec3 x = cross(up, way) * atAcross.x + cross(way, across) * atUp.x;\n"
    "    vec3 y = -cross(up, way) * atAcross.y - cross(way, across) * atUp.y;\n"
    "    if (along.w != 0.0) {\n"
    "        x = along.xyz - way * dot(way, along.xyz);\n"
    "        y = cross(way * side, x) * sign(along.w);\n"
    "    }\n"
    "    if (dot(x, x) == 0.0 || dot(y, y) == 0.0) return way;\n"
    "    return normalize((normalize(x) * bump.x + normalize(y) * bump.y) * side + way * bump.z);\n"
    "}\n"
    "void main() {\n"
    "    vec3 across = dFdx(place), up = dFdy(place);\n"
    "    way = dot(facing, facing) > 0.0 ? normalize(gl_FrontFacing ? facing : -facing)\n"
    "        : normalize(cross(across, up));\n"
    "    vec3 lift = way, emitted = emissive;\n"
    "    float alpha = base.a * painted.a, occlusion = 1.0;\n"
    "    albedo = base.rgb * painted.rgb;\n"
    "    metallic = finish.x;\n"
    "    roughness = finish.y;\n"
    "#ifdef TEXTURED\n"
    "    vec4 texel = MAP(0), both = MAP(1);\n"
    "    albedo *= texel.rgb;\n"
    "    alpha *= texel.a;\n"
    "    metallic *= both.b;\n"
    "    roughness *= both.g;\n"
    "    occlusion += strengths.y * (MAP(3).r - 1.0);\n"
    "    emitted *= MAP(4).rgb;\n"
    "    if ((mapBits.x & 4) != 0) way = bumped(across, up);\n"
    "    if (alphaMode == 1 && alpha < finish.z) discard;\n"
    "#endif\n"
    "    roughness = max(roughness, 0.08);\n"
    "    mirror = mix(vec3(0.04), albedo, metallic);\n"
    "    toEye = toViewer.w > 0.0 ? toViewer.xyz : normalize(eye - place);\n"
    "    vec3 around = mix(ground, mix(sky, horizon, 0.6), way.y * 0.5 + 0.5);\n"
    "    vec3 light = (around * albedo * 0.55 * (1.0 - metallic) +\n"
    "        mix(skyAt(reflect(-toEye, way)), around, roughness) * mirror) * ambient * occlusion;\n"
    "    light += reflected(toSun) * sun * (shadowTexel > 0.0 ? sunlit(lift) : 1.0);\n"
    "    for (int i = 0; i < lampCount; i++) light += lamplight(i);\n"
    "    light = (finish.w > 0.0 ? albedo : light + emitted) + glow.rgb;\n"
    "    light = mix(light, horizon, min(dot(eye - place, eye - place) * fogDensity, 1.0));\n"
    "    light = finish.w > 0.0 ? light * exposure : toneMap(light * exposure);\n"
    "    result = vec4(light, (alphaMode == 2 ? alpha : 1.0) * glow.a);\n"
    "}\n";

static const char sky_vertex[] =
    "uniform vec3 corners[3];\n"
    "out vec3 way;\n"
    "void main() {\n"
    "    way = corners[gl_VertexID];\n"
    "    gl_Position = vec4(gl_VertexID == 1 ? 3 : -1, gl_VertexID == 2 ? 3 : -1, 1, 1);\n"
    "}\n";

static const char sky_fragment[] =
    "in vec3 way;\n"
    "void main() { result = vec4(toneMap(skyAt(normalize(way)) * exposure), 1); }\n";

static const char canvas_vertex[] =
    "layout(location = 0) in vec4 pixels;\n"
    "layout(location = 1) in vec4 color;\n"
    "uniform vec2 size;\n"
    "out vec2 at;\n"
    "out vec4 tint;\n"
    "void main() {\n"
    "    at = pixels.zw;\n"
    "    tint = color.wzyx;\n"
    "    gl_Position = vec4(pixels.xy / size * vec2(2, -2) + vec2(-1, 1), 0, 1);\n"
    "}\n";

static const char canvas_fragment[] = "uniform sampler2D image;\n"
                                      "in vec2 at;\n"
                                      "in vec4 tint;\n"
                                      "out vec4 result;\n"
                                      "void main() {\n"
                                      "    vec4 texel = at.x < -5e5 ? vec4(1) : textureLod(image, "
                                      "at / vec2(textureSize(image, 0)), 0.0);\n"
                                      "    result = vec4(tint.rgb * tint.a, tint.a) * texel;\n"
                                      "}\n";

static void attach(GLuint program, GLenum kind, const char *const parts[5], char *why)
{
    const char *texts[6] = {"#version 330 core\n"};
    for (int i = 0; i < 5; i++) texts[i + 1] = parts[i] ? parts[i] : "";
    GLuint shader = glCreateShader(kind);
    GLint compiled;
    glShaderSource(shader, 6, texts, NULL);
    glCompileShader(shader);
    glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    if (!compiled) glGetShaderInfoLog(shader, KITH_MESSAGE_SIZE, NULL, why);
    glAttachShader(program, shader);
    glDeleteShader(shader);
}

bool kith_build_programs(kith_raster *raster, char why[KITH_MESSAGE_SIZE])
{
    static const char *const sources[KITH_PROGRAM_COUNT][2][5] = {
        [KITH_PROGRAM_PLAIN] = {{deforming, mesh_vertex}, {air, material, lighting, mesh_fragment}},
        [KITH_PROGRAM_TEXTURED] = {{deforming, mesh_vertex},
                                   {"#define TEXTURED\n", air, material, lighting, mesh_fragment}},
        [KITH_PROGRAM_SHADOW] = {{deforming, mesh_vertex}, {"void main() {}\n"}},
        [KITH_PROGRAM_MASKED_SHADOW] = {{deforming, mesh_vertex},
                                        {material, masked_shadow_fragment}},
        [KITH_PROGRAM_SKY] = {{sky_vertex}, {air, sky_fragment}},
        [KITH_PROGRAM_CANVAS] = {{canvas_vertex}, {canvas_fragment}},
    };
    for (int i = 0; i < KITH_PROGRAM_COUNT; i++) {
        GLuint program = raster->programs[i] = glCreateProgram();
        GLint linked;
        snprintf(why, KITH_MESSAGE_SIZE, "a shader does not link");
        attach(program, GL_VERTEX_SHADER, sources[i][0], why);
        attach(program, GL_FRAGMENT_SHADER, sources[i][1], why);
        glLinkProgram(program);
        glGetProgramiv(program, GL_LINK_STATUS, &linked);
        if (!linked) return false;
        glUseProgram(program);
        glUniform1i(UNIFORM(program, "instances"), KITH_UNIT_INSTANCES);
        glUniform1i(UNIFORM(program, "poses"), KITH_UNIT_POSES);
        glUniform1i(UNIFORM(program, "morphs"), KITH_UNIT_MORPHS);
        glUniform1i(UNIFORM(program, "shadow"), KITH_UNIT_SHADOW);
        glUniform1iv(UNIFORM(program, "maps"), KITH_MAP_COUNT, (const GLint[]){0, 1, 2, 3, 4});
    }
    return true;
}
