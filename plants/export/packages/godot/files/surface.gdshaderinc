// Every mesh's shader, with wind, fading and translucency. The files that include it choose among its parts. CC0.

#ifdef TWO_SIDED
render_mode cull_disabled;
#endif

#ifdef NEAREST
#define FILTER filter_nearest_mipmap
#else
#define FILTER filter_linear_mipmap
#endif
#ifdef CLAMPED
#define REPEAT repeat_disable
#else
#define REPEAT repeat_enable
#endif

#include "distance.gdshaderinc"
#include "wind.gdshaderinc"
#ifdef GROUND
#include "ground.gdshaderinc"
varying vec3 place;
#endif

/** The way it blows, in X and Z. Its length is how far a tip sways for each metre of plant: 0.05 is a breeze. */
uniform vec2 wind = vec2(0.05, 0.0);
uniform vec4 colour : source_color = vec4(1.0);
uniform sampler2D atlas : source_color, FILTER, REPEAT;
#ifdef BUMPY
uniform sampler2D normal_map : hint_normal, FILTER, REPEAT;
#endif
// Occlusion, roughness, metalness and translucency.
#ifdef ORM
uniform sampler2D orm_map : FILTER, REPEAT;
#else
uniform vec4 finish = vec4(1.0, 0.8, 0.0, 0.0);
#endif
uniform sampler2D emission_map : source_color, hint_default_black, FILTER, REPEAT;
uniform float emission_strength = 0.0;

void vertex() {
	vec3 foot = MODEL_MATRIX[3].xyz;
	float size = shown_size(foot, MAIN_CAM_INV_VIEW_MATRIX[3].xyz, CUSTOM3.xyz);
	if (size > 0.0) {
		// UV2 is the bend weight and the plant's phase. CUSTOM0 is its size, its leaves' flutter and its limbs' sway.
		mat3 axes = mat3(MODEL_MATRIX);
		float scale = length(axes[1]);
		float turn = 6.2831853 * UV2.y + dot(foot.xz, vec2(7.3, 5.1));
		vec3 move = breeze(TIME, turn, UV2.x, CUSTOM0, scale, axes * VERTEX) / 0.05;
		vec2 level = wind * move.x + vec2(wind.y, -wind.x) * move.y;
		VERTEX += vec3(level.x, length(wind) * move.z, level.y) * axes / (scale * scale);
	}
	VERTEX *= size;
#ifdef GROUND
	place = VERTEX;
#endif
}

void fragment() {
	vec2 uv = UV;
#ifdef MIRROR_U
	uv.x = 1.0 - abs(mod(uv.x, 2.0) - 1.0);
#endif
#ifdef MIRROR_V
	uv.y = abs(mod(1.0 - uv.y, 2.0) - 1.0);
#endif
	vec4 paint = texture(atlas, uv) * colour;
	vec3 tint = COLOR.rgb;
#ifdef GROUND
	tint *= grain(place.xz);
#endif
	ALBEDO = paint.rgb * (OUTPUT_IS_SRGB ? pow(tint, vec3(1.0 / 2.2)) : tint);
#ifdef CUTOUT
	// Mipmaps wear thin blades away, so each further one has its alpha raised.
	vec2 texels = uv * vec2(textureSize(atlas, 0));
	float mip = log2(max(max(length(dFdx(texels)), length(dFdy(texels))), 1.0));
	ALPHA = paint.a * (1.0 + 0.04 * mip);
	ALPHA_SCISSOR_THRESHOLD = 0.5;
#endif
#ifdef BLENDED
	ALPHA = paint.a;
#endif
#ifdef BUMPY
	NORMAL_MAP = texture(normal_map, uv).rgb;
#endif
#ifdef ORM
	vec4 finish = texture(orm_map, uv);
	finish.a = finish.a < 0.99 ? finish.a : 0.0; // an image with no alpha reads as 1
#endif
	AO = finish.r;
	AO_LIGHT_AFFECT = 0.4;
	ROUGHNESS = finish.g;
	METALLIC = finish.b;
	SPECULAR = 0.1;
	BACKLIGHT = vec3(finish.a);
	EMISSION = texture(emission_map, uv).rgb * emission_strength;
}

#include "light.gdshaderinc"
