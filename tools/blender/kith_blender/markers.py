"""The custom properties that Kith reads from an object."""

from typing import Any, Optional

from .game import ROLES, Description, Entry, Field

COLLIDERS = ("box", "sphere", "capsule", "cylinder", "hull", "mesh")

COLLIDER_FIELDS = (
    Field("colliderOnly", "bool", "bool", False, None, ()),
    Field("collisionLayer", "i32", "i32", 1, None, ()),
    Field("collisionMask", "i32", "i32", -1, None, ()),
)

AXES = {"vec2": "xy", "vec3": "xyz", "quat": "xyzw"}

# Lists, records and `any` have no control in Blender, so they are set in the level.
EDITABLE_KINDS = {"bool", "i32", "i64", "f32", "f64", "str", "enum", "entity", *AXES}

# Blender's whole numbers have 32 bits.
LEAST, MOST = -2**31, 2**31 - 1


def property_name(description: Optional[Description], role: str) -> str:
    return description.properties[role] if description else role


def marker_of(target: Any, description: Optional[Description]) -> Optional[tuple[str, str]]:
    """Its role and its entry's key. One on the object's mesh counts as the object's."""
    for holder in (target, target.data if target.type == "MESH" else {}):
        for role in ROLES:
            name = property_name(description, role)
            if name in holder:
                return role, str(holder[name])
    return None


def entry_of(target: Any, description: Optional[Description]) -> Optional[Entry]:
    marker = marker_of(target, description)
    return description.entries[marker[0]].get(marker[1]) if description and marker else None


def set_marker(target: Any, description: Optional[Description], role: str, key: str) -> None:
    """An empty key takes the marker off. The fields that were set stay, whatever the new class."""
    for each in ROLES:
        target.pop(property_name(description, each), None)
    if key:
        target[property_name(description, role)] = key


def fields_of(target: Any, description: Optional[Description]) -> list[Field]:
    entry = entry_of(target, description)
    return description.fields_of(entry) if description and entry else []


def inherited_value(target: Any, description: Optional[Description], field: Field) -> Any:
    """What the field holds unless the object sets it."""
    entry = entry_of(target, description)
    return entry.config.get(field.name, field.default) if entry else field.default


def set_field(target: Any, field: Field, value: Any) -> None:
    """Stores a value from JSON as the type that gives the field its control in Blender."""
    if field.kind in AXES:
        parts = [value[axis] for axis in AXES[field.kind]] if isinstance(value, dict) else value
        target[field.name] = [float(part) for part in parts]
    elif field.kind in ("f32", "f64"):
        target[field.name] = float(value)
    elif field.kind in ("bool", "i32", "i64"):
        target[field.name] = max(LEAST, min(int(value), MOST))
    else:
        target[field.name] = str(value)
    axes = ", in Kith's axes, with y up" if field.kind in AXES else ""
    target.id_properties_ui(field.name).update(description=f"{field.type}{axes}")
