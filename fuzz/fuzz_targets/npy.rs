//! Reads an array with any header fields and content, under each layout.
#![no_main]

use stonecount::{ArrayLayout, Counter};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let [choice, layout, kind, axes, a, b, c, d, content @ ..] = data else { return };
    let (descr, size) =
        [("|i1", 1), ("|u1", 1), (">i2", 2), ("<f2", 2), ("<f4", 4), (">f8", 8)][usize::from(*kind) % 6];
    let shape = &[a % 20, b % 24, c % 24, d % 20][..usize::from(*axes) % 5];
    let sides: String = shape.iter().flat_map(|side| [side.to_string(), ",".into()]).collect();
    let order = if *kind < 128 { "False" } else { "True" };
    let header = format!("{:118}", format!("{{'descr':'{descr}','fortran_order':{order},'shape':({sides})}}"));
    let len = shape.iter().map(|&side| usize::from(side)).product::<usize>() * size;
    let content = content.iter().chain(std::iter::repeat(&0)).take(len).copied();
    let file: Vec<u8> = b"\x93NUMPY\x01\x00\x76\x00".iter().copied().chain(header.bytes()).chain(content).collect();
    let layouts = [
        ArrayLayout::Boards,
        ArrayLayout::Openspiel,
        ArrayLayout::Minigo,
        ArrayLayout::Pettingzoo,
        ArrayLayout::Katago,
    ];
    let counter = layouts.get(usize::from(*layout) % 6).map_or(Counter::new(), |&layout| Counter::new().layout(layout));
    stonecount_fuzz::assert_same_as_scalar(&counter, *choice | 16, &file);
});
