"""Uses the add-on as a person would, and asks `kith` what came of it. See run.sh."""

import importlib
import json
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import bpy

BUILD = Path(sys.argv[-1])
KITH = str(BUILD / "bin/kith")
GAME = str(BUILD / "lib/libcli_game.so")

LEVEL = """\
name: yard  # the first
scene: art/yard.glb
physics: true

definitions:
  - {type: Crate, behaviors: [Body, Named], defaultState: {mass: 8}}
  - {type: Die, behaviors: [Dice]}

spawns:  # by the gate
    crate: {entity: Crate, config: {friction: 0.25}}
"""


class Layout:
    """Stands in for Blender's, which needs a window, and keeps what a panel puts in it."""

    def __init__(self) -> None:
        self.texts: list[str] = []
        self.buttons: list[tuple[str, str, SimpleNamespace]] = []

    def row(self, **_options: Any) -> "Layout":
        return self

    column = split = box = separator = row

    def label(self, text: str, **_options: Any) -> None:
        self.texts.append(text)

    def menu(self, _name: str, text: str) -> None:
        self.texts.append(text)

    def operator_menu_enum(self, _name: str, _property: str, text: str) -> None:
        self.texts.append(text)

    def prop(self, owner: Any, name: str, **_options: Any) -> None:
        self.texts.append(f"{name} = {owner.path_resolve(name)}")

    def operator(self, name: str, text: str, **_options: Any) -> SimpleNamespace:
        self.buttons.append((name, text, SimpleNamespace()))
        return self.buttons[-1][2]

    def press(self, text: str, **wanted: str) -> None:
        for name, shown, properties in self.buttons:
            if shown == text and wanted.items() <= vars(properties).items():
                getattr(bpy.ops.kith, name.removeprefix("kith."))(**vars(properties))
                return
        raise AssertionError(f"no button {text} with {wanted} among {self.buttons}")


def draw(panel: str) -> Layout:
    layout = Layout()
    context = SimpleNamespace(scene=bpy.context.scene, object=bpy.context.object,
                              preferences=bpy.context.preferences,
                              region=SimpleNamespace(width=4000))
    getattr(bpy.types, panel).draw(SimpleNamespace(layout=layout), context)
    return layout


def add_empty(name: str) -> Any:
    bpy.ops.object.empty_add(location=(1, 2, 3))
    bpy.context.object.name = name
    return bpy.context.object


class AddOnTest(unittest.TestCase):
    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory(prefix="kith café ")
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        self.level, self.scene = self.folder / "yard.yaml", self.folder / "art/yard.glb"
        self.level.write_text(LEVEL)
        bpy.ops.wm.read_homefile(use_empty=True)
        bpy.ops.wm.save_as_mainfile(filepath=str(self.folder / "yard.blend"))
        bpy.context.preferences.addons["kith_blender"].preferences.command = KITH
        bpy.context.scene.kith.level = "//yard.yaml"
        bpy.context.scene.kith.library = GAME
        draw("KITH_PT_level").press("Read Level")

    def kith(self, *words: Any) -> str:
        done = subprocess.run([KITH, *map(str, words)], capture_output=True, text=True)
        self.assertEqual(done.returncode, 0, done.stderr)
        return done.stdout

    def entities(self) -> list[dict[str, Any]]:
        save = self.folder / "start.json"
        self.kith("run", self.level, "--game", GAME, "--headless", "--steps", 0, "--save", save)
        return list(json.loads(save.read_text())["entities"])

    def exported(self) -> dict[str, Any]:
        data = self.scene.read_bytes()
        return dict(json.loads(data[20:20 + int.from_bytes(data[12:16], "little")]))

    def test_a_marker_and_its_typed_fields_reach_the_entity(self) -> None:
        crate = add_empty("Crate")
        draw("KITH_MT_marker").press("crate (Crate)", role="spawn")
        self.assertLessEqual({"spawn: crate", "Body", "mass"}, {*draw("KITH_PT_marker").texts})
        draw("KITH_PT_marker").press("8", field="mass")
        draw("KITH_PT_marker").press("0.25", field="friction")
        self.assertIsInstance(crate["mass"], float)
        crate["mass"] = 50.5
        self.assertIn('["mass"] = 50.5', draw("KITH_PT_marker").texts)
        bpy.ops.kith.set_field(field="velocity", value="[1, 2, 3]")
        bpy.ops.kith.set_field(field="shape", value='"sphere"')
        bpy.ops.kith.set_field(field="displayName", value='"no"')
        draw("KITH_PT_marker").press("yes", field="enabled")
        draw("KITH_PT_marker").press("", field="friction")
        self.assertNotIn("friction", crate)
        draw("KITH_PT_level").press("Export")

        self.assertEqual(bpy.context.scene.kith.problems, "")
        state = self.entities()[0]["state"]
        self.assertEqual((state["mass"], state["friction"], state["shape"]), (50.5, 0.25, "sphere"))
        self.assertEqual((state["displayName"], state["enabled"]), ("no", False))
        self.assertEqual(state["velocity"], {"x": 1, "y": 2, "z": 3})
        self.assertEqual(state["position"], {"x": 1, "y": 3, "z": -2})

    def test_a_value_of_the_wrong_type_is_refused(self) -> None:
        add_empty("Crate")["spawn"] = "crate"
        for field, value, cause in [("shape", '"cone"', "must be one of box"),
                                    ("mass", '"heavy"', "cannot set mass"),
                                    ("tags", "[]", "no field \"tags\"")]:
            with self.assertRaisesRegex(RuntimeError, cause):
                bpy.ops.kith.set_field(field=field, value=value)

    def test_a_class_with_no_entry_gets_one_and_the_level_keeps_its_text(self) -> None:
        for newline in ("\n", "\r\n"):
            self.level.write_bytes(LEVEL.replace("\n", newline).encode())
            bpy.ops.kith.read_level()
            for role in ("spawn", "entity"):
                add_empty(role)
                draw("KITH_MT_marker").press("Die", role=role)
            expected = LEVEL.replace("gate\n", "gate\n    die: {entity: Die}\n")
            expected += "\nentities:\n  die: {entity: Die}\n"
            self.assertEqual(self.level.read_bytes().decode(), expected.replace("\n", newline))
        bpy.ops.kith.export()
        self.assertEqual([each["state"]["total"] for each in self.entities()], [0] * 4)

    def test_a_level_that_cannot_be_added_to_is_left_alone(self) -> None:
        text = LEVEL[:LEVEL.index("spawns")] + "spawns: {crate: {entity: Crate}}\n"
        self.level.write_text(text)
        add_empty("Die")
        with self.assertRaisesRegex(RuntimeError, "yourself: die: {entity: Die}"):
            bpy.ops.kith.mark_as_class(role="spawn", entity_class="Die")
        self.assertEqual(self.level.read_text(), text)
        self.assertEqual({each.name for each in self.folder.iterdir()}, {"yard.yaml", "yard.blend"})

    def test_a_level_may_rename_its_markers(self) -> None:
        self.level.write_text(LEVEL + "markers: {spawn: place}\n")
        bpy.ops.kith.read_level()
        crate = add_empty("Crate")
        bpy.ops.kith.set_marker(role="spawn", key="crate")
        self.assertEqual(dict(crate), {"place": "crate"})

    def test_the_export_has_colliders_lights_cameras_and_modifiers_and_no_settings(self) -> None:
        bpy.ops.object.light_add(type="SUN")
        bpy.ops.object.camera_add()
        bpy.ops.mesh.primitive_cube_add()
        bpy.context.object.modifiers.new("Row", "ARRAY").count = 3
        bpy.ops.kith.set_collider(shape="mesh")
        draw("KITH_PT_collider").press("no", field="colliderOnly")
        bpy.context.object.hide_set(True)
        bpy.ops.kith.export()

        scene = json.loads(self.kith("scene", self.scene, "--json"))
        cube = next(node for node in scene["nodes"] if node["name"] == "Cube")
        self.assertEqual(cube["extras"], {"collider": "mesh", "colliderOnly": 1})
        self.assertEqual(scene["triangles"], 3 * 12)
        self.assertIn("cameras", self.exported())
        self.assertIn("KHR_lights_punctual", self.exported()["extensions"])
        self.assertNotIn(b"libcli_game", self.scene.read_bytes())

    def test_a_kit_is_exported_only_where_it_is_placed(self) -> None:
        for name in ("Kit", "Cellar"):
            collection = bpy.data.collections.new(name)
            bpy.context.scene.collection.children.link(collection)
            collection.objects.link(bpy.data.objects.new(f"{name} crate", None))
            collection.objects[0]["spawn"] = "crate"
            bpy.context.view_layer.layer_collection.children[name].exclude = True
        bpy.ops.object.collection_instance_add(collection="Kit", location=(5, 0, 0))
        add_empty("Lamp").parent = bpy.data.objects["Kit"]
        bpy.ops.kith.export()
        self.assertCountEqual([each["state"]["position"]["x"] for each in self.entities()], [0, 5])
        self.assertIn('"Lamp" is left out', bpy.context.scene.kith.problems)

    def test_a_cutter_that_is_not_rendered_is_left_out(self) -> None:
        bpy.ops.mesh.primitive_cube_add()
        bpy.ops.mesh.primitive_cube_add(location=(1, 0, 0))
        bpy.context.object.hide_render = True
        bpy.data.objects["Cube"].modifiers.new("Hole", "BOOLEAN").object = bpy.context.object
        bpy.ops.kith.export()
        self.assertEqual([each["name"] for each in self.exported()["nodes"]], ["Cube"])
        self.assertNotIn("tick Include", bpy.context.scene.kith.problems)
        bpy.ops.export_scene.gltf(filepath=str(self.scene))
        self.assertEqual(len(self.exported()["nodes"]), 2)

    def test_a_reference_follows_its_object_through_a_renaming(self) -> None:
        self.level.write_text(LEVEL.replace("[Dice]", "[Joint]") + "    tie: {entity: Die}\n")
        bpy.ops.kith.read_level()
        add_empty("Crate")["spawn"] = "crate"
        add_empty("Tie")["spawn"] = "tie"
        bpy.ops.kith.set_field(field="bodyA", value='"Crate"')
        bpy.data.objects["Crate"].name = "Box"
        bpy.ops.kith.export()
        by_class = {each["name"]: each for each in self.entities()}
        self.assertEqual(by_class["Die"]["state"]["bodyA"], by_class["Crate"]["id"])

    def test_the_active_object_is_marked_too_and_a_linked_one_is_refused(self) -> None:
        selected, active = add_empty("Selected"), add_empty("Active")
        selected.select_set(True)
        active.select_set(False)
        bpy.ops.kith.set_marker(role="spawn", key="crate")
        self.assertEqual((selected.get("spawn"), active.get("spawn")), ("crate", "crate"))

        library = str(self.folder / "props.blend")
        bpy.data.libraries.write(library, {active})
        with bpy.data.libraries.load(library, link=True) as (_, wanted):
            wanted.objects = ["Active"]
        bpy.context.scene.collection.objects.link(wanted.objects[0])
        bpy.context.view_layer.objects.active = wanted.objects[0]
        with self.assertRaisesRegex(RuntimeError, "is linked; change it in .*props.blend"):
            bpy.ops.kith.set_collider(shape="box")

    def test_a_wrong_value_in_the_level_does_not_break_the_panel(self) -> None:
        self.level.write_text(LEVEL.replace("friction: 0.25", "velocity: {x: 1}"))
        bpy.ops.kith.read_level()
        add_empty("Crate")["spawn"] = "crate"
        with self.assertRaisesRegex(RuntimeError, "cannot set velocity"):
            draw("KITH_PT_marker").press("[1, null, null]")

    def test_the_command_may_be_chosen_from_the_open_file_and_its_game_may_print(self) -> None:
        chatty = self.folder / "chatty"
        chatty.write_text(f"#!/bin/sh\nprintf 'set up'\nexec '{KITH}' \"$@\"\n")
        chatty.chmod(0o700)
        bpy.context.preferences.addons["kith_blender"].preferences.command = "//chatty"
        bpy.ops.wm.read_homefile(use_empty=True)
        bpy.context.scene.kith.level = str(self.level)
        bpy.context.scene.kith.library = GAME
        bpy.ops.kith.read_level()
        self.assertIn("crate (Crate)", [text for _, text, _ in draw("KITH_MT_marker").buttons])

    def test_shape_keys_survive_a_modifier_with_a_warning(self) -> None:
        bpy.ops.mesh.primitive_cube_add()
        bpy.context.object.shape_key_add()
        bpy.context.object.shape_key_add().data[0].co.x = 5
        bpy.context.object.modifiers.new("Row", "ARRAY")
        bpy.ops.kith.export()
        self.assertIn("targets", self.exported()["meshes"][0]["primitives"][0])
        self.assertIn('modifiers of "Cube" are left out', bpy.context.scene.kith.problems)

    def test_saving_exports_only_when_asked_and_runs_no_command(self) -> None:
        bpy.ops.mesh.primitive_cube_add()
        bpy.ops.wm.save_mainfile()
        self.assertFalse(self.scene.exists())
        bpy.context.scene.kith.export_on_save = True
        bpy.ops.wm.save_mainfile()
        self.scene.unlink()
        bpy.ops.wm.open_mainfile(filepath=bpy.data.filepath)
        bpy.context.preferences.addons["kith_blender"].preferences.command = "/nowhere/kith"
        bpy.ops.object.mode_set(mode="EDIT")
        bpy.ops.wm.save_mainfile()
        self.assertEqual(bpy.context.object.mode, "EDIT")
        self.assertEqual([each.name for each in self.scene.parent.iterdir()], ["yard.glb"])

    def test_the_panel_shows_what_kith_check_finds(self) -> None:
        add_empty("Crate")["spawn"] = "crat"
        self.assertIn("The level has no such entry", draw("KITH_PT_marker").texts)
        bpy.ops.kith.export()
        self.assertIn('did you mean "crate"', " ".join(draw("KITH_PT_level").texts))

    def test_each_mistake_in_the_settings_is_named(self) -> None:
        for scene, cause in [("", "names no scene"), ("scene: ../out.glb", "outside the asset"),
                             ("scene: yard.blend", "must end in .glb"), ("scen: a", "scen")]:
            self.level.write_text(f"name: yard\n{scene}\n")
            with self.assertRaisesRegex(RuntimeError, cause):
                bpy.ops.kith.export()
        self.level.write_text(LEVEL)
        bpy.ops.preferences.addon_disable(module="io_scene_gltf2")
        self.addCleanup(bpy.ops.preferences.addon_enable, module="io_scene_gltf2")
        with self.assertRaisesRegex(RuntimeError, "tick glTF 2.0 format"):
            bpy.ops.kith.export()
        bpy.context.preferences.addons["kith_blender"].preferences.command = "/nowhere/kith"
        with self.assertRaisesRegex(RuntimeError, "cannot run /nowhere/kith"):
            bpy.ops.kith.read_level()

    def test_it_can_be_turned_off_and_on(self) -> None:
        addon = importlib.import_module("kith_blender")
        addon.unregister()
        self.assertFalse(hasattr(bpy.types, "KITH_PT_level"))
        addon.register()


if __name__ == "__main__":
    bpy.ops.preferences.addon_install(filepath=str(BUILD / "kith_blender.zip"))
    bpy.ops.preferences.addon_enable(module="kith_blender")
    suite = unittest.defaultTestLoader.loadTestsFromTestCase(AddOnTest)
    if not unittest.TextTestRunner(verbosity=2).run(suite).wasSuccessful():
        raise AssertionError("the add-on's tests failed")
