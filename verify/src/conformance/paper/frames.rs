//! Frames that change: updates, blits, copies and further targets.

use hal6_scene::Command;

use crate::conformance::prelude::*;
use crate::play::set_presentation;

cases! {
    blit_takes_the_texel_under_each_centre,
    blit_ignores_state_and_stores_like_a_clear,
    a_draw_keeps_its_texels_palette_and_key,
    equal_bytes_keep_their_own_format_and_key,
    a_copied_texture_may_change_its_key_between_draws,
    a_draw_keeps_its_vertices,
    copy_keeps_the_top_bits,
    odd_sides_clamp_to_their_own_edge,
    each_target_keeps_its_pixels_and_viewport,
    a_rectangle_is_written_and_read,
    bad_changes_are_refused_and_change_nothing,
}

const RED: u32 = 0xffff_0000;
const GREEN: u32 = 0xff00_ff00;
const BLUE: u32 = 0xff00_00ff;
const BLACK: u32 = 0xff00_0000;

/// Draws the bound texture on one row of the target.
fn draw_row(sketch: &mut Sketch, y: u32) {
    let (right, top) = (sketch.scene.target.width as f32 - 0.5, y as f32 - 0.5);
    sketch.strip(&with(rectangle([-0.5, right], [top, top + 1.0], 0.5), UPRIGHT, Corner::uv));
}

/// From 3 texels to 7 pixels, (i + ½)·3/7 gives 0, 0, 1, 1, 1, 2, 2. From 4 to 2 the centres fall on the
/// borders 1 and 3, and take the texels after them. From 5 to 3 they are 0.83, 2.5 and 4.17.
fn blit_takes_the_texel_under_each_centre(device: &mut dyn Device) -> Checked {
    let rows: [(u32, &[u32]); 3] = [(3, &[0, 0, 1, 1, 1, 2, 2]), (4, &[1, 3]), (5, &[0, 2, 4])];
    let mut sketch = canvas(8, 3);
    let name = sketch.declare(texture(Format::A8R8G8B8, 7, 2, noise));
    for (y, (texels, taken)) in (0..).zip(rows) {
        let (source, to) = (Some(Rect::new(2, 1, texels, 1)), Rect::new(1, y, taken.len() as u32, 1));
        sketch.command(Command::Blit { texture: name.clone(), source, to, keyed: false });
    }
    sketch.colors(device, "three ratios")?.all(0, |x, y| {
        let taken = x.checked_sub(1).and_then(|column| rows[y as usize].1.get(column as usize));
        taken.map_or(0, |texel| noise(2 + texel, 1))
    })
}

/// In `R5G6B5`, 7 of 255 rounds to 1 of 31 and to 2 of 63, which both read back as 8.
fn blit_ignores_state_and_stores_like_a_clear(device: &mut dyn Device) -> Checked {
    let rows = [
        (TargetFormat::A8R8G8B8, 0x4007_0707),
        (TargetFormat::X8R8G8B8, 0xff07_0707),
        (TargetFormat::R5G6B5, 0xff08_0808),
    ];
    for (format, expected) in rows {
        let mut sketch = Sketch::new(Target { format, ..Target::new(2, 1) });
        sketch.clear(BLUE).clear_depth(0.0).set(Change::Viewport(Viewport::new(1, 0, 1, 1))).render(ADDITIVE);
        sketch.render([R::ZFunc(Compare::Never), R::DitherEnable(true), R::FogEnable(true), R::StippleEnable(true)]);
        let texture = sketch.declare(row(Format::A8R8G8B8, &[0x4007_0707, GREEN]).with_color_key(GREEN)?);
        sketch.command(Command::Blit { texture, source: None, to: Rect::new(0, 0, 2, 1), keyed: true });
        let picture = sketch.colors(device, format)?;
        picture.argb((0, 0), expected, 0)?;
        picture.argb((1, 0), BLUE, 0)?;
        sketch.depths(device, format)?.depth((0, 0), 0.0, 0)?;
    }
    Ok(())
}

fn a_draw_keeps_its_texels_palette_and_key(device: &mut dyn Device) -> Checked {
    let palette = Palette::new(std::array::from_fn(|index| Color([RED, GREEN, BLUE][index % 3])), false);
    let mut sketch = canvas(2, 4);
    let texture = sketch.declare(Texture::palettized(palette.clone(), 2, 1, vec![vec![0, 1]])?);
    let from = sketch.declare(Texture::palettized(palette, 1, 1, vec![vec![2]])?);
    sketch.command(Command::Texture(0, Some(texture.clone()))).render([R::ColorKeyEnable(true)]);
    let changes = [
        Command::UpdateTexture { texture: texture.clone(), from, level: 0, x: 1, y: 0 },
        Command::Palette { texture: texture.clone(), first: 2, colors: vec![Color(0xff12_3456)] },
        Command::ColorKey(texture, Some(0)),
    ];
    draw_row(&mut sketch, 0);
    for (y, change) in (1..).zip(changes) {
        draw_row(sketch.command(change), y);
    }
    let expected = [[RED, GREEN], [RED, BLUE], [RED, 0x12_3456], [BLACK, 0x12_3456]];
    sketch.colors(device, "three changes")?.all(0, |x, y| expected[y as usize][x as usize])
}

fn equal_bytes_keep_their_own_format_and_key(device: &mut dyn Device) -> Checked {
    let mut sketch = canvas(2, 4);
    sketch.render([R::ColorKeyEnable(true)]);
    let rows = [
        (Format::R5G6B5, None),
        (Format::A4R4G4B4, None),
        (Format::R5G6B5, Some(0xf800)),
        (Format::R5G6B5, Some(0x1f)),
    ];
    for (y, (format, key)) in (0..).zip(rows) {
        let mut texture = row(format, &[0xf800, 0x1f]);
        texture.set_color_key(key)?;
        draw_row(sketch.bind(0, texture), y);
    }
    let expected = [[RED, BLUE], [0x88_0000, 0x00_11ff], [BLACK, BLUE], [RED, BLACK]];
    sketch.colors(device, "four textures")?.all(0, |x, y| expected[y as usize][x as usize])
}

fn a_copied_texture_may_change_its_key_between_draws(device: &mut dyn Device) -> Checked {
    set_presentation(device)?;
    device.set_target(Target::new(2, 3))?;
    device.write_color(0, 0, &Surface::from_fn(2, 1, |x, _| Color([RED, BLUE][x as usize])))?;
    let copied = device.create_texture(&row(Format::R5G6B5, &[0, 0]))?;
    device.copy_to_texture(copied, Rect::new(0, 0, 2, 1), 0, 0)?;
    for (y, key) in [(1, 0xf800), (2, 0x1f)] {
        device.set_color_key(copied, Some(key))?;
        let mut blit = Blit::new(copied, Rect::new(0, y, 2, 1));
        blit.keyed = true;
        device.blit(blit)?;
    }
    let found = Vec::from_iter(device.read_color()?.pixels().iter().map(|color| color.0 & 0xff_ffff));
    device.destroy_texture(copied)?;
    let expected = [RED, BLUE, BLACK, BLUE, RED, BLACK].map(|color| color & 0xff_ffff);
    expect(found == expected, "the picture", found, expected)
}

fn a_draw_keeps_its_vertices(device: &mut dyn Device) -> Checked {
    let dot = |x, color| tl(x, 0.0, 0.5).diffuse(color);
    let mut sketch = canvas(3, 1);
    sketch.render(ADDITIVE).draw(Primitive::PointList, &[dot(0.0, 0x10), dot(1.0, RED)], None);
    let vertices = crate::sketch::vertices(&[dot(2.0, GREEN)]);
    sketch.command(Command::UpdateVertices { mesh: "mesh0".into(), first: 1, vertices });
    sketch.command(Command::draw("mesh0")).command(Command::Present);
    sketch.colors(device, "one vertex moved")?.all(0, |x, _| [0x20, RED, GREEN][x as usize])
}

/// Alpha, red, green and blue are 0x7f, 0x0f, 0x87 and 0xf7. Rounding would give red another code in
/// five bits, where the top ones are 1, 16 and 30, which widen to 0x08, 0x84 and 0xf7.
fn copy_keeps_the_top_bits(device: &mut dyn Device) -> Checked {
    let rows = [
        (Format::A8R8G8B8, 0x7f0f_87f7, 0),
        (Format::X8R8G8B8, 0xff0f_87f7, BLACK),
        (Format::R5G6B5, 0xff08_86f7, BLACK),
        (Format::X1R5G5B5, 0xff08_84f7, BLACK),
        (Format::A1R5G5B5, 0x0008_84f7, 0),
        (Format::A4R4G4B4, 0x7700_88ff, 0),
        (Format::R3G3B2, 0xff00_92ff, BLACK),
    ];
    let mut sketch = canvas(4, rows.len() as u32);
    sketch.clear(0x7f0f_87f7);
    for (y, (format, ..)) in (0..).zip(rows) {
        let texture = sketch.declare(row(format, &[0; 4]));
        sketch.command(Command::CopyToTexture { texture: texture.clone(), source: Rect::new(2, y, 2, 1), x: 1, y: 0 });
        sketch.command(Command::blit(texture, Rect::new(0, y, 4, 1)));
    }
    let picture = sketch.colors(device, "a format on each row")?;
    picture.positions().try_for_each(|(x, y)| {
        let (_, copied, untouched) = rows[y as usize];
        picture.argb((x, y), if (1..3).contains(&x) { copied } else { untouched }, 0)
    })
}

/// Six pixels span u from 0 to 2, so the first three fall on the texels' centres, and the rest beyond the edge.
fn odd_sides_clamp_to_their_own_edge(device: &mut dyn Device) -> Checked {
    let mut sketch = canvas(6, 2);
    let texture = sketch.declare(row(Format::A8R8G8B8, &[RED, GREEN, BLUE]));
    let from = sketch.declare(row(Format::A8R8G8B8, &[RED]));
    sketch.command(Command::Texture(0, Some(texture.clone())));
    sketch.stage(0, [S::Address(Address::Clamp), S::MagFilter(MagFilter::Linear), S::MinFilter(MinFilter::Linear)]);
    let twice = UPRIGHT.map(|[u, v]| [2.0 * u, v]);
    sketch.strip(&with(rectangle([-0.5, 5.5], [-0.5, 0.5], 0.5), twice, Corner::uv));
    sketch.command(Command::UpdateTexture { texture, from, level: 0, x: 2, y: 0 });
    sketch.strip(&with(rectangle([-0.5, 5.5], [0.5, 1.5], 0.5), twice, Corner::uv));
    let expected = [[RED, GREEN, BLUE], [RED, GREEN, RED]];
    sketch.colors(device, "3x1 texels")?.all(1, |x, y| expected[y as usize][x.min(2) as usize])
}

/// The main target's viewport is its last two pixels, and the further target's its second.
fn each_target_keeps_its_pixels_and_viewport(device: &mut dyn Device) -> Checked {
    let select = |name: Option<&str>| Command::SelectTarget(name.map(String::from));
    let mut sketch = canvas(5, 1);
    sketch.scene.targets.insert("small".into(), Target::new(2, 1));
    let texture = sketch.declare(row(Format::A8R8G8B8, &[0, 0]));
    sketch.clear(0xff12_3456).set(Change::Viewport(Viewport::new(3, 0, 2, 1)));
    sketch.command(select(Some("small"))).clear(RED).set(Change::Viewport(Viewport::new(1, 0, 1, 1)));
    sketch.command(select(None)).clear(BLUE).command(Command::Present);
    sketch.command(select(Some("small"))).clear(GREEN);
    sketch.command(Command::CopyToTexture { texture: texture.clone(), source: Rect::new(0, 0, 2, 1), x: 0, y: 0 });
    sketch.command(select(None)).command(Command::blit(texture, Rect::new(0, 0, 2, 1)));
    sketch.colors(device, "two targets")?.all(0, |x, _| [RED, GREEN, 0x12_3456, BLUE, BLUE][x as usize])
}

fn a_rectangle_is_written_and_read(device: &mut dyn Device) -> Checked {
    set_presentation(device)?;
    device.set_target(Target::new(8, 6))?;
    device.write_color(3, 1, &Surface::from_fn(5, 3, |x, y| Color(noise(x, y))))?;
    let found = device.read_color_rect(Rect::new(2, 2, 3, 3))?;
    let expected = Surface::from_fn(3, 3, |x, y| Color(if x == 0 || y == 2 { 0 } else { noise(x - 1, y + 1) }));
    expect(found == expected, "the rectangle", &found, &expected)
}

fn bad_changes_are_refused_and_change_nothing(device: &mut dyn Device) -> Checked {
    set_presentation(device)?;
    device.set_target(Target::new(4, 2))?;
    let (texels, grey) = (row(Format::A8R8G8B8, &[RED, GREEN, BLUE]), row(Format::L8, &[1]));
    let [texture, luminance, freed] = [&texels, &grey, &texels].map(|texture| device.create_texture(texture));
    let (texture, luminance, freed) = (texture?, luminance?, freed?);
    let corners = crate::sketch::vertices(&sprite(4, 2));
    let (buffer, gone) = (device.create_vertex_buffer(&corners)?, device.create_target(Target::new(1, 1))?);
    device.destroy_texture(freed)?;
    device.destroy_target(gone)?;
    device.set_texture(0, Some(texture))?;

    let (inside, outside) = (Rect::new(0, 0, 1, 1), Rect::new(3, 0, 2, 1));
    let refusals = [
        (device.blit(Blit::new(texture, outside)), "2x1 rectangle at (3, 0) reaches beyond the 4x2 target"),
        (device.blit(Blit::new(texture, inside).with_source(outside)), "reaches beyond the 3x1 texture"),
        (device.blit(Blit::new(texture, inside).with_key()), "no colour key"),
        (device.blit(Blit::new(freed, inside)), "texture was destroyed"),
        (device.write_color(4, 0, &Surface::filled(1, 1, Color::WHITE)), "reaches beyond the 4x2 target"),
        (device.read_color_rect(outside).map(drop), "reaches beyond"),
        (device.update_texture(texture, 0, 1, 0, &texels), "reaches beyond"),
        (device.update_texture(texture, 0, 0, 0, &grey), "the update's is L8"),
        (device.update_texture(texture, 1, 0, 0, &texels), "mip level"),
        (device.update_texture(freed, 0, 0, 0, &texels), "texture was destroyed"),
        (device.update_palette(texture, 0, &[Color::WHITE]), "no palette"),
        (device.set_color_key(luminance, Some(0x100)), "wider than a L8 texel"),
        (device.copy_to_texture(texture, outside, 0, 0), "reaches beyond the 4x2 target"),
        (device.copy_to_texture(texture, inside, 3, 0), "reaches beyond the 3x1 texture"),
        (device.copy_to_texture(luminance, inside, 0, 0), "format is L8"),
        (device.preload_texture(freed), "texture was destroyed"),
        (device.update_vertex_buffer(buffer, 1, &corners), "past the limit of 4"),
        (device.select_target(Some(gone)), "target was destroyed"),
        (device.draw(&Draw::new(Primitive::TriangleStrip, buffer)), "must be CLAMP"),
    ];
    let (picture, after) = (device.read_color()?, device.read_texture(texture)?);
    device.destroy_vertex_buffer(buffer)?;
    [texture, luminance].into_iter().try_for_each(|texture| device.destroy_texture(texture))?;

    for (answer, words) in refusals {
        let named = answer.as_ref().is_err_and(|error| error.is_bad_input() && error.to_string().contains(words));
        expect(named, "the answer", answer, words)?;
    }
    expect(after == texels, "the texture", &after, &texels)?;
    let fresh = Surface::filled(4, 2, Color(0));
    expect(picture == fresh, "the target", &picture, &fresh)
}
