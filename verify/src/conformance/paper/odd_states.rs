//! States that hal6 does not have, or that are at the ends of their ranges.

use crate::conformance::prelude::*;
use crate::sketch::vertices;

cases! {
    quality_hints_draw_with_one_warning,
    unsupported_states_are_refused_by_name,
    a_texture_that_nothing_reads_refuses_no_draw,
    equal_min_z_and_max_z_count_as_0_and_1,
    high_specular_powers,
}

/// Filters beyond `LINEAR` act as it does: the middle pixel is halfway between the two texels.
fn quality_hints_draw_with_one_warning(device: &mut dyn Device) -> Checked {
    let mut sketch = canvas(3, 1);
    sketch.render([R::Antialias(Antialias::SortIndependent), R::Antialias(Antialias::SortDependent)]);
    sketch.render([R::EdgeAntialias(true), R::Anisotropy(4), R::TranslucentSortIndependent(true)]);
    sketch.stage(0, [S::MagFilter(MagFilter::FlatCubic), S::MinFilter(MinFilter::Anisotropic), S::MaxAnisotropy(8)]);
    sketch.bind(0, row(Format::L8, &[0, 200])).strip(&sprite(3, 1));
    sketch.colors(device, "every hint")?.rgb((1, 0), grey(100.0), 1)?;
    let warnings = device.warnings();
    let named = matches!(&warnings[..], [one] if one.matches(" ANTIALIAS").count() == 1 && one.contains("FLATCUBIC"));
    expect(named, "the list of warnings", warnings, "one that names each hint once")
}

/// What cannot be honoured is refused by the draw, and only while it is set. What is past a limit is refused at once.
fn unsupported_states_are_refused_by_name(device: &mut dyn Device) -> Checked {
    let refused = |result: Result<()>, name: &str| {
        let named = result.as_ref().is_err_and(|error| error.is_bad_input() && error.to_string().contains(name));
        expect(named, "the answer", result, format_args!("an error that names {name}"))
    };
    let render = |states: [R; 2]| states.map(Change::Render);
    let rows = [
        (render([true, false].map(R::MonoEnable)), "MONOENABLE"),
        (render([true, false].map(R::ZVisible)), "ZVISIBLE"),
        (render([Rop2::XorPen, Rop2::CopyPen].map(R::Rop2)), "ROP2"),
        (render([0xff, u32::MAX].map(R::PlaneMask)), "PLANEMASK"),
        (render([TextureBlend::DecalMask, TextureBlend::Decal].map(R::TextureMapBlend)), "DECALMASK"),
        ([ColorModel::Mono, ColorModel::Rgb].map(L::ColorModel).map(Change::Light), "COLORMODEL"),
    ];
    device.set_target(Target::new(1, 1))?;
    device.set_material(Material::default())?;
    let texture = device.create_texture(&row(Format::L8, &[255]))?;
    device.set_texture(0, Some(texture))?;
    let quad = vertices(&full(0.5).map(|corner| corner.normal(Vec3::NEG_Z)));
    for ([on, off], name) in rows {
        device.set(on)?;
        device.clear(Clear::all(Color::BLACK))?;
        refused(device.draw_primitive(Primitive::TriangleStrip, &quad), name)?;
        device.set(off)?;
        device.draw_primitive(Primitive::TriangleStrip, &quad)?;
    }
    device.destroy_texture(texture)?;

    let Capabilities { max_stages, max_lights, .. } = device.capabilities();
    refused(device.set_stage_state(max_stages, S::ColorOp(TextureOp::Add)), "stage")?;
    refused(device.set_lights(&vec![Light::default(); max_lights + 1]), "lights")
}

/// Its sides do not allow `WRAP`, and its coordinates are past the hardware's limit.
fn a_texture_that_nothing_reads_refuses_no_draw(device: &mut dyn Device) -> Checked {
    let corners = with(sprite(2, 2), UPRIGHT.map(|uv| uv.map(|part| part * 1e6)), Corner::uv);
    let mut sketch = canvas(2, 2);
    sketch.bind(0, row(Format::L8, &[0, 60, 120]));
    sketch.stage(0, [S::ColorOp(TextureOp::SelectArg2), S::AlphaOp(TextureOp::SelectArg2)]).strip(&corners);
    sketch.colors(device, "SELECTARG2")?.covers(|_, _| true)?;

    let texture = device.create_texture(&row(Format::L8, &[0, 60, 120]).with_color_key(60)?)?;
    let alpha = |op| Change::Stage(0, S::AlphaOp(op));
    for reader in
        [alpha(TextureOp::Modulate), alpha(TextureOp::BlendTextureAlpha), Change::Render(R::ColorKeyEnable(true))]
    {
        device.set_texture(0, Some(texture))?;
        device.set(alpha(TextureOp::SelectArg2))?;
        device.set(reader)?;
        let result = device.draw_primitive(Primitive::TriangleStrip, &vertices(&sprite(2, 2)));
        let named = result.as_ref().is_err_and(|error| error.to_string().contains("must be CLAMP"));
        expect(named, "the answer", result, "an error that asks for CLAMP")?;
    }
    device.set_texture(0, None)?;
    Ok(device.destroy_texture(texture)?)
}

fn equal_min_z_and_max_z_count_as_0_and_1(device: &mut dyn Device) -> Checked {
    [0.0, 1.0].into_iter().try_for_each(|z| {
        let viewport = Viewport { min_z: z, max_z: z, ..Viewport::new(0, 0, 2, 2) };
        let picture = canvas(2, 2).set(Change::Viewport(viewport)).strip(&full(0.25)).depths(device, ("z", z))?;
        picture.depth((1, 1), 0.25, DEPTH_ERROR)
    })
}

/// H is (0, 0, −1), so a normal at an angle to it gives that angle's cosine to the power, whatever its length is.
fn high_specular_powers(device: &mut dyn Device) -> Checked {
    for (power, length) in [(200.0, 1.0), (30_000.0, 1.0), (30_000.0, 0.999_99), (500_000.0, 3.0)] {
        let mut sketch = canvas(1, 1);
        sketch.material(Material { specular: Vec4::ONE, power, ..Material::default() }).lights([Light::default()]);
        let width = f64::from(power).sqrt().recip();
        let angles = [0.0, 0.5 * width, width, 2.0 * width, 1.0, 1.57];
        let normal = |angle: f64| Vec3::new(angle.sin() as f32, 0.0, -angle.cos() as f32) * length;
        let corners = angles.map(|angle| xyz(0.0, 0.0, 1.0).normal(normal(angle)));
        let lit = sketch.render([R::SpecularEnable(true)]).process(device, corners)?;
        for (vertex, angle) in lit.into_iter().zip(angles) {
            let expected = grey(255.0 * angle.cos().powf(power.into()));
            expect_color(format_args!("at power {power} and angle {angle}, specular"), vertex.specular, expected, 1)?;
        }
    }
    Ok(())
}
