//! The grammar of conditions. A comma binds loosest, then `or`, then `and`.

use std::cmp::Ordering;

use winnow::ascii::{Caseless, multispace0, multispace1};
use winnow::combinator::{alt, cut_err, delimited, eof, fail, not, opt, peek, preceded, repeat, separated, terminated};
use winnow::error::{ContextError, ErrMode};
use winnow::stream::{LocatingSlice, Location};
use winnow::token::{none_of, one_of, take_till, take_while};
use winnow::{ModalResult, Parser};

use crate::error::{Error, Result, excerpt};

/// No condition that a person writes has brackets this deep.
const MAX_DEPTH: usize = 32;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Operator {
    Equal,
    Unequal,
    Less,
    AtMost,
    Greater,
    AtLeast,
    Contains,
}

impl Operator {
    /// Whether a field that compares so with the value meets the condition.
    #[inline]
    pub fn passes(self, order: Ordering) -> bool {
        match self {
            Operator::Equal | Operator::Contains => order.is_eq(),
            Operator::Unequal => order.is_ne(),
            Operator::Less => order.is_lt(),
            Operator::AtMost => order.is_le(),
            Operator::Greater => order.is_gt(),
            Operator::AtLeast => order.is_ge(),
        }
    }
}

/// A field, an operator and a value, with the offsets of the first and the last in the whole text.
pub(super) struct Comparison<'a> {
    pub field: &'a str,
    pub field_at: usize,
    pub operator: Operator,
    pub value: &'a str,
    pub value_at: usize,
    pub is_quoted: bool,
}

pub(super) enum Expression<'a> {
    All(Vec<Expression<'a>>),
    Any(Vec<Expression<'a>>),
    One(Comparison<'a>),
}

type Text<'a> = LocatingSlice<&'a str>;
/// The context of an error is what was expected.
type Parsed<T> = ModalResult<T, ContextError<&'static str>>;

/// Returns the error for something that is not what was `expected` at a byte of `text`.
pub(super) fn refuse(text: &str, at: usize, expected: &str) -> Error {
    let found = if at == text.len() { "the end".into() } else { excerpt(&text.as_bytes()[at..]) };
    let place = text[..at].chars().count() + 1;
    Error::usage(format!("at character {place} of the conditions: found {found}, expected {expected}"))
}

pub(super) fn parse(text: &str) -> Result<Expression<'_>> {
    let end = cut_err(eof).context("`and`, `or`, a comma or the end");
    let parsed = terminated(|input: &mut _| list(input, 0), end).parse(Text::new(text));
    parsed.map_err(|error| refuse(text, error.offset(), error.inner().context().next().unwrap_or(&"a condition")))
}

fn list<'a>(input: &mut Text<'a>, depth: usize) -> Parsed<Expression<'a>> {
    let all = |input: &mut _| {
        separated(1.., |input: &mut _| atom(input, depth), word("and")).map(Expression::All).parse_next(input)
    };
    let any = separated(1.., all, word("or")).map(Expression::Any);
    separated(1.., any, ',').map(Expression::All).parse_next(input)
}

fn word<'a>(word: &'static str) -> impl Parser<Text<'a>, (), ErrMode<ContextError<&'static str>>> {
    (Caseless(word), peek(alt((multispace1, "(", eof)))).void()
}

fn atom<'a>(input: &mut Text<'a>, depth: usize) -> Parsed<Expression<'a>> {
    if preceded(multispace0, opt('(')).parse_next(input)?.is_none() {
        return terminated(cut_err(comparison), multispace0).map(Expression::One).parse_next(input);
    } else if depth == MAX_DEPTH {
        return cut_err(fail).context("brackets at most 32 deep").parse_next(input);
    }
    let closing = cut_err(')').context("`and`, `or`, a comma or `)`");
    terminated(|input: &mut _| list(input, depth + 1), (closing, multispace0)).parse_next(input)
}

fn comparison<'a>(input: &mut Text<'a>) -> Parsed<Comparison<'a>> {
    let field_at = input.current_token_start();
    let field = take_while(1.., |c: char| c.is_alphanumeric() || c == '_')
        .context("a field, such as year")
        .parse_next(input)?;
    let operator =
        delimited(multispace0, operator.context("one of = != < <= > >= ~"), multispace0).parse_next(input)?;
    let value_at = input.current_token_start();
    let (value, is_quoted) = match opt(one_of(['"', '\''])).parse_next(input)? {
        Some(quote) => (terminated(take_till(0.., quote), quote.context("the closing quote")).parse_next(input)?, true),
        None => (bare_value(input)?, false),
    };
    Ok(Comparison { field, field_at, operator, value, value_at, is_quoted })
}

fn operator(input: &mut Text) -> Parsed<Operator> {
    use Operator::*;
    let of_two = alt(("<=".value(AtMost), ">=".value(AtLeast), "!=".value(Unequal), "==".value(Equal)));
    alt((of_two, '<'.value(Less), '>'.value(Greater), '='.value(Equal), '~'.value(Contains))).parse_next(input)
}

/// Reads words up to a comma, a bracket, `and` or `or`.
fn bare_value<'a>(input: &mut Text<'a>) -> Parsed<&'a str> {
    let letters = repeat::<_, _, (), _, _>(1.., none_of(|c: char| " \t\r\n,()".contains(c)));
    let words = repeat::<_, _, (), _, _>(0.., (not(alt((word("and"), word("or")))), letters, multispace0));
    let no_bracket = not('(').context("quotes around a value that has brackets");
    terminated(words.take().map(str::trim), no_bracket).parse_next(input)
}
