# A first-person walker for trying a level. It needs no input map. CC0: copy it and change it freely.
extends CharacterBody3D

const GRAVITY := 14.0

## Metres a second.
@export var speed := 3.0
## How far below its place in the scene it looks for the ground to start on.
@export var drop := 100.0
## Through everything, and with no weight. F turns it on and off.
@export var flying := false

var _has_landed := false

@onready var _eye: Camera3D = $Eye


func _ready() -> void:
	floor_snap_length = 0.4
	var sun := get_node_or_null("../Sun") as DirectionalLight3D
	if sun and RenderingServer.get_current_rendering_method() == "gl_compatibility":
		sun.light_energy *= 0.28 # this renderer adds a light that has shadows in sRGB, which makes it far brighter


func _unhandled_input(event: InputEvent) -> void:
	if event is InputEventMouseButton and event.is_pressed():
		Input.mouse_mode = Input.MOUSE_MODE_CAPTURED
	elif event is InputEventMouseMotion and Input.mouse_mode == Input.MOUSE_MODE_CAPTURED:
		rotate_y(-0.003 * event.relative.x)
		_eye.rotation.x = clampf(_eye.rotation.x - 0.003 * event.relative.y, -1.5, 1.5)
	elif event is InputEventKey and event.is_pressed() and not event.is_echo():
		if event.physical_keycode == KEY_ESCAPE:
			Input.mouse_mode = Input.MOUSE_MODE_VISIBLE
		elif event.physical_keycode == KEY_F:
			flying = not flying


func _physics_process(delta: float) -> void:
	if not (_has_landed or flying):
		_land()
	var way := Vector3(_held(KEY_D) - _held(KEY_A), 0.0, _held(KEY_S) - _held(KEY_W)).limit_length()
	way *= speed * (1.0 + 2.0 * _held(KEY_SHIFT))
	if flying:
		velocity = Vector3.ZERO
		global_position += _eye.global_basis * way * 3.0 * delta
		return
	var rise := 5.0 * _held(KEY_SPACE) if is_on_floor() else velocity.y - GRAVITY * delta
	velocity = global_basis * way + Vector3.UP * rise
	move_and_slide()


func _land() -> void:
	_has_landed = true
	var ray := PhysicsRayQueryParameters3D.create(global_position, global_position + Vector3.DOWN * (drop + 1.0))
	ray.exclude = [get_rid()]
	var hit := get_world_3d().direct_space_state.intersect_ray(ray)
	if hit:
		global_position = hit.position + Vector3.UP * 0.05


func _held(key: Key) -> float:
	return float(Input.is_physical_key_pressed(key))
