//! Golly's macrocell format: a quadtree with one node a line, children first.

use crate::budget::{Buffer, Map};
use crate::error::{Result, quote};
use crate::format::shared::document::{Content, Document, Heading, Settings, invalid};
use crate::format::shared::lines::{self, Line, Lines};
use crate::format::shared::number;
use crate::format::shared::sink::Sink;
use crate::geometry::Point;
use crate::pattern::leaf::{self, Leaf};
use crate::pattern::{Forest, Id, Root, Tree, try_quad};

/// The level of the file's leaves. They are 8 cells wide, half as wide as a tree's.
const FILE_LEAF_LEVEL: u32 = 3;
const FILE_LEAF_SIDE: usize = 8;

/// Where the root's quarters meet.
const CENTRE: Point = Point::new(0, 1);

/// A square of up to 8 by 8 cells, one byte a row.
type FileLeaf = [u8; FILE_LEAF_SIDE];

/// A node that a line of the file defines.
#[derive(Clone, Copy)]
struct FileNode {
    level: u32,
    /// The cells, if the node is smaller than a tree's leaves.
    small: FileLeaf,
    /// The cells, if the node is not that small.
    id: Id,
}

pub(super) fn read(lines: Lines, mut settings: Settings) -> Result<Document> {
    let budget = lines.budget;
    let mut forest = Forest::new(budget)?;
    let mut nodes = Buffer::new(budget);
    let mut has_begun = false;
    let mut last_node_line = 0;
    lines.read_each(|line| {
        if !has_begun {
            has_begun = line.after("[M2]").is_some();
        } else if let Some(rule) = line.directive("#R") {
            settings.set_rule(rule, line.number)?;
        } else if let Some(generation) = line.directive("#G") {
            settings.set_generation(generation)?;
        } else if line.text.starts_with(b"#FRAMES ") {
            return Err(invalid("The file is a timeline. Save one frame of it."));
        } else if line.has_content() {
            last_node_line = line.number;
            nodes.push(match line.text[0] {
                b'0'..=b'9' => read_branch(line, &nodes, &mut forest, &settings)?,
                _ => FileNode { small: read_leaf(line.text)?, ..FileNode::empty(FILE_LEAF_LEVEL) },
            })?;
        }
        Ok(())
    })?;
    let root = nodes.last().copied().unwrap_or(FileNode::empty(leaf::LEVEL));
    if nodes.iter().any(|node| node.level > root.level) {
        let detail =
            "The last node is the root, but an earlier one is larger. Is the file cut short?";
        return Err(invalid(detail).on_line(last_node_line));
    }
    Ok(Document { content: Content::Macrocell(root.into_tree(forest)?), settings })
}

impl FileNode {
    fn empty(level: u32) -> Self {
        Self { level, small: [0; FILE_LEAF_SIDE], id: Id::EMPTY }
    }

    /// The tree of which this node is the root.
    fn into_tree(self, mut forest: Forest) -> Result<Tree> {
        if self.level >= Tree::MIN_LEVEL {
            // An empty root can claim any level, which would take as many steps to trim.
            let level = if self.id.is_empty() { Tree::MIN_LEVEL } else { self.level };
            return Tree::new(forest, Root { id: self.id, level, centre: CENTRE });
        }
        // Too small for a root, so it goes in the corner of the root's south-east quarter.
        let leaf = match self.level {
            leaf::LEVEL => self.id,
            _ => forest.add_leaf(join([self.small, [0; 8], [0; 8], [0; 8]]))?,
        };
        let id = forest.join([Id::EMPTY, Id::EMPTY, Id::EMPTY, leaf])?;
        let half = 1 << (self.level - 1);
        Tree::new(
            forest,
            Root { id, level: Tree::MIN_LEVEL, centre: CENTRE - Point::new(half, half) },
        )
    }
}

/// Reads a line such as `.*$..*$***$`.
fn read_leaf(text: &[u8]) -> Result<FileLeaf> {
    let mut rows = [0; FILE_LEAF_SIDE];
    let (mut x, mut y) = (0, 0);
    for &mark in text {
        match mark {
            b'$' if y < FILE_LEAF_SIDE => (x, y) = (0, y + 1),
            b'.' | b'*' if x < FILE_LEAF_SIDE && y < FILE_LEAF_SIDE => {
                rows[y] |= u8::from(mark == b'*') << x;
                x += 1;
            }
            _ => {
                return Err(invalid(format!(
                    "{} is not a leaf: at most 8 rows of 8 `.` or `*`, each row ended by `$`.",
                    quote(text)
                )));
            }
        }
    }
    Ok(rows)
}

/// Reads a line such as `4 1 0 0 2`: a level, and the numbers of four of the `nodes` above.
fn read_branch(
    line: Line,
    nodes: &[FileNode],
    forest: &mut Forest,
    settings: &Settings,
) -> Result<FileNode> {
    let Some([level @ 1..=u32::MAX, numbers @ ..]) = five_numbers(line) else {
        return Err(invalid(format!(
            "{} is not a node: a level and four children, such as `4 1 0 0 2`.",
            quote(line.text)
        )));
    };
    let children = try_quad(|quarter| {
        let number = numbers[quarter];
        let mut child = FileNode::empty(level - 1);
        if level == 1 {
            child.small[0] = settings.is_live(number)?.into();
        } else if number > 0 {
            child = *nodes.get(number as usize - 1).ok_or_else(|| {
                invalid(format!(
                    "The child {number} is not defined above. Children come before their parents."
                ))
            })?;
        }
        if child.level != level - 1 {
            let detail = format!(
                "The child {number} has level {}, but needs level {}.",
                child.level,
                level - 1
            );
            return Err(invalid(detail));
        }
        Ok(child)
    })?;
    let mut node = FileNode::empty(level);
    if level > leaf::LEVEL {
        node.id = forest.join(children.map(|child| child.id))?;
    } else if level == leaf::LEVEL {
        node.id = forest.add_leaf(join(children.map(|child| child.small)))?;
    } else {
        let half = 1 << (level - 1);
        for (quarter, child) in children.iter().enumerate() {
            for y in 0..half {
                node.small[quarter / 2 * half + y] |= child.small[y] << (quarter % 2 * half);
            }
        }
    }
    Ok(node)
}

fn five_numbers(line: Line) -> Option<[u32; 5]> {
    let mut words = lines::words(line.text);
    let mut numbers = [0; 5];
    for number in &mut numbers {
        *number = number::integer(words.next()?)?.try_into().ok()?;
    }
    words.next().is_none().then_some(numbers)
}

/// Makes a tree's leaf from four of the file's.
fn join(quarters: [FileLeaf; 4]) -> Leaf {
    std::array::from_fn(|y| {
        let west = y / FILE_LEAF_SIDE * 2;
        let y = y % FILE_LEAF_SIDE;
        u16::from_le_bytes([quarters[west][y], quarters[west + 1][y]])
    })
}

pub fn write(tree: &Tree, heading: Heading, sink: &mut Sink) -> Result<()> {
    let rule = heading.rule_on_surface();
    let generation = heading.generation;
    sink.put(format!("[M2] (lifed)\n#R {rule}\n#G {generation}\n"))?;
    let tree = tree.centred_at(heading.origin() + CENTRE)?;
    let Root { id, level, .. } = tree.root();
    let mut writer = NodeWriter {
        forest: tree.forest(),
        sink,
        leaves: Map::new(tree.budget()),
        nodes: Map::new(tree.budget()),
    };
    writer.write_node(id, level)?;
    Ok(())
}

/// Writes each different node once, and remembers its number.
struct NodeWriter<'a> {
    forest: &'a Forest,
    sink: &'a mut Sink,
    leaves: Map<FileLeaf, usize>,
    nodes: Map<Id, usize>,
}

impl NodeWriter<'_> {
    /// Writes a node after its children, unless it has been written. Returns its number, which is 0
    /// for an empty node.
    fn write_node(&mut self, id: Id, level: u32) -> Result<usize> {
        if id.is_empty() {
            return Ok(0);
        }
        if let Some(&number) = self.nodes.get(&id) {
            return Ok(number);
        }
        let forest = self.forest;
        let children = try_quad(|quarter| match level {
            leaf::LEVEL => {
                let rows = &forest.leaf(id)[quarter / 2 * FILE_LEAF_SIDE..];
                self.write_leaf(std::array::from_fn(|y| rows[y].to_le_bytes()[quarter % 2]))
            }
            _ => self.write_node(forest.quad(id)[quarter], level - 1),
        })?;
        let mut digits = itoa::Buffer::new();
        self.sink.put(digits.format(level))?;
        for child in children {
            self.sink.put(" ")?;
            self.sink.put(digits.format(child))?;
        }
        let number = self.end_node()?;
        self.nodes.insert(id, number)?;
        Ok(number)
    }

    /// Writes one of the file's leaves, unless it has been written. Returns its number.
    fn write_leaf(&mut self, rows: FileLeaf) -> Result<usize> {
        let Some(last) = rows.iter().rposition(|&row| row != 0) else { return Ok(0) };
        if let Some(&number) = self.leaves.get(&rows) {
            return Ok(number);
        }
        for row in &rows[..=last] {
            let marks: FileLeaf =
                std::array::from_fn(|x| if row >> x & 1 == 1 { b'*' } else { b'.' });
            self.sink.put(&marks[..FILE_LEAF_SIDE - row.leading_zeros() as usize])?;
            self.sink.put("$")?;
        }
        let number = self.end_node()?;
        self.leaves.insert(rows, number)?;
        Ok(number)
    }

    /// Ends a node's line, and returns the number of that node.
    fn end_node(&mut self) -> Result<usize> {
        self.sink.put("\n")?;
        Ok(self.leaves.len() + self.nodes.len() + 1)
    }
}
