//! Finding a rule that is named in ordinary text.

use super::notation::Spelling;

/// Names that can mean nothing else in a sentence, as `Maze` or `2x2` could.
const UNMISTAKABLE: [&str; 14] = [
    "3-4 Life",
    "AntiLife",
    "Day & Night",
    "Day and Night",
    "Diamoeba",
    "DryLife",
    "EightLife",
    "HighLife",
    "Life without Death",
    "LongLife",
    "Mazectric",
    "Pedestrian Life",
    "Plow World",
    "tlife",
];

/// A rule other than Life that `prose` names beyond doubt: by an unmistakable name, or with `B` and
/// `S`.
pub fn named_in(prose: &str) -> Option<&str> {
    let lower = prose.to_ascii_lowercase();
    for name in UNMISTAKABLE {
        let Some(at) = find_whole_words(&lower, &name.to_ascii_lowercase()) else { continue };
        let found = &prose[at..at + name.len()];
        // Without its capitals, this one is only a phrase.
        if found != "day and night" {
            return Some(found);
        }
    }
    let mut words = prose.split(|mark: char| !mark.is_alphanumeric() && !"/-".contains(mark));
    words.find(|word| spells_another_rule(word))
}

/// The first place in `text` where `words` stand with no letter or digit next to them.
fn find_whole_words(text: &str, words: &str) -> Option<usize> {
    for (at, _) in text.match_indices(words) {
        let before = &text[..at];
        let after = &text[at + words.len()..];
        if !before.ends_with(char::is_alphanumeric) && !after.starts_with(char::is_alphanumeric) {
            return Some(at);
        }
    }
    None
}

/// Whether a word is a rule such as `B36/S23` that is not Life.
fn spells_another_rule(word: &str) -> bool {
    let word = word.to_ascii_lowercase();
    let is_labelled = word.starts_with(['b', 's']) && word.contains('b') && word.contains('s');
    if !is_labelled || !word.contains(|mark: char| mark.is_ascii_digit()) {
        return false;
    }
    match Spelling::parse(&word) {
        Ok(spelling) => !spelling.rule.is_life(),
        // A Generations rule has three parts.
        Err(_) => word.matches('/').count() == 2,
    }
}
