//! The commands that ask about the position and change nothing.

use super::arguments::{exactly, vertex};
use super::protocol::Reply;
use super::session::Session;
use crate::go::engine::{FinalCount, Purpose};
use crate::go::life::attack_or_defend;
use crate::go::rules::{Point, result_text};
use crate::go::solver::{Fight, FightResult, Goal, Limits, Reading};
use crate::output::plots::diagram;

impl Session<'_> {
    fn count(&mut self) -> Result<FinalCount, String> {
        self.engine.count(&self.game).map_err(|error| error.to_string())
    }

    fn string(&self, words: &[String]) -> Result<Point, String> {
        let point = vertex(self.game.grid(), exactly::<1>(words)?[0])?;
        point
            .placed()
            .filter(|&point| !self.game.position.is_empty(point))
            .ok_or_else(|| "vertex must not be empty".into())
    }

    pub(super) fn fight(&mut self, words: &[String], attacks: bool) -> Reply {
        let target = self.string(words)?;
        let position = &self.game.position;
        let fight = Fight::new(position, target, Goal::Capture).ok_or("vertex must not be empty")?;
        let mover = if attacks { fight.attacker() } else { fight.defender };
        let Reading { result, point, .. } = self.solver.answer(position, fight, mover, Limits::CAPTURE);
        Ok(self.code_and_move(result, point))
    }

    pub(super) fn life_and_death(&mut self, words: &[String], attacks: bool) -> Reply {
        let target = self.string(words)?;
        let answer = attack_or_defend(&self.game, target, attacks, &mut self.solver, &mut *self.engine);
        answer.map(|(result, point)| self.code_and_move(result, point)).map_err(|error| error.to_string())
    }

    fn code_and_move(&self, result: FightResult, point: Point) -> String {
        if result == FightResult::Fails { "0".into() } else { format!("{} {}", result as u8, self.game.name(point)) }
    }

    pub(super) fn string_status(&mut self, words: &[String]) -> Reply {
        let target = self.string(words)?;
        Ok(self
            .solver
            .string_status(&self.game.position, target, Limits::complete(Limits::CAPTURE.steps))
            .name()
            .into())
    }

    pub(super) fn estimate_score(&mut self) -> Reply {
        let assessment = self.engine.assess(&self.game, Purpose::Estimate).map_err(|error| error.to_string())?;
        Ok(result_text(assessment.standing.lead))
    }

    pub(super) fn final_score(&mut self) -> Reply {
        Ok(result_text(self.count()?.lead))
    }

    /// A line for each string, or one line of empty points.
    pub(super) fn final_status_list(&mut self, words: &[String]) -> Reply {
        let [status] = exactly(words)?;
        let has_status: fn(&FinalCount, Point) -> bool = match &*status.to_ascii_lowercase() {
            "dead" => |count, point| count.dead.contains(&point),
            "seki" => |count, point| count.seki.contains(&point),
            "alive" => |count, point| !count.dead.contains(&point) && !count.seki.contains(&point),
            "black_territory" => return self.empty_points(1.0),
            "white_territory" => return self.empty_points(-1.0),
            "dame" => return self.empty_points(0.0),
            _ => return Err("invalid status".into()),
        };
        let (count, position) = (self.count()?, &self.game.position);
        let strings = position.strings().filter(|&string| has_status(&count, string));
        Ok(strings.map(|string| position.grid.names(position.stones(string))).collect::<Vec<_>>().join("\n"))
    }

    fn empty_points(&mut self, owner: f32) -> Reply {
        let (count, position) = (self.count()?, &self.game.position);
        Ok(position
            .grid
            .names(position.grid.points().filter(|&point| position.is_empty(point) && count.owners[point] == owner)))
    }

    pub(super) fn showboard(&self) -> Reply {
        Ok(diagram::stones(&self.game.board(), ""))
    }
}
