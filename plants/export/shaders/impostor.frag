#version 120
#extension GL_ARB_shader_texture_lod : require
// Three views blended, under ambient light, two directional or point lights, the first one's shadows and
// exponential fog, for impostor.vert. CC0.

const float BACKLIGHT = 0.0;  // make it 1.0 if the meshes have wind.frag, which lets light through leaves

uniform sampler2D p3d_Texture0;
uniform sampler2D p3d_TextureNormal;  // along each view's right, up and front
uniform sampler2D p3d_TextureSelector;  // occlusion, roughness, depth and translucency
uniform sampler2D p3d_TextureAdd;  // glow
uniform sampler2D p3d_TextureEmission;  // glow, for simplepbr
uniform mat4 p3d_ProjectionMatrix;
uniform struct { vec4 emission; } p3d_Material;
uniform struct { vec4 ambient; } p3d_LightModel;
uniform struct { vec4 color; vec4 position; sampler2DShadow shadowMap; mat4 shadowViewMatrix; } p3d_LightSource[2];
uniform struct { vec4 color; float density; } p3d_Fog;

varying vec3 centre;
varying mat3 axes;
varying vec3 place;
varying vec4 views;

// All in the plant's own space, where its sphere has radius 1.
vec3 point = vec3(0.0), ray = vec3(0.0);
float footprint = 0.0;  // of a pixel, in the atlas
// Sums over the views, weighted by their alphas.
vec4 colour = vec4(0.0), orm = vec4(0.0);
vec3 normal = vec3(0.0), glow = vec3(0.0);
float nearness = 0.0;  // along `ray`

vec4 read(sampler2D image, vec2 tile, vec2 at) {
    vec2 uv = (tile + 0.5 + clamp(at, -1.0, 1.0) * vec2(0.5, -0.5)) * views.z;
    return texture2DGradARB(image, vec2(uv.x, 1.0 - uv.y), vec2(footprint, 0.0), vec2(0.0, footprint));
}

void add_view(vec2 cell, float count, float weight) {
    vec2 square = cell / (count - 1.0) * 2.0 - 1.0;
    vec2 level = vec2(square.x + square.y, square.x - square.y) * 0.5;
    vec3 front = normalize(vec3(level, 1.0 - abs(level.x) - abs(level.y)));
    vec3 right = normalize(vec3(-front.y, front.x, 0.0));
    mat3 frame = mat3(right, cross(front, right), front);
    float number = floor(views.x + 0.5) + cell.y * count + cell.x, columns = floor(1.0 / views.z + 0.001);
    float row = floor((number + 0.5) / columns);
    vec2 tile = vec2(number - row * columns, row);

    // Where the ray crosses the view's plane, and then where it is at the depth that the view holds there.
    vec3 from = point * frame, along = ray * frame;
    along.z = max(along.z, 0.2);
    vec2 slope = along.xy / along.z, at = from.xy - from.z * slope;
    at += (2.0 * read(p3d_TextureSelector, tile, at).b - 1.0) * slope;

    vec4 paint = read(p3d_Texture0, tile, at), finish = read(p3d_TextureSelector, tile, at);
    weight *= paint.a;
    colour += weight * vec4(paint.rgb, 1.0);
    orm += weight * finish;
    normal += weight * (frame * (2.0 * read(p3d_TextureNormal, tile, at).xyz - 1.0));
    glow += weight * (views.w > 0.5 ? read(p3d_TextureEmission, tile, at).rgb * p3d_Material.emission.rgb
                                    : read(p3d_TextureAdd, tile, at).rgb);
    nearness += weight * (2.0 * finish.b - 1.0 - from.z) / along.z;
}

// A hashed alpha test, in grains of about a pixel that move with the plant. Bare twigs would otherwise clot.
float cut(vec2 at, float pixel) {
    vec2 grain = floor(at / exp2(floor(log2(pixel) + 0.5)));
    return 0.15 + 0.7 * fract(437.585 * sin(dot(grain, vec2(12.9898, 78.233))));
}

// The share of a light that a surface mirrors to the eye, by GGX.
float highlight(vec3 facing, vec3 to_light, vec3 to_eye, float roughness) {
    vec3 between = normalize(to_light + to_eye + 1e-6);
    float spread = max(roughness * roughness, 0.02), aligned = max(dot(facing, between), 0.0);
    float lit = max(dot(facing, to_light), 0.0), seen = abs(dot(facing, to_eye));
    float peak = spread / (aligned * aligned * (spread * spread - 1.0) + 1.0);
    float fresnel = 0.04 + 0.96 * pow(1.0 - clamp(dot(between, to_eye), 0.0, 1.0), 5.0);
    return fresnel * peak * peak / 3.1416 * 0.5 * lit / max(mix(2.0 * lit * seen, lit + seen, spread), 1e-4);
}

// Fills the sums, and gives the surface's place in view space. It discards where there is none.
vec3 blend_views() {
    bool is_flat = p3d_ProjectionMatrix[3][3] == 1.0;
    float radius = length(axes[0]), count = floor(views.y + 0.5);
    point = (place - centre) * axes / (radius * radius);
    ray = normalize((is_flat ? vec3(0.0, 0.0, 1.0) : -place) * axes);
    float pixel = max(length(dFdx(point)), length(dFdy(point)));
    footprint = min(0.5 * pixel, 0.125) * views.z;

    // The hemi-octahedral map. From below, the views on the horizon serve.
    vec3 eye = normalize((is_flat ? vec3(0.0, 0.0, 1.0) : -centre) * axes);
    vec2 level = eye.xy / max(abs(eye.x) + abs(eye.y) + max(eye.z, 0.0), 1e-6);
    vec2 grid = (vec2(level.x + level.y, level.x - level.y) + 1.0) * 0.5 * (count - 1.0);
    vec2 cell = clamp(floor(grid), 0.0, count - 2.0), rest = grid - cell;
    vec3 weights = vec3(1.0 - max(rest.x, rest.y), abs(rest.x - rest.y), min(rest.x, rest.y));
    weights *= weights / dot(weights, weights);  // squared, so that less of it is blurred
    add_view(cell, count, weights.x);
    add_view(cell + (rest.x > rest.y ? vec2(1.0, 0.0) : vec2(0.0, 1.0)), count, weights.y);
    add_view(cell + 1.0, count, weights.z);
    if (colour.a < cut((place - centre).xy / radius, pixel)) discard;
    orm /= colour.a;

    vec3 surface = place + axes * ray * nearness / colour.a;
    vec4 clip = p3d_ProjectionMatrix * vec4(surface, 1.0);
    gl_FragDepth = 0.5 + 0.5 * clip.z / clip.w;
    return surface;
}

void main() {
    vec3 surface = blend_views(), facing = normalize(axes * normal);
    float radius = length(axes[0]);
    bool is_linear = views.w > 0.5;
    float through = BACKLIGHT * max(orm.a - 0.1, 0.0) / 0.9;
    vec3 light = p3d_LightModel.ambient.rgb * (is_linear ? orm.r : pow(orm.r, 0.45));
    vec3 sheen = 0.04 * light;  // only simplepbr has any
    for (int i = 0; i < 2; i++) {
        vec4 source = p3d_LightSource[i].position;
        vec3 way = source.xyz - surface * source.w;
        way /= max(length(way), 1e-9);
        vec3 shining = p3d_LightSource[i].color.rgb;
        // What Panda gives in place of a first light, if the scene has none.
        if (source == vec4(1.0)) shining = vec3(0.0);
        if (i == 0 && source.w == 0.0) {
            // The sun sees other views than the camera, so the two agree on the surface only roughly.
            vec4 shadow = p3d_LightSource[0].shadowViewMatrix * vec4(surface + way * 0.06 * radius, 1.0);
            shining *= shadow2DProj(p3d_LightSource[0].shadowMap, shadow).r;
        }
        float towards = dot(facing, way);
        light += shining * max(towards, -towards * through) * (is_linear ? 0.96 / 3.1416 : 1.0);
        sheen += shining * highlight(facing, way, normalize(-surface), orm.g);
    }
    vec3 shade = (colour.rgb * light + glow) / colour.a + (is_linear ? sheen : vec3(0.0));
    gl_FragColor = vec4(mix(p3d_Fog.color.rgb, shade, exp(-p3d_Fog.density * abs(surface.z))), 1.0);
}
