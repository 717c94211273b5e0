//! Games as GTP commands: a generator of eventful ones, and their effect on a [`Game`].

use crate::board::{Color, Size};
use crate::go::network::{Features, FinalPass, Symmetry};
use crate::go::rules::{Game, PASS, Point, color_name, color_named};
use crate::random::Random;
use crate::record::Rules;

pub const RULE_SETS: [&str; 9] = [
    "japanese",
    "chinese",
    "aga",
    "new-zealand",
    "tromp-taylor",
    "chinese-ogs",
    "aga-button",
    "stone-scoring",
    "koPOSITIONALscoreTERRITORYtaxNONEsui1",
];

/// A game, and the commands that led to it.
pub struct Session {
    pub game: Game,
    pub commands: Vec<String>,
}

impl Session {
    pub fn new() -> Session {
        Session { game: Game::new(Size::STANDARD, 7.5), commands: Vec::new() }
    }

    /// Runs commands, which are separated by semicolons.
    pub fn of(commands: &str) -> Session {
        let mut session = Session::new();
        commands.split(';').for_each(|command| session.run(command.trim().into()));
        session
    }

    pub fn run(&mut self, command: String) {
        let (game, words) = (&mut self.game, command.split(' ').collect::<Vec<_>>());
        let grid = game.grid();
        let point = |name: &&str| grid.parse(name).unwrap();
        match &words[..] {
            ["rectangular_boardsize", width, height] => {
                *game = Game::new(Size::new(width.parse().unwrap(), height.parse().unwrap()).unwrap(), game.komi)
            }
            ["clear_board"] => *game = Game::new(grid.size, game.komi),
            ["kata-set-rules", rules] => game.rules = Rules::parse(rules).unwrap(),
            ["komi", komi] => game.komi = komi.parse().unwrap(),
            ["set_free_handicap", stones @ ..] => *game = game.with_handicap(&Vec::from_iter(stones.iter().map(point))),
            ["set_position", stones @ ..] => game.set_up(|board| {
                for stone in stones.chunks(2) {
                    let (column, row) = grid.place(point(&stone[1]));
                    board.set(column, row, color_named(stone[0]));
                }
            }),
            ["play", color, vertex] => game.force(point(vertex), color_named(color).unwrap()),
            ["kata-raw-nn", ..] => {}
            _ => panic!("unknown command: {command}"),
        }
        self.commands.push(command);
    }

    pub fn features(&self, symmetry: usize) -> Features {
        Features::encode(&self.game, Symmetry::ALL[symmetry], FinalPass::AsRuled).unwrap()
    }

    /// Plays a game with about `questions` uses of `kata-raw-nn`. They are likeliest after passes and in kos.
    pub fn play_game(&mut self, random: &mut Random, size: Size, rules: &str, questions: usize) {
        self.start_game(random, size, rules);
        let moves = size.points() * (2 + random.below(if size.points() < 100 { 9 } else { 3 })) / 4 + 8;
        for _ in 0..moves {
            let features = self.features(0);
            let has_passed = self.game.moves.iter().rev().take(3).any(|&(_, point)| point == PASS);
            let in_ko = features.points().iter().any(|bits| bits >> 6 & 1 == 1);
            if random.below(moves) < questions * (1 + usize::from(has_passed) + 6 * usize::from(in_ko)) {
                self.run(format!("kata-raw-nn {}", random.below(8)));
            }
            let (point, mover) = (self.choose_move(random, &features), self.game.to_move);
            let out_of_turn = random.below(3 * moves) == 0 && self.game.check(point, mover.opposite()).is_ok();
            self.play(if out_of_turn { mover.opposite() } else { mover }, point);
        }
    }

    fn play(&mut self, color: Color, point: Point) {
        self.run(format!("play {} {}", color_name(color), self.game.grid().name(point)));
    }

    fn start_game(&mut self, random: &mut Random, size: Size, rules: &str) {
        self.run(format!("rectangular_boardsize {} {}", size.width(), size.height()));
        self.run("clear_board".into());
        self.run(format!("kata-set-rules {rules}"));
        self.run(format!("komi {}", [7.5, 6.5, 7.0, 0.0, 0.5, -4.0, 6.0, 60.0][random.below(8)]));
        // Stones on one colour of a chequerboard all have liberties.
        let grid = self.game.grid();
        let mut spots: Vec<_> =
            grid.points().filter(|&point| grid.place(point).0 % 2 == grid.place(point).1 % 2).collect();
        random.shuffle(&mut spots);
        spots.truncate(2 + random.below(size.points() / 30 + 1));
        match random.below(7) {
            0 => self.run(format!("set_free_handicap {}", grid.names(spots))),
            1 => spots.into_iter().for_each(|point| self.play(Color::Black, point)),
            2 => {
                let stones =
                    spots.into_iter().map(|point| format!(" {} {}", ["B", "W"][random.below(2)], grid.name(point)));
                self.run(format!("set_position{}", stones.collect::<String>()));
            }
            _ => {}
        }
    }

    /// Prefers ataris, captures and escapes, and seldom fills an eye, so that games have ladders and living groups.
    fn choose_move(&self, random: &mut Random, features: &Features) -> Point {
        let (position, mover, grid) = (&self.game.position, self.game.to_move, self.game.grid());
        let pass_odds = if self.game.passes() > 0 { 3 } else { 10 + grid.size.points() / 4 };
        let legal = grid.points().enumerate().filter(|&(index, _)| features.is_legal(index)).map(|(_, point)| point);
        let mut weighted = Vec::new();
        for point in legal.filter(|&point| !position.is_eye(point, mover) || random.below(30) == 0) {
            let is_urgent =
                grid.beside(point).into_iter().any(|other| (1..=2).contains(&position.liberty_count(other)));
            let takes_ko = position.captures(point, mover) && position.liberties_after::<2>(point, mover) == 1;
            weighted.extend(std::iter::repeat_n(point, 1 + 4 * usize::from(is_urgent) + 50 * usize::from(takes_ko)));
        }
        if weighted.is_empty() || random.below(pass_odds) == 0 { PASS } else { weighted[random.below(weighted.len())] }
    }
}
