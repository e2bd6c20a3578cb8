"""Models, rigs and animates the arena's hero, and exports assets/hero.glb.

    blender -b --factory-startup --python games/arena/make_hero.py

The hero is 1.5 m tall about its middle, as its capsule is, and faces Blender's +y.
"""

import math
from collections.abc import Callable
from pathlib import Path
from typing import Any

import bmesh
import bpy
from mathutils import Euler, Matrix, Vector

Point = tuple[float, float, float]
# The degrees that each bone turns about the rig's x, y and z; and under "lift", the hips' rise.
Pose = dict[str, Point]

FRAMES_A_SECOND = 30

# Head, tail and parent. The right arm rests in its aiming pose.
BONES: dict[str, tuple[Point, Point, str]] = {
    "Hips": ((0, 0, -0.15), (0, 0, 0), ""),
    "Spine": ((0, 0, 0), (0, 0, 0.32), "Hips"),
    "Head": ((0, 0, 0.32), (0, 0, 0.75), "Spine"),
    "Arm.L": ((-0.3, 0, 0.24), (-0.36, 0, 0.02), "Spine"),
    "Forearm.L": ((-0.36, 0, 0.02), (-0.36, 0.06, -0.2), "Arm.L"),
    "Arm.R": ((0.3, 0, 0.24), (0.34, 0.06, 0.04), "Spine"),
    "Forearm.R": ((0.34, 0.06, 0.04), (0.24, 0.3, 0.02), "Arm.R"),
    "Thigh.L": ((-0.13, 0, -0.15), (-0.14, 0.01, -0.42), "Hips"),
    "Shin.L": ((-0.14, 0.01, -0.42), (-0.14, 0, -0.68), "Thigh.L"),
    "Thigh.R": ((0.13, 0, -0.15), (0.14, 0.01, -0.42), "Hips"),
    "Shin.R": ((0.14, 0.01, -0.42), (0.14, 0, -0.68), "Thigh.R"),
}
SUIT, ARMOUR, VISOR = range(3)


def paint(name: str, color: Point, glow: Point = (0, 0, 0)) -> Any:
    material = bpy.data.materials.new(name)
    material.use_nodes = True
    material.use_backface_culling = True
    inputs = material.node_tree.nodes["Principled BSDF"].inputs
    inputs["Base Color"].default_value = (*color, 1)
    inputs["Emission"].default_value = (*glow, 1)
    inputs["Roughness"].default_value = 0.4
    return material


def add_object(name: str, data: Any, parent: Any = None) -> Any:
    made = bpy.data.objects.new(name, data)
    made.parent = parent
    bpy.context.collection.objects.link(made)
    return made


def make_rig() -> Any:
    rig = add_object("Hero", bpy.data.armatures.new("Hero"))
    bpy.context.view_layer.objects.active = rig
    bpy.ops.object.mode_set(mode="EDIT")
    for name, (head, tail, parent) in BONES.items():
        bone = rig.data.edit_bones.new(name)
        bone.head, bone.tail = head, tail
        bone.parent = rig.data.edit_bones.get(parent)
    bpy.ops.object.mode_set(mode="OBJECT")

    grip = add_object("Grip", None, rig)
    grip.parent_type, grip.parent_bone = "BONE", "Forearm.R"
    bpy.context.view_layer.update()
    grip.matrix_world = Matrix.Translation(BONES["Forearm.R"][1])
    return rig


def add_ball(mesh: Any, centre: Point, radii: Point, material: int) -> list[Any]:
    place = Matrix.Translation(centre) @ Matrix.Diagonal((*radii, 1))
    made = bmesh.ops.create_uvsphere(mesh, u_segments=12, v_segments=8, radius=1, matrix=place)
    for vertex in made["verts"]:
        for face in vertex.link_faces:
            face.material_index, face.smooth = material, True
    return list(made["verts"])


def add_solid(mesh: Any, bone: str, centre: Point, radii: Point, material: int) -> None:
    for vertex in add_ball(mesh, centre, radii, material):
        vertex[mesh.verts.layers.deform.active][list(BONES).index(bone)] = 1


def add_limb(mesh: Any, upper: str, lower: str, radii: tuple[float, float]) -> None:
    """One skin along two bones, which bends where they meet."""
    top, joint, end = Vector(BONES[upper][0]), Vector(BONES[upper][1]), Vector(BONES[lower][1])
    turn = Vector((0, 0, -1)).rotation_difference(end - top)
    for vertex in add_ball(mesh, (0, 0, 0), (1, 1, 1), SUIT):
        along = (1 - vertex.co.z) / 2
        centre = top.lerp(joint, 2 * along) if along < 0.5 else joint.lerp(end, 2 * along - 1)
        ring = vertex.co.xy.normalized()
        vertex.co = centre + turn @ Vector((ring.x * radii[0], ring.y * radii[1], 0))
        share = min(max((along - 0.25) * 2, 0), 1)
        weights = vertex[mesh.verts.layers.deform.active]
        weights[list(BONES).index(upper)] = 1 - share
        weights[list(BONES).index(lower)] = share


def make_body(rig: Any, materials: list[Any]) -> None:
    mesh = bmesh.new()
    mesh.verts.layers.deform.new()
    add_solid(mesh, "Hips", (0, 0, -0.11), (0.23, 0.17, 0.15), ARMOUR)
    add_solid(mesh, "Spine", (0, 0, 0.13), (0.27, 0.2, 0.25), SUIT)
    add_solid(mesh, "Spine", (0, -0.2, 0.16), (0.18, 0.12, 0.19), ARMOUR)
    add_solid(mesh, "Head", (0, 0, 0.53), (0.23, 0.23, 0.22), SUIT)
    add_solid(mesh, "Head", (0, 0.11, 0.55), (0.19, 0.15, 0.1), VISOR)
    for side in "LR":
        add_limb(mesh, f"Arm.{side}", f"Forearm.{side}", (0.065, 0.065))
        add_limb(mesh, f"Thigh.{side}", f"Shin.{side}", (0.09, 0.095))
        add_solid(mesh, f"Arm.{side}", BONES[f"Arm.{side}"][0], (0.12, 0.12, 0.1), ARMOUR)
        add_solid(mesh, f"Forearm.{side}", BONES[f"Forearm.{side}"][1], (0.08,) * 3, ARMOUR)
        add_solid(mesh, f"Shin.{side}", (BONES[f"Shin.{side}"][1][0], 0.05, -0.68),
                  (0.11, 0.17, 0.07), ARMOUR)
    body = add_object("Body", bpy.data.meshes.new("Body"), rig)
    for name in BONES:
        body.vertex_groups.new(name=name)
    for material in materials:
        body.data.materials.append(material)
    mesh.to_mesh(body.data)
    body.modifiers.new("Rig", "ARMATURE").object = rig


def make_blaster(materials: list[Any]) -> None:
    """Its origin is where it is held."""
    mesh = bmesh.new()
    for centre, size in [((0, 0.14, 0.09), (0.12, 0.5, 0.13)), ((0, 0, 0), (0.07, 0.09, 0.16))]:
        place = Matrix.Translation(centre) @ Matrix.Diagonal((*size, 1))
        bmesh.ops.create_cube(mesh, size=1, matrix=place)
    add_ball(mesh, (0, 0.4, 0.09), (0.05, 0.05, 0.05), 1)
    blaster = add_object("Blaster", bpy.data.meshes.new("Blaster"))
    blaster.location.x = 1
    for material in materials:
        blaster.data.materials.append(material)
    mesh.to_mesh(blaster.data)


def idle(phase: float) -> Pose:
    breath = math.sin(2 * math.pi * phase)
    return {"lift": (0, 0, 0.008 * breath), "Spine": (2 * breath, 0, 0),
            "Head": (0, 0, 14 * math.sin(2 * math.pi * phase) ** 3), "Arm.L": (0, 4 * breath, 0)}


def run(phase: float) -> Pose:
    swing, reach = math.sin(2 * math.pi * phase), math.cos(2 * math.pi * phase)
    return {"lift": (0, 0, 0.05 * swing * swing - 0.03), "Hips": (-10, 0, 0),
            "Head": (8, 0, 0), "Arm.R": (10, 0, 0),
            "Thigh.L": (15 + 50 * swing, 0, 0), "Shin.L": (-45 - 40 * reach, 0, 0),
            "Thigh.R": (15 - 50 * swing, 0, 0), "Shin.R": (-45 + 40 * reach, 0, 0),
            "Arm.L": (-55 * swing, 0, 0), "Forearm.L": (60, 0, 0)}


def jump(phase: float) -> Pose:
    tuck = math.sin(math.pi * phase * 0.8)
    return {"Spine": (-8 * tuck, 0, 0), "Arm.L": (0, 100 * tuck, 0),
            "Thigh.L": (75 * tuck, 0, 0), "Shin.L": (-95 * tuck, 0, 0),
            "Thigh.R": (10 * tuck, 0, 0), "Shin.R": (-60 * tuck, 0, 0)}


def make_clip(rig: Any, name: str, frames: int, pose_at: Callable[[float], Pose]) -> None:
    animation = rig.animation_data_create()
    animation.action = bpy.data.actions.new(name)
    for frame in range(frames + 1):
        pose = pose_at(frame / frames)
        for bone in rig.pose.bones:
            rest = bone.bone.matrix_local.to_quaternion()
            turn = Euler([math.radians(angle) for angle in pose.get(bone.name, (0, 0, 0))])
            bone.rotation_quaternion = rest.inverted() @ turn.to_quaternion() @ rest
            bone.keyframe_insert("rotation_quaternion", frame=frame)
            if not bone.parent:
                bone.location = rest.inverted() @ Vector(pose.get("lift", (0, 0, 0)))
                bone.keyframe_insert("location", frame=frame)

    # The exporter writes one clip for each track, under the track's name.
    track = animation.nla_tracks.new()
    track.name = name
    track.strips.new(name, 0, animation.action)
    track.mute = True
    animation.action = None
    for bone in rig.pose.bones:
        bone.matrix_basis = Matrix.Identity(4)


def main() -> None:
    bpy.ops.wm.read_factory_settings(use_empty=True)
    bpy.context.scene.render.fps = FRAMES_A_SECOND
    glow = paint("Glow", (0, 0, 0), (0.3, 0.8, 1))
    rig = make_rig()
    make_body(rig, [paint("Suit", (0.05, 0.3, 0.9)), paint("Armour", (0.75, 0.78, 0.85)), glow])
    make_blaster([paint("Steel", (0.06, 0.07, 0.1)), glow])
    make_clip(rig, "Idle", 90, idle)
    make_clip(rig, "Run", 16, run)
    make_clip(rig, "Jump", 18, jump)
    bpy.ops.export_scene.gltf(filepath=str(Path(__file__).parent / "assets" / "hero.glb"))


main()
