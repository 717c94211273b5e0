//! Finds the symbols of a dump from its first bytes.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::Arc;

use super::alphabet::{Alphabet, Spelling};
use super::grammar::Shape;
use super::line::{Line, symbols_advice};
use super::sniff::lines;
use crate::error::{Error, Result, message};
use crate::settings::ReadSettings;

/// The narrowest board of a dump.
const MIN_WIDTH: usize = 5;

/// Returns the alphabet that the user has given, or else the one that `head` shows. It is the judge's by default.
///
/// It is an error if `head` has boards of `0`, `1` and `2`, since each of those stands for each colour somewhere.
pub(crate) fn find_alphabet(head: &[u8], settings: &ReadSettings) -> Result<Arc<Alphabet>> {
    if let Some(symbols) = &settings.symbols {
        return Ok(Alphabet::new(Spelling::of(symbols)).into());
    }
    let judges = Arc::new(Alphabet::judges());
    // This many rows with `#`, or half of all lines, leave no doubt, so most dumps are not read further here.
    const ENOUGH: usize = 32;
    let with_hash = rows(head, &judges).filter(|(line, _)| line.body().contains(&b'#')).take(ENOUGH).count();
    if with_hash == ENOUGH || with_hash > 0 && lines(head, &judges).nth(2 * with_hash).is_none() {
        return Ok(judges);
    }
    let letters = LetterRows::of(head);
    let signed = alphabet_of([&["1"], &["-1"], &["0"]]);
    let outnumber = |alphabet| letters.rows.len() > rows(head, alphabet).count();
    if !letters.rows.is_empty() && outnumber(&judges) && outnumber(&signed) && letters.are_telling(head) {
        return Ok(Alphabet::new(letters.spelling()).into());
    } else if with_hash > 0 {
        return Ok(judges);
    }
    // The head may end within a number.
    let whole_numbers = head.strip_suffix(b"-").unwrap_or(head);
    let has_white = |(line, width): (Line<&[u8]>, usize)| {
        let is_cut_off = line.bytes.as_ptr_range().end == whole_numbers.as_ptr_range().end && line.number > 1;
        (width >= MIN_WIDTH || is_cut_off)
            && line.row().is_some_and(|row| row.words().iter().any(|words| words[1] != 0))
    };
    if head.contains(&b'-') && any_rows(whole_numbers, &signed).any(has_white) {
        return Ok(signed);
    }
    refuse_twos(head).map(|()| judges)
}

fn alphabet_of(words: [&[&str]; 3]) -> Arc<Alphabet> {
    Alphabet::new(Spelling(words.map(|words| words.iter().map(|&word| word.into()).collect()))).into()
}

/// Returns the lines that are cells of `alphabet`, with their widths.
fn any_rows<'h>(head: &'h [u8], alphabet: &Arc<Alphabet>) -> impl Iterator<Item = (Line<&'h [u8]>, usize)> {
    lines(head, alphabet).filter_map(|line| line.row().map(|row| (line, row.width)))
}

fn rows<'h>(head: &'h [u8], alphabet: &Arc<Alphabet>) -> impl Iterator<Item = (Line<&'h [u8]>, usize)> {
    any_rows(head, alphabet).filter(|&(_, width)| width >= MIN_WIDTH)
}

/// Returns the rows of the commonest width, and that width.
fn usual_rows<'h>(head: &'h [u8], alphabet: &Arc<Alphabet>) -> (Vec<Line<&'h [u8]>>, usize) {
    let mut by_width = BTreeMap::<_, Vec<_>>::new();
    // A spreadsheet writes an empty row as commas.
    let with_cells = rows(head, alphabet).filter(|(line, _)| line.body().iter().any(|&byte| byte != b','));
    with_cells.for_each(|(line, width)| by_width.entry(width).or_default().push(line));
    by_width.into_iter().map(|(width, rows)| (rows, width)).max_by_key(|(rows, _)| rows.len()).unwrap_or_default()
}

fn refuse_twos(head: &[u8]) -> Result<()> {
    let (rows, width) = usual_rows(head, &alphabet_of([&["1"], &["2"], &["0"]]));
    // One or two are more likely damage, and are reported where they stand.
    let twos: usize = rows.iter().map(|line| bytecount::count(line.body(), b'2')).sum();
    let has_board = twos > 2 && Shape::of_width(width).is_some_and(|shape| rows.len() >= shape.height());
    // A header may be as wide as the rows.
    let may_be_header = |line: &Line<&[u8]>| line.number == 1 && line.body().len() < 10 && line.fields() == 1;
    let mut rows = rows.iter().filter(|line| has_board && !may_be_header(line));
    let two = rows.find_map(|line| Some((line, line.body().iter().position(|&byte| byte == b'2')?)));
    two.map_or(Ok(()), |(line, offset)| {
        let message = message!["found '2' among '0' and '1', whose meanings are not guessed", symbols_advice()];
        Err(Error::data(message).at(line.number, line.column(line.start() + offset)))
    })
}

/// The rows of a head whose stones are letters.
struct LetterRows<'h> {
    rows: Vec<Line<&'h [u8]>>,
    commas_separate: bool,
}

impl<'h> LetterRows<'h> {
    fn of(head: &'h [u8]) -> Self {
        let read =
            |empty: &[&str]| usual_rows(head, &alphabet_of([&["X", "x", "B", "b"], &["O", "o", "W", "w"], empty]));
        let (separated, starred) = (read(&[".", "+", "-"]), read(&[".", "+", "-", ","]));
        let merit = |(rows, width): &(Vec<_>, usize)| (Shape::of_width(*width).is_some(), rows.len());
        let commas_separate =
            separated.0.iter().any(|row| row.bytes.contains(&b',')) && merit(&separated) >= merit(&starred);
        LetterRows { rows: if commas_separate { separated.0 } else { starred.0 }, commas_separate }
    }

    /// Rows of only `-` and `+` are taken for ruled lines, unless the text has nothing else but a header.
    fn are_telling(&self, head: &[u8]) -> bool {
        let is_ruled = |row: &Line<&[u8]>| !row.body().iter().any(|&byte| byte == b'.' || byte.is_ascii_alphabetic());
        !self.rows.iter().all(is_ruled) || lines(head, &self.rows[0].alphabet).count() <= self.rows.len() + 1
    }

    fn spelling(&self) -> Spelling {
        let mut uses = [0usize; 256];
        self.rows.iter().flat_map(Line::body).for_each(|&byte| uses[usize::from(byte)] += 1);
        let total = |symbols: &str| symbols.bytes().map(|byte| uses[usize::from(byte)]).sum::<usize>();
        let ranked = |symbols: &str| {
            let mut words: Vec<String> = symbols.chars().map(String::from).collect();
            words.sort_by_key(|word| Reverse(total(word)));
            words
        };
        // A letter of the other pair is then damage.
        let (black, white) = match (total("XxOo"), total("BbWw")) {
            (0, 0) => ("XxBb", "OoWw"),
            (crosses, initials) if crosses >= initials => ("Xx", "Oo"),
            _ => ("Bb", "Ww"),
        };
        let mut empty = ranked(".+-");
        empty.truncate(1);
        let stars = ranked(if self.commas_separate { "+" } else { "+," });
        empty.extend(stars.into_iter().filter(|star| *star != ranked(".+-")[0]));
        Spelling([ranked(black), ranked(white), empty])
    }
}
