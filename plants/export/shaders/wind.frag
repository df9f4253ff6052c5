#version 120
// Ambient light, two directional or point lights, maps, cut-outs and exponential fog, for wind.vert. CC0.

uniform sampler2D p3d_Texture0;
uniform sampler2D p3d_TextureNormal;  // Panda gives a plain stand-in for each of these that a model lacks
uniform sampler2D p3d_TextureSelector;  // occlusion, roughness, metalness and translucency
uniform sampler2D p3d_TextureAdd;  // glow
uniform struct { vec4 ambient; } p3d_LightModel;
uniform struct { vec4 color; vec4 position; } p3d_LightSource[2];
uniform struct { vec4 color; float density; } p3d_Fog;

varying vec3 place;
varying mat3 frame;
varying vec4 tint;
varying vec2 uv;

void main() {
    vec4 colour = texture2D(p3d_Texture0, uv) * tint;
    if (colour.a < 0.5) discard;
    vec3 normal = frame * (2.0 * texture2D(p3d_TextureNormal, uv).xyz - 1.0);
    vec3 facing = normalize(gl_FrontFacing ? normal : -normal);
    vec4 orm = texture2D(p3d_TextureSelector, uv);
    float through = orm == vec4(1.0) ? 0.0 : orm.a;
    // Colours are sRGB here, and the map is linear.
    vec3 light = p3d_LightModel.ambient.rgb * pow(orm.r, 0.45);
    for (int i = 0; i < 2; i++) {
        vec4 source = p3d_LightSource[i].position;
        float towards = dot(facing, normalize(source.xyz - place * source.w));
        light += p3d_LightSource[i].color.rgb * max(towards, -towards * through);
    }
    vec3 shade = colour.rgb * light + texture2D(p3d_TextureAdd, uv).rgb;
    gl_FragColor = vec4(mix(p3d_Fog.color.rgb, shade, exp(-p3d_Fog.density * abs(place.z))), 1.0);
}
