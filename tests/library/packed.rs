//! Packed files, from a writer that follows `docs/stones.md` and shares no code with the crate.

use stonecount::{Counter, ErrorKind, Input, PackedFile};

use crate::support::{Dump, pack, reseal};
use crate::{assert_counts, assert_fault, outcome};

const BLOCK: usize = 16384;

fn mixed() -> Dump {
    Dump(
        (0..900)
            .flat_map(|seed| Dump::random(1 + seed % 3, [19, 9, 19, 52, 1, 13, 19][seed % 7], seed as u64).0)
            .collect(),
    )
}

#[test]
fn boards_of_any_size_are_counted() {
    for dump in [
        Dump::random(0, 19, 1),
        Dump::random(177, 19, 1),
        Dump::random(3000, 19, 2),
        Dump::random(20_000, 2, 3),
        mixed(),
    ] {
        assert_counts(pack(&dump), &dump.counts(), &format!("{} boards", dump.0.len()));
    }
}

#[test]
fn any_board_is_reached_directly() {
    for dump in [Dump::random(1000, 19, 4), mixed()] {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, pack(&dump)).unwrap();
        let packed = PackedFile::open(&file).unwrap();
        assert_eq!(packed.len(), dump.0.len() as u64);
        for (index, rows) in dump.0.iter().enumerate().rev() {
            assert_eq!(packed.board(index as u64).unwrap().to_string(), rows.join("\n") + "\n");
        }
        assert_eq!(packed.board(packed.len()).unwrap_err().kind(), ErrorKind::Usage);
        // Windows refuses to shorten a file while it is mapped.
        if cfg!(unix) {
            file.as_file().set_len(BLOCK as u64).unwrap();
            assert!(packed.board(999).is_err());
        }
        drop(packed);
        file.as_file().set_len(BLOCK as u64).unwrap();
        assert!(PackedFile::open(&file).unwrap_err().to_string().contains("cut off"));
    }
}

#[test]
fn a_flipped_bit_anywhere_names_its_block_and_boards() {
    let mut bytes = pack(&Dump::random(360, 19, 5));
    let places = [
        "block 1 at byte 0 (boards 1 to 177)",
        "block 2 at byte 16384 (boards 178 to 354)",
        "block 3 at byte 32768 (boards ",
    ];
    // Every bit of the headers, the tables and the last block, and some of each other byte.
    for bit in (0..8 * bytes.len()).filter(|bit| bit % 11 == 0 || (bit / 8 + 80) % BLOCK < 120 || bit / 8 > 2 * BLOCK) {
        bytes[bit / 8] ^= 1 << (bit % 8);
        let (counts, error) = outcome(&Counter::new().threads(1), Input::bytes(&bytes));
        let (error, block) = (error.unwrap(), bit / 8 / BLOCK);
        assert!(error.kind() == ErrorKind::Data && error.to_string().contains(places[block]), "bit {bit}: {error}");
        assert_eq!(counts.len(), 177 * block);
        bytes[bit / 8] ^= 1 << (bit % 8);
    }
}

#[test]
fn a_file_cut_anywhere_is_cut_off() {
    let bytes = pack(&Dump::random(400, 19, 6));
    for len in [1, 5, 31, 32, 1000, BLOCK - 1, BLOCK, BLOCK + 1, 2 * BLOCK, bytes.len() - 1] {
        assert_fault(&bytes[..len], len / BLOCK * 177, &["cut off", &format!("block {}", len / BLOCK + 1)]);
    }
}

#[test]
fn sound_checksums_do_not_excuse_bad_content() {
    let good = pack(&Dump::random(1000, 19, 7));
    let changed = |change: &dyn Fn(&mut [u8])| {
        let mut bytes = good.clone();
        change(&mut bytes[2 * BLOCK..3 * BLOCK]);
        reseal(&mut bytes[2 * BLOCK..3 * BLOCK]);
        bytes
    };
    let both = changed(&|block| [32 + 92 + 3, 32 + 92 + 46 + 3].into_iter().for_each(|at| block[at] |= 1));
    assert_fault(both, 354, &["block 3", "boards 355 to 531", "board 356", "row 2, column 6", "both"]);
    assert_fault(changed(&|block| block[32 + 45] |= 2), 354, &["board 355", "off the board"]);
    assert_fault(changed(&|block| block[12] = 3), 354, &["block 3", "version 3", "newer"]);
    let long_table = changed(&|block| (block[12], block[32 + 177 * 92]) = (2, 40));
    assert_fault(long_table, 354, &["does not fit"]);
    assert_fault(changed(&|block| block[15] = 1), 354, &["sides differ"]);
    assert_fault(changed(&|block| block[24] = 9), 354, &["does not fit"]);
    assert_fault(changed(&|block| block[BLOCK - 4] = 53), 354, &["does not fit"]);
    assert_fault([&good[..BLOCK], &good[2 * BLOCK..]].concat(), 177, &["boards 178 to 354 are missing"]);
    assert_fault([&good[..2 * BLOCK], &good[BLOCK..]].concat(), 354, &["out of order"]);
    assert_fault(good.repeat(2), 1000, &["after the last block"]);
}
