// The ground's picture has the right colours but few pixels. These tiling surfaces give it its grain. CC0.

uniform sampler2D splat : filter_linear, repeat_disable; // the first three surfaces' weights; the last has the rest
uniform vec4 extent; // of the splat map: its least X and Z, and its size
uniform sampler2D surface0 : source_color, filter_linear_mipmap_anisotropic;
uniform sampler2D surface1 : source_color, filter_linear_mipmap_anisotropic;
uniform sampler2D surface2 : source_color, filter_linear_mipmap_anisotropic;
uniform sampler2D surface3 : source_color, filter_linear_mipmap_anisotropic;
// Each one's mean colour in linear light, and the metres that it covers.
uniform vec4 tiling0 = vec4(1.0);
uniform vec4 tiling1 = vec4(1.0);
uniform vec4 tiling2 = vec4(1.0);
uniform vec4 tiling3 = vec4(1.0);

vec3 grain_of(vec3 texel, vec4 tiling) {
	return (OUTPUT_IS_SRGB ? pow(texel, vec3(2.2)) : texel) / max(tiling.rgb, vec3(0.001));
}

// What to multiply the picture by at an X and Z, in linear light.
vec3 grain(vec2 place) {
	vec3 weights = texture(splat, (place - extent.xy) / extent.zw).rgb;
	float rest = max(1.0 - weights.r - weights.g - weights.b, 0.0);
	return weights.r * grain_of(texture(surface0, place / tiling0.w).rgb, tiling0)
		+ weights.g * grain_of(texture(surface1, place / tiling1.w).rgb, tiling1)
		+ weights.b * grain_of(texture(surface2, place / tiling2.w).rgb, tiling2)
		+ rest * grain_of(texture(surface3, place / tiling3.w).rgb, tiling3);
}
