"""What the panel's buttons do. A script can call each as `bpy.ops.kith.NAME`."""

import json
from typing import Any

import bpy
from bpy.props import EnumProperty, StringProperty

from . import exporting, level_file, markers, settings
from .game import ROLES, Field, KithError

ROLE_ITEMS = [(role, role.title(), "") for role in ROLES]


def _editable(target: Any) -> Any:
    """Blender lets a script change a linked object, and then does not save the change."""
    if target.library:
        raise KithError(f"\"{target.name}\" is linked; change it in {target.library.filepath}")
    return target


def _chosen(context: Any) -> list[Any]:
    """The panel shows the active object, so that one counts even if it is not selected."""
    return [_editable(each) for each in {context.object, *context.selected_objects}]


def _find_field(context: Any, name: str) -> Field:
    fields = markers.fields_of(context.object, settings.description_of(context.scene))
    for field in (*fields, *markers.COLLIDER_FIELDS):
        if field.name == name and field.kind in markers.EDITABLE_KINDS:
            return field
    raise KithError(f"\"{context.object.name}\" has no field \"{name}\" that Blender can set")


class KithOperator(bpy.types.Operator):
    """Shows a KithError in the panel and in the status bar."""

    bl_options = {"UNDO"}

    def act(self, context: Any) -> None:
        raise NotImplementedError

    def execute(self, context: Any) -> set[str]:
        try:
            self.act(context)
        except KithError as error:
            context.scene.kith.problems = str(error)
            self.report({"ERROR"}, str(error))
            return {"CANCELLED"}
        if context.area:
            context.area.tag_redraw()
        return {"FINISHED"}


class ObjectOperator(KithOperator):
    @classmethod
    def poll(cls, context: Any) -> bool:
        return context.object is not None


class ReadLevel(KithOperator):
    """Read the level's entries, and the game's classes and their fields"""

    bl_idname = "kith.read_level"
    bl_label = "Read Level"

    def act(self, context: Any) -> None:
        settings.refresh(context.scene)
        context.scene.kith.problems = ""


class Export(KithOperator):
    """Export the scene to the file that the level names, and check the level"""

    bl_idname = "kith.export"
    bl_label = "Export"

    def act(self, context: Any) -> None:
        scene = context.scene
        path, warnings = exporting.export(scene, settings.refresh(scene))
        right, problems = settings.project_of(scene).check()
        scene.kith.problems = "\n".join(warnings + problems)
        verdict = "" if right else ", but the level has errors"
        self.report({"WARNING" if scene.kith.problems else "INFO"}, f"Exported {path}{verdict}")


class SetMarker(ObjectOperator):
    """Mark the selected objects with one of the level's entries"""

    bl_idname = "kith.set_marker"
    bl_label = "Set Marker"

    role: EnumProperty(items=ROLE_ITEMS)  # type: ignore[valid-type]
    key: StringProperty(description="Empty for no marker")  # type: ignore[valid-type]

    def act(self, context: Any) -> None:
        for target in _chosen(context):
            markers.set_marker(target, settings.description_of(context.scene), self.role, self.key)


class MarkAsClass(ObjectOperator):
    """Add an entry for the class to the level's file, and mark the selected objects with it"""

    bl_idname = "kith.mark_as_class"
    bl_label = "Mark as Class"

    role: EnumProperty(items=ROLE_ITEMS)  # type: ignore[valid-type]
    entity_class: StringProperty()  # type: ignore[valid-type]

    def act(self, context: Any) -> None:
        chosen, description = _chosen(context), settings.refresh(context.scene)
        if self.entity_class not in description.classes:
            raise KithError(f"the game has no class \"{self.entity_class}\" with a node")
        key = self.entity_class[:1].lower() + self.entity_class[1:]
        while key in description.entries[self.role]:
            key += "_"
        level_file.add_entry(settings.project_of(context.scene), self.role, key, self.entity_class)
        description = settings.refresh(context.scene)
        for target in chosen:
            markers.set_marker(target, description, self.role, key)


class SetCollider(ObjectOperator):
    """Give the selected objects a collider of this shape"""

    bl_idname = "kith.set_collider"
    bl_label = "Set Collider"

    shape: EnumProperty(  # type: ignore[valid-type]
        items=[(shape, shape.title(), "") for shape in ("none", *markers.COLLIDERS)])

    def act(self, context: Any) -> None:
        for target in _chosen(context):
            target["collider"] = self.shape
            # "none" stays only where it overrides the mesh's own property.
            if self.shape == "none" and not (target.type == "MESH" and "collider" in target.data):
                del target["collider"]


class SetField(ObjectOperator):
    """Set this field on the object, in place of what the level and the class give it"""

    bl_idname = "kith.set_field"
    bl_label = "Set Field"

    field: StringProperty()  # type: ignore[valid-type]
    value: StringProperty(  # type: ignore[valid-type]
        description="As JSON, with an object's name for an entity; empty for its present value")

    def act(self, context: Any) -> None:
        field, target = _find_field(context, self.field), _editable(context.object)
        try:
            value = json.loads(self.value) if self.value else markers.inherited_value(
                target, settings.description_of(context.scene), field)
            if field.kind == "enum" and value not in field.choices:
                raise ValueError(f"it must be one of {', '.join(field.choices)}")
            if field.kind == "entity":
                target[field.name] = context.scene.objects[value]
            else:
                markers.set_field(target, field, value)
        except (KeyError, TypeError, ValueError) as error:
            raise KithError(f"cannot set {field.name}, of type {field.type}: {error}") from error


class ChooseField(ObjectOperator):
    """Choose this field's value"""

    bl_idname = "kith.choose_field"
    bl_label = "Choose"
    bl_options = {"INTERNAL"}

    field: StringProperty()  # type: ignore[valid-type]

    def act(self, context: Any) -> None:
        field = _find_field(context, self.field)
        description = settings.description_of(context.scene)
        choices = field.choices or sorted(
            each.name for each in context.scene.objects if markers.marker_of(each, description))

        def draw(menu: Any, _context: Any) -> None:
            for choice in choices:
                button = menu.layout.operator(SetField.bl_idname, text=choice)
                button.field, button.value = field.name, json.dumps(choice)

        context.window_manager.popup_menu(draw, title=field.name)


class ClearField(ObjectOperator):
    """Go back to what the level and the class give this field"""

    bl_idname = "kith.clear_field"
    bl_label = "Clear Field"

    field: StringProperty()  # type: ignore[valid-type]

    def act(self, context: Any) -> None:
        _editable(context.object).pop(self.field, None)


CLASSES = (ReadLevel, Export, SetMarker, MarkAsClass, SetCollider, SetField, ChooseField,
           ClearField)
