//! The list of named patterns. Their names, cells and discoverers are as LifeWiki gives them.

use super::entry::{NamedPattern, PatternKind};

/// Every named pattern, grouped by kind. The still lifes are the commonest of Life's soups.
pub static PATTERNS: &[NamedPattern] = &[
    // Still lifes, by population.
    still_life("block", "xs4_33", "x = 2, y = 2\n2o$2o!"),
    still_life("tub", "xs4_252", "x = 3, y = 3\nbo$obo$bo!"),
    still_life("boat", "xs5_253", "x = 3, y = 3\nb2o$obo$bo!"),
    still_life("beehive", "xs6_696", "x = 3, y = 4\nbo$obo$obo$bo!").found_by("John Conway"),
    still_life("ship", "xs6_356", "x = 3, y = 3\n2o$obo$b2o!"),
    still_life("barge", "xs6_25a4", "x = 4, y = 4\nbo$obo$bobo$2bo!"),
    still_life("aircraft carrier", "xs6_39c", "x = 3, y = 4\n2o$o$2bo$b2o!"),
    still_life("snake", "xs6_bd", "x = 2, y = 4\n2o$o$bo$2o!"),
    still_life("loaf", "xs7_2596", "x = 4, y = 4\nb2o$o2bo$bobo$2bo!"),
    still_life("long boat", "xs7_25ac", "x = 4, y = 4\nbo$obo$bobo$2b2o!"),
    still_life("eater 1", "xs7_178c", "x = 4, y = 4\n2o$bo$bobo$2b2o!")
        .also_called(&["eater", "fishhook"])
        .found_by("Bill Gosper"),
    still_life("long snake", "xs7_3lo", "x = 5, y = 3\n2o$obobo$3b2o!").also_called(&["python"]),
    still_life("pond", "xs8_6996", "x = 4, y = 4\nb2o$o2bo$o2bo$b2o!"),
    still_life("mango", "xs8_69ic", "x = 4, y = 5\nbo$obo$o2bo$bobo$2bo!").also_called(&["cigar"]),
    still_life("long barge", "xs8_25ak8", "x = 5, y = 5\nbo$obo$bobo$2bobo$3bo!"),
    still_life("long ship", "xs8_35ac", "x = 4, y = 4\n2o$obo$bobo$2b2o!"),
    still_life("shillelagh", "xs8_3pm", "x = 3, y = 5\n2o$obo$2bo$bo$b2o!"),
    still_life("tub with tail", "xs8_178k8", "x = 5, y = 5\nbo$obo$bobo$3bo$3b2o!"),
    still_life("canoe", "xs8_312ko", "x = 5, y = 5\n3b2o$4bo$3bo$obo$2o!"),
    still_life("very long snake", "xs8_31248c", "x = 6, y = 4\n2o$obo$3bobo$4b2o!")
        .also_called(&["long long snake"]),
    still_life("hook with tail", "xs8_32qk", "x = 5, y = 4\n2o$bo$bob2o$2bobo!"),
    still_life("integral sign", "xs9_31ego", "x = 5, y = 5\n2o$obo$2bo$2bobo$3b2o!"),
    still_life("hat", "xs9_4aar", "x = 4, y = 5\n3bo$b3o$o$b3o$3bo!"),
    still_life("trans-boat with tail", "xs9_178ko", "x = 5, y = 5\n2o$obo$bobo$3bo$3b2o!"),
    still_life("cis-boat with tail", "xs9_178kc", "x = 5, y = 5\n3b2o$3bo$2obo$obo$bo!"),
    still_life("very long boat", "xs9_25ako", "x = 5, y = 5\nbo$obo$bobo$2bobo$3b2o!")
        .also_called(&["long long boat"]),
    still_life("long shillelagh", "xs9_312453", "x = 6, y = 3\n2o2b2o$o2bobo$b2o!"),
    still_life("boat-tie", "xs10_g8o652z01", "x = 6, y = 6\n4bo$3bobo$3b2o$b2o$obo$bo!"),
    still_life("very long ship", "xs10_35ako", "x = 5, y = 5\n2o$obo$bobo$2bobo$3b2o!")
        .also_called(&["long long ship"]),
    still_life("block on table", "xs10_32qr", "x = 4, y = 5\n2b2o$2b2o2$4o$o2bo!"),
    still_life("loop", "xs10_69ar", "x = 5, y = 4\nb2o$o2bo$bobo$2ob2o!"),
    still_life("beehive with tail", "xs10_178kk8", "x = 6, y = 5\nb2o$o2bo$b2obo$4bo$4b2o!"),
    still_life("cis-shillelagh", "xs10_358gkc", "x = 6, y = 5\n4b2o$5bo$2o2bo$o2bo$b2o!"),
    still_life("integral with tub", "xs10_g0s252z11", "x = 6, y = 6\n2o$obo$2bo$2bobo$3bobo$4bo!"),
    still_life("long integral", "xs10_3542ac", "x = 4, y = 6\n2b2o$bobo$bo$2bo$obo$2o!"),
    still_life("boat with long tail", "xs10_3215ac", "x = 6, y = 4\n2o$obo$bo2b2o$2b2obo!"),
    still_life("boat-ship-tie", "xs11_g8o652z11", "x = 6, y = 6\n2o$obo$b2o$3b2o$3bobo$4bo!"),
    still_life("elevener", "xs11_g0s453z11", "x = 6, y = 6\n4b2o$3bobo$3bo$b3o$o$2o!"),
    still_life(
        "trans-loaf with tail",
        "xs11_ggm952z1",
        "x = 6, y = 6\n2o$bo$bob2o$2bo2bo$3bobo$4bo!",
    ),
    still_life("eleven loop", "xs11_178jd", "x = 5, y = 5\nbo$obo$o2bo$bobo$2ob2o!"),
    still_life("ship-tie", "xs12_g8o653z11", "x = 6, y = 6\n4b2o$3bobo$3b2o$b2o$obo$2o!"),
    still_life("table on table", "xs12_raar", "x = 4, y = 5\no2bo$4o2$4o$o2bo!")
        .also_called(&["table and table"]),
    still_life("block and cap", "xs12_330f96", "x = 4, y = 6\nb2o$o2bo$4o2$2o$2o!"),
    still_life("cis-block on long hook", "xs12_3hu066", "x = 5, y = 6\n3b2o$o3bo$4o2$2b2o$2b2o!"),
    still_life("trans-block on long hook", "xs12_330fho", "x = 5, y = 6\n3b2o$o3bo$4o2$2o$2o!"),
    still_life("snorkel loop", "xs12_2egm93", "x = 6, y = 5\n2b2o$bo2bo$2bobo$obob2o$2o!"),
    still_life("block and two tails", "xs12_178br", "x = 5, y = 5\n2ob2o$2obo$3bo$3o$o!"),
    still_life(
        "beehive at loaf",
        "xs13_g88m96z121",
        "x = 6, y = 7\n4bo$3bobo$3bobo$b2obo$o2bo$obo$bo!",
    ),
    still_life(
        "half-bakery",
        "xs14_g88m952z121",
        "x = 7, y = 7\n4b2o$3bo2bo$3bobo$b2obo$o2bo$obo$bo!",
    )
    .also_called(&["bi-loaf"]),
    still_life("paperclip", "xs14_69bqic", "x = 6, y = 5\nb2o$ob3o$o4bo$b3obo$3b2o!"),
    still_life("big S", "xs14_g88b96z123", "x = 6, y = 7\n3b2o$3bobo$5bo$b4o$o$obo$b2o!"),
    still_life("cis-mirrored R-bee", "xs14_6970796", "x = 7, y = 4\nb2ob2o$obobobo$obobobo$bo3bo!"),
    still_life(
        "trans-mirrored R-bee",
        "xs14_69e0eic",
        "x = 7, y = 5\n5bo$b2obobo$obobobo$obob2o$bo!",
    ),
    still_life("block and dock", "xs14_j1u066z11", "x = 6, y = 6\n3b2o$3b2o2$b4o$o4bo$2o2b2o!")
        .also_called(&["block on dock"]),
    still_life("fourteener", "xs14_69bo8a6", "x = 7, y = 5\n4b2o$2o2bobo$o5bo$b5o$3bo!"),
    still_life("bookends", "xs14_39e0e93", "x = 7, y = 4\n2o3b2o$obobobo$2bobo$b2ob2o!"),
    still_life("cis-rotated hook", "xs14_6is079c", "x = 7, y = 5\nb2o$2bo2b2o$obobobo$2o2bo$4b2o!"),
    still_life("moose antlers", "xs15_354cgc453", "x = 9, y = 5\n2o5b2o$o7bo$b3ob3o$3bobo$4bo!"),
    still_life(
        "bi-pond",
        "xs16_g88m996z1221",
        "x = 7, y = 7\n4b2o$3bo2bo$3bo2bo$b2ob2o$o2bo$o2bo$b2o!",
    ),
    still_life(
        "beehive and dock",
        "xs16_j1u0696z11",
        "x = 6, y = 7\n3b2o$2bo2bo$3b2o2$b4o$o4bo$2o2b2o!",
    )
    .also_called(&["beehive on dock"]),
    still_life("scorpion", "xs16_69egmiczx1", "x = 7, y = 6\n3bo$b3o$o3b2o$obobobo$b2obobo$5bo!"),
    still_life(
        "twin hat",
        "xs17_2ege1ege2",
        "x = 9, y = 5\n2bo3bo$bobobobo$bobobobo$2obobob2o$4bo!",
    ),
    still_life(
        "dead spark coil",
        "xs18_rhe0ehr",
        "x = 7, y = 5\n2o3b2o$obobobo$2bobo$obobobo$2o3b2o!",
    ),
    still_life(
        "mirrored dock",
        "xs20_3lkkl3z32w23",
        "x = 6, y = 7\n2o2b2o$o4bo$b4o2$b4o$o4bo$2o2b2o!",
    ),
    // Oscillators, by period.
    oscillator("blinker", "xp2_7", "x = 1, y = 3\no$o$o!").found_by("John Conway"),
    oscillator("toad", "xp2_7e", "x = 2, y = 4\no$2o$2o$bo!").found_by("Simon Norton"),
    oscillator("beacon", "xp2_318c", "x = 4, y = 4\n2o$o$3bo$2b2o!").found_by("John Conway"),
    oscillator("clock", "xp2_2a54", "x = 4, y = 4\n2bo$2o$2b2o$bo!").found_by("Simon Norton"),
    oscillator("bipole", "xp2_31ago", "x = 5, y = 5\n2o$obo2$2bobo$3b2o!"),
    oscillator(
        "spark coil",
        "xp2_rhewehr",
        "x = 8, y = 5\n2o4b2o$obo2bobo$2bo2bo$obo2bobo$2o4b2o!",
    ),
    oscillator(
        "pulsar",
        "xp3_co9nas0san9oczgoldlo0oldlogz1047210127401",
        "x = 13, y = 13\n2b3o3b3o2$o4bobo4bo$o4bobo4bo$o4bobo4bo$2b3o3b3o2$2b3o3b3o$o4bobo4bo$\
         o4bobo4bo$o4bobo4bo2$2b3o3b3o!",
    )
    .found_by("John Conway"),
    oscillator("jam", "xp3_695qc8zx33", "x = 6, y = 7\n3b2o$2bo2bo$o2bobo$o3bo$o$3bo$b2o!")
        .found_by("Achim Flammenkamp"),
    oscillator("caterer", "xp3_4hh186z07", "x = 8, y = 6\n2bo$o3b4o$o3bo$o$3bo$b2o!")
        .found_by("Dean Hickerson"),
    oscillator("mold", "xp4_37bkic", "x = 6, y = 6\n3b2o$2bo2bo$o2bobo$4bo$ob2o$bo!")
        .found_by("Achim Flammenkamp"),
    oscillator(
        "pinwheel",
        "xp4_gg0g88bbgz11078c9a7066zy033",
        "x = 12, y = 12\n6b2o$6b2o2$4b4o$2obo4bo$2obo2bobo$3bo3b2ob2o$3bobo2bob2o$4b4o2$4b2o$4b2o!",
    )
    .found_by("Simon Norton"),
    oscillator(
        "octagon 2",
        "xp5_idiidiz01w1",
        "x = 8, y = 8\n3b2o$2bo2bo$bo4bo$o6bo$o6bo$bo4bo$2bo2bo$3b2o!",
    )
    .found_by("Sol Goodman and Arthur Taber"),
    oscillator(
        "fumarole",
        "xp5_3pmwmp3zx11",
        "x = 8, y = 7\n3b2o$bo4bo$bo4bo$bo4bo$2bo2bo$obo2bobo$2o4b2o!",
    )
    .found_by("Dean Hickerson"),
    oscillator("unix", "xp6_ccb7w66z066", "x = 8, y = 8\nb2o$b2o2$bo$obo$o2bo2b2o$4bob2o$2b2o!")
        .found_by("David Buckingham"),
    oscillator("figure eight", "xp8_gk2gb3z11", "x = 6, y = 6\n4b2o$2bob2o$bo$4bo$2obo$2o!")
        .found_by("Simon Norton"),
    oscillator(
        "Kok's galaxy",
        "xp8_4b23021eaz57840c4d2",
        "x = 9, y = 9\nbobo2bo$b3obob2o$o6bo$bo5b2o2$2o5bo$bo6bo$2obob3o$2bo2bobo!",
    )
    .also_called(&["galaxy"])
    .found_by("Jan Kok"),
    oscillator("blocker", "xp8_g3jgz1ut", "x = 10, y = 5\n6bobo$5bo$2o2bo4bo$2obo2bob2o$4b2o!")
        .found_by("Robert Wainwright"),
    oscillator("tumbler", "xp14_j9d0d9j", "x = 9, y = 5\nbo5bo$obo3bobo$o2bobo2bo$2bo3bo$2b2ob2o!")
        .found_by("George Collins"),
    oscillator("pentadecathlon", "xp15_4r4z4r4", "x = 3, y = 10\nbo$bo$obo$bo$bo$bo$bo$obo$bo$bo!")
        .found_by("John Conway"),
    oscillator(
        "queen bee shuttle",
        "xp30_w33z8kqrqk8zzzw33",
        "x = 22, y = 7\n9bo$7bobo$6bobo$2o3bo2bo11b2o$2o4bobo11b2o$7bobo$9bo!",
    )
    .found_by("Bill Gosper"),
    oscillator(
        "trans-queen bee shuttle",
        "xp30_w33z8kqrqk8zzzx33",
        "x = 22, y = 7\n9bo$7bobo$6bobo11b2o$2o3bo2bo11b2o$2o4bobo$7bobo$9bo!",
    )
    .found_by("Bill Gosper"),
    oscillator(
        "twin bees shuttle",
        "xp46_033y133zzzckgsxsgkczz0cc",
        "x = 29, y = 11\n17b2o$2o15bobo7b2o$2o17bo7b2o$17b3o4$17b3o$2o17bo$2o15bobo$17b2o!",
    )
    .found_by("Bill Gosper"),
    // Spaceships.
    spaceship("glider", "xq4_153", "x = 3, y = 3\nbo$2bo$3o!").found_by("Richard K. Guy"),
    spaceship("lightweight spaceship", "xq4_6frc", "x = 5, y = 4\nbo2bo$o$o3bo$4o!")
        .also_called(&["LWSS"])
        .found_by("John Conway"),
    spaceship("middleweight spaceship", "xq4_27dee6", "x = 6, y = 4\nb2o$2ob3o$b5o$2b3o!")
        .also_called(&["MWSS"])
        .found_by("John Conway"),
    spaceship("heavyweight spaceship", "xq4_27deee6", "x = 7, y = 4\nb2o$2ob4o$b6o$2b4o!")
        .also_called(&["HWSS"])
        .found_by("John Conway"),
    spaceship(
        "loafer",
        "xq7_3nw17862z6952",
        "x = 9, y = 9\nb2o2bob2o$o2bo2b2o$bobo$2bo$8bo$6b3o$5bo$6bo$7b2o!",
    )
    .found_by("Josh Ball"),
    spaceship(
        "weekender",
        "xq7_7dfxg88gxfd7zw123u2222u321",
        "x = 16, y = 10\n3o10b3o$obo10bobo$3o10b3o$b2o4b2o4b2o$6bo2bo$2bobo6bobo$3b10o$5bo4bo$\
         5bo4bo$5bo4bo!",
    )
    .found_by("David Eppstein"),
    spaceship(
        "copperhead",
        "xq10_o5995ozes88sezw33",
        "x = 8, y = 12\nb2o2b2o$3b2o$3b2o$obo2bobo$o6bo2$o6bo$b2o2b2o$2b4o2$3b2o$3b2o!",
    )
    .found_by("zdr"),
    spaceship(
        "dart",
        "xq3_mhqkzarahh0heezdhb5",
        "x = 15, y = 10\n7bo$6bobo$5bo3bo$6b3o2$4b2o3b2o$2bo3bobo3bo$b2o3bobo3b2o$o5bobo5bo$\
         bob2obobob2obo!",
    )
    .found_by("David Bell"),
    spaceship(
        "spider",
        "xq5_ug1hmgc865da808ad568cgmh1guz124w6yb6w421",
        "x = 27, y = 8\n9bo7bo$3b2obobob2o3b2obobob2o$3obob3o9b3obob3o$o3bobo5bobo5bobo3bo$\
         4b2o6bobo6b2o$b2o9bobo9b2o$b2ob2o15b2ob2o$5bo15bo!",
    )
    .found_by("David Bell"),
    spaceship(
        "crab",
        "xq4_go217z1b6koox84szy323",
        "x = 13, y = 12\n8b2o$7b2o$9bo$11b2o$10bo2$9bo2bo$b2o5b2o$2o5bo$2bo4bobo$4b2o2bo$4b2o!",
    )
    .found_by("Jason Summers"),
    spaceship(
        "Canada goose",
        "xq4_3518ow8c4624zwgc2e0kt288zw33",
        "x = 13, y = 12\n3o$o9b2o$bo6b3obo$3b2o2b2o$4bo$8bo$4b2o3bo$3bobob2o$3bobo2bob2o$2bo4b2o$\
         2b2o$2b2o!",
    )
    .found_by("Jason Summers"),
    spaceship(
        "Schick engine",
        "xq12_fh1i0i1hfzw8sms8zxfjf",
        "x = 20, y = 11\nbo2bo$o$o3bo$4o9b2o$6b3o5b2o$6b2ob2o6b3o$6b3o5b2o$4o9b2o$o3bo$o$bo2bo!",
    )
    .found_by("Paul Schick"),
    spaceship(
        "Coe ship",
        "xq16_gcbgzvgg826frc",
        "x = 10, y = 9\n4b6o$2b2o5bo$2obo5bo$4bo3bo$6bo$6b2o$5b4o$5b2ob2o$7b2o!",
    )
    .found_by("Tim Coe"),
    // Methuselahs.
    methuselah("R-pentomino", "x = 3, y = 3\nb2o$2o$bo!"),
    methuselah("B-heptomino", "x = 4, y = 3\nob2o$3o$bo!"),
    methuselah("pi-heptomino", "x = 3, y = 3\n3o$obo$obo!"),
    methuselah("Herschel", "x = 3, y = 4\no$3o$obo$2bo!"),
    methuselah("century", "x = 4, y = 3\n2b2o$3o$bo!"),
    methuselah("thunderbird", "x = 3, y = 5\n3o2$bo$bo$bo!"),
    methuselah("diehard", "x = 8, y = 3\n6bo$2o$bo3b3o!"),
    methuselah("switch engine", "x = 6, y = 4\nbobo$o$bo2bo$3b3o!").found_by("Charles Corderman"),
    methuselah("acorn", "x = 7, y = 3\nbo$3bo$2o2b3o!").found_by("Charles Corderman"),
    methuselah("rabbits", "x = 7, y = 3\no3b3o$3o2bo$bo!").found_by("Andrew Trevorrow"),
    methuselah("bunnies", "x = 8, y = 4\no5bo$2bo3bo$2bo2bobo$bobo!")
        .found_by("Robert Wainwright and Andrew Trevorrow"),
    methuselah("Lidka", "x = 9, y = 15\nbo$obo$bo8$8bo$6bobo$5b2obo2$4b3o!")
        .found_by("Andrzej Okrasinski and David Bell"),
    // Patterns that grow.
    gun(
        "Gosper glider gun",
        "x = 36, y = 9\n24bo$22bobo$12b2o6b2o12b2o$11bo3bo4b2o12b2o$2o8bo5bo3b2o$2o8bo3bob2o4bobo$\
         10bo5bo7bo$11bo3bo$12b2o!",
    )
    .also_called(&["glider gun"])
    .found_by("Bill Gosper"),
    gun(
        "Simkin glider gun",
        "x = 33, y = 21\n2o5b2o$2o5b2o2$4b2o$4b2o5$22b2ob2o$21bo5bo$21bo6bo2b2o$21b3o3bo3b2o$\
         26bo4$20b2o$20bo$21b3o$23bo!",
    )
    .found_by("Michael Simkin"),
    gun(
        "new gun 1",
        "x = 34, y = 34\n25b2o5b2o$25b2o5b2o12$27b2ob2o$26bo5bo2$25bo7bo$25bo2bobo2bo$25b3o3b3o5$\
         17bo$2o15b2o$2o16b2o$13b2o2b2o4$13b2o2b2o$2o16b2o7b2o$2o15b2o8b2o$17bo!",
    )
    .also_called(&["new gun"])
    .found_by("Bill Gosper"),
    gun(
        "B-52 bomber",
        "x = 39, y = 21\nb2o$b2o17bo$19bobo12bobo$20bo12bo$2o7b2o23bo2bo$2obo5b2o23bobobo$\
         3bo23bo7bo2bo$3bo23b2o7b2o$o2bo17b2o5bo$b2o18bo$21b3o$36b2o$36b2o$b2o$o2bo$\
         obobo16bobo4b2o5b2o$bo2bo17b2o4b2o5b2obo$5bo12bo3bo15bo$2bobo12bobo18bo$18bo16bo2bo$\
         36b2o!",
    )
    .found_by("Noam Elkies"),
    puffer(
        "puffer 1",
        "x = 27, y = 7\nb3o6bo5bo6b3o$o2bo5b3o3b3o5bo2bo$3bo4b2obo3bob2o4bo$3bo19bo$3bo2bo13bo2bo$\
         3bo2b2o11b2o2bo$2bo3b2o11b2o3bo!",
    )
    .found_by("Bill Gosper"),
    puffer("puffer 2", "x = 18, y = 5\nb3o11b3o$o2bo10bo2bo$3bo4b3o6bo$3bo4bo2bo5bo$2bo4bo8bo!")
        .also_called(&["puffer train"])
        .found_by("Bill Gosper"),
    puffer(
        "blinker puffer 1",
        "x = 9, y = 18\n3bo$bo3bo$o$o4bo$5o4$b2o$2ob3o$b4o$2b2o2$5b2o$3bo4bo$2bo$2bo5bo$2b6o!",
    )
    .found_by("Robert Wainwright"),
    puffer(
        "block-laying switch engine",
        "x = 29, y = 28\n18bo$b3o8bo5bo$o3bo6bo7bo$b2o9b4o2b2o$3b2ob2o9b3o$5b2o11bobo$19bo7b2o$\
         19bo7b2o11$7b2o$7b2o7$15b2o$15b2o!",
    )
    .found_by("Charles Corderman"),
    puffer(
        "glider-producing switch engine",
        "x = 67, y = 60\nbo$bo$bo$5bo$b3o2bo$o4bo$o3bo$b3o$15b2o$13b2o2bo$obo10b2o3bo$obo10b2o$\
         obo$obo17bo$b2o14bo3$22bo2bo$26bo$22bo10b2o$26bo6b2o$22b4o$21bo$22b2o$23bo3$41b2o$41b2o3$\
         13b2o$13b2o5$36b2o$36b3o9b2o$37bo10bobo$49bo$33bo$27bo5bo$26bobo11b3o$26bo2bo9bob2o$\
         16b2o9b2o10b2o$15bo2bo$15b2ob2o$18bobo$20b2o$17bo3bo$17bo2bo44b2o$18b3o44b2o3$54bo$\
         53bobo$40bo12b2o$39bobo$39b2o!",
    )
    .found_by("Charles Corderman"),
    rake(
        "space rake",
        "x = 22, y = 19\n11b2o5b4o$9b2ob2o3bo3bo$9b4o8bo$10b2o5bo2bo2$8bo$7b2o8b2o$6bo9bo2bo$\
         7b5o4bo2bo$8b4o3b2ob2o$11bo4b2o4$18b4o$o2bo13bo3bo$4bo16bo$o3bo12bo2bo$b4o!",
    ),
    rake(
        "backrake 1",
        "x = 27, y = 18\n5b3o11b3o$4bo3bo9bo3bo$3b2o4bo7bo4b2o$2bobob2ob2o5b2ob2obobo$\
         b2obo4bob2ob2obo4bob2o$o4bo3bo2bobo2bo3bo4bo$12bobo$2o7b2obobob2o7b2o$12bobo$6b3o9b3o$\
         6bo3bo9bo$6bobo4b3o$12bo2bo4b2o$15bo$11bo3bo$11bo3bo$15bo$12bobo!",
    )
    .found_by("Jason Summers"),
    replicator("replicator", "x = 5, y = 5, rule = B36/S23\n2b3o$bo2bo$o3bo$o2bo$3o!")
        .found_by("Nathan Thompson"),
];

const fn still_life(name: &'static str, apgcode: &'static str, rle: &'static str) -> NamedPattern {
    NamedPattern::new(PatternKind::StillLife, name, rle).with_apgcode(apgcode)
}

const fn oscillator(name: &'static str, apgcode: &'static str, rle: &'static str) -> NamedPattern {
    NamedPattern::new(PatternKind::Oscillator, name, rle).with_apgcode(apgcode)
}

const fn spaceship(name: &'static str, apgcode: &'static str, rle: &'static str) -> NamedPattern {
    NamedPattern::new(PatternKind::Spaceship, name, rle).with_apgcode(apgcode)
}

const fn methuselah(name: &'static str, rle: &'static str) -> NamedPattern {
    NamedPattern::new(PatternKind::Methuselah, name, rle)
}

const fn gun(name: &'static str, rle: &'static str) -> NamedPattern {
    NamedPattern::new(PatternKind::Gun, name, rle)
}

const fn puffer(name: &'static str, rle: &'static str) -> NamedPattern {
    NamedPattern::new(PatternKind::Puffer, name, rle)
}

const fn rake(name: &'static str, rle: &'static str) -> NamedPattern {
    NamedPattern::new(PatternKind::Rake, name, rle)
}

const fn replicator(name: &'static str, rle: &'static str) -> NamedPattern {
    NamedPattern::new(PatternKind::Replicator, name, rle)
}
