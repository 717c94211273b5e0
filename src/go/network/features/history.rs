//! What the moves of a game mean for the inputs, by the conventions of KataGo's GTP engine.
//!
//! There, a move out of turn starts a new history from the position before it. Earlier passes and kos are forgotten,
//! and only a board without white stones can still be a handicap.

use crate::board::Color;
use crate::go::rules::{Game, PASS, Point, Position, sign};
use crate::record::{KoRule, Rules, Scoring};

/// The most moves that a network is shown.
const RECENT_MOVES: usize = 5;
/// Under the simple ko rule, a position that occurs this often without a pass ends the game.
const REPETITIONS_FOR_NO_RESULT: usize = 3;

/// The part of a game in which the sides have taken turns.
pub struct History<'a> {
    game: &'a Game,
    moves: &'a [(Color, Point)],
    /// The situations that count as repetitions, the present one last.
    situations: Vec<u64>,
    /// The situations in which a side has passed.
    passed_in: Vec<u64>,
    /// The passes in a row.
    passes: usize,
    /// The last moves that belong to one stretch of play. Of those up to the end of a game, only the last does.
    valid_moves: usize,
    has_ended: bool,
    button_holder: Option<Color>,
}

impl<'a> History<'a> {
    pub fn of(game: &'a Game) -> History<'a> {
        let mover = game.to_move;
        let in_turn = game.moves.iter().rev().zip([mover.opposite(), mover].into_iter().cycle());
        let forgotten = game.moves.len() - in_turn.take_while(|((color, _), expected)| color == expected).count();
        let moves = &game.moves[forgotten..];
        let (situations, passed_in) = (Vec::with_capacity(moves.len() + 1), Vec::new());
        let mut history = History {
            game,
            moves,
            situations,
            passed_in,
            passes: 0,
            valid_moves: 0,
            has_ended: false,
            button_holder: None,
        };
        for (index, (hash, color)) in
            game.situations().skip(forgotten).chain([(game.position.hash(), mover)]).enumerate()
        {
            // A long cycle only limits the moves that are shown, so it matters only near the end.
            history.arrive(situation(hash, color, game.rules), index + RECENT_MOVES >= moves.len());
            if let Some(&(color, point)) = moves.get(index) {
                history.play(color, point);
            }
        }
        history
    }

    fn arrive(&mut self, situation: u64, looks_for_cycle: bool) {
        self.situations.push(situation);
        if looks_for_cycle && self.game.rules.ko == KoRule::Simple {
            let occurrences = self.situations.iter().filter(|&&other| other == situation).count();
            self.has_ended |= occurrences >= REPETITIONS_FOR_NO_RESULT;
        }
    }

    fn play(&mut self, color: Color, point: Point) {
        self.valid_moves = 1 + if self.has_ended { 1 } else { self.valid_moves };
        if point != PASS {
            (self.passes, self.has_ended) = (0, false);
        } else if self.button_is_available() {
            (self.button_holder, self.has_ended) = (Some(color), false);
            self.situations.clear();
        } else {
            self.has_ended = self.pass_ends_play();
            self.passes += 1;
            self.passed_in.extend(self.situations.last());
            if self.game.rules.ko == KoRule::Simple {
                self.situations.clear();
            }
        }
    }

    /// Under the simple ko rule, play also ends when a side passes twice in one situation.
    fn pass_would_repeat(&self) -> bool {
        self.game.rules.ko == KoRule::Simple && self.situations.last().is_some_and(|now| self.passed_in.contains(now))
    }

    pub fn pass_ends_play(&self) -> bool {
        self.passes > 0 || self.pass_would_repeat()
    }

    /// Whether a pass would end play only because it follows exactly one other.
    pub fn pass_is_second_in_a_row(&self) -> bool {
        self.passes == 1 && !self.pass_would_repeat()
    }

    pub fn button_is_available(&self) -> bool {
        self.game.rules.button && self.button_holder.is_none()
    }

    /// The last moves that the network may see, up to `most`.
    pub fn shown_moves(&self, most: usize) -> &'a [(Color, Point)] {
        let count = self.valid_moves.min(if self.has_ended { 1 } else { RECENT_MOVES }).min(most);
        &self.moves[self.moves.len() - count..]
    }

    /// The point of a ko in the position of `moves_ago`, whichever side took it.
    pub fn ko(&self, moves_ago: usize) -> Option<Point> {
        let position = self.game.earlier_position(moves_ago);
        position.ko_ban(Color::Black).or(position.ko_ban(Color::White)).filter(|_| moves_ago < self.moves.len())
    }

    /// What White adds to the area: the komi, handicap points, the button, and under territory scoring the
    /// difference in stones played.
    pub fn white_bonus(&self) -> f32 {
        let Game { komi, rules, surplus, .. } = *self.game;
        let stones = if rules.scoring == Scoring::Territory { surplus as f32 } else { 0.0 };
        let button = self.button_holder.map_or(0.0, |holder| 0.5 * sign(holder));
        komi + stones + rules.handicap_bonus.points(self.handicap()) as f32 - button
    }

    fn handicap(&self) -> usize {
        let forgotten = &self.game.moves[..self.game.moves.len() - self.moves.len()];
        if forgotten.is_empty() || self.game.stated_handicap.is_some() {
            return self.game.handicap_across_passes();
        }
        let mut start = Position::clone(&self.game.start);
        forgotten.iter().for_each(|&(color, point)| start.play(point, color));
        let (set_up, stones) = (start.to_board().counts(), self.moves.iter().filter(|(_, point)| *point != PASS));
        let black = usize::from(set_up.black) + stones.take_while(|(color, _)| *color == Color::Black).count();
        if black > 1 && set_up.white == 0 { black } else { 0 }
    }

    /// The points that ko or superko forbid to the mover, among those that `is_playable` otherwise.
    pub fn banned(&self, is_playable: impl Fn(Point) -> bool) -> Vec<Point> {
        let Game { position, start, to_move, rules, moves, .. } = self.game;
        let mut banned = Vec::from_iter(self.ko(0));
        if rules.ko != KoRule::Simple {
            let mut was_played = vec![false; position.grid.len()];
            moves.iter().filter_map(|(_, point)| point.placed()).for_each(|point| was_played[point] = true);
            // A stone that stays, on a point that never had one, makes a new position.
            let may_repeat =
                |point| was_played[point] || !start.is_empty(point) || !position.can_breathe(point, *to_move);
            let after = |point| situation(position.hash_after(point, *to_move), to_move.opposite(), *rules);
            let repeats =
                |&point: &Point| is_playable(point) && may_repeat(point) && self.situations.contains(&after(point));
            banned.extend(position.grid.points().filter(repeats));
        }
        banned
    }
}

/// A hash of all that the ko rule compares.
fn situation(stones: u64, mover: Color, rules: Rules) -> u64 {
    if rules.ko != KoRule::Positional && mover == Color::White { !stones } else { stones }
}
