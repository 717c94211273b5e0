//! The turning points by a precise engine: the losses that stand when they are searched longer, grouped by their advice.

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;

use super::course::{Moment, after_move, drop_in_lead};
use super::mistakes::{LESSON_SPAN, Scope, TurningPoint};
use crate::board::Color;
use crate::error::Result;
use crate::go::engine::{Engine, Purpose};
use crate::go::rules::{Game, Point};

/// At least this many of the largest losses get a second, longer search.
const MIN_RECHECKED: usize = 30;
/// A smaller loss is within the engine's error.
const LEAST_POINTS: f32 = 0.2;
/// The longest searches are made for up to this many moves for each lesson that is wanted.
const CONFIRMED_PER_LESSON: usize = 4;
/// A search that overrules the policy is often deluded. So advice needs this probability, or so many times the played move's.
const NATURAL_PRIOR: f32 = 0.2;
const NATURAL_PRIOR_RATIO: f32 = 3.0;
const LEAST_PRIOR: f32 = 0.003;
/// The moves after a mistake in which the game may show that the engine has overlooked something.
const HINDSIGHT_MOVES: usize = 4;
/// Searched by itself, the advised move must save this share of the loss, or so many points.
const LEAST_SAVED_SHARE: f32 = 0.75;
const CLEARLY_SAVED_POINTS: f32 = 6.0;

/// A move that loses enough, and the engine's move in its place.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Suspect {
    number: usize,
    loss: f32,
    advice: Point,
}

fn suspect(course: &[Moment], number: usize) -> Option<Suspect> {
    let (before, (color, played)) = (&course[number - 1], course[number].played?);
    let (loss, advice) = (drop_in_lead(color, [before.standing, course[number].after_move()]), *before.line.first()?);
    // The advice for a move out of turn would be the other side's.
    (loss >= LEAST_POINTS && advice != played && color == before.to_move).then_some(Suspect { number, loss, advice })
}

/// The points that the player of move `number` soon gains, but not by a mistake of the opponent.
fn unforeseen_gain(course: &[Moment], number: usize, color: Color) -> f32 {
    let gain = |[before, after]: &[Moment; 2]| {
        let ((mover, played), gain) = (after.played?, -drop_in_lead(color, [before.standing, after.after_move()]));
        Some(match before.line.first() {
            Some(&best) if best == played => gain,
            _ if mover == color => gain.max(0.0),
            _ => gain.min(0.0),
        })
    };
    course[number..].array_windows().take(HINDSIGHT_MOVES).filter_map(gain).sum()
}

/// Whether the policy and the further course of the game bear the search out.
fn is_credible(course: &[Moment], Suspect { number, loss, advice }: Suspect) -> bool {
    course[number].played.is_some_and(|(color, played)| {
        let [advised, played] = [advice, played].map(|point| course[number - 1].prior(point));
        advised > NATURAL_PRIOR.min(NATURAL_PRIOR_RATIO * played.max(LEAST_PRIOR))
            && unforeseen_gain(course, number, color) < loss
    })
}

/// Groups suspects, which are in the order of play. Each group starts with its largest loss.
fn grouped(suspects: impl Iterator<Item = Suspect>) -> Vec<Vec<Suspect>> {
    let mut groups: Vec<Vec<Suspect>> = Vec::new();
    for next in suspects {
        let leads_to = |last: &Suspect| last.advice == next.advice && next.number - last.number <= LESSON_SPAN;
        match groups.iter_mut().rfind(|group| group.last().is_some_and(leads_to)) {
            Some(group) => group.push(next),
            None => groups.push(vec![next]),
        }
    }
    groups.iter_mut().for_each(|group| group.sort_by(|a, b| b.loss.total_cmp(&a.loss)));
    groups
}

/// The course of a game, while its positions are judged again.
struct Inquiry<'a> {
    course: &'a mut [Moment],
    scope: Scope,
    engine: &'a dyn Engine,
    game_after: &'a (dyn Fn(usize) -> Game + Sync),
}

impl Inquiry<'_> {
    fn suspects(&self) -> impl Iterator<Item = Suspect> {
        let own = (1..self.course.len()).filter(|&number| self.scope.covers(&self.course[number]));
        own.filter_map(|number| suspect(self.course, number))
    }

    /// Judges the positions before and after these moves, but for those that are `done`.
    fn judge_around(&mut self, moves: &[usize], purpose: Purpose, done: &mut BTreeSet<usize>) -> Result<()> {
        let due: Vec<_> = moves.iter().flat_map(|&number| [number - 1, number]).filter(|&it| done.insert(it)).collect();
        let judge = |&number: &usize| {
            let [earlier, game] = [number.saturating_sub(1), number].map(self.game_after);
            Moment::judge(&mut *self.engine.fork(), purpose, &earlier, self.course[number].played, &game)
        };
        let moments = due.par_iter().with_max_len(1).map(judge).collect::<Result<Vec<_>>>()?;
        due.into_iter().zip(moments).for_each(|(number, moment)| self.course[number] = moment);
        Ok(())
    }

    /// Searches the position after the advised move as long as that after the played one, and compares them.
    fn advice_holds(&self, Suspect { number, loss, advice }: Suspect) -> Result<bool> {
        let game = (self.game_after)(number - 1);
        let advised = self.engine.fork().assess(&after_move(&game, (game.to_move, advice)), Purpose::Confirm)?;
        let saved = drop_in_lead(game.to_move, [advised.standing, self.course[number].after_move()]);
        Ok(saved > CLEARLY_SAVED_POINTS.min(LEAST_SAVED_SHARE * loss))
    }
}

/// Returns the largest lessons with a move that loses in each of two longer searches, and whose advice holds.
/// These replace the first in `course`.
pub fn sure_lessons(
    course: &mut [Moment],
    scope: Scope,
    engine: &dyn Engine,
    game_after: &(dyn Fn(usize) -> Game + Sync),
) -> Result<Vec<TurningPoint>> {
    let (mut inquiry, mut rechecked) = (Inquiry { course, scope, engine, game_after }, BTreeSet::new());
    let is_among = |done: &BTreeSet<usize>, number: usize| done.contains(&(number - 1)) && done.contains(&number);
    // A new judgment of a position also changes the loss of the move on its other side.
    for share in [1, 2] {
        let mut suspects: Vec<_> = inquiry.suspects().collect();
        suspects.sort_by(|a, b| b.loss.total_cmp(&a.loss));
        let largest = suspects.iter().take(MIN_RECHECKED.max(scope.count.saturating_mul(2)) / share);
        let moves: Vec<_> = largest.map(|suspect| suspect.number).collect();
        inquiry.judge_around(&moves, Purpose::Recheck { avoid: None }, &mut rechecked)?;
    }
    let upheld: BTreeSet<_> = inquiry.suspects().map(|it| it.number).filter(|&it| is_among(&rechecked, it)).collect();

    let (mut confirmed, mut tries) = (BTreeSet::new(), scope.count.saturating_mul(CONFIRMED_PER_LESSON));
    let mut verdicts = BTreeMap::new();
    // A lesson is shown by the largest of its losses that nothing has spoken against.
    let heads = |inquiry: &Inquiry, verdicts: &BTreeMap<usize, bool>, takes_open: bool| {
        let stands = |it: &Suspect| {
            let verdict = verdicts.get(&it.number).copied().unwrap_or(takes_open);
            verdict && upheld.contains(&it.number) && is_credible(inquiry.course, *it)
        };
        let with_head = |group: Vec<Suspect>| Some((group.iter().copied().find(stands)?, group));
        let mut lessons: Vec<_> = grouped(inquiry.suspects()).into_iter().filter_map(with_head).collect();
        lessons.sort_by(|a, b| b.0.loss.total_cmp(&a.0.loss));
        lessons.into_iter().take(scope.count)
    };
    loop {
        let open = heads(&inquiry, &verdicts, true).map(|it| it.0).filter(|it| !verdicts.contains_key(&it.number));
        let (searched, unsearched): (Vec<_>, Vec<_>) = open.partition(|it| is_among(&confirmed, it.number));
        let moves: Vec<_> = unsearched.iter().map(|it| it.number).take(tries).collect();
        if !moves.is_empty() {
            tries -= moves.len();
            inquiry.judge_around(&moves, Purpose::Confirm, &mut confirmed)?;
        } else if !searched.is_empty() {
            let verdict = |&suspect: &Suspect| Ok((suspect.number, inquiry.advice_holds(suspect)?));
            verdicts.extend(searched.par_iter().with_max_len(1).map(verdict).collect::<Result<Vec<_>>>()?);
        } else {
            break;
        }
    }

    let lesson = |(Suspect { number, .. }, group): (Suspect, Vec<Suspect>)| {
        let (before, game) = (&inquiry.course[number - 1], game_after(number - 1));
        let moves = group.iter().map(|suspect| suspect.number).collect::<BTreeSet<_>>().into_iter().collect();
        let (change, line) = ([before.standing, inquiry.course[number].after_move()], before.line.clone());
        TurningPoint { number, moves, change, suggestion: game.grid().sequence(line.iter().copied()), game, line }
    };
    Ok(heads(&inquiry, &verdicts, false).map(lesson).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_same_advice_is_one_lesson_while_no_gap_exceeds_ten_moves() {
        let suspects = [(3, 2.0, 1), (8, 9.0, 2), (13, 4.0, 1), (23, 3.0, 1), (34, 5.0, 1)];
        let suspects = suspects.map(|(number, loss, at)| Suspect { number, loss, advice: Point::from_index(at) });
        let numbers = |group: Vec<Suspect>| Vec::from_iter(group.iter().map(|suspect| suspect.number));
        assert!(grouped(suspects.into_iter()).into_iter().map(numbers).eq([vec![13, 23, 3], vec![8], vec![34]]));
    }
}
