//! The inputs of a network: KataGo's 22 planes and 19 global numbers, in its input version 7.
//!
//! Games never enter the cleanup phases of KataGo's territory rules, just as in its GTP engine. So the inputs that
//! describe those phases are always zero.

mod area;
mod history;
mod ladders;
mod symmetry;

use std::ops::RangeInclusive;

pub use area::Area;
use history::History;
use ladders::LadderReader;
pub use symmetry::Symmetry;

use crate::board::{Color, Size};
use crate::error::{Error, Result};
use crate::go::rules::{Game, PASS, Point, Position, sign};
use crate::record::{KoRule, Rules, Scoring, Tax};

/// The number of input planes.
pub const PLANES: usize = 22;
/// The number of global inputs.
pub const GLOBALS: usize = 19;
const SIDES: RangeInclusive<usize> = 2..=19;
/// The komi is given in these units of points.
const KOMI_UNIT: f32 = 20.0;
/// Ladders are shown for the positions up to this many moves ago.
const OLDEST_LADDERS: usize = 2;

/// The first plane of each kind.
mod plane {
    pub const ON_BOARD: usize = 0;
    /// The mover's, then the opponent's.
    pub const STONES: usize = 1;
    /// Stones with one, two and three liberties.
    pub const LIBERTIES: usize = 3;
    pub const KO_BAN: usize = 6;
    /// The last move first.
    pub const RECENT_MOVES: usize = 9;
    /// Stones that a ladder captures: now, one move ago and two moves ago.
    pub const LADDERED: usize = 14;
    /// The mover's ataris that start a working ladder.
    pub const LADDER_STARTS: usize = 17;
    /// The mover's, then the opponent's.
    pub const AREA: usize = 18;
}

/// The places of the global inputs.
mod global {
    /// The last move first.
    pub const RECENT_PASSES: usize = 0;
    pub const KOMI: usize = 5;
    pub const SUPERKO: usize = 6;
    pub const SUPERKO_KIND: usize = 7;
    pub const SUICIDE: usize = 8;
    pub const TERRITORY_SCORING: usize = 9;
    pub const SEKI_TAX: usize = 10;
    pub const GROUP_TAX: usize = 11;
    pub const PASS_ENDS_PLAY: usize = 14;
    /// Whether there is an advantage in playouts, and then half of it.
    pub const ADVANTAGE: usize = 15;
    pub const BUTTON: usize = 17;
    pub const KOMI_PARITY: usize = 18;
}

/// What the network is told when a pass would end a game under area scoring, with dead stones counted as alive.
/// If it is not told, it sees no earlier moves either.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum FinalPass {
    /// It is told unless the rules let players agree on dead stones. This is what `kata-raw-nn` does.
    #[default]
    AsRuled,
    /// The same, but only if the mover would win by it. KataGo's search does this below the root.
    OnlyIfWinning,
    /// It is never told, so it judges as if play went on. KataGo's search does this at the root.
    Hidden,
}

/// What a network is told beside the game itself.
#[derive(Clone, Copy, Debug)]
pub struct Briefing {
    /// How a pass that would end the game is shown.
    pub final_pass: FinalPass,
    /// The most earlier moves that it sees.
    pub moves_shown: usize,
    /// How many times the mover's playouts are taken to be doubled against the opponent's, from -3 to 3.
    pub advantage: f32,
}

impl From<FinalPass> for Briefing {
    fn from(final_pass: FinalPass) -> Briefing {
        Briefing { final_pass, moves_shown: usize::MAX, advantage: 0.0 }
    }
}

/// A position as a network sees it, and what is needed to interpret the answer.
#[derive(Clone, Debug, PartialEq)]
pub struct Features {
    size: Size,
    symmetry: Symmetry,
    points: Vec<u32>,
    globals: [f32; GLOBALS],
    /// For the points of the real board.
    legal: Vec<bool>,
}

impl Features {
    /// Fails if networks cannot take boards of this size.
    pub fn check_size(size: Size) -> Result<()> {
        let fits = SIDES.contains(&size.width()) && SIDES.contains(&size.height());
        let refusal = || format!("a network takes boards of {} to {} a side, not {size}", SIDES.start(), SIDES.end());
        if fits { Ok(()) } else { Err(Error::data(refusal())) }
    }

    /// Encodes the present position of `game` for the side to move. Only the board's size can make it fail.
    pub fn encode(game: &Game, symmetry: Symmetry, briefing: impl Into<Briefing>) -> Result<Features> {
        Features::encode_with(game, symmetry, briefing.into(), false)
    }

    /// With `supposes_suicide`, areas are found as if the rules allowed suicide.
    pub(super) fn encode_with(
        game: &Game,
        symmetry: Symmetry,
        Briefing { final_pass, moves_shown, advantage }: Briefing,
        supposes_suicide: bool,
    ) -> Result<Features> {
        let (position, mover, rules) = (&game.position, game.to_move, game.rules);
        let (grid, size) = (position.grid, position.grid.size);
        Features::check_size(size)?;
        let history = History::of(game);
        let komi = -sign(mover) * history.white_bonus();
        let area_rules = Rules { suicide: rules.suicide || supposes_suicide, ..rules };
        let area = (rules.scoring == Scoring::Area).then(|| Area::of(position, area_rules));
        let hides_final_pass = history.pass_ends_play()
            && area.as_ref().is_some_and(|area| match final_pass {
                _ if rules.friendly_pass && history.pass_is_second_in_a_row() => true,
                FinalPass::AsRuled => false,
                FinalPass::OnlyIfWinning => sign(mover) * area.black_lead() as f32 + komi <= 0.0,
                FinalPass::Hidden => true,
            });
        let recent = history.shown_moves(if hides_final_pass { 0 } else { moves_shown });

        let mut globals = rule_inputs(rules, komi, size);
        globals[global::PASS_ENDS_PLAY] = f32::from(history.pass_ends_play() && !hides_final_pass);
        if advantage != 0.0 {
            [globals[global::ADVANTAGE], globals[global::ADVANTAGE + 1]] = [1.0, 0.5 * advantage];
        }
        globals[global::BUTTON] = f32::from(history.button_is_available());
        let mut planes = Planes { bits: vec![0; grid.len()], mover };
        for (age, &(_, point)) in recent.iter().rev().enumerate() {
            match point {
                PASS => globals[global::RECENT_PASSES + age] = 1.0,
                _ => planes.set(plane::RECENT_MOVES + age, point),
            }
        }
        let is_playable = |point| is_playable(position, point, mover, rules);
        history.banned(is_playable).into_iter().for_each(|point| planes.set(plane::KO_BAN, point));
        planes.add_stones(position, area.as_ref());
        planes.add_ladders(game, &history, recent.len().min(OLDEST_LADDERS));

        let (mut points, mut legal) = (vec![0; size.points()], Vec::with_capacity(size.points()));
        for (index, point) in grid.points().enumerate() {
            points[symmetry.apply(index, size)] = planes.bits[point];
            legal.push(is_playable(point) && planes.bits[point] >> plane::KO_BAN & 1 == 0);
        }
        Ok(Features { size, symmetry, points, globals, legal })
    }

    /// The size of the board.
    pub fn size(&self) -> Size {
        self.size
    }

    /// The symmetry that was applied to [`Features::points`].
    pub fn symmetry(&self) -> Symmetry {
        self.symmetry
    }

    /// A word for each point, row by row after the symmetry. Bit `n` is the point's value in plane `n`.
    pub fn points(&self) -> &[u32] {
        &self.points
    }

    /// The global inputs.
    pub fn globals(&self) -> &[f32; GLOBALS] {
        &self.globals
    }

    /// Whether the mover may play on a point of the real board, numbered `row * width + column`.
    pub fn is_legal(&self, point: usize) -> bool {
        self.legal[point]
    }

    /// The points that the mover gets, as the network is told.
    pub fn komi(&self) -> f32 {
        self.globals[global::KOMI] * KOMI_UNIT
    }

    /// Whether stones count, and not only territory.
    pub fn has_area_scoring(&self) -> bool {
        self.globals[global::TERRITORY_SCORING] == 0.0
    }

    /// Only superko with area scoring rules out a game without a result.
    pub(super) fn may_have_no_result(&self) -> bool {
        self.globals[global::SUPERKO] == 0.0 || !self.has_area_scoring()
    }
}

/// Whether a move is legal if ko is ignored. The suicide of a single stone never is.
fn is_playable(position: &Position, point: Point, color: Color, rules: Rules) -> bool {
    let joins_a_string = || position.grid.beside(point).into_iter().any(|other| position.at(other) == color);
    position.is_empty(point) && (position.can_breathe(point, color) || rules.suicide && joins_a_string())
}

/// The global inputs that follow from the rules and from the `komi` that the mover gets.
fn rule_inputs(rules: Rules, komi: f32, size: Size) -> [f32; GLOBALS] {
    let limit = size.points() as f32 + KOMI_UNIT;
    let (komi, mut globals) = (komi.clamp(-limit, limit), [0.0; GLOBALS]);
    globals[global::KOMI] = komi / KOMI_UNIT;
    [globals[global::SUPERKO], globals[global::SUPERKO_KIND]] = match rules.ko {
        KoRule::Simple => [0.0, 0.0],
        KoRule::Positional => [1.0, 0.5],
        KoRule::Situational => [1.0, -0.5],
    };
    globals[global::SUICIDE] = f32::from(rules.suicide);
    globals[global::TERRITORY_SCORING] = f32::from(rules.scoring == Scoring::Territory);
    globals[global::SEKI_TAX] = f32::from(rules.tax != Tax::None);
    globals[global::GROUP_TAX] = f32::from(rules.tax == Tax::All);
    if rules.scoring == Scoring::Area {
        // Area scores move in steps of two. This triangular wave rises through each komi that allows a draw.
        let phase = (komi - (size.points() % 2) as f32 + 0.5).rem_euclid(2.0);
        globals[global::KOMI_PARITY] = 0.5 - (phase - 1.0).abs();
    }
    globals
}

/// The planes while they are filled, with a word for each point of the grid.
struct Planes {
    bits: Vec<u32>,
    mover: Color,
}

impl Planes {
    fn set(&mut self, plane: usize, point: Point) {
        self.bits[point] |= 1 << plane;
    }

    fn add_stones(&mut self, position: &Position, area: Option<&Area>) {
        for point in position.grid.points() {
            self.set(plane::ON_BOARD, point);
            if let Some(color) = position.at(point).color() {
                self.set(plane::STONES + usize::from(color != self.mover), point);
                if let liberties @ 1..=3 = position.liberty_count(point) {
                    self.set(plane::LIBERTIES + liberties - 1, point);
                }
            }
            if let Some(owner) = area.and_then(|area| area.owner(point)) {
                self.set(plane::AREA + usize::from(owner != self.mover), point);
            }
        }
    }

    /// The position of `oldest` moves ago also stands for those before it.
    fn add_ladders(&mut self, game: &Game, history: &History, oldest: usize) {
        let mut reader = LadderReader::default();
        for age in 0..=oldest {
            let (position, ko) = (game.earlier_position(age), history.ko(age));
            let oldest_plane = plane::LADDERED + if age == oldest { OLDEST_LADDERS } else { age };
            for string in position.strings() {
                let Some(starts) = reader.capture(position, string, ko) else { continue };
                for plane in plane::LADDERED + age..=oldest_plane {
                    position.stones(string).for_each(|stone| self.set(plane, stone));
                }
                if age == 0 && position.at(string) != self.mover {
                    starts.into_iter().flatten().for_each(|start| self.set(plane::LADDER_STARTS, start));
                }
            }
        }
    }
}
