//! The whole tree of a record, with its variations, comments and marks, for commands that add to a record.

use super::info::{RawInfo, decode_value};
use super::tokens::{Token, Tokens};
use super::writer::SgfWriter;
use crate::error::{Error, Result};
use crate::formats::draft::Draft;
use crate::record::{Coordinates, Field, GameInfo, GameRecord, Step, coordinate, letters};

/// The most nodes and values of a tree. A large joseki dictionary has about 200,000.
const MAX_ITEMS: usize = 2_000_000;
/// The writer makes these properties of the root itself, besides the game's information.
const WRITTEN_ANEW: [&str; 6] = ["GM", "FF", "CA", "AP", "SZ", "HA"];

/// The properties that mark points, and what stands for each.
const MARKS: [(&str, &str); 5] = [("TR", "△"), ("CR", "○"), ("SQ", "□"), ("MA", "×"), ("SL", "◇")];

#[derive(Default)]
struct Node<Value = String> {
    properties: Vec<(String, Vec<Value>)>,
    /// The first continues the line.
    children: Vec<usize>,
}

impl<Value> Node<Value> {
    fn has_move(&self) -> bool {
        self.properties.iter().any(|(name, _)| is_move(name))
    }

    fn values(&mut self, name: &str) -> &mut Vec<Value> {
        let known = self.properties.iter().position(|(known, _)| known == name).unwrap_or_else(|| {
            self.properties.push((name.into(), Vec::new()));
            self.properties.len() - 1
        });
        &mut self.properties[known].1
    }
}

fn is_move(name: &str) -> bool {
    matches!(name, "B" | "W")
}

fn is_setup(name: &str) -> bool {
    matches!(name, "AB" | "AW" | "AE")
}

/// A record's tree. Its root holds no move, and no node holds two.
pub struct GameTree {
    nodes: Vec<Node>,
    /// The root, and then the node of each move of the main line, each with its parent.
    main_line: Vec<[usize; 2]>,
    /// The last node of the main line.
    end: usize,
}

impl GameTree {
    /// Returns the tree of the record's SGF text. It is an error if that is too flawed or too large to be kept.
    pub fn of(record: &GameRecord) -> Result<GameTree> {
        let Some(source) = &record.source else { return Ok(GameTree::of_main_line(record)) };
        let tree = GameTree::parse(source)?;
        let (text, mut again) = (tree.to_sgf(record), Draft::default());
        let is_whole = super::scan(text.as_bytes(), true, false, &mut again).is_ok() && again.fault.is_none();
        let stones = |steps: &[Step]| -> Vec<Step> {
            let mut steps: Vec<_> = steps.iter().copied().filter(|step| !matches!(step, Step::Turn(_))).collect();
            // A node's setup may be written in another order.
            let setups = steps.chunk_by_mut(|a, b| !a.is_move() && !b.is_move());
            setups.for_each(|setup| setup.sort_by_cached_key(|step| format!("{step:?}")));
            steps
        };
        if is_whole && stones(&again.steps) == stones(&record.steps) && tree.main_line.len() == record.move_count() + 1
        {
            return Ok(tree);
        }
        Err(Error::data("the record breaks the rules of SGF in a way that cannot be copied"))
    }

    /// Returns a tree without variations, comments or marks.
    pub fn of_main_line(record: &GameRecord) -> GameTree {
        let mut sgf = SgfWriter::new(record.size, &GameInfo::default());
        sgf.steps(&record.steps);
        GameTree::link(GameTree::decode(&read_nodes(sgf.finish().as_bytes(), usize::MAX).unwrap_or_default()))
    }

    fn parse(source: &[u8]) -> Result<GameTree> {
        let too_large = || Error::data(format!("the record has over {MAX_ITEMS} nodes and values"));
        Ok(GameTree::link(GameTree::decode(&read_nodes(source, MAX_ITEMS).ok_or_else(too_large)?)))
    }

    fn decode(nodes: &[Node<&[u8]>]) -> Vec<Node> {
        let mut info = RawInfo::default();
        for (name, values) in nodes.iter().flat_map(|node| &node.properties) {
            values.iter().for_each(|value| info.add(name.as_bytes().try_into().unwrap_or_default(), value));
        }
        let charset = info.charset();
        let decode = |(name, values): &(String, Vec<&[u8]>)| {
            let mut values: Vec<String> = values.iter().map(|value| decode_value(value, charset)).collect();
            if is_move(name) || is_setup(name) {
                values.iter_mut().for_each(|value| value.retain(|c| !c.is_ascii_whitespace()));
                values.iter_mut().filter(|value| value.eq_ignore_ascii_case("pass")).for_each(String::clear);
            }
            (name.clone(), values)
        };
        let node = |node: &Node<&[u8]>| Node {
            properties: node.properties.iter().map(decode).collect(),
            children: node.children.clone(),
        };
        nodes.iter().map(node).collect()
    }

    fn link(nodes: Vec<Node>) -> GameTree {
        let line = std::iter::successors(Some([0, 0]), |&[node, _]| Some([*nodes[node].children.first()?, node]));
        let end = line.clone().last().map_or(0, |[node, _]| node);
        GameTree { end, main_line: line.filter(|&[node, _]| node == 0 || nodes[node].has_move()).collect(), nodes }
    }

    /// The comment on move `number` of the main line. Number 0 is the root.
    pub fn comment(&self, number: usize) -> String {
        let comments = self.nodes[self.main_line[number][0]].properties.iter().filter(|(name, _)| name == "C");
        comments.map(|(_, values)| values.join("\n")).collect()
    }

    /// The labels and marks on the board after that move, each as text.
    pub fn marks(&self, number: usize) -> Vec<(Coordinates, String)> {
        let point = |text: &str| match *text.trim().as_bytes() {
            [column, row] => Some([coordinate(column)?, coordinate(row)?]),
            _ => None,
        };
        // A later mark on a point replaces an earlier one, which also bounds their number.
        let mut marks = std::collections::BTreeMap::new();
        for (name, values) in &self.nodes[self.main_line[number][0]].properties {
            let symbol = MARKS.iter().find(|(known, _)| known == name).map(|(_, symbol)| *symbol);
            for (first, rest) in values.iter().map(|value| value.split_once(':').unwrap_or((value, value))) {
                match (point(first), symbol.zip(point(rest))) {
                    (Some(at), _) if name == "LB" => marks.extend([(at, rest)]),
                    (Some([left, top]), Some((symbol, [right, bottom]))) => {
                        marks.extend((left..=right).flat_map(|x| (top..=bottom).map(move |y| ([x, y], symbol))));
                    }
                    _ => {}
                }
            }
        }
        marks.into_iter().map(|(at, text)| (at, text.into())).collect()
    }

    /// Adds a paragraph to the comment on that move.
    pub fn add_comment(&mut self, number: usize, text: &str) {
        let earlier = self.comment(number);
        let comment = if earlier.trim().is_empty() { text.into() } else { format!("{earlier}\n\n{text}") };
        *self.nodes[self.main_line[number][0]].values("C") = vec![comment];
    }

    /// Puts a triangle on a point after move `number`, unless the point has a mark.
    pub fn add_triangle(&mut self, number: usize, point: Coordinates) {
        let (node, point) = (&mut self.nodes[self.main_line[number][0]], letters(point));
        let is_mark = |name: &str| MARKS.iter().any(|(known, _)| *known == name);
        if !node.properties.iter().any(|(name, points)| is_mark(name) && points.contains(&point)) {
            node.values("TR").push(point);
        }
    }

    /// Adds `moves` as the last alternative to move `number`, with a comment on the first of them. Past the last move
    /// they continue the record.
    pub fn add_variation(&mut self, number: usize, moves: &[Step], comment: &str) {
        let played = self.main_line.get(number).copied();
        let mut parent = played.map_or(self.end, |[_, parent]| parent);
        let setup =
            played.iter().flat_map(|&[node, _]| &self.nodes[node].properties).filter(|(name, _)| is_setup(name));
        let mut first: Vec<_> = setup.cloned().chain([("C".into(), vec![comment.into()])]).collect();
        for step in moves {
            let point = if let Step::Move(_, point) = step { letters(*point) } else { String::new() };
            let name = step.mover().map_or("", super::writer::color_letter);
            let properties = [(name.into(), vec![point])].into_iter().chain(first.drain(..)).collect();
            parent = add_child(&mut self.nodes, parent, Node { properties, children: Vec::new() });
        }
    }

    /// Writes the tree in UTF-8, with `info` in place of the information that its root had.
    pub fn to_sgf(&self, record: &GameRecord) -> String {
        enum Part {
            Node(usize),
            Bracket(&'static str),
        }
        let is_replaced =
            |name: &str| WRITTEN_ANEW.contains(&name) || Field::ALL.iter().any(|field| field.property() == name);
        let (mut sgf, mut pending) = (SgfWriter::new(record.size, &record.info), vec![Part::Node(0)]);
        while let Some(part) = pending.pop() {
            let index = match part {
                Part::Node(index) => index,
                Part::Bracket(bracket) => {
                    sgf.syntax(bracket);
                    continue;
                }
            };
            sgf.syntax(if index == 0 { "" } else { "\n;" });
            let Node { properties, children } = &self.nodes[index];
            for (name, values) in
                properties.iter().filter(|(name, _)| name != "CA" && (index > 0 || !is_replaced(name)))
            {
                values.iter().enumerate().for_each(|(at, value)| sgf.property(if at == 0 { name } else { "" }, value));
            }
            for &child in children.iter().rev() {
                let [close, open] = [")", "("].map(|bracket| (children.len() > 1).then_some(Part::Bracket(bracket)));
                pending.extend([close, Some(Part::Node(child)), open].into_iter().flatten());
            }
        }
        sgf.finish()
    }
}

fn add_child<Value>(nodes: &mut Vec<Node<Value>>, parent: usize, child: Node<Value>) -> usize {
    let index = nodes.len();
    nodes.push(child);
    nodes[parent].children.push(index);
    index
}

/// Reads the nodes of one record without recursion. Returns `None` past `max_items` nodes and values.
fn read_nodes(bytes: &[u8], max_items: usize) -> Option<Vec<Node<&[u8]>>> {
    let (mut nodes, mut items, mut current, mut branch_points) = (vec![Node::default()], 0, 0, Vec::new());
    let (mut name, mut is_root_begun) = (String::new(), false);
    for token in Tokens::new(bytes) {
        items += usize::from(matches!(token, Token::Open | Token::Node | Token::Value(..)));
        match token {
            _ if items > max_items => return None,
            Token::Open => branch_points.push(current),
            Token::Close => current = branch_points.pop().unwrap_or(current),
            Token::Node if is_root_begun => current = add_child(&mut nodes, current, Node::default()),
            Token::Node => is_root_begun = true,
            Token::Name(written, has_value) => {
                (name, is_root_begun) = (capitals(written), true);
                if has_value && is_move(&name) && (current == 0 || nodes[current].has_move()) {
                    current = add_child(&mut nodes, current, Node::default());
                }
            }
            Token::Value(_, value) if !name.is_empty() => nodes[current].values(&name).push(value),
            Token::Value(..) => {}
        }
        if matches!(token, Token::Open | Token::Close | Token::Node) {
            name.clear();
        }
    }
    Some(nodes)
}

/// Old versions of SGF allow lower-case letters in a name, which mean nothing.
fn capitals(name: &[u8]) -> String {
    let is_lower_case = name.len() <= 2 && name.iter().all(u8::is_ascii_lowercase);
    let kept = name.iter().filter(|letter| is_lower_case || !letter.is_ascii_lowercase());
    kept.map(|letter| char::from(letter.to_ascii_uppercase())).collect()
}
