uniform float blended;  // 1 for a material that is seen through, and 0 for any other

// What is seen through is drawn as an ordered dither, which needs no sorting and evens out as a picture is refined.
bool is_hole(float alpha, float cutoff, float turn) {
    ivec2 at = ivec2(gl_FragCoord.xy);
    int rank = ((at.x ^ at.y) & 1) * 8 + (at.y & 1) * 4 + ((at.x ^ at.y) & 2) + (at.y & 2) / 2;
    float dither = fract((float(rank) + 0.5) / 16.0 + turn * 0.618034);
    return alpha < mix(cutoff, clamp(dither, 0.01, 0.99), blended);
}
