"""What an export leaves out, and what Blender's exporter would lose without a word."""

from typing import Any, Optional


def _kit_sources(scene: Any, view_layer: Any) -> set[Any]:
    """The objects of a collection that is excluded from the view layer, and placed by instances."""
    kits = {each.instance_collection for each in scene.objects
            if each.instance_type == "COLLECTION" and each.instance_collection}
    return {each for kit in kits for each in kit.all_objects} - set(view_layer.objects)


def _cutters(scene: Any) -> set[Any]:
    """The Boolean operands that are not rendered, and have no custom properties for Kith."""
    operands = set()
    for modifier in (m for each in scene.objects for m in each.modifiers if m.type == "BOOLEAN"):
        if modifier.operand_type == "COLLECTION" and modifier.collection:
            operands.update(modifier.collection.all_objects)
        elif modifier.operand_type == "OBJECT" and modifier.object:
            operands.add(modifier.object)
    return {each for each in operands if each.hide_render and not set(each.keys()) - {"cycles"}}


def leave_out_helpers(tree: Any, scene: Any, view_layer: Any) -> None:
    """Untags them in the exporter's tree of nodes. A kit's objects stay within its instances."""
    sources, cutters = _kit_sources(scene, view_layer), _cutters(scene)
    # With each node goes whether the instance that holds it is kept; None outside any.
    pending: list[tuple[str, Optional[bool]]] = [(root, None) for root in tree.roots]
    while pending and (sources or cutters):
        key, instance_kept = pending.pop()
        node = tree.nodes[key]
        source = node.blender_object
        placed = source not in sources if instance_kept is None else instance_kept
        node.keep_tag = node.keep_tag and placed and source not in cutters
        pending += [(child, placed if source.is_instancer else instance_kept)
                    for child in node.children]


def modifier_plan(scene: Any) -> tuple[bool, list[str]]:
    """Whether to apply modifiers, and a warning for each object that loses by the choice.

    Blender drops the shape keys of a mesh whose modifiers it applies, even a lone armature.
    """
    meshes = [each for each in scene.objects if each.type == "MESH"]
    keyed = [each.name for each in meshes if each.data.shape_keys and each.modifiers]
    if not keyed:
        return True, []
    return False, [f"warning: the modifiers of \"{each.name}\" are left out, to keep the shape "
                   f"keys of \"{keyed[0]}\"; apply them in Blender"
                   for each in meshes if any(m.type != "ARMATURE" for m in each.modifiers)]


def lost_children(scene: Any) -> list[str]:
    """A warning for each object that the exporter skips because its parent is an instance."""
    return [f"warning: \"{each.name}\" is left out, because its parent \"{each.parent.name}\" is "
            "a collection instance; parent both to an empty"
            for each in scene.objects if each.parent and each.parent.instance_type == "COLLECTION"
            and each.parent.is_instancer]
