//! The names of well-known rules.

/// `name` is in lower case, and has no blanks.
pub fn counts_of(name: &str) -> Option<&'static str> {
    Some(match &*name.replace(['\'', '’'], "").replace('&', "and") {
        "life" | "conwayslife" | "gameoflife" | "conwaysgameoflife" => "b3/s23",
        "2x2" | "2×2" => "b36/s125",
        "34life" => "b34/s34",
        "anneal" => "b4678/s35678",
        "coral" => "b3/s45678",
        "dayandnight" => "b3678/s34678",
        "diamoeba" => "b35678/s5678",
        "drylife" => "b37/s23",
        "eightlife" => "b3/s238",
        "highlife" => "b36/s23",
        "lifewithoutdeath" => "b3/s012345678",
        "maze" => "b3/s12345",
        "mazectric" => "b3/s1234",
        "morley" | "move" => "b368/s245",
        "pedestrianlife" => "b38/s23",
        "replicator" => "b1357/s1357",
        "seeds" => "b2/s",
        "tlife" => "b3/s2-i34q",
        _ => return None,
    })
}
