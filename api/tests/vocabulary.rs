//! What state changes resolve to, and what is refused.

use hal6_api::glam::{Mat4, Vec3};
use hal6_api::*;

fn state_after(changes: impl IntoIterator<Item = Change>) -> State {
    let mut state = State::new(Target::new(64, 48));
    changes.into_iter().for_each(|change| state.apply(change).unwrap());
    state
}

fn bind(stage: usize) -> Change {
    Change::Texture(stage, Some(TextureHandle::unique()))
}

fn map_blend(mode: TextureBlend) -> Change {
    Change::Render(RenderState::TextureMapBlend(mode))
}

#[test]
fn numbers_are_the_sdk_s() {
    assert_eq!([Compare::Always as u8, Blend::BothInvSrcAlpha as u8, TextureOp::DotProduct3 as u8], [8, 13, 24]);
    assert_eq!(Argument::TEXTURE.complemented().bits(), 0x12);
    assert_eq!(Argument::FOGCOLOR.alpha_replicated().bits(), 0x27);
}

/// Checks that names and numbers are unique, and that each value comes back from its `DWORD`.
fn check_table<S: StateEnum>(known: &[(&str, Option<u32>)]) {
    for info in S::table() {
        let same =
            |other: &&StateInfo<S>| other.name == info.name || other.number.is_some_and(|n| info.number == Some(n));
        assert_eq!(S::table().iter().filter(same).count(), 1, "{}", info.name);
        let dwords = match info.value_type {
            ValueType::Enum(values) => Vec::from_iter(values.iter().map(|&(_, dword)| dword)),
            ValueType::Bool => vec![0, 1],
            ValueType::Wrap => vec![0, 1, 2, 3],
            ValueType::Argument => vec![0x02, 0x13, 0x27],
            _ => vec![0, 0x3f80_1234],
        };
        for dword in dwords {
            let (found, back) = info.with_dword(dword).and_then(S::info_and_dword).unwrap();
            assert_eq!((&found.name, back), (&info.name, dword));
        }
    }
    for &(name, number) in known {
        assert_eq!(S::table().iter().find(|info| info.name == name).unwrap().number, number, "{name}");
    }
}

#[test]
fn each_state_has_its_own_name_and_number_and_survives_as_a_dword() {
    check_table::<RenderState>(&[("DITHERENABLE", Some(26)), ("STIPPLEPATTERN31", Some(95)), ("PIXELORDER", None)]);
    check_table::<LightState>(&[("AMBIENT", Some(2)), ("COLORVERTEX", Some(8))]);
    check_table::<StageState>(&[("TEXCOORDINDEX", Some(11)), ("BUMPENVLOFFSET", Some(23))]);
    assert_eq!((Cull::from_dword(0), Argument::from_dword(0x42), Wrap::from_dword(4)), (None, None, None));
    assert!(RenderState::Wrap(MAX_UV_SETS, Wrap::default()).info_and_dword().is_none());
}

#[test]
fn the_render_states_that_are_read_back_rebuild_the_state() {
    use RenderState as R;
    let changes =
        [R::AlphaRef(0x181), R::StencilMask(7), R::FogTableEnd(3.0), R::StipplePattern(31, 5), R::WrapV(true)];
    let state = state_after(changes.map(Change::Render));
    assert_eq!((state.alpha_ref, state.stencil.mask, state.stipple_pattern[31]), (0x81, 7, 5));
    assert_eq!(state_after(state.render_states().into_iter().map(Change::Render)), state);
}

#[test]
fn a_refused_change_names_its_state_and_changes_nothing() {
    let viewport = Viewport::new(0, 0, 64, 48);
    let cases = [
        (Change::Render(RenderState::ZBias(17)), "ZBIAS"),
        (Change::Render(RenderState::StipplePattern(32, 0)), "STIPPLEPATTERN"),
        (Change::Render(RenderState::DestBlend(Blend::BothSrcAlpha)), "DESTBLEND"),
        (Change::Light(LightState::FogEnd(f32::INFINITY)), "FOGEND"),
        (Change::Stage(0, StageState::AlphaOp(TextureOp::BumpEnvMap)), "ALPHAOP"),
        (Change::Stage(0, StageState::TexCoordIndex(8)), "TEXCOORDINDEX"),
        (bind(MAX_STAGES), "stage"),
        (Change::Transform(Transform::View, Mat4::NAN), "VIEW"),
        (Change::Viewport(Viewport { x: u32::MAX, ..viewport }), "beyond"),
        (Change::Viewport(Viewport::from_scales(0, 0, 64, 48, 0.0, 1.0)), "clip volume"),
        (Change::Lights(vec![Light::default(); MAX_LIGHTS + 1]), "limit"),
        (Change::Lights(vec![Light::directional(Vec3::ONE, Vec3::ZERO)]), "direction of light 0"),
    ];
    for (change, name) in cases {
        let mut state = state_after([]);
        let error = state.apply(change).unwrap_err();
        assert!(error.to_string().contains(name) && error.is_bad_input(), "{error}");
        assert_eq!(state, state_after([]));
    }
}

#[test]
fn an_unsupported_state_is_refused_only_where_it_has_an_effect() {
    let allowed = |changes: &[Change], format| {
        state_after(changes.iter().cloned()).check_draw(format, DrawFlags::default()).is_ok()
    };
    let mono = [Change::Light(LightState::ColorModel(ColorModel::Mono)), Change::Material(Some(Material::default()))];
    assert_eq!([ModelVertex::FORMAT, LitVertex::FORMAT].map(|format| allowed(&mono, format)), [false, true]);

    let mask = [map_blend(TextureBlend::DecalMask), bind(0), Change::Stage(0, StageState::ColorOp(TextureOp::Add))];
    assert_eq!([1, 2, 3].map(|count| allowed(&mask[..count], TlVertex::FORMAT)), [true, false, true]);

    for (format, expected) in [(TargetFormat::A8R8G8B8, false), (TargetFormat::X8R8G8B8, true)] {
        let mut state = State::new(Target { format, ..Target::new(1, 1) });
        state.apply(Change::Render(RenderState::PlaneMask(0xff_ffff))).unwrap();
        assert_eq!(state.check_draw(TlVertex::FORMAT, DrawFlags::default()).is_ok(), expected);
    }
}

#[test]
fn dark_lights_do_not_count() {
    let mut lights = vec![Light::directional(Vec3::ZERO, Vec3::Z); 64];
    lights.extend([Light { active: false, ..Light::default() }, Light::default()]);
    assert_eq!(state_after([Change::Lights(lights)]).lights, [Light::default()]);
}

#[test]
fn legacy_modulate_takes_alpha_from_the_texture_only_if_it_has_some() {
    let alpha_op = |changes: &[Change], has_alpha| {
        state_after(changes.iter().cloned().chain([bind(0)])).live_stages(|_| has_alpha)[0].alpha.op
    };
    let leave = Change::Stage(0, StageState::AlphaOp(TextureOp::Add));
    assert_eq!(alpha_op(&[], true), TextureOp::SelectArg1);
    assert_eq!(alpha_op(&[], false), TextureOp::SelectArg2);
    // Setting the mode that is set already does not bring it back; a change of mode does.
    assert_eq!(alpha_op(&[leave.clone(), map_blend(TextureBlend::Modulate)], false), TextureOp::Add);
    assert_eq!(
        alpha_op(&[leave, map_blend(TextureBlend::Decal), map_blend(TextureBlend::Modulate)], false),
        TextureOp::SelectArg2
    );
}

#[test]
fn stages_without_a_texture_pass_current_on() {
    let state = state_after([
        Change::Stage(1, StageState::ColorOp(TextureOp::BlendTextureAlpha)),
        Change::Stage(1, StageState::ColorArg1(Argument::FBUFFER)),
        Change::Stage(2, StageState::ColorOp(TextureOp::SelectArg2)),
        Change::Stage(4, StageState::ColorOp(TextureOp::Add)),
    ]);
    let stages = state.live_stages(|_| true);
    let ops: Vec<_> = stages.iter().map(|stage| stage.color.op).collect();
    assert_eq!(ops, [TextureOp::SelectArg1, TextureOp::BlendTextureAlpha, TextureOp::SelectArg2]);
    assert!(stages[0].color == Operation::PASS && stages.iter().all(|stage| stage.alpha == Operation::PASS));
}

#[test]
fn only_a_used_specular_argument_asks_for_specular_and_fog() {
    let specular = Change::Stage(0, StageState::ColorArg2(Argument::SPECULAR));
    let ignore_it = Change::Stage(0, StageState::ColorOp(TextureOp::SelectArg1));
    let needs = |state: State| (state.needs_specular(), state.needs_fog_factor());
    assert_eq!(needs(state_after([bind(0), specular.clone()])), (true, true));
    assert_eq!(needs(state_after([bind(0), specular.clone(), ignore_it])), (false, false));
    assert_eq!(needs(state_after([specular])), (false, false));
}

#[test]
fn older_names_set_stage_0() {
    let stage = state_after(
        [RenderState::TextureMin(LegacyFilter::MipLinear), RenderState::TextureAddress(Address::Clamp)]
            .map(Change::Render),
    )
    .stages[0];
    assert_eq!(
        (stage.min_filter, stage.mip_filter, stage.address_v),
        (MinFilter::Linear, MipFilter::Point, Address::Clamp)
    );
    assert_eq!(Viewport::from_scales(0, 0, 64, 48, 32.0, 24.0), Viewport::new(0, 0, 64, 48));
}

#[test]
fn packing_keeps_the_top_bits() {
    let expected = [
        (Format::X8R8G8B8, 0xff8f0f),
        (Format::R5G6B5, 0xfc61),
        (Format::A1R5G5B5, 0x7e21),
        (Format::A4R4G4B4, 0x7f80),
        (Format::R3G3B2, 0xf0),
    ];
    for (format, texel) in expected {
        assert_eq!(format.pack(Color(0x7fff_8f0f)), Some(texel), "{format}");
    }
    assert_eq!(Format::A8L8.pack(Color(0x1234_3434)), Some(0x1234));
}

#[test]
fn textures_are_checked_and_lose_their_unused_bits() {
    let texture = Texture::new(Format::X1R5G5B5, 1, 1, vec![vec![0xff, 0xff]]).unwrap().with_color_key(0xffff).unwrap();
    assert_eq!((&texture.levels()[0][..], texture.color_key()), (&[0xff, 0x7f][..], Some(0x7fff)));
    assert!(texture.with_color_key(0x1_0000).is_err());
    let blocks = |levels| Texture::new(Format::Dxt1, 2, 1, vec![vec![0; 8]; levels]);
    assert_eq!([0, 1, 2, 3].map(|levels| blocks(levels).is_ok()), [false, true, true, false]);
    assert!(blocks(1).unwrap().with_color_key(0).is_err());
}

#[test]
fn missing_vertex_fields_read_as_defaults() {
    let vertex = Vertex { diffuse: Color(1), specular: Color(2), rhw: f32::NAN, ..Vertex::default() };
    assert_eq!(Vertices::new(VertexFormat::default(), vec![vertex]).unwrap()[0], Vertex::default());
    let [odd, again] = [(); 2].map(|()| Vertices::new(TlVertex::FORMAT, vec![vertex]).unwrap());
    assert!(!odd[0].is_drawable() && odd == again);
    assert_ne!(odd, Vertices::new(TlVertex::FORMAT, vec![Vertex { rhw: 1.0, ..vertex }]).unwrap());
    assert!(Vertices::new(VertexFormat::default(), vec![vertex; MAX_VERTICES + 1]).is_err());
}

#[test]
fn an_incomplete_last_primitive_is_left_out() {
    let counts =
        |vertices| Primitive::ALL.iter().map(|primitive| primitive.count(vertices, None).ok()).collect::<Vec<_>>();
    assert_eq!(counts(6), [6, 3, 5, 2, 4, 4].map(Some));
    assert_eq!(counts(5), [5, 2, 4, 1, 3, 3].map(Some));
    assert_eq!(counts(1), [1, 0, 0, 0, 0, 0].map(Some));
    assert_eq!(Primitive::LineList.count(3, Some(&[0, 1, 9])).ok(), Some(1));
    assert!(Primitive::PointList.count(3, Some(&[3])).is_err());
}

#[test]
fn stale_and_foreign_handles_are_caught() {
    let (mut table, mut other) = (HandleTable::<TextureHandle, u8>::default(), HandleTable::default());
    let (stale, foreign) = (table.insert(1), other.insert(2));
    table.remove(stale).unwrap();
    let live = table.insert(3);
    assert_eq!([stale, foreign, live].map(|handle| table.get(handle).ok()), [None, None, Some(&3)]);
}
