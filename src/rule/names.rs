//! The names of well-known rules.

/// A name without what does not matter in it: letter case, blanks, underscores, hyphens and
/// apostrophes. `&` becomes `and`.
pub fn plain(name: &str) -> String {
    let marks = name.chars().filter(|&mark| !mark.is_whitespace() && !"_-'’".contains(mark));
    String::from_iter(marks.flat_map(char::to_lowercase)).replace('&', "and")
}

/// The rule that has this name, as its counts in lower case.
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
