//! The conditions that boards and games must meet to be kept.

mod condition;
mod syntax;
mod verdict;

use std::str::FromStr;
use std::sync::Arc;

use condition::Condition;
use syntax::{Expression, Operator};
use verdict::Verdict;

use crate::batch::{Batch, Entry, Origin, Run};
use crate::error::{Error, Result, message, setting};
use crate::output::tables::Column;
use crate::output::tables::values::RunValues;
use crate::record::{Field, Terms};
use crate::settings::{GameTest, Needs, ReadSettings};

/// The field that stands for the player of either side.
const PLAYER: &str = "player";

/// Conditions on boards and games. They parse from the text of `--where`, such as `year>=1990 and player~Cho`.
#[derive(Clone, Debug, Default)]
pub struct Filter {
    /// All of these must hold.
    parts: Vec<Node>,
    /// The text of each.
    texts: Vec<String>,
}

#[derive(Clone, Debug)]
enum Node {
    /// One of the nodes must hold if `any`, and else all.
    Joined {
        any: bool,
        nodes: Vec<Node>,
    },
    One(Condition),
}

impl FromStr for Filter {
    type Err = Error;

    fn from_str(text: &str) -> Result<Filter> {
        Ok(Filter { parts: vec![Node::new(syntax::parse(text)?, text)?], texts: vec![text.into()] })
    }
}

impl FromIterator<Filter> for Filter {
    fn from_iter<I: IntoIterator<Item = Filter>>(filters: I) -> Filter {
        let (parts, texts): (Vec<_>, Vec<_>) = filters.into_iter().map(|filter| (filter.parts, filter.texts)).unzip();
        Filter { parts: parts.concat(), texts: texts.concat() }
    }
}

impl Node {
    fn new(expression: Expression, text: &str) -> Result<Node> {
        let any = matches!(expression, Expression::Any(_));
        let written = match expression {
            Expression::One(written) => written,
            Expression::All(parts) | Expression::Any(parts) => {
                let mut nodes = parts.into_iter().map(|part| Node::new(part, text)).collect::<Result<Vec<_>>>()?;
                return Ok(if nodes.len() == 1 { nodes.remove(0) } else { Node::Joined { any, nodes } });
            }
        };
        let on = |column| {
            Condition::new(column, &written)
                .map(Node::One)
                .map_err(|expected| syntax::refuse(text, written.value_at, &expected))
        };
        if written.field.eq_ignore_ascii_case(PLAYER) {
            let nodes = vec![on(Column::Meta(Field::BlackPlayer))?, on(Column::Meta(Field::WhitePlayer))?];
            return Ok(Node::Joined { any: written.operator != Operator::Unequal, nodes });
        }
        let fields = || format!("one of the fields {}", Column::all_names(&[PLAYER]));
        on(Column::named(written.field).ok_or_else(|| syntax::refuse(text, written.field_at, &fields()))?)
    }

    fn has(&self, is_sought: &impl Fn(&Condition) -> bool) -> bool {
        match self {
            Node::Joined { nodes, .. } => nodes.iter().any(|node| node.has(is_sought)),
            Node::One(condition) => is_sought(condition),
        }
    }

    fn needs(&self) -> Needs {
        match self {
            Node::Joined { nodes, .. } => nodes.iter().map(Node::needs).fold(Needs::default(), Needs::and),
            Node::One(condition) => Column::needs(&[condition.column]),
        }
    }

    fn test(&self, values: &RunValues) -> Verdict {
        match self {
            Node::Joined { any, nodes } => test_all(*any, nodes, values),
            Node::One(condition) => condition.test(values),
        }
    }

    /// Whether it can hold for some position of this game.
    fn may_hold(&self, game: &Origin) -> bool {
        match self {
            Node::Joined { any: true, nodes } => nodes.iter().any(|node| node.may_hold(game)),
            Node::Joined { any: false, nodes } => nodes.iter().all(|node| node.may_hold(game)),
            Node::One(condition) => !is_known_early(condition) || condition.holds_for(game),
        }
    }
}

/// Whether a reader can test this before it has replayed a game, or knows the games before it.
fn is_known_early(condition: &Condition) -> bool {
    condition.column.is_of_game() && !matches!(condition.column, Column::Game | Column::DuplicateOf)
}

fn test_all(any: bool, nodes: &[Node], values: &RunValues) -> Verdict {
    nodes.iter().fold(Verdict::All(!any), |verdict, node| verdict.join(any, || node.test(values)))
}

impl GameTest for Filter {
    fn may_want(&self, game: &Origin) -> bool {
        self.parts.iter().all(|node| node.may_hold(game))
    }
}

impl Filter {
    fn has(&self, is_sought: impl Fn(&Condition) -> bool) -> bool {
        self.parts.iter().any(|node| node.has(&is_sought))
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.parts.is_empty()
    }

    /// The conditions as they were written. A comma joins them without changing their meaning.
    pub(crate) fn text(&self) -> String {
        self.texts.join(",")
    }

    pub(crate) fn needs(&self) -> Needs {
        let needs = self.parts.iter().map(Node::needs).fold(Needs::default(), Needs::and);
        // A game that is kept for its komi or rules has no doubt about them that the user has not asked for.
        Needs { terms: Terms::None, ..needs }
    }

    /// Makes readers give what the conditions need, and pass the games that cannot meet them.
    pub(crate) fn adapt(&self, settings: ReadSettings) -> ReadSettings {
        if self.is_empty() {
            return settings;
        }
        let game_test = self.has(is_known_early).then(|| Arc::new(self.clone()) as _);
        ReadSettings { needs: settings.needs.and(self.needs()), game_test, ..settings }
    }

    pub(crate) fn needs_position(&self) -> bool {
        self.has(|condition| condition.column.needs_position())
    }

    pub(crate) fn uses_cases(&self) -> bool {
        self.has(|condition| matches!(condition.column, Column::Case | Column::InputCase))
    }

    /// Whether some condition can hold for one position of a game and fail for another.
    pub(crate) fn tells_positions_apart(&self) -> bool {
        self.has(|condition| !condition.column.is_of_game())
    }

    /// Returns which boards of `run` meet the conditions. It fails if those name a side that the boards do not have.
    pub(crate) fn test(&self, run: Run) -> Result<Verdict> {
        let sides = run.origin.sides;
        if self.has(|condition| condition.named_sides.is_some_and(|named| named != sides)) {
            let cause = format!("holds {} stones; use those names in ", sides.names().join(" and "));
            return Err(Error::usage(message![cause, setting("where")]).in_file(&run.origin.file));
        }
        Ok(test_all(false, &self.parts, &RunValues::new(run)))
    }
}

/// Whether a run has met games, and boards that are from none.
#[derive(Default)]
pub(crate) struct Kinds {
    has_games: bool,
    /// The first file of such boards.
    pub bare_boards: Option<Arc<str>>,
}

impl Kinds {
    pub fn of(batch: &Batch) -> Kinds {
        let is_game = |entry: &Entry| {
            matches!(entry, Entry::Unwanted { .. } | Entry::Boards { origin: Origin { game: Some(_), .. }, .. })
        };
        let bare_boards = batch.runs().find(|run| run.origin.game.is_none()).map(|run| run.origin.file.clone());
        Kinds { has_games: batch.entries.iter().any(is_game), bare_boards }
    }

    pub fn add(&mut self, later: Kinds) {
        (self.has_games, self.bare_boards) =
            (self.has_games || later.has_games, self.bare_boards.take().or(later.bare_boards));
    }

    /// Fails if the conditions need games and no input had any. Returns a warning if only some had none.
    ///
    /// Of a split that has none, the others may.
    pub fn check(&self, filter: &Filter, is_split: bool) -> Result<Option<Error>> {
        let lacking = self.bare_boards.as_ref().filter(|_| filter.has(Condition::needs_game)).map(|file| {
            Error::usage("its boards are from no game, so none of them meets a condition on a game or move")
                .in_file(file)
        });
        if self.has_games || is_split { Ok(lacking) } else { lacking.map_or(Ok(None), Err) }
    }
}
