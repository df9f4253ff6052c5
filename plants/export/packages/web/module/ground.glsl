#ifdef SURFACES
uniform sampler2D groundSplat, groundMaps[SURFACES];
#ifdef GROUND_NORMALS
  uniform sampler2D groundNormals[SURFACES];
#endif
uniform vec4 groundExtent;  // west, south, east and north
uniform vec3 groundMeans[SURFACES];
uniform vec3 groundTiles[SURFACES];  // where the package's zero is in a tile, and the tile's side
varying vec2 vPlan;
varying vec3 vEast, vNorth;

// The ground's picture has the right colours but few pixels. The tiling textures give it their grain.
void sharpenGround(inout vec3 colour, inout vec3 facing) {
  vec3 splat = texture2D(groundSplat, (vPlan - groundExtent.xy) / (groundExtent.zw - groundExtent.xy)).rgb;
  vec4 weights = vec4(splat, 0.0);
  weights[SURFACES - 1] += max(1.0 - splat.r - splat.g - splat.b, 0.0);
  vec3 grain = vec3(0.0);
  vec2 tilt = vec2(0.0), at;
  #pragma unroll_loop_start
  for (int i = 0; i < 4; i++) {
    #if UNROLLED_LOOP_INDEX < SURFACES
      at = (vPlan + groundTiles[ i ].xy) / groundTiles[ i ].z;
      grain += weights[ i ] * texture2D(groundMaps[ i ], at).rgb / groundMeans[ i ];
      #ifdef GROUND_NORMALS
        tilt += weights[ i ] * (2.0 * texture2D(groundNormals[ i ], at).xy - 1.0);
      #endif
    #endif
  }
  #pragma unroll_loop_end
  colour *= grain;
  facing = normalize(facing + vEast * tilt.x + vNorth * tilt.y);
}
#endif
