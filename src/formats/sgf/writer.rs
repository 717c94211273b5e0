//! Writes a game as SGF in UTF-8.

use std::collections::BTreeMap;
use std::fmt::Write;

use crate::board::{Color, Size};
use crate::record::GameRecord;
use crate::record::{Coordinates, Field, GameInfo, Step, letters};

/// One game tree. Properties go into the node that was begun last.
pub(crate) struct SgfWriter {
    text: String,
    /// Whether that node has a move or setup already, so that further setup needs a node of its own.
    node_is_taken: bool,
}

pub(super) fn color_letter(color: Color) -> &'static str {
    if color == Color::Black { "B" } else { "W" }
}

impl SgfWriter {
    /// Begins the root node, with the game's information.
    pub fn new(size: Size, info: &GameInfo) -> SgfWriter {
        let (width, height) = (size.width(), size.height());
        let size = if width == height { width.to_string() } else { format!("{width}:{height}") };
        let text = format!("(;GM[1]FF[4]CA[UTF-8]AP[stonecount:{}]SZ[{size}]", env!("CARGO_PKG_VERSION"));
        let mut sgf = SgfWriter { text, node_is_taken: false };
        for field in Field::ALL {
            match (info.komi, info.text(field)) {
                // Other programs take the komi as points, whatever unit it was written in.
                (Some(komi), _) if field == Field::Komi => sgf.property(field.property(), &komi.to_string()),
                // Without the signs of its writer, an unknown komi of 0 would be taken at its word.
                (None, _) if field == Field::Komi && !info.has_unreadable_komi() => {}
                (_, Some(text)) => sgf.property(field.property(), text),
                (_, None) => {}
            }
        }
        if let Some(stones) = info.handicap {
            sgf.property("HA", &stones.to_string());
        }
        sgf
    }

    /// Returns a whole record as SGF.
    pub fn write(record: &GameRecord) -> String {
        let mut sgf = SgfWriter::new(record.size, &record.info);
        sgf.steps(&record.steps);
        sgf.finish()
    }

    /// Adds a property whose value is text.
    pub fn property(&mut self, name: &str, value: &str) {
        // Lenient readers take `(;` for the start of another record, so it is escaped too.
        let value = value.replace('\\', "\\\\").replace(']', "\\]").replace("(;", "(\\;");
        // Zero bytes are the sign of a lost disk block.
        let _ = write!(self.text, "{name}[{}]", value.replace('\0', "\u{fffd}"));
    }

    /// Adds a property whose value is a list of points, unless the list is empty.
    fn points(&mut self, name: &str, points: impl IntoIterator<Item = Coordinates>) {
        for (index, point) in points.into_iter().enumerate() {
            let _ = write!(self.text, "{}[{}]", if index == 0 { name } else { "" }, letters(point));
        }
    }

    /// Adds a node for each move. Setup before the first move goes into the root.
    pub fn steps(&mut self, steps: &[Step]) {
        for group in steps.chunk_by(|step, next| matches!(step, Step::Setup(..)) && !next.is_move()) {
            match group[0] {
                Step::Move(color, point) => self.play(color, &letters(point)),
                Step::Pass(color) => self.play(color, ""),
                Step::Setup(..) | Step::Turn(_) => self.set_up(group),
            }
        }
    }

    /// Adds the brackets or semicolon of a tree that the caller lays out.
    #[cfg(feature = "go")]
    pub(super) fn syntax(&mut self, text: &str) {
        self.text += text;
    }

    pub fn finish(self) -> String {
        self.text + ")\n"
    }

    fn play(&mut self, color: Color, point: &str) {
        self.text.extend(["\n;", color_letter(color), "[", point, "]"]);
        self.node_is_taken = true;
    }

    /// A node may name each point once, so only the last stone put on a point is written.
    fn set_up(&mut self, steps: &[Step]) {
        if std::mem::replace(&mut self.node_is_taken, true) {
            self.text += "\n;";
        }
        let mut stones = BTreeMap::new();
        for &step in steps {
            if let Step::Setup(stone, [left, top], [right, bottom]) = step {
                stones.extend((left..=right).flat_map(|column| (top..=bottom).map(move |row| ([column, row], stone))));
            }
        }
        for (name, wanted) in [("AB", Some(Color::Black)), ("AW", Some(Color::White)), ("AE", None)] {
            self.points(name, stones.iter().filter(|(_, stone)| **stone == wanted).map(|(&point, _)| point));
        }
        if let Some(color) = steps.last().and_then(|step| step.mover()) {
            self.property("PL", color_letter(color));
        }
    }
}
