//! The names of well-known rules.

use super::Spelling;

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

/// A name without what does not matter in it: letter case, blanks, underscores, hyphens and
/// apostrophes. `&` becomes `and`.
pub fn plain(name: &str) -> String {
    let marks = name.chars().filter(|&mark| !mark.is_whitespace() && !"_-'’".contains(mark));
    String::from_iter(marks.flat_map(char::to_lowercase)).replace('&', "and")
}

pub fn counts_of(name: &str) -> Option<&'static str> {
    Some(match &*plain(name) {
        "life" | "conwayslife" | "gameoflife" | "conwaysgameoflife" => "b3/s23",
        "2x2" | "2×2" => "b36/s125",
        "34life" => "b34/s34",
        "anneal" => "b4678/s35678",
        "antilife" => "b0123478/s01234678",
        "coral" => "b3/s45678",
        "dayandnight" => "b3678/s34678",
        "diamoeba" => "b35678/s5678",
        "drylife" => "b37/s23",
        "eightlife" => "b3/s238",
        "fredkin" => "b1357/s02468",
        "highlife" => "b36/s23",
        "lifewithoutdeath" => "b3/s012345678",
        "longlife" => "b345/s5",
        "maze" => "b3/s12345",
        "mazectric" => "b3/s1234",
        "morley" | "move" => "b368/s245",
        "pedestrianlife" => "b38/s23",
        "persianrug" => "b234/s",
        "plowworld" => "b378/s012345678",
        "replicator" => "b1357/s1357",
        "seeds" => "b2/s",
        "tlife" => "b3/s2-i34q",
        _ => return None,
    })
}

/// A rule other than Life that `prose` names beyond doubt: with `B` and `S`, or by such a name.
pub fn named_in(prose: &str) -> Option<&str> {
    let lower = prose.to_ascii_lowercase();
    let by_name = UNMISTAKABLE.iter().find_map(|name| {
        let is_apart = |&(at, found): &(usize, &str)| {
            !lower[..at].ends_with(char::is_alphanumeric)
                && !lower[at + found.len()..].starts_with(char::is_alphanumeric)
        };
        let (at, _) = lower.match_indices(&name.to_ascii_lowercase()).find(is_apart)?;
        // Without its capitals, this one is only a phrase.
        Some(&prose[at..at + name.len()]).filter(|&found| found != "day and night")
    });
    let is_another_rule = |word: &&str| {
        let word = word.to_ascii_lowercase();
        let is_labelled = word.starts_with(['b', 's']) && word.contains('b') && word.contains('s');
        is_labelled
            && word.contains(|mark: char| mark.is_ascii_digit())
            && Spelling::parse(&word)
                .map_or(word.matches('/').count() == 2, |spelling| !spelling.rule.is_life())
    };
    by_name.or_else(|| {
        prose
            .split(|mark: char| !mark.is_alphanumeric() && !"/-".contains(mark))
            .find(is_another_rule)
    })
}
