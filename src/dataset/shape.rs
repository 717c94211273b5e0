//! Checks that the format of a conversion can hold its boards.

use super::shard::Layout;
use super::target::OutputFormat;
use crate::batch::Run;
use crate::board::{Sides, Size};
use crate::error::{Error, Message, Result, message, setting, setting_with};
use crate::output::tables::Column;

/// What the first board was like, which all files of a data set keep to.
#[derive(Default)]
pub(super) struct Shape {
    first: Option<(Size, Sides)>,
    /// Says why the output cannot be read back, if that is so.
    pub warning: Option<Error>,
}

impl Shape {
    pub fn sides(&self) -> Sides {
        self.first.map_or(Sides::Colors, |(_, sides)| sides)
    }

    pub fn check(&mut self, layout: &Layout, run: &Run) -> Result<()> {
        let (size, sides, has) = (run.origin.size, run.origin.sides, |column| layout.columns.contains(&column));
        let (first_size, first_sides) = *self.first.get_or_insert((size, sides));
        let of_case =
            |what: Message| Error::usage(message![format!("case {} ", run.first_case), what]).in_file(&run.origin.file);
        if sides != first_sides {
            return Err(sides.refuse_after(first_sides).in_file(&run.origin.file));
        }
        let is_flat = matches!(layout.target.format, OutputFormat::Table(_)) && has(Column::Board);
        if is_flat && (size.width() != size.height() || size.width() < 5) && !has(Column::Width) && !has(Column::Height)
        {
            let cause = format!("is {size}, which its cells do not tell; to read it back, add width and height to ");
            self.warning.get_or_insert_with(|| of_case(message![cause, setting("columns")]));
        }
        refusal(layout.target.format, has(Column::Board), size, sides, first_size)
            .map_or(Ok(()), |refusal| Err(of_case(refusal)))
    }
}

/// Why `format` cannot hold a board, and the way out.
fn refusal(
    format: OutputFormat,
    has_board_column: bool,
    size: Size,
    sides: Sides,
    first_size: Size,
) -> Option<Message> {
    let keep_size =
        |size: &str| message!["; write .stones, or keep one size with ", setting_with("where", format!("size={size}"))];
    let is_text = format == OutputFormat::Text;
    let holds_one_size = is_text || format == OutputFormat::Npy || format == OutputFormat::Npz && has_board_column;
    if is_text && sides == Sides::Movers {
        Some("holds mover and opponent stones, and judge text needs colours; write .stones or .npy instead".into())
    } else if matches!(format, OutputFormat::Table(table) if table.is_text())
        && has_board_column
        && sides == Sides::Movers
    {
        Some("holds mover and opponent stones, which this table would give as colours; write .parquet instead".into())
    } else if is_text && Size::for_text(size.width()).ok() != Some(size) {
        Some(message![format!("is {size}, and judge text holds squares of 5 to 25"), keep_size("19")])
    } else if holds_one_size && size != first_size {
        let cause = format!("is {size}, but earlier boards are {first_size} and this format holds one size");
        Some(message![cause, keep_size(&first_size.to_string())])
    } else {
        None
    }
}
