// Wind for a Sporeling .glb in Godot 4. CC0: copy it and change it freely.
shader_type spatial;
render_mode cull_disabled, world_vertex_coords;

uniform sampler2D atlas : source_color, filter_linear_mipmap;
// These three may be left empty.
uniform sampler2D normal_map : hint_normal, filter_linear_mipmap;
uniform sampler2D orm_map : hint_default_transparent, filter_linear_mipmap;
uniform sampler2D emission_map : source_color, hint_default_black, filter_linear_mipmap;
uniform float emission_strength = 1.0;
uniform bool cards = false; // on for the cards, whose backs are faces of their own
uniform vec2 wind = vec2(0.02, 0.0); // the way it blows, in X and Z; its length is how far a tip sways, in metres

void vertex() {
	// UV2 is the bend weight, 0 at the root, and the plant's phase. Copies of a shared plant have one
	// phase, so the node's position adds to it. The vertex's own position must not, or caps would ripple.
	float turn = 6.2831853 * UV2.y + dot(MODEL_MATRIX[3].xz, vec2(7.3, 5.1));
	float along = 0.6 * sin(1.7 * TIME + turn) + 0.4 * sin(0.6 * TIME);
	float across = 0.3 * sin(2.3 * TIME + 2.0 * turn);
	VERTEX.xz += (wind * along + vec2(wind.y, -wind.x) * across) * UV2.x;
}

void fragment() {
	vec4 colour = texture(atlas, UV);
	if (colour.a < 0.5 || (cards && !FRONT_FACING)) {
		discard;
	}
	ALBEDO = colour.rgb * COLOR.rgb;
	NORMAL_MAP = texture(normal_map, UV).rgb;
	EMISSION = texture(emission_map, UV).rgb * emission_strength;
	vec4 orm = texture(orm_map, UV);
	orm = orm == vec4(0.0) ? vec4(1.0, 0.8, 0.0, 0.0) : orm;
	AO = orm.r;
	ROUGHNESS = orm.g;
	METALLIC = orm.b;
	// Alpha is translucency. An image that has none reads as 1.
	BACKLIGHT = vec3(orm.a < 0.99 ? orm.a : 0.0);
}
