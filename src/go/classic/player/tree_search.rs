//! Monte-Carlo tree search over the candidates, with PUCT selection and RAVE. The pattern library gives the priors, and
//! playouts evaluate the leaves.

use std::time::Instant;

use crate::board::Color;
use crate::go::classic::analyst::Analyst;
use crate::go::classic::library::Library;
use crate::go::classic::playout::Playout;
use crate::go::maths::exp;
use crate::go::rules::{Game, PASS, Point, sign};
use crate::random::Random;

/// The number of children of a node below the root.
const MAX_CHILDREN: usize = 12;
/// A leaf is expanded after this many visits.
const VISITS_TO_EXPAND: f32 = 6.0;
/// The weight of a move's prior against its results.
const PUCT_EXPLORATION: f32 = 1.2;
/// A search with fewer simulations than this has noisier results, so its exploration constant grows in proportion.
const AMPLE_SIMULATIONS: f32 = 800.0;
/// Logits are multiplied by this before the softmax, which flattens the priors so that the second best gets visits.
const PRIOR_SHARPNESS: f32 = 0.8;
/// First-play urgency: a move that has not been tried is assumed to be this much worse than its parent's mean.
const FPU_REDUCTION: f32 = 0.05;
/// That assumption counts as this many visits.
const FPU_VISITS: f32 = 2.0;
/// The visits at which a move's own results weigh about as much as its RAVE results.
const RAVE_EQUIVALENCE: f32 = 300.0;
/// A move's RAVE results start from its parent's mean, which counts as this many visits.
const RAVE_PRIOR_VISITS: f32 = 8.0;
/// The search stops once the best move leads by more visits than this share of the remaining simulations.
const EARLY_STOP_SHARE: f32 = 0.6;
/// Dynamic komi differs from the mean area of playouts by this many score scales at most.
const MAX_KOMI_OFFSET: f32 = 0.5;

#[derive(Clone)]
struct Node {
    point: Point,
    prior: f32,
    visits: f32,
    /// The sum of the results, each from -1 to 1, for the side that plays `point`.
    results: f32,
    /// The RAVE statistics, over all simulations in which that side was the first to play `point`, at any later move.
    rave_visits: f32,
    rave_results: f32,
    children: std::ops::Range<usize>,
}

impl Node {
    fn new(point: Point, prior: f32) -> Node {
        Node { point, prior, visits: 0.0, results: 0.0, rave_visits: 0.0, rave_results: 0.0, children: 0..0 }
    }
}

pub struct TreeSearch<'a> {
    analyst: &'a mut Analyst,
    library: &'a Library,
    nodes: Vec<Node>,
    start: Playout,
    /// The difference in area that counts as an even result.
    dynamic_komi: f32,
    /// The margin at which a result is worth one half.
    score_scale: f32,
    exploration: f32,
}

/// Makes a node for each move, with the softmax of the moves' logits as priors.
fn with_priors(moves: &[(Point, f32)]) -> impl Iterator<Item = Node> {
    let strength = |logit: f32| exp(PRIOR_SHARPNESS * (logit - moves[0].1));
    let total: f32 = moves.iter().map(|&(_, logit)| strength(logit)).sum();
    moves.iter().map(move |&(point, logit)| Node::new(point, strength(logit) / total))
}

impl<'a> TreeSearch<'a> {
    /// `candidates` come with their logits, best first. `mean_area` is the mean result of playouts from this position.
    pub fn new(
        analyst: &'a mut Analyst,
        library: &'a Library,
        game: &Game,
        candidates: &[(Point, f32)],
        mean_area: f32,
    ) -> TreeSearch<'a> {
        let mut nodes = vec![Node { children: 1..1 + candidates.len(), ..Node::new(PASS, 0.0) }];
        nodes.extend(with_priors(candidates));
        let score_scale = (game.position.empty_count() as f32).sqrt() + 1.0;
        // With the true komi, every simulation of a lopsided game would be a win, or every one a loss.
        let dynamic_komi = mean_area
            + (game.area_to_tie() - mean_area).clamp(-MAX_KOMI_OFFSET * score_scale, MAX_KOMI_OFFSET * score_scale);
        TreeSearch {
            analyst,
            library,
            nodes,
            start: Playout::new(&game.position, game.to_move, game.recent()),
            dynamic_komi,
            score_scale,
            exploration: PUCT_EXPLORATION,
        }
    }

    /// Runs the search, and returns each candidate's share of the visits.
    pub fn run(mut self, simulations: usize, deadline: Option<Instant>, random: &mut Random) -> Vec<f32> {
        self.exploration *= (AMPLE_SIMULATIONS / simulations as f32).max(1.0);
        let mut playout = self.start.clone();
        let candidates = self.nodes[0].children.clone();
        for done in 0..simulations {
            let mut visits: Vec<f32> = self.nodes[candidates.clone()].iter().map(|node| node.visits).collect();
            visits.sort_by(|a, b| b.total_cmp(a));
            let is_decided = visits.len() < 2 || visits[0] - visits[1] > EARLY_STOP_SHARE * (simulations - done) as f32;
            if is_decided || deadline.is_some_and(|deadline| Instant::now() >= deadline) {
                break;
            }
            self.simulate(&mut playout, random);
        }
        self.nodes[candidates].iter().map(|node| (node.visits + node.prior) / (self.nodes[0].visits + 1.0)).collect()
    }

    fn simulate(&mut self, playout: &mut Playout, random: &mut Random) {
        playout.clone_from(&self.start);
        // For each point, who played there first and at which move.
        let mut first_play: Vec<Option<(Color, u16)>> = vec![None; playout.position.grid.len()];
        let (mut path, mut moves) = (vec![0], 0);
        let mut record_move = |point: Point, color: Color| {
            if point != PASS {
                first_play[point].get_or_insert((color, moves));
            }
            moves += 1;
        };
        loop {
            let node = path[path.len() - 1];
            if self.nodes[node].children.is_empty() && self.nodes[node].visits == VISITS_TO_EXPAND {
                self.expand(node, playout);
            }
            let Some(child) = self.select(node) else { break };
            path.push(child);
            record_move(self.nodes[child].point, playout.to_move);
            playout.play(self.nodes[child].point);
        }
        playout.finish(&self.analyst.params.rollout_policy, random, record_move);
        let margin =
            playout.position.grid.points().map(|point| playout.owner(point)).sum::<i32>() as f32 - self.dynamic_komi;
        let for_black = margin / (margin.abs() + self.score_scale);
        let mut color = self.start.to_move;
        for (ply, node) in path.into_iter().enumerate() {
            let result = sign(color) * for_black;
            self.nodes[node].visits += 1.0;
            self.nodes[node].results -= result;
            let children = self.nodes[node].children.clone();
            for child in self.nodes[children].iter_mut().filter(|child| child.point != PASS) {
                if first_play[child.point].is_some_and(|(side, at)| side == color && usize::from(at) >= ply) {
                    child.rave_visits += 1.0;
                    child.rave_results += result;
                }
            }
            color = color.opposite();
        }
    }

    fn expand(&mut self, node: usize, playout: &Playout) {
        let (position, color, first_child) = (&playout.position, playout.to_move, self.nodes.len());
        let mut replies = self.library.rank(position, color, playout.recent, &mut self.analyst.solver);
        replies.retain(|&(point, _)| !position.is_eye(point, color));
        self.nodes.extend(with_priors(&replies[..MAX_CHILDREN.min(replies.len())]));
        self.nodes[node].children = first_child..self.nodes.len();
    }

    fn select(&self, parent: usize) -> Option<usize> {
        let parent = &self.nodes[parent];
        let parent_mean = -parent.results / (parent.visits + 1.0);
        let score = |child: usize| {
            let child = &self.nodes[child];
            let mean = (child.results + FPU_VISITS * (parent_mean - FPU_REDUCTION)) / (child.visits + FPU_VISITS);
            let rave_mean =
                (child.rave_results + RAVE_PRIOR_VISITS * parent_mean) / (child.rave_visits + RAVE_PRIOR_VISITS);
            let rave_weight = child.rave_visits
                / (child.rave_visits
                    + child.visits
                    + child.rave_visits * child.visits / RAVE_EQUIVALENCE
                    + RAVE_PRIOR_VISITS);
            mean + rave_weight * (rave_mean - mean)
                + self.exploration * child.prior * (parent.visits + 1.0).sqrt() / (child.visits + 1.0)
        };
        parent
            .children
            .clone()
            .map(|child| (score(child), child))
            .max_by(|a, b| a.0.total_cmp(&b.0))
            .map(|(_, child)| child)
    }
}
