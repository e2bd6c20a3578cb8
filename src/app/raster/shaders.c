// The shaders. Their lighting is that of surface.c.
#include "app/raster/gl.h"

#include <stdio.h>

static const char mesh_vertex[] =
    "layout(location = 0) in vec3 position;\n"
    "layout(location = 1) in vec3 normal;\n"
    "layout(location = 2) in vec2 uv;\n"
    "layout(location = 3) in vec3 color;\n"
    "layout(location = 4) in uint item;\n"
    "uniform samplerBuffer instances;\n"
    "uniform mat4 toClip;\n"
    "out vec3 place, facing, painted;\n"
    "out vec2 at;\n"
    "flat out vec4 glow;\n"
    "void main() {\n"
    "    int first = int(item) * 5;\n"
    "    mat4x3 world = transpose(mat3x4(texelFetch(instances, first),\n"
    "        texelFetch(instances, first + 1), texelFetch(instances, first + 2)));\n"
    "    vec4 tint = texelFetch(instances, first + 3);\n"
    "    place = world * vec4(position, 1);\n"
    "    mat3 cofactors = mat3(cross(world[1], world[2]), cross(world[2], world[0]),\n"
    "        cross(world[0], world[1]));\n"
    "    facing = cofactors * normal * sign(dot(world[0], cofactors[0]));\n"
    "    painted = color * tint.rgb;\n"
    "    at = uv;\n"
    "    glow = vec4(texelFetch(instances, first + 4).rgb, tint.a);\n"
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
    "vec3 encode(vec3 light) {\n"
    "    light = max(light * exposure, 0.0);\n"
    "    light = mix(light, 1.0 - 0.04 / (light - 0.6), greaterThan(light, vec3(0.8)));\n"
    "    return mix(12.92 * light, 1.055 * pow(light, vec3(1.0 / 2.4)) - 0.055,\n"
    "        greaterThan(light, vec3(0.0031308)));\n"
    "}\n";

static const char lighting[] =
    "in vec3 place, facing, painted;\n"
    "in vec2 at;\n"
    "flat in vec4 glow;\n"
    "uniform sampler2DShadow shadow;\n"
    "uniform mat4 toShadow;\n"
    "uniform vec3 eye, toSun, sun;\n"
    "uniform float ambient, fogDensity, shadowTexel, shadowStep;\n"
    "uniform int lampCount;\n"
    "uniform vec4 lamps[24];\n"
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
    "    vec4 where = lamps[3 * i], color = lamps[3 * i + 1], aim = lamps[3 * i + 2];\n"
    "    vec3 toLamp = where.w < 0.0 ? -aim.xyz : where.xyz - place;\n"
    "    float square = dot(toLamp, toLamp);\n"
    "    toLamp *= inversesqrt(square);\n"
    "    float near = where.w > 0.0 ? clamp(1.0 - square / (where.w * where.w), 0.0, 1.0) : 1.0;\n"
    "    float cone = clamp((-dot(toLamp, aim.xyz) - color.w) / (aim.w - color.w), 0.0, 1.0);\n"
    "    float left = where.w < 0.0 ? 1.0 : near * near * cone * cone / (square + 0.25);\n"
    "    return reflected(toLamp) * color.rgb * left;\n"
    "}\n";

static const char mesh_fragment[] =
    "uniform sampler2D maps[5];\n"
    "uniform int hasMaps, alphaMode;\n"
    "uniform vec4 base, finish;\n" // finish: metallic, roughness, alpha cutoff, unlit
    "uniform vec3 emissive;\n"
    "uniform vec2 strengths;\n" // of the normal map and the occlusion map
    "#define MAP(n) ((hasMaps & (1 << n)) != 0 ? texture(maps[n], at) : vec4(1))\n"
    "void main() {\n"
    "    vec3 across = dFdx(place), up = dFdy(place);\n"
    "    way = dot(facing, facing) > 0.0 ? normalize(gl_FrontFacing ? facing : -facing)\n"
    "        : normalize(cross(across, up));\n"
    "    vec3 lift = way, emitted = emissive;\n"
    "    float alpha = base.a, occlusion = 1.0;\n"
    "    albedo = base.rgb * painted;\n"
    "    metallic = finish.x;\n"
    "    roughness = finish.y;\n"
    "#ifdef TEXTURED\n"
    "    vec4 texel = MAP(0), both = MAP(1);\n"
    "    albedo *= pow(texel.rgb, vec3(2.2));\n"
    "    alpha *= texel.a;\n"
    "    metallic *= both.b;\n"
    "    roughness *= both.g;\n"
    "    occlusion += strengths.y * (MAP(3).r - 1.0);\n"
    "    emitted *= pow(MAP(4).rgb, vec3(2.2));\n"
    "    vec2 atAcross = dFdx(at), atUp = dFdy(at);\n"
    "    vec3 u = cross(up, way) * atAcross.x + cross(way, across) * atUp.x;\n"
    "    vec3 v = cross(up, way) * atAcross.y + cross(way, across) * atUp.y;\n"
    "    vec3 bump = MAP(2).xyz * 2.0 - 1.0;\n"
    "    if ((hasMaps & 4) != 0 && dot(u, u) > 0.0 && dot(v, v) > 0.0)\n"
    "        way = normalize((normalize(u) * bump.x - normalize(v) * bump.y) * strengths.x +\n"
    "            way * bump.z);\n"
    "    if (alphaMode == 1 && alpha < finish.z) discard;\n"
    "#endif\n"
    "    roughness = max(roughness, 0.08);\n"
    "    mirror = mix(vec3(0.04), albedo, metallic);\n"
    "    toEye = normalize(eye - place);\n"
    "    vec3 around = mix(ground, mix(sky, horizon, 0.6), way.y * 0.5 + 0.5);\n"
    "    vec3 light = (around * albedo * 0.55 * (1.0 - metallic) +\n"
    "        mix(skyAt(reflect(-toEye, way)), around, roughness) * mirror) * ambient * occlusion;\n"
    "    light += reflected(toSun) * sun * (shadowTexel > 0.0 ? sunlit(lift) : 1.0);\n"
    "    for (int i = 0; i < lampCount; i++) light += lamplight(i);\n"
    "    light = (finish.w > 0.0 ? albedo : light) + emitted + glow.rgb;\n"
    "    light = mix(light, horizon, min(dot(eye - place, eye - place) * fogDensity, 1.0));\n"
    "    result = vec4(encode(light), (alphaMode == 2 ? alpha : 1.0) * glow.a);\n"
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
    "void main() { result = vec4(encode(skyAt(normalize(way))), 1); }\n";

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

static void attach(GLuint program, GLenum kind, const char *const parts[4], char *why)
{
    const char *texts[5] = {"#version 330 core\n"};
    for (int i = 0; i < 4; i++) texts[i + 1] = parts[i] ? parts[i] : "";
    GLuint shader = glCreateShader(kind);
    GLint compiled;
    glShaderSource(shader, 5, texts, NULL);
    glCompileShader(shader);
    glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    if (!compiled) glGetShaderInfoLog(shader, KITH_MESSAGE_SIZE, NULL, why);
    glAttachShader(program, shader);
    glDeleteShader(shader);
}

bool kith_build_programs(kith_raster *raster, char why[KITH_MESSAGE_SIZE])
{
    static const char *const sources[KITH_PROGRAM_COUNT][2][4] = {
        [KITH_PROGRAM_PLAIN] = {{mesh_vertex}, {air, lighting, mesh_fragment}},
        [KITH_PROGRAM_TEXTURED] = {{mesh_vertex},
                                   {"#define TEXTURED\n", air, lighting, mesh_fragment}},
        [KITH_PROGRAM_SHADOW] = {{mesh_vertex}, {"void main() {}\n"}},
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
        glUniform1i(UNIFORM(program, "shadow"), KITH_UNIT_SHADOW);
        glUniform1iv(UNIFORM(program, "maps"), KITH_MAP_COUNT, (const GLint[]){0, 1, 2, 3, 4});
    }
    return true;
}
