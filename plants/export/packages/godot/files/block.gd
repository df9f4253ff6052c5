# One layer's plants in a square of a large level. It makes their bodies at once, and a tile's MultiMeshes when the
# camera comes in range, in the editor too. None of those nodes is saved. CC0: copy it and change it freely.
@tool
extends Node3D

const SLACK := 8.0 # metres that the camera can move before the tiles are looked at again

## Its metadata holds the tiles and the bodies.
@export var plants: Resource
## The meshes and shapes, by name.
@export var parts: Dictionary
## The camera to follow, if it is not that of this node's viewport.
@export var camera: Camera3D

var _tiles: Array = []
var _shown := {} # the nodes of each tile that has any, by its number
var _seen_from := Vector3.INF
var _leeway := 0.0


func _ready() -> void:
	process_mode = PROCESS_MODE_ALWAYS
	process_priority = 1000 # after whatever moves the camera
	_tiles = plants.get_meta("tiles")
	if not Engine.is_editor_hint():
		for body: Dictionary in plants.get_meta("bodies"):
			add_child(_body(body))


func _process(_delta: float) -> void:
	var eye := camera if camera else get_viewport().get_camera_3d()
	if Engine.is_editor_hint():
		eye = Engine.get_singleton("EditorInterface").get_editor_viewport_3d().get_camera_3d()
	if eye and eye.global_position.distance_to(_seen_from) > _leeway:
		_follow(eye.global_position)


func _follow(place: Vector3) -> void:
	var nearest := INF # how far the camera is from the range of any tile
	var to_world := global_transform
	for number in _tiles.size():
		var tile: Dictionary = _tiles[number]
		var end: float = tile.levels[-1].end
		var gap: float = place.distance_to(to_world * tile.box.get_center()) - end if end else 0.0
		nearest = minf(nearest, gap)
		if gap < SLACK and not _shown.has(number):
			_shown[number] = tile.levels.map(func(level: Dictionary) -> Node: return _show(tile, level))
		elif gap > 3.0 * SLACK and _shown.has(number):
			for node: Node in _shown[number]:
				node.free()
			_shown.erase(number)
	_seen_from = place
	# By chance, so that the blocks do not all work in the same frame.
	_leeway = maxf(nearest, SLACK * (0.5 + 0.5 * float(hash(get_instance_id()) % 64) / 64.0))


func _show(tile: Dictionary, level: Dictionary) -> Node:
	var node := MultiMeshInstance3D.new()
	var instances := MultiMesh.new()
	instances.transform_format = MultiMesh.TRANSFORM_3D
	instances.custom_aabb = tile.box
	instances.instance_count = tile.ids.size()
	instances.mesh = parts[level.mesh]
	instances.buffer = tile.transforms
	node.name = "%s_%s" % [level.mesh, tile.label]
	node.multimesh = instances
	node.custom_aabb = tile.box
	node.cast_shadow = level.casts
	node.visibility_range_begin = level.begin
	node.visibility_range_end = level.end
	_describe(node, tile)
	add_child(node)
	return node


func _body(body: Dictionary) -> StaticBody3D:
	var node := StaticBody3D.new()
	var rows: PackedFloat32Array = body.transforms
	node.name = body.shape.trim_suffix("shape") + "body"
	for at in range(0, rows.size(), 12):
		var columns: Array[Vector3] = []
		for column in range(at, at + 4):
			columns.append(Vector3(rows[column], rows[column + 4], rows[column + 8]))
		var holder := node.create_shape_owner(node)
		node.shape_owner_set_transform(holder, Transform3D(columns[0], columns[1], columns[2], columns[3]))
		node.shape_owner_add_shape(holder, parts[body.shape])
	_describe(node, body)
	return node


func _describe(node: Node, about: Dictionary) -> void:
	node.set_meta("node", get_meta("node"))
	node.set_meta("species", about.species)
	node.set_meta("ids", about.ids)
