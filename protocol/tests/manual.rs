//! Writes `docs/protocol.md` from the declarations and their documentation, and keeps it current.

use std::fmt::Write;

use hal6_protocol::layout::Description;
use hal6_protocol::{
    VERSION, command, compact, constants, diagnostics, extended, memory, packet, state, timeline, vertex,
};

const REGENERATE: &str = "HAL6_REGENERATE=1 cargo test -p hal6-protocol --test manual";

/// A module that describes something that crosses the link.
struct Chapter {
    title: &'static str,
    source: &'static str,
    layouts: Vec<Description>,
}

macro_rules! chapters {
    ($($title:literal $module:ident: $($Layout:ident)*;)*) => {
        [$(Chapter {
            title: $title,
            source: include_str!(concat!("../src/", stringify!($module), ".rs")),
            layouts: vec![$($module::$Layout::DESCRIPTION),*],
        }),*]
    };
}

fn chapters() -> [Chapter; 10] {
    chapters! {
        "Packets" packet: Envelope Kind BoardInfo Profile Status;
        "Commands" command: Header Opcode Task Register Frame Assembly Topology StateBlock Counter Unit;
        "Extended commands" extended: ExtendedHeader Extended Work Frames DisplayFrame ArenaStart GatheredAssembly
            Segment Column CopyMode CopyFormat CopySize;
        "Memory" memory: Argb DepthStencil;
        "Vertices" vertex: Rhw RecordWord ProcessedWord;
        "Constants" constants: DrawConstant Switches LightConstant LightSwitches;
        "Pixel state" state: GlobalWord Corner SetupState TextureSetup PixelState StencilState References
            StageWord CombinerState Argument TextureShape TexturePlace SamplerState BumpRow Luminance
            Compare StencilOp Blend FogMode TargetFormat TextureOp Source Addressing MipFilter Format;
        "The compact profile" compact: Order Verb Store Control Sent Counters Part Attribute Group Member
            SampleWord Binding Page Miss Term Operand Span Scale ShaderInput Barycentric ShaderOutput;
        "The timeline" timeline: Phase MemoryUser;
        "Diagnostics" diagnostics: MemoryReport;
    }
}

/// Rust's documentation as plain Markdown: links to items become their names.
fn prose(doc: &str) -> String {
    doc.trim().replace("[`", "`").replace("`]", "`")
}

fn row(cells: [&str; 3]) -> String {
    format!("| {} |\n", cells.map(|cell| prose(cell).replace('|', "\\|")).join(" | "))
}

/// The public constants of a module, as they are written.
fn numbers(source: &str) -> String {
    let (mut rows, mut doc) = (String::new(), String::new());
    for line in source.lines() {
        if let Some(text) = line.strip_prefix("///") {
            doc += text;
            continue;
        }
        let constant = line.strip_prefix("pub const ").and_then(|rest| rest.strip_suffix(';'));
        if let Some(((name, _), (_, value))) = constant.and_then(|rest| rest.split_once(':').zip(rest.split_once("= ")))
        {
            rows += &row([&format!("`{name}`"), &format!("`{value}`"), &doc]);
        }
        doc.clear();
    }
    if rows.is_empty() { rows } else { format!("\n| Name | Value | Meaning |\n|---|---|---|\n{rows}") }
}

fn table(layout: &Description) -> String {
    if layout.parts.iter().all(|part| part.width.is_none() && part.doc.is_empty()) {
        let codes: Vec<_> =
            layout.parts.iter().zip(0..).map(|(part, code)| format!("{code} `{}`", part.name)).collect();
        return codes.join(", ") + ".\n";
    }
    let (heading, lengths) = match layout.name {
        "DrawConstant" => ("Constants", constants::DrawConstant::LENGTHS.to_vec()),
        "LightConstant" => ("Constants", constants::LightConstant::LENGTHS.to_vec()),
        _ if layout.parts[0].width.is_none() => ("Code", vec![1; layout.parts.len()]),
        _ => ("Bits", layout.parts.iter().filter_map(|part| part.width).collect()),
    };
    let (mut table, mut first) = (format!("| {heading} | Name | Meaning |\n|---|---|---|\n"), 0);
    for (part, length) in layout.parts.iter().zip(lengths) {
        let place = if length == 1 { first.to_string() } else { format!("{first}–{}", first + length - 1) };
        table += &row([&place, &format!("`{}`", part.name), part.doc]);
        first += length;
    }
    table
}

fn page() -> Result<String, std::fmt::Error> {
    let mut page = format!(
        "# The protocol, version {VERSION}\n\nAll that passes between the driver and the hardware. This page is \
         written from `protocol/src` by\n\n```sh\n{REGENERATE}\n```\n"
    );
    for Chapter { title, source, layouts } in chapters() {
        let introduction: Vec<&str> =
            source.lines().map_while(|line| line.strip_prefix("//!")).map(str::trim).collect();
        write!(page, "\n## {title}\n\n{}\n{}", prose(&introduction.join("\n")), numbers(source))?;
        for layout in layouts {
            write!(page, "\n### {}\n\n{}\n\n{}", layout.name, prose(layout.doc), table(&layout))?;
        }
    }
    Ok(page)
}

#[test]
fn the_page_is_current() {
    let (path, page) = (concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/protocol.md"), page().unwrap());
    if std::env::var_os("HAL6_REGENERATE").is_some() {
        std::fs::write(path, &page).unwrap();
    }
    assert!(std::fs::read_to_string(path).unwrap() == page, "docs/protocol.md is out of date; run `{REGENERATE}`");
}

#[test]
fn the_page_leaves_out_no_layout() {
    for Chapter { title, source, layouts } in chapters() {
        let declared = |line: &'static str| line.strip_prefix("    pub enum ").or(line.strip_prefix("    pub struct "));
        for name in source.lines().filter_map(declared).map(|rest| rest.trim_end_matches(" {")) {
            assert!(layouts.iter().any(|layout| layout.name == name), "add {name} to the chapter {title:?}");
        }
    }
}
