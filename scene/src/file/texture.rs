//! The textures of a scene file: from images, from a DDS file, or written out in the file itself.

use std::collections::HashMap;
use std::path::PathBuf;

use base64::prelude::{BASE64_STANDARD, Engine};
use hal6_api::{Color, Format, Palette, Texture};
use image::RgbaImage;

use super::json::Json;
use super::node::{Field, Node, Value};
use crate::error::Locate;
use crate::{Error, Result, dds, disk};

/// Reads a texture, whose files `locate` finds.
pub fn read(node: &Node, locate: impl Fn(&str) -> PathBuf, named: &mut Vec<PathBuf>) -> Result<Texture> {
    let [file, levels, data, format, width, height, palette, palette_alpha, color_key, raw_color_key] =
        node.fields([
            "file",
            "levels",
            "data",
            "format",
            "width",
            "height",
            "palette",
            "palette_alpha",
            "color_key",
            "raw_color_key",
        ])?;
    let chosen = format.or(Format::A8R8G8B8)?;
    if chosen != Format::P8 {
        [&palette, &palette_alpha].iter().try_for_each(|field| field.forbid("only a P8 texture has a palette"))?;
    }
    if data.node.is_none() {
        [&width, &height]
            .iter()
            .try_for_each(|field| field.forbid("the size comes from the file; this key goes with \"data\""))?;
    }
    let path = |name: &Node| name.text().map(&locate);
    let names = levels.node.iter().flat_map(Node::items).flatten().chain(file.node);
    named.extend(names.filter_map(|name| path(&name).ok()));
    let from_images = |names: &[Node]| {
        let images = read_levels(names, &locate)?;
        pack(&images, chosen, &palette, &palette_alpha).at(node)
    };

    let texture = match (&file.node, &levels.node, &data.node) {
        (Some(name), None, None) if disk::has_extension(&path(name)?, "dds") => {
            let texture = dds::read(&path(name)?).at(name)?;
            if texture.format() != chosen {
                format.forbid(&format!("the DDS file brings its own format, {}", texture.format()))?;
            }
            texture
        }
        (Some(name), None, None) => from_images(&[*name])?,
        (None, Some(names), None) => from_images(&names.items()?.collect::<Vec<_>>())?,
        (None, None, Some(data)) => {
            let (width, height) = (width.read()?, height.read()?);
            let decode = |level: Node| {
                BASE64_STANDARD
                    .decode(level.text()?)
                    .map_err(|cause| level.error(format!("this is not base64: {cause}")))
            };
            let levels = data.items()?.map(decode).collect::<Result<_>>()?;
            match chosen {
                Format::P8 => {
                    Texture::palettized(make_palette(palette.read()?, &palette_alpha).at(node)?, width, height, levels)
                }
                _ => Texture::new(chosen, width, height, levels),
            }
            .at(node)?
        }
        _ => {
            return Err(node.error("a texture has exactly one of \"file\", \"levels\" and \"data\""));
        }
    };

    match (&color_key.node, &raw_color_key.node) {
        (None, None) => Ok(texture),
        (Some(color), None) => {
            let key = raw_key(&texture, color.read()?).at(color)?;
            texture.with_color_key(key).at(color)
        }
        (None, Some(raw)) => texture.with_color_key(raw.read()?).at(raw),
        (Some(_), Some(raw)) => Err(raw.error("the texture has a \"color_key\" already")),
    }
}

/// One image for each mip level, each half the size of the last.
fn read_levels(names: &[Node], locate: impl Fn(&str) -> PathBuf) -> Result<Vec<RgbaImage>> {
    let mut images: Vec<RgbaImage> = Vec::new();
    for name in names {
        let image = disk::read_image(&locate(name.text()?)).at(name)?;
        if let Some((last_width, last_height)) = images.last().map(RgbaImage::dimensions) {
            let (width, height) = ((last_width / 2).max(1), (last_height / 2).max(1));
            if image.dimensions() != (width, height) {
                return Err(name.error(format!(
                    "this level must be {width}x{height}, not {}x{}",
                    image.width(),
                    image.height()
                )));
            }
        }
        images.push(image);
    }
    Ok(images)
}

fn pack(images: &[RgbaImage], format: Format, palette: &Field, palette_alpha: &Field) -> Result<Texture> {
    let (width, height) = images.first().ok_or_else(|| Error::input("a texture has at least one level"))?.dimensions();
    if format != Format::P8 {
        let levels: Vec<&[u8]> = images.iter().map(|image| &**image).collect();
        return Ok(Texture::from_rgba8(format, width, height, &levels)?);
    }
    palette.forbid("the palette comes from the image; this key goes with \"data\"")?;
    let (mut colors, mut index_of) = (Vec::new(), HashMap::new());
    let mut index = |color: Color| {
        let index = *index_of.entry(color).or_insert_with(|| {
            colors.push(color);
            colors.len() - 1
        });
        u8::try_from(index).map_err(|_| Error::input("the image has more than the 256 colours that P8 can hold"))
    };
    let levels = images.iter().map(|image| image.pixels().map(|pixel| index(pixel.0.into())).collect());
    let levels = levels.collect::<Result<_>>()?;
    Ok(Texture::palettized(make_palette(colors, palette_alpha)?, width, height, levels)?)
}

/// A palette, filled up with black. Unless the file says, it has alpha if any colour is not opaque.
fn make_palette(colors: Vec<Color>, has_alpha: &Field) -> Result<Palette> {
    let mut entries = [Color::BLACK; 256];
    let too_long = || Error::input(format!("a palette has at most 256 colours, not {}", colors.len()));
    entries.get_mut(..colors.len()).ok_or_else(too_long)?.copy_from_slice(&colors);
    let translucent = colors.iter().any(|color| color.to_rgba()[3] != 0xff);
    Ok(Palette::new(entries, has_alpha.or(translucent)?))
}

/// A key colour as a texel of the texture.
fn raw_key(texture: &Texture, color: Color) -> Result<u32> {
    let Some(palette) = texture.palette() else {
        // A format that cannot pack a colour takes no key, and says so when given one.
        return Ok(texture.format().pack(color).unwrap_or(0));
    };
    let color = if palette.has_alpha() { color } else { Color(color.0 | Color::BLACK.0) };
    let index = palette.colors().iter().position(|&entry| entry == color);
    index.map(|index| index as u32).ok_or_else(|| Error::input(format!("{color} is not in the palette")))
}

pub fn write(texture: &Texture) -> Json {
    let mut entries = vec![
        ("format", texture.format().write()),
        ("width", texture.width().write()),
        ("height", texture.height().write()),
    ];
    entries.extend(texture.color_key().map(|key| ("raw_color_key", Json::text(format_args!("{key:#x}")))));
    if let Some(palette) = texture.palette() {
        entries.extend([("palette_alpha", palette.has_alpha().write()), ("palette", palette.colors().write())]);
    }
    let levels = texture.levels().iter().map(|level| Json::text(BASE64_STANDARD.encode(level)));
    entries.push(("data", Json::List(levels.collect())));
    Json::object(entries)
}
