//! Reads the candidates out: a tree of the library's moves, whose leaves are played to the end by reflex.

use std::time::Instant;

use crate::board::Color;
use crate::contest::Random;
use crate::go::classic::analyst::Analyst;
use crate::go::classic::library::Library;
use crate::go::classic::maths::exp;
use crate::go::classic::playout::Playout;
use crate::go::rules::{Game, PASS, Point, sign};

/// The replies that are tried in each position, and the visits after which a position gets them.
const REPLIES: usize = 12;
const VISITS_TO_EXPAND: f32 = 6.0;
/// How much a move's prior counts against its results.
const CURIOSITY: f32 = 1.2;
/// With fewer lines than this the results are noisier, and the prior counts for more.
const AMPLE_LINES: f32 = 800.0;
/// The visits at which a move's own results count as much as those of playing its point later.
const LATER_EQUALS: f32 = 300.0;

#[derive(Clone)]
struct Node {
    point: Point,
    prior: f32,
    /// Results are from -1 to 1, for the side that plays `point`.
    visits: f32,
    results: f32,
    /// The same for all lines in which that side got the point first, sooner or later.
    later_visits: f32,
    later_results: f32,
    children: std::ops::Range<usize>,
}

impl Node {
    fn new(point: Point, prior: f32) -> Node {
        Node { point, prior, visits: 0.0, results: 0.0, later_visits: 0.0, later_results: 0.0, children: 0..0 }
    }
}

pub struct Lookahead<'a> {
    analyst: &'a mut Analyst,
    library: &'a Library,
    nodes: Vec<Node>,
    start: Playout,
    /// The difference in area that counts as an even result, and how far from it a result is half won.
    par: f32,
    spread: f32,
    curiosity: f32,
}

/// Nodes for moves with these log odds, flattened a little so that the second best get their turn.
fn with_priors(moves: &[(Point, f32)]) -> impl Iterator<Item = Node> {
    let strength = |odds: f32| exp(0.8 * (odds - moves[0].1));
    let total: f32 = moves.iter().map(|&(_, odds)| strength(odds)).sum();
    moves.iter().map(move |&(point, odds)| Node::new(point, strength(odds) / total))
}

impl<'a> Lookahead<'a> {
    /// `candidates` come with their log odds, best first. `usual_area` is the mean result of continuations.
    pub fn new(
        analyst: &'a mut Analyst,
        library: &'a Library,
        game: &Game,
        candidates: &[(Point, f32)],
        usual_area: f32,
    ) -> Lookahead<'a> {
        let mut nodes = vec![Node { children: 1..1 + candidates.len(), ..Node::new(PASS, 0.0) }];
        nodes.extend(with_priors(candidates));
        let spread = (game.position.empty_count() as f32).sqrt() + 1.0;
        // Aiming at the komi alone would make every line a win, or every line a loss, in a lopsided game.
        let par = usual_area + (game.area_to_tie() - usual_area).clamp(-0.5 * spread, 0.5 * spread);
        Lookahead {
            analyst,
            library,
            nodes,
            start: Playout::new(&game.position, game.to_move, game.recent()),
            par,
            spread,
            curiosity: CURIOSITY,
        }
    }

    /// The share of the lines that went to each candidate.
    pub fn run(mut self, lines: usize, deadline: Option<Instant>, random: &mut Random) -> Vec<f32> {
        self.curiosity *= (AMPLE_LINES / lines as f32).max(1.0);
        let mut playout = self.start.clone();
        let candidates = self.nodes[0].children.clone();
        for done in 0..lines {
            let mut visits: Vec<f32> = self.nodes[candidates.clone()].iter().map(|node| node.visits).collect();
            visits.sort_by(|a, b| b.total_cmp(a));
            let is_decided = visits.len() < 2 || visits[0] - visits[1] > 0.6 * (lines - done) as f32;
            if is_decided || deadline.is_some_and(|deadline| Instant::now() >= deadline) {
                break;
            }
            self.read_line(&mut playout, random);
        }
        self.nodes[candidates].iter().map(|node| (node.visits + node.prior) / (self.nodes[0].visits + 1.0)).collect()
    }

    fn read_line(&mut self, playout: &mut Playout, random: &mut Random) {
        playout.clone_from(&self.start);
        // For each point, who played there first and at which move.
        let mut first: Vec<Option<(Color, u16)>> = vec![None; playout.position.grid.len()];
        let (mut path, mut moves) = (vec![0], 0);
        let mut note = |point: Point, color: Color| {
            if point != PASS {
                first[point].get_or_insert((color, moves));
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
            note(self.nodes[child].point, playout.to_move);
            playout.play(self.nodes[child].point);
        }
        playout.finish(&self.analyst.params.reflexes, random, note);
        let margin = playout.position.grid.points().map(|point| playout.owner(point)).sum::<i32>() as f32 - self.par;
        let for_black = margin / (margin.abs() + self.spread);
        let mut color = self.start.to_move;
        for (ply, node) in path.into_iter().enumerate() {
            let result = sign(color) * for_black;
            self.nodes[node].visits += 1.0;
            self.nodes[node].results -= result;
            let children = self.nodes[node].children.clone();
            for child in self.nodes[children].iter_mut().filter(|child| child.point != PASS) {
                if first[child.point].is_some_and(|(side, at)| side == color && usize::from(at) >= ply) {
                    child.later_visits += 1.0;
                    child.later_results += result;
                }
            }
            color = color.opposite();
        }
    }

    fn expand(&mut self, node: usize, playout: &Playout) {
        let (position, color, first) = (&playout.position, playout.to_move, self.nodes.len());
        let mut replies = self.library.rank(position, color, playout.recent, &mut self.analyst.reader);
        replies.retain(|&(point, _)| !position.is_eye(point, color));
        self.nodes.extend(with_priors(&replies[..REPLIES.min(replies.len())]));
        self.nodes[node].children = first..self.nodes.len();
    }

    fn select(&self, parent: usize) -> Option<usize> {
        let parent = &self.nodes[parent];
        let usual = -parent.results / (parent.visits + 1.0);
        let promise = |child: usize| {
            let child = &self.nodes[child];
            // A move that has not been tried is taken to be a little worse than usual.
            let own = (child.results + 2.0 * (usual - 0.05)) / (child.visits + 2.0);
            let later = (child.later_results + 8.0 * usual) / (child.later_visits + 8.0);
            let trust_later = child.later_visits
                / (child.later_visits + child.visits + child.later_visits * child.visits / LATER_EQUALS + 8.0);
            own + trust_later * (later - own)
                + self.curiosity * child.prior * (parent.visits + 1.0).sqrt() / (child.visits + 1.0)
        };
        parent
            .children
            .clone()
            .map(|child| (promise(child), child))
            .max_by(|a, b| a.0.total_cmp(&b.0))
            .map(|(_, child)| child)
    }
}
