//! Restates the meshes, nodes and diffuse colours of a glTF 1.0 document in version 2.0.

use std::collections::HashMap;

use serde_json::{Map, Value, json};

use crate::{Error, Result};

/// The most values in a document. Each may become several objects.
const MOST_VALUES: usize = 500_000;

/// Version 1 refers to an object by its name, and version 2 by its index in a list.
struct Old<'a> {
    document: &'a Value,
    indices: HashMap<(&'a str, &'a str), usize>,
}

impl<'a> Old<'a> {
    fn new(document: &'a Value) -> Self {
        let collections = document.as_object().into_iter().flatten();
        let indices = collections.flat_map(|(kind, objects)| {
            let names = objects.as_object().into_iter().flat_map(Map::keys);
            names.enumerate().map(move |(index, name)| ((kind.as_str(), name.as_str()), index))
        });
        Self { document, indices: indices.collect() }
    }

    /// The index of the object of this `kind` that `name` means, or null for no name.
    fn index(&self, kind: &str, name: &Value) -> Result<Value> {
        if name.is_null() {
            return Ok(Value::Null);
        }
        let index = name.as_str().and_then(|name| self.indices.get(&(kind, name)));
        index.map(|&index| index.into()).ok_or_else(|| Error::input(format!("{name} is not among the {kind}")))
    }

    fn indices(&self, kind: &str, names: &Value) -> Result<Vec<Value>> {
        members(names).map(|name| self.index(kind, name)).collect()
    }

    /// Every object of one kind, restated.
    fn each(&self, kind: &str, mut restate: impl FnMut(&str, &'a Value) -> Result<Value>) -> Result<Vec<Value>> {
        let objects = self.document[kind].as_object().into_iter().flatten();
        objects
            .map(|(name, object)| restate(name, object).map_err(|error| error.at(format_args!("{kind}.{name}"))))
            .collect()
    }
}

fn members(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

/// The object's entries under `keys`, and the `more` ones. Nulls are left out.
fn object<const N: usize>(old: &Value, keys: &[&str], more: [(&str, Value); N]) -> Value {
    let entries = keys.iter().map(|&key| (key, old[key].clone())).chain(more);
    entries.filter(|(_, value)| !value.is_null()).collect()
}

/// Restates a document that holds so many JSON `values`.
pub fn upgrade(document: &Value, values: usize) -> Result<Value> {
    if values > MOST_VALUES {
        return Err(Error::input(format!("the model is past the limit of {MOST_VALUES} JSON values in glTF 1.0")));
    }
    let old = Old::new(document);
    let buffers = old.each("buffers", |name, buffer| {
        let uri = if name.ends_with("binary_glTF") { Value::Null } else { buffer["uri"].clone() };
        Ok(object(buffer, &[], [("uri", uri), ("byteLength", buffer["byteLength"].as_u64().unwrap_or(0).into())]))
    })?;
    let mut views = old.each("bufferViews", |_, view| {
        // They are copied for each accessor.
        if let Some(key) = ["byteOffset", "byteLength"].iter().find(|&key| !view[key].is_null() && !view[key].is_u64())
        {
            return Err(Error::input(format!("its {key} is not a whole number")));
        }
        Ok(object(view, &["byteOffset", "byteLength"], [("buffer", old.index("buffers", &view["buffer"])?)]))
    })?;
    // The stride has moved from the accessor to the view, so each accessor gets a view of its own.
    let accessors = old.each("accessors", |_, accessor| {
        let shared = old
            .index("bufferViews", &accessor["bufferView"])?
            .as_u64()
            .ok_or_else(|| Error::input("it has no bufferView"))?;
        let stride = accessor["byteStride"].as_u64().filter(|&stride| stride >= 4);
        views.push(object(
            &views[shared as usize],
            &["buffer", "byteOffset", "byteLength"],
            [("byteStride", stride.into())],
        ));
        let keys = ["byteOffset", "componentType", "count", "type", "min", "max"];
        Ok(object(accessor, &keys, [("bufferView", (views.len() - 1).into())]))
    })?;
    let meshes = old.each("meshes", |_, mesh| {
        let primitives = members(&mesh["primitives"]).map(|primitive| restate_primitive(&old, primitive));
        Ok(json!({ "primitives": primitives.collect::<Result<Vec<_>>>()? }))
    })?;

    // A node has one mesh now, so each of its meshes becomes a child.
    let node_count = document["nodes"].as_object().map_or(0, Map::len);
    let mut leaves = Vec::new();
    let mut nodes = old.each("nodes", |_, node| {
        let mut children = old.indices("nodes", &node["children"])?;
        for mesh in old.indices("meshes", &node["meshes"])? {
            children.push((node_count + leaves.len()).into());
            leaves.push(json!({ "mesh": mesh }));
        }
        Ok(object(node, &["matrix", "translation", "rotation", "scale"], [("children", children.into())]))
    })?;
    nodes.append(&mut leaves);

    Ok(json!({
        "asset": { "version": "2.0" },
        "buffers": buffers,
        "bufferViews": views,
        "accessors": accessors,
        "meshes": meshes,
        "nodes": nodes,
        "scene": old.index("scenes", &document["scene"])?,
        "scenes": old.each("scenes", |_, scene| Ok(json!({ "nodes": old.indices("nodes", &scene["nodes"])? })))?,
        "materials": old.each("materials", |_, material| restate_material(&old, material))?,
        "samplers": old.each("samplers", |_, sampler| Ok(object(sampler, &["magFilter", "wrapS", "wrapT"], [])))?,
        "textures": old.each("textures", |_, texture| {
            Ok(json!({ "sampler": old.index("samplers", &texture["sampler"])?, "source": old.index("images", &texture["source"])? }))
        })?,
        "images": old.each("images", |_, image| {
            let view = old.index("bufferViews", &image["extensions"]["KHR_binary_glTF"]["bufferView"])?;
            Ok(object(image, &["uri"], [("bufferView", view)]))
        })?,
    }))
}

fn restate_primitive(old: &Old, primitive: &Value) -> Result<Value> {
    let attribute = |name| old.index("accessors", &primitive["attributes"][name]);
    let attributes = [
        ("POSITION", attribute("POSITION")?),
        ("NORMAL", attribute("NORMAL")?),
        ("TEXCOORD_0", attribute("TEXCOORD_0")?),
        ("COLOR_0", attribute("COLOR")?),
    ];
    let references = [
        ("attributes", object(primitive, &[], attributes)),
        ("indices", old.index("accessors", &primitive["indices"])?),
        ("material", old.index("materials", &primitive["material"])?),
    ];
    Ok(object(primitive, &["mode"], references))
}

/// A material is a shader with values. By custom, `diffuse` is a colour or the name of a texture.
fn restate_material(old: &Old, material: &Value) -> Result<Value> {
    let common = material["extensions"]["KHR_materials_common"].get("values");
    let base = match &common.unwrap_or(&material["values"])["diffuse"] {
        name @ Value::String(_) => json!({ "baseColorTexture": { "index": old.index("textures", name)? } }),
        color => {
            // Version 1 gives the value for the screen, and version 2 linear light.
            let [r, g, b] = [0, 1, 2].map(|channel| color[channel].as_f64().unwrap_or(0.8).max(0.0).powf(2.2));
            json!({ "baseColorFactor": [r, g, b, 1.0] })
        }
    };
    Ok(json!({ "pbrMetallicRoughness": base }))
}
