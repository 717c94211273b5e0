//! The jobs of a scan.

use std::sync::Mutex;

use stonecount::{
    Cell, Color, Column, Error, ErrorKind, Field, Input, OnError, Positions, Scan, Severity, Step, WriteOptions,
};

const GAMES: &[u8] =
    b"(;SZ[9]DT[1980]PB[A];B[aa];W[bb])(;SZ[9]DT[1995]PB[B];B[cc];W[];B[dd])(;SZ[9]DT[2001];B[ii];W[hh])";

fn scan(conditions: &str) -> Scan<'static> {
    Scan::new([Input::bytes(GAMES)]).filter(conditions.parse().unwrap())
}

#[test]
fn each_job_sees_the_same_boards_and_a_scan_serves_many() {
    let scan = scan("year>1990,lead>0").positions(Positions::All);
    let mut rows = Vec::new();
    let columns = [Column::Case, Column::Black, Column::Leader, Column::ToMove, Column::Meta(Field::BlackPlayer)];
    let text = |cell: &Cell| match cell {
        Cell::Integer(number) => number.to_string(),
        Cell::Text(text) => text.to_string(),
        _ => "-".into(),
    };
    let keep = |row: &[Cell]| {
        rows.push(row.iter().map(text).collect::<Vec<_>>().join(" "));
        Ok(())
    };
    scan.rows(&columns, keep).unwrap();
    assert_eq!(rows, ["3 1 Black White B", "4 1 Black Black B", "5 2 Black White B", "6 1 Black White -"]);
    assert_eq!(scan.summary().unwrap().totals().boards, 4);
    let folder = tempfile::tempdir().unwrap();
    let written = scan.write(folder.path().join("a.stones"), WriteOptions::default()).unwrap();
    assert_eq!((written.kept, written.read), (4, 7));
    assert_eq!(Scan::new([folder.path()]).summary().unwrap(), scan.summary().unwrap());
    assert_eq!(scan.board(5).unwrap().0.get(3, 3), Some(Color::Black));
    assert!(scan.board(2).is_err());
}

#[test]
fn games_come_with_their_moves() {
    let numbers = |conditions| {
        let mut found = Vec::new();
        let keep = |game: &stonecount::GameRow| {
            found.push((game.number, game.record.steps[1]));
            Ok(())
        };
        scan(conditions).games(keep).map(|()| found).unwrap()
    };
    assert_eq!(numbers("lead=2"), [(2, Step::Pass(Color::White))]);
    assert_eq!(numbers("duplicate_of=1"), [(3, Step::Move(Color::White, [7, 7]))]);
}

#[test]
fn a_stream_is_not_taken_for_empty_the_second_time() {
    let scan = Scan::new([Input::reader(GAMES)]);
    assert_eq!(scan.summary().unwrap().totals().boards, 3);
    assert_eq!(scan.summary().unwrap_err().kind(), ErrorKind::Usage);
}

#[test]
fn passed_errors_reach_the_observer_and_replace_no_file() {
    let (bytes, said) = ([GAMES, b"(;SZ[9];B[zz])"].concat(), Mutex::new(Vec::new()));
    let observer = |severity: Severity, error: &Error| said.lock().unwrap().push((severity, error.game()));
    assert_eq!(Scan::new([Input::bytes(&bytes)]).summary().unwrap_err().game(), Some(4));
    let scan = Scan::new([Input::bytes(&bytes)]).on_error(OnError::SkipGames).observer(&observer);
    let folder = tempfile::tempdir().unwrap();
    let write = || scan.write(folder.path().join("a.games"), WriteOptions::default());
    assert_eq!(write().unwrap().kept, 3);
    assert_eq!(*said.lock().unwrap(), [(Severity::Skipped, Some(4))]);
    assert!(write().unwrap_err().to_string().contains("not replaced"));
}

#[cfg(feature = "go")]
mod engines {
    use stonecount::Size;
    use stonecount::go::{self, EngineBuilder, EngineKind, Game, LeftToClassic, Move, MoveRequest, Rules};

    use super::*;

    #[test]
    fn the_builder_decides_who_takes_small_and_large_boards() {
        let uses_network = |builder: EngineBuilder, side| {
            let game = Game::new(Size::square(side).unwrap(), 7.5).with_rules(Rules::Chinese);
            let advice = builder.seed(1).build().unwrap().advise(&game, MoveRequest::default());
            advice.ok().map(|advice| advice.suggestions[0].search.is_some())
        };
        let few = || EngineBuilder::new().visits(2);
        assert_eq!(uses_network(few(), 7), Some(true));
        assert_eq!(uses_network(few().left_to_classic(LeftToClassic::SmallBoards), 7), Some(false));
        assert_eq!(uses_network(few(), 20), Some(false));
        assert_eq!(uses_network(few().left_to_classic(LeftToClassic::Nothing), 20), None);
        assert!(few().kind(EngineKind::Classic).build().is_err());
    }

    #[test]
    fn the_network_alone_counts_a_finished_game() {
        let mut game = Game::new(Size::square(9).unwrap(), 7.5).with_rules(Rules::Chinese);
        let walls = (0..9).flat_map(|row| [Move::At(4, row), Move::At(5, row)]);
        walls.chain([Move::Pass; 2]).for_each(|played| game.play(played).unwrap());
        let builder = EngineBuilder::new().seed(1).left_to_classic(LeftToClassic::Nothing);
        assert_eq!(builder.build().unwrap().count(&game).unwrap().lead, 45.0 - 36.0 - 7.5);
    }

    #[test]
    fn each_engine_evaluates_the_boards_that_meet_the_conditions() {
        for kind in [EngineKind::Network, EngineKind::Classic] {
            let (engine, mut cases) = (EngineBuilder::new().kind(kind).build().unwrap(), Vec::new());
            let keep = |go::Evaluated { mut board, evaluation, .. }| {
                cases.push(board.case);
                board.game.play(board.game.move_at(evaluation.unwrap().best))
            };
            go::evaluate(&scan("year>1990"), &*engine, Default::default(), keep).unwrap();
            assert_eq!(cases, [2, 3]);
        }
    }

    #[test]
    fn named_rule_sets_are_patterns_too() {
        assert!(matches!("cn".parse(), Ok(Rules::Chinese)) && Rules::default() == stonecount::Rules::Japanese);
    }
}
