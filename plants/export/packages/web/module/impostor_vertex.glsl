#ifdef IMPOSTOR
#ifndef USE_TANGENT
  attribute vec4 tangent;
#endif
attribute vec2 texcoord_4, texcoord_5;  // from the plant's centre, along its own axes with Z up, and its radius
attribute vec2 texcoord_6, texcoord_7;  // the first tile, the views along a side, and a tile's share of the atlas
flat varying mat3 vAxes;  // the plant's, in view space, each as long as its radius
flat varying vec3 vCentre, vViews;
varying vec3 vPlace;

// Where this corner of the level card goes, in the mesh's space, once the card is turned to the camera.
vec3 facingCorner(mat4 toView) {
  vec3 x = normalize(tangent.xyz), z = normalize(normal);
  mat3 turn = mat3(x, cross(z, x), z);
  vec3 centre = position - turn * vec3(texcoord_4, texcoord_5.x);
  vCentre = (toView * vec4(centre, 1.0)).xyz;
  vAxes = mat3(toView) * turn * texcoord_5.y;
  vViews = vec3(texcoord_6, texcoord_7.x);

  float radius = length(vAxes[0]);
  bool isFlat = projectionMatrix[3][3] == 1.0;  // an orthographic camera, such as the sun's
  vec3 front = isFlat ? vec3(0.0, 0.0, 1.0) : normalize(-vCentre);
  vec3 right = normalize(vec3(front.z + 1e-6, 0.0, -front.x));
  float reach = isFlat ? radius : radius * inversesqrt(max(1.0 - radius * radius / dot(vCentre, vCentre), 0.1));
  vec3 aside = reach * (right * sign(texcoord_4.x) + cross(front, right) * sign(texcoord_4.y));
  vPlace = vCentre + aside;
  return centre + aside * mat3(toView) / dot(toView[0].xyz, toView[0].xyz);
}
#endif
