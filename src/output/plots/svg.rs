//! A small writer for SVG, which escapes all text.

use std::fmt::{Display, Write};

use crate::error::printable;

pub(crate) struct Svg(String);

impl Svg {
    pub fn new(width: f64, height: f64, title: &str) -> Svg {
        let mut svg = Svg(format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" viewBox=\"0 0 {width} {height}\" \
             font-family=\"sans-serif\" font-size=\"12\">\n<title>{}</title>\n",
            escape(title)
        ));
        svg.rect([0.0, 0.0, width, height], "white");
        svg
    }

    /// An element whose attributes hold no text from users.
    pub fn element(&mut self, content: impl Display) {
        let _ = writeln!(self.0, "<{content}/>");
    }

    pub fn rect(&mut self, [x, y, width, height]: [f64; 4], fill: &str) {
        self.element(format_args!(
            "rect x=\"{x:.2}\" y=\"{y:.2}\" width=\"{width:.2}\" height=\"{height:.2}\" fill=\"{fill}\""
        ));
    }

    pub fn line(&mut self, [x1, y1, x2, y2]: [f64; 4], stroke: &str) {
        self.element(format_args!(
            "line x1=\"{x1:.2}\" y1=\"{y1:.2}\" x2=\"{x2:.2}\" y2=\"{y2:.2}\" stroke=\"{stroke}\""
        ));
    }

    pub fn circle(&mut self, [x, y, radius]: [f64; 3], fill: &str) {
        self.element(format_args!(
            "circle cx=\"{x:.2}\" cy=\"{y:.2}\" r=\"{radius:.2}\" fill=\"{fill}\" stroke=\"#222\""
        ));
    }

    /// `anchor` is `start`, `middle` or `end`.
    pub fn text(&mut self, [x, y]: [f64; 2], anchor: &str, text: &str) {
        let _ = writeln!(self.0, "<text x=\"{x:.2}\" y=\"{y:.2}\" text-anchor=\"{anchor}\">{}</text>", escape(text));
    }

    /// Text in columns.
    pub fn fixed_text(&mut self, [x, y]: [f64; 2], text: &str) {
        let _ = writeln!(
            self.0,
            "<text x=\"{x:.2}\" y=\"{y:.2}\" font-family=\"monospace\" xml:space=\"preserve\">{}</text>",
            escape(text)
        );
    }

    pub fn finish(self) -> String {
        self.0 + "</svg>\n"
    }
}

pub fn escape(text: &str) -> String {
    // XML cannot hold the last two at all.
    printable(text)
        .replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
        .replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")
}
