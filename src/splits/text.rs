//! Where to cut a dump: by arithmetic if it is regular, else by reading it through.

use std::sync::Arc;

use super::content::{Content, Request};
use super::split::Part;
use super::storage::FileRef;
use crate::batch::{Boards, Collector};
use crate::board::{Sides, Size};
use crate::error::{Error, Result};
use crate::formats::text::{Alphabet, Checkpoint, TextReader};
use crate::formats::{Decoder, Resume};

/// The number of boards, spread over the file, that are checked to lie at their computed offsets.
const PROBES: u64 = 8;
const SCAN_BYTES: u64 = 8 << 20;

pub(super) fn parts(
    request: Request,
    content: &dyn Content,
    file: &FileRef,
    head: &[u8],
    alphabet: &Arc<Alphabet>,
) -> Result<Vec<Part>> {
    let regular = if request.scan { None } else { Regular::find(request, content, file, head, alphabet)? };
    let Some(regular) = regular.filter(|regular| {
        !request.check_headers || regular.declared().is_none_or(|declared| declared == regular.boards)
    }) else {
        let (cuts, boards) = scan(request, content, file, alphabet)?;
        return Ok(between(file, cuts, boards, alphabet));
    };
    let mut parts = between(file, regular.cuts(content, request.bytes), regular.boards, alphabet);
    parts.iter_mut().for_each(|part| part.assumed = true);
    parts[0].declared = regular.declared();
    Ok(parts)
}

/// Returns the parts between `cuts`, each of which is an offset and the reader's state there.
fn between(file: &FileRef, cuts: Vec<(u64, Checkpoint)>, boards: u64, alphabet: &Alphabet) -> Vec<Part> {
    let symbols = (!alphabet.is_judges()).then_some(&alphabet.spelling);
    let ends: Vec<_> = cuts.iter().map(|(offset, at)| (*offset, at.boards)).chain([(file.bytes, boards)]).collect();
    let starts = std::iter::once((0, None)).chain(cuts.into_iter().map(|(offset, at)| (offset, Some(at))));
    let part = |((start, at), (end, until)): ((u64, Option<Checkpoint>), (u64, u64))| Part {
        start,
        end,
        boards: Some(until - at.as_ref().map_or(0, |at| at.boards)),
        resume: Some(Resume::Text { at, last: end == file.bytes, symbols: symbols.cloned() }),
        sides: Some(Sides::Colors),
        ..Part::whole(file)
    };
    starts.zip(ends).map(part).collect()
}

/// Feeds the first line of `bytes` to the reader, and removes it from `bytes`.
fn feed_line(reader: &mut TextReader, bytes: &mut &[u8], out: &mut Collector) {
    let end = memchr::memchr2(b'\n', b'\r', bytes)
        .map_or(bytes.len(), |end| end + 1 + usize::from(bytes[end..].starts_with(b"\r\n")));
    reader.feed(bytes.split_off(..end).unwrap_or_default(), out);
}

/// Text whose boards all seem to have the layout of its second.
struct Regular {
    /// The start of some early board, and the lines and bytes from there to the next.
    offset: u64,
    at: Checkpoint,
    lines: u64,
    stride: u64,
    boards: u64,
}

impl Regular {
    fn find(
        request: Request,
        content: &dyn Content,
        file: &FileRef,
        head: &[u8],
        alphabet: &Arc<Alphabet>,
    ) -> Result<Option<Regular>> {
        let (mut reader, mut out) =
            (TextReader::new(request.settings, "".into(), alphabet.clone()), Collector::default());
        let (mut rest, mut starts) = (head, Vec::<(usize, Checkpoint)>::new());
        while !rest.is_empty() && starts.len() < 2 && !reader.stopped() {
            feed_line(&mut reader, &mut rest, &mut out);
            let is_new = |at: &Checkpoint| at.boards > starts.last().map_or(0, |(_, last)| last.boards);
            starts.extend(reader.checkpoint().filter(is_new).map(|at| (head.len() - rest.len(), at)));
        }
        let [(start, at), (end, next)] = &starts[..] else { return Ok(None) };
        let layout = Size::square(at.side).and_then(|size| alphabet.layout(&head[*start..*end], size));
        // A header counts its own dump only, so one that is not the first shows joined dumps.
        let Some(layout) = layout.filter(|_| at.seen == at.boards && next.boards == at.boards + 1) else {
            return Ok(None);
        };
        let is_board = |text: &[u8]| {
            let mut boards = Boards::default();
            request.settings.kernel.scan_text(&layout, text, false, &mut boards);
            boards.counts.len() == 1
        };
        let (offset, stride) = (*start as u64, layout.stride() as u64);
        let whole = (file.bytes - offset) / stride;
        let mut probes: Vec<_> = (1..=PROBES).map(|probe| offset + (whole - 1) * probe / PROBES * stride).collect();
        probes.dedup();
        for probe in probes {
            if !is_board(&content.read(probe..probe + stride)?) {
                return Ok(None);
            }
        }
        // What is left is padding, or a last board without its line end.
        let tail = content.read(offset + whole * stride..file.bytes)?;
        let (is_padding, missing) =
            (|byte: &u8| byte.is_ascii_whitespace() || *byte == 0x1A, &layout.template()[tail.len()..]);
        let ends_in_board = missing.iter().all(is_padding) && is_board(&[&tail, missing].concat());
        let boards = at.boards + whole + u64::from(ends_in_board);
        let regular = Regular { offset, at: at.clone(), lines: next.line - at.line, stride, boards };
        Ok((ends_in_board || tail.iter().all(is_padding)).then_some(regular))
    }

    fn declared(&self) -> Option<u64> {
        self.at.header.map(|header| header.boards)
    }

    fn cuts(&self, content: &dyn Content, bytes: u64) -> Vec<(u64, Checkpoint)> {
        let step = (bytes / self.stride).max(1);
        let cut = |boards: u64| {
            let passed = boards - self.at.boards;
            // No split but the first knows the header: the merge checks it.
            (
                self.offset + passed * self.stride,
                Checkpoint { line: self.at.line + passed * self.lines, boards, seen: boards, header: None, ..self.at },
            )
        };
        // Returns the number of boards before the cut that follows the one at `offset`.
        let next = |offset, boards: u64| match content.next_frame_start(offset, bytes) {
            Some(start) => self.at.boards + start.saturating_sub(self.offset).div_ceil(self.stride),
            None => boards.saturating_add(step).max(self.at.boards),
        };
        let within = |boards| (boards < self.boards).then(|| cut(boards));
        std::iter::successors(within(next(0, 0)), |(offset, at)| within(next(*offset, at.boards))).collect()
    }
}

/// Reads the whole file. Returns the cuts and the number of boards.
fn scan(
    request: Request,
    content: &dyn Content,
    file: &FileRef,
    alphabet: &Arc<Alphabet>,
) -> Result<(Vec<(u64, Checkpoint)>, u64)> {
    let (mut reader, mut out) =
        (TextReader::new(request.settings, file.file.as_str().into(), alphabet.clone()), Collector::default());
    let due_after =
        |offset: u64| content.next_frame_start(offset, request.bytes).unwrap_or(offset.saturating_add(request.bytes));
    let (mut cuts, mut due, mut boards) = (Vec::<(u64, Checkpoint)>::new(), due_after(0), 0);
    let mut tally = |out: &mut Collector| {
        request.cancel.check()?;
        for mut batch in out.take() {
            boards += batch.len();
            batch.take_faults().into_iter().next().map_or(Ok(()), |fault| Err(fault.error))?;
        }
        Ok::<_, Error>(boards)
    };
    for start in (0..file.bytes).step_by(SCAN_BYTES as usize) {
        let end = file.bytes.min(start + SCAN_BYTES);
        let mut rest = &content.read(start..end)?[..];
        while !rest.is_empty() && !reader.stopped() {
            let before_due = due.saturating_sub(end - rest.len() as u64).min(rest.len() as u64) as usize;
            reader.feed(rest.split_off(..before_due).unwrap_or_default(), &mut out);
            feed_line(&mut reader, &mut rest, &mut out);
            let offset = end - rest.len() as u64;
            if let Some(at) = reader.checkpoint().filter(|_| (due..file.bytes).contains(&offset)) {
                cuts.push((offset, at));
                due = due_after(offset);
            }
        }
        tally(&mut out)?;
    }
    reader.finish(&mut out);
    Ok((cuts, tally(&mut out)?))
}
