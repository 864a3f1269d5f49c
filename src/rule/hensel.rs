//! Alan Hensel's 51 classes: the arrangements of neighbours, up to rotation and reflection.

use std::sync::LazyLock;

use super::neighbours::Neighbours;
use crate::bits;

/// A set of classes, one bit for each entry of `CLASSES`.
pub type Classes = u64;

/// Each class's letter and one of its members, by count of neighbours and then by letter.
#[rustfmt::skip]
const CLASSES: [(u8, Neighbours); 51] = [
    (b' ', 0),
    (b'c', 1), (b'e', 2),
    (b'a', 3), (b'c', 5), (b'e', 10), (b'i', 24), (b'k', 12), (b'n', 36),
    (b'a', 11), (b'c', 37), (b'e', 26), (b'i', 7), (b'j', 14), (b'k', 50), (b'n', 13),
        (b'q', 38), (b'r', 25), (b'y', 49),
    (b'a', 15), (b'c', 165), (b'e', 90), (b'i', 29), (b'j', 58), (b'k', 51), (b'n', 39),
        (b'q', 54), (b'r', 27), (b't', 57), (b'w', 46), (b'y', 53), (b'z', 60),
    (b'a', 47), (b'c', 91), (b'e', 167), (b'i', 31), (b'j', 55), (b'k', 117), (b'n', 59),
        (b'q', 62), (b'r', 61), (b'y', 93),
    (b'a', 63), (b'c', 95), (b'e', 175), (b'i', 189), (b'k', 119), (b'n', 126),
    (b'c', 127), (b'e', 191),
    (b' ', 255),
];

/// Where each neighbour goes in a quarter turn.
const TURN: [u8; 8] = [2, 4, 7, 1, 6, 0, 3, 5];
/// Where each neighbour goes in a mirror.
const MIRROR: [u8; 8] = [2, 1, 0, 4, 3, 7, 6, 5];

/// The class of an arrangement, as a set with one member.
pub fn class_of(neighbours: Neighbours) -> Classes {
    static TABLE: LazyLock<[Classes; 256]> = LazyLock::new(|| {
        let moved = |mask: u8, to: [u8; 8]| (0..8).map(|bit| (mask >> bit & 1) << to[bit]).sum();
        let mut table = [0; 256];
        for (class, &(_, mut member)) in CLASSES.iter().enumerate() {
            for _ in 0..4 {
                member = moved(member, TURN);
                table[usize::from(member)] = 1 << class;
                table[usize::from(moved(member, MIRROR))] = 1 << class;
            }
        }
        table
    });
    TABLE[usize::from(neighbours)]
}

/// One arrangement of a class.
pub fn member(class: Classes) -> Neighbours {
    let (_, member) = CLASSES[class.trailing_zeros() as usize];
    member
}

/// All the classes with `count` neighbours.
pub fn with_count(count: u32) -> Classes {
    const TABLE: [Classes; 9] = {
        let mut table = [0; 9];
        let mut class = 0;
        while class < CLASSES.len() {
            let (_, member) = CLASSES[class];
            table[member.count_ones() as usize] |= 1 << class;
            class += 1;
        }
        table
    };
    TABLE[count as usize]
}

/// The letters of `classes`, each with its class.
pub fn letters(classes: Classes) -> impl Iterator<Item = (char, Classes)> {
    bits::ones(classes).map(|class| {
        let (letter, _) = CLASSES[class];
        (letter.into(), 1 << class)
    })
}
