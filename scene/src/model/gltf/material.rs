//! The nearest that Direct3D 6 comes to a physically based material.

use gltf::material::AlphaMode;
use gltf::texture::{MagFilter, WrappingMode};
use hal6_api::Address;
use hal6_api::glam::{Affine2, Vec3, Vec4};

use super::container::Asset;
use crate::Result;
use crate::error::Locate;
use crate::model::{Coverage, Finish, Model};

/// Where a finish's texture takes its coordinates from.
#[derive(Default)]
pub struct Mapping {
    pub set: u32,
    pub transform: Affine2,
}

/// The material's finish. Its texture is loaded into the model.
pub fn finish(asset: &Asset, material: &gltf::Material, model: &mut Model) -> Result<(Finish, Mapping)> {
    let mut mapping = Mapping::default();
    if material.index().is_none() {
        return Ok((Finish::default(), mapping));
    }
    let pbr = material.pbr_metallic_roughness();
    let (color, map, gloss) = match material.pbr_specular_glossiness() {
        Some(older) => (older.diffuse_factor(), older.diffuse_texture(), older.glossiness_factor()),
        None => (pbr.base_color_factor(), pbr.base_color_texture(), 1.0 - pbr.roughness_factor()),
    };
    let gloss = gloss.clamp(0.0, 1.0);
    // Without its map, an emissive colour meant for a few texels would cover the whole surface.
    let emissive = if material.emissive_texture().is_some() { Vec3::ZERO } else { material.emissive_factor().into() };
    let mut finish = Finish {
        color: for_display(color.into()),
        specular: Vec3::splat(0.4 * gloss),
        power: 8.0 + 56.0 * gloss * gloss,
        emissive: for_display(emissive.extend(1.0)).truncate(),
        unlit: material.unlit(),
        coverage: match material.alpha_mode() {
            AlphaMode::Opaque => Coverage::Opaque,
            AlphaMode::Mask => Coverage::Cutout(material.alpha_cutoff().unwrap_or(0.5)),
            AlphaMode::Blend => Coverage::Translucent,
        },
        ..Finish::default()
    };

    if let Some(map) = map {
        let (image, sampler) = (map.texture().source().index(), map.texture().sampler());
        let name = format!("images[{image}]");
        finish.texture = model.texture(&name, || asset.texture(image).at(&name))?.map(|_| name);
        finish.blocky = sampler.mag_filter() == Some(MagFilter::Nearest);
        finish.address = [sampler.wrap_s(), sampler.wrap_t()].map(|mode| match mode {
            WrappingMode::Repeat => Address::Wrap,
            WrappingMode::MirroredRepeat => Address::Mirror,
            WrappingMode::ClampToEdge => Address::Clamp,
        });
        mapping.set = map.tex_coord();
        if let Some(change) = map.texture_transform() {
            mapping.set = change.tex_coord().unwrap_or(mapping.set);
            // The angle is anticlockwise in the image, where v runs down.
            mapping.transform = Affine2::from_scale_angle_translation(
                change.scale().into(),
                -change.rotation(),
                change.offset().into(),
            );
        }
    }
    Ok((finish, mapping))
}

/// glTF's colours are in linear light, while Direct3D 6 works on the values that a screen is sent.
pub fn for_display(linear: Vec4) -> Vec4 {
    let color = linear.clamp(Vec4::ZERO, Vec4::ONE);
    color.truncate().powf(1.0 / 2.2).extend(color.w)
}
