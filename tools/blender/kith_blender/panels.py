"""The Kith tab of the 3D viewport's sidebar."""

import json
import textwrap
from typing import Any

import bpy

from . import markers, settings
from .game import Field

MOST_PROBLEMS = 8
CHARACTER_WIDTH = 7.5  # in pixels, at a scale of 1


def _button(layout: Any, operator: str, text: str, icon: str = "NONE", **properties: str) -> None:
    button = layout.operator(f"kith.{operator}", text=text, icon=icon)
    for name, value in properties.items():
        setattr(button, name, value)


def _shown(value: Any, field: Field) -> str:
    if field.kind in markers.AXES and isinstance(value, dict):
        value = [value.get(axis) for axis in markers.AXES[field.kind]]
    if value is None:
        return "none"
    return value if isinstance(value, str) and value else json.dumps(value)


def _draw_control(row: Any, context: Any, field: Field) -> None:
    target = context.object
    own = field.name in target
    value = target[field.name] if own else markers.inherited_value(
        target, settings.description_of(context.scene), field)
    if field.kind not in markers.EDITABLE_KINDS:
        row.label(text=f"{field.type}: set in the level")
    elif field.kind == "bool":
        _button(row, "set_field", "yes" if value else "no",
                "CHECKBOX_HLT" if value else "CHECKBOX_DEHLT",
                field=field.name, value=json.dumps(not value))
    elif field.kind in ("enum", "entity"):
        _button(row, "choose_field", str(getattr(value, "name", value) or "none"),
                "DOWNARROW_HLT", field=field.name)
    elif own:
        row.prop(target, f"[\"{field.name}\"]", text="")
    else:
        _button(row, "set_field", _shown(value, field), field=field.name, value="")
    if own:
        _button(row, "clear_field", "", "X", field=field.name)


def _draw_field(layout: Any, context: Any, field: Field) -> None:
    split = layout.split(factor=0.4)
    split.label(text=field.name)
    row = split.row(align=True)
    row.active = field.name in context.object  # what is only inherited is dimmed
    _draw_control(row, context, field)


class MarkerMenu(bpy.types.Menu):
    bl_idname = "KITH_MT_marker"
    bl_label = "Marker"

    def draw(self, context: Any) -> None:
        description = settings.description_of(context.scene)
        row = self.layout.row()
        for role, title in (("spawn", "Spawn here"), ("entity", "Take this object over")):
            column = row.column()
            column.label(text=title)
            entries = description.entries[role].values() if description else ()
            for entry in entries:
                _button(column, "set_marker", f"{entry.key} ({entry.entity_class})",
                        role=role, key=entry.key)
            column.separator()
            listed = {entry.entity_class for entry in entries}
            for name in sorted(set(description.classes if description else ()) - listed):
                _button(column, "mark_as_class", name, "ADD", role=role, entity_class=name)


class KithPanel(bpy.types.Panel):
    bl_space_type = "VIEW_3D"
    bl_region_type = "UI"
    bl_category = "Kith"


class LevelPanel(KithPanel):
    bl_idname = "KITH_PT_level"
    bl_label = "Level"

    def draw(self, context: Any) -> None:
        chosen = context.scene.kith
        for name in ("level", "library", "assets", "export_on_save"):
            self.layout.prop(chosen, name)
        row = self.layout.row()
        _button(row, "read_level", "Read Level", "FILE_REFRESH")
        _button(row, "export", "Export", "EXPORT")

        problems = chosen.problems.splitlines()
        scale = context.preferences.system.ui_scale or 1
        width = max(int(context.region.width / scale / CHARACTER_WIDTH) - 4, 10)
        for problem in problems[:MOST_PROBLEMS]:
            column = self.layout.box().column(align=True)
            column.alert = "warning:" not in problem
            for line in textwrap.wrap(problem, width):
                column.label(text=line)
        if len(problems) > MOST_PROBLEMS:
            self.layout.label(text=f"and {len(problems) - MOST_PROBLEMS} more: run kith check")


class ObjectPanel(KithPanel):
    @classmethod
    def poll(cls, context: Any) -> bool:
        return context.object is not None


class MarkerPanel(ObjectPanel):
    bl_idname = "KITH_PT_marker"
    bl_label = "Marker"

    def draw(self, context: Any) -> None:
        description = settings.description_of(context.scene)
        marker = markers.marker_of(context.object, description)
        row = self.layout.row(align=True)
        row.menu(MarkerMenu.bl_idname, text=": ".join(marker) if marker else "None")
        if marker:
            _button(row, "set_marker", "", "X", key="")
        if not description:
            self.layout.label(text="Press Read Level for the game's classes", icon="INFO")
        elif marker and not markers.entry_of(context.object, description):
            self.layout.label(text="The level has no such entry", icon="ERROR")

        behavior = None
        for field in markers.fields_of(context.object, description):
            if field.behavior != behavior:
                behavior = field.behavior
                self.layout.label(text=behavior or "", icon="PREFERENCES")
            _draw_field(self.layout, context, field)


class ColliderPanel(ObjectPanel):
    bl_idname = "KITH_PT_collider"
    bl_label = "Collider"

    def draw(self, context: Any) -> None:
        target = context.object
        inherited = target.data.get("collider", "none") if target.type == "MESH" else "none"
        shape = str(target.get("collider", inherited))
        self.layout.operator_menu_enum("kith.set_collider", "shape", text=shape.title())
        for field in markers.COLLIDER_FIELDS if shape != "none" else ():
            _draw_field(self.layout, context, field)


CLASSES = (MarkerMenu, LevelPanel, MarkerPanel, ColliderPanel)
