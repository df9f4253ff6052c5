// Wind for a Sporeling .glb in Godot 3. CC0: copy it and change it freely.
shader_type spatial;
render_mode cull_disabled, world_vertex_coords;

uniform sampler2D atlas : hint_albedo;
// These two may be left empty.
uniform sampler2D normal_map : hint_normal;
uniform sampler2D emission_map : hint_black_albedo;
uniform float emission_strength = 1.0;
uniform bool cards = false; // on for the cards, whose backs are faces of their own
uniform vec2 wind = vec2(0.05, 0.0); // the way it blows, in X and Z; its length is how far a tip sways for each metre of plant: 0.05 is a breeze
// Godot 3 imports only two UV sets, so limbs and leaves ride on the trunk, and each material is told its plant's
// height in metres. At 0, every tip sways by the length of `wind`.
uniform float plant_size = 0.0;

// The trunk's sway along the wind and across it, from -1 to 1.
vec2 trunk(float time, float turn) {
	return vec2(0.6 * sin(1.7 * time + turn) + 0.4 * sin(0.6 * time), 0.3 * sin(2.3 * time + 2.0 * turn));
}

void vertex() {
	// UV2 is the bend weight, 0 at the root, and the plant's phase. Copies of a shared plant have one
	// phase, so the node's position adds to it. The vertex's own position must not, or caps would ripple.
	float turn = 6.2831853 * UV2.y + dot(WORLD_MATRIX[3].xz, vec2(7.3, 5.1));
	// A large plant is stiffer and slower.
	float size = plant_size * length(WORLD_MATRIX[1].xyz);
	float large = size / (size + 8.0);
	float reach = size > 0.0 ? size * (1.0 - large) : 1.0;
	vec2 move = reach * UV2.x * mix(trunk(TIME, turn), trunk(0.5 * TIME, turn), large);
	VERTEX.xz += wind * move.x + vec2(wind.y, -wind.x) * move.y;
}

void fragment() {
	vec4 colour = texture(atlas, UV);
	if (colour.a < 0.5 || (cards && !FRONT_FACING)) {
		discard;
	}
	ALBEDO = colour.rgb * COLOR.rgb;
	NORMALMAP = texture(normal_map, UV).rgb;
	EMISSION = texture(emission_map, UV).rgb * emission_strength;
	ROUGHNESS = 0.8;
}
