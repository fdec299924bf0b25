//! One static HTML page that shows, for each input, both pictures, their difference and its histogram; or its error.

use std::fmt::Display;

use base64::prelude::{BASE64_STANDARD, Engine};
use hal6_api::{Color, Surface};
use html_escape::{encode_safe, encode_text};
use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use image::{ExtendedColorType, ImageEncoder};

use crate::compare::{Comparison, Histogram, WIDE_TOLERANCE};

const STYLE: &str = "
body { font: 15px/1.4 system-ui, sans-serif; margin: 2em; color: #222; background: #fff }
h2 { font-size: 1.15em; margin: 1.6em 0 0.2em; overflow-wrap: anywhere }
.pass { color: #176b2c } .fail { color: #b3141c }
.row { display: flex; flex-wrap: wrap; gap: 1em; align-items: start }
figure { margin: 0 } figcaption, th { color: #555; font-weight: normal }
img { width: 320px; image-rendering: pixelated; display: block; border: 1px solid #ccc }
td, th { text-align: right; padding: 0 0.4em; font-size: 13px; font-variant-numeric: tabular-nums }
.bar { height: 0.8em; background: #4a76b8 } li { font-family: monospace }
pre { white-space: pre-wrap; overflow-wrap: anywhere }";

/// The least and greatest error of each row of a histogram.
const ROWS: [(usize, usize); 9] = [(0, 0), (1, 1), (2, 2), (3, 3), (4, 4), (5, 8), (9, 16), (17, 64), (65, 255)];

/// A page that grows by one comparison at a time. It needs no other file.
#[derive(Clone, Debug, Default)]
pub struct Report {
    sections: String,
    inputs: usize,
    failed: usize,
    /// Those of the inputs that have no section.
    unlisted_passes: usize,
    undrawn: usize,
}

impl Report {
    /// An empty report.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds an input. Its name stays text, whatever it holds.
    pub fn add(&mut self, name: &str, comparison: &Comparison) {
        self.inputs += 1;
        self.failed += usize::from(!comparison.passed());
        let result = if comparison.passed() { "pass" } else { "fail" };
        let pictures = [
            figure("Golden model", &comparison.model.color),
            figure("Device", &comparison.device.color),
            figure("Difference × 16; red is out of tolerance", &comparison.difference()),
        ];
        let mismatches = comparison.mismatches.iter().skip(1).map(|mismatch| format!("<li>{mismatch}</li>"));
        self.sections += &format!(
            "<section><h2><span class=\"{result}\">{result}</span> {}</h2>\n<p>{comparison}</p>\n\
             <div class=\"row\">{}{}</div><ul>{}</ul></section>\n",
            encode_safe(name),
            pictures.concat(),
            histogram(&comparison.errors),
            mismatches.collect::<String>(),
        );
    }

    /// Adds an input that has failed with an error, and so has no pictures. Its name and the error stay text.
    pub fn add_error(&mut self, name: &str, error: impl Display) {
        self.inputs += 1;
        self.failed += 1;
        self.sections += &format!(
            "<section><h2><span class=\"fail\">fail</span> {}</h2>\n<pre>{}</pre></section>\n",
            encode_safe(name),
            encode_text(&error.to_string()),
        );
    }

    /// Counts inputs that get no section: some that have `passed`, and some that were left `undrawn`, which fail.
    #[doc(hidden)]
    pub fn add_unlisted(&mut self, passed: usize, undrawn: usize) {
        self.inputs += passed + undrawn;
        self.failed += undrawn;
        self.unlisted_passes += passed;
        self.undrawn += undrawn;
    }

    /// The page.
    pub fn to_html(&self) -> String {
        let unlisted = [(self.unlisted_passes, "passed"), (self.undrawn, "failed for want of a working device")];
        let unlisted = unlisted.map(|(count, fate)| {
            if count == 0 { String::new() } else { format!("<p>Not listed: {count} more that {fate}.</p>\n") }
        });
        format!(
            "<!DOCTYPE html>\n<html lang=\"en\"><head><meta charset=\"utf-8\"><title>hal6 verify</title>\
             <style>{STYLE}</style></head>\n<body><h1>hal6 verify: {} of {} pass</h1>\n\
             <p>An input passes when each pixel's colour, depth and stencil are within its tolerance: the values \
             that a correct fixed-point pipeline may give. The check is weak where that tolerance is wider than \
             {WIDE_TOLERANCE}/255, so each result says how many such pixels there are.</p>\n\
             {}{}</body></html>\n",
            self.inputs - self.failed,
            self.inputs,
            unlisted.concat(),
            self.sections,
        )
    }
}

/// A picture's red, green and blue as the bytes of a PNG file.
///
/// # Panics
///
/// If the picture is empty, which no target is.
pub fn png(picture: &Surface<Color>) -> Vec<u8> {
    let mut bytes = Vec::new();
    PngEncoder::new_with_quality(&mut bytes, CompressionType::Default, FilterType::Adaptive)
        .write_image(&picture.to_rgb8(), picture.width(), picture.height(), ExtendedColorType::Rgb8)
        .expect("a picture with pixels encodes into memory");
    bytes
}

fn figure(caption: &str, picture: &Surface<Color>) -> String {
    let data = BASE64_STANDARD.encode(png(picture));
    format!(
        "<figure><img alt=\"{caption}\" src=\"data:image/png;base64,{data}\"><figcaption>{caption}</figcaption></figure>\n"
    )
}

/// Bars on a logarithmic scale, so that a single wrong pixel shows.
fn histogram(errors: &Histogram) -> String {
    let scale = |pixels: usize| (pixels as f64).ln_1p();
    let all = scale(errors.counts().iter().sum());
    let rows = ROWS.map(|(least, most)| {
        let pixels: usize = errors.counts()[least..=most].iter().sum();
        let label = if least == most { least.to_string() } else { format!("{least}–{most}") };
        let width = 120.0 * scale(pixels) / all;
        format!(
            "<tr><td>{label}</td><td>{pixels}</td><td><div class=\"bar\" style=\"width:{width:.0}px\"></div></td></tr>"
        )
    });
    format!("<table><tr><th>Error</th><th>Pixels</th><th>log scale</th></tr>{}</table>", rows.concat())
}
