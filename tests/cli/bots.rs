//! What a bot may be, and what it is handed.

use std::os::unix::fs::symlink;

use serde_json::json;

use crate::workspace::*;

#[test]
fn next_move_is_found_in_the_promised_order() {
    let workspace = Workspace::new();
    let class = |head: &str, number: u32| {
        format!("class {head}:\n  def nextMove(self, a, b=[], c=0): return {number}\n")
    };
    let wrapped = |outer: &str, passed: &str, inner: &str| {
        format!(
            "import functools\ndef inner({inner}): return 7\n@functools.wraps(inner)\ndef nextMove({outer}): return inner({passed})\n"
        )
    };
    workspace.write("other.py", class("myBot", 20) + "def nextMove(a, b): return 21\n");
    for (source, bot, opened) in [
        (class("myBot", 5) + "def nextMove(a, b, c): return 7\n", "bot.py", 7),
        (class("A", 5) + &class("myBot", 7), "bot.py", 7),
        (class("A", 5) + &class("B(A)", 7), "bot.py", 7),
        (class("A", 7) + "class B(A): pass\nAlias = B\n", "bot.py", 7),
        (class("A", 7) + &class("myBot", 5), "bot.py:A", 7),
        ("from other import *\n".to_owned() + &class("Mine", 7), "bot.py", 7),
        (
            class("A", 7) + &class("Tuned(A)", 5) + "  def __init__(self, depth): pass\n",
            "bot.py",
            7,
        ),
        (wrapped("a, b, c", "a, b", "a, b"), "bot.py", 7),
        (wrapped("*given", "*given", "a, b"), "bot.py", 7),
        (wrapped("a, b, c", "a, b, c, {}", "a, b, c, cache"), "bot.py", 7),
        ("from other import nextMove\n".to_owned(), "bot.py", 21),
        ("class A:\n  @staticmethod\n  def nextMove(a, b): return 7\n".to_owned(), "bot.py", 7),
        (
            "import functools\nnextMove = functools.partial(lambda n, a, b: n, 7)\n".to_owned(),
            "bot.py",
            7,
        ),
        (
            "def nextMove(*given): return 4 + len(given)\nif __name__ == '__main__': 1 / 0\n"
                .to_owned(),
            "bot.py",
            7,
        ),
    ] {
        assert_eq!(
            workspace.write("bot.py", &source).game(&format!("{bot} resigns.py"))["moves"][0],
            opened,
            "{source}"
        );
    }
}

#[test]
fn a_class_that_the_user_named_and_that_does_not_exist_is_wrong_input() {
    let workspace = Workspace::new();
    let class = "class Mine:\n    def nextMove(self, played, remaining): return 1\n";
    workspace.write("bot.py", class).write("folder/bot.py", class);
    for command in [
        "match bot.py:Typo @parity --out out",
        "match @parity folder:Typo",
        "check bot.py:Typo",
        "move bot.py:Typo 4 5",
        "move @parity --against bot.py:Typo",
        "grade bot.py:Typo --out out",
        "grade folder resigns.py --entry folder=bot.py:Typo --out out",
        "tournament bot.py:Typo @parity --out out",
        "serve bot.py:Typo --port 0",
    ] {
        let run = workspace.run(command).exits(2).tells("no class Typo").tells("have one: Mine");
        assert!(run.stdout.is_empty() && !workspace.path("out").exists(), "{command}");
    }
    workspace.run("match resigns.py:Typo @parity").exits(2).tells("Leave :Typo out");
    // These are faults of the bot, whatever class was named.
    workspace.write("slip.py", class.replace("nextMove", "next_move")).write("bad.py", "1 / 0");
    assert_lost(&workspace.game("slip.py:Mine @parity"), "load_error", "did you mean nextMove");
    assert_lost(&workspace.game("bad.py:Mine @parity"), "load_error", "ZeroDivisionError");
}

#[test]
fn sources_and_names_may_be_as_people_save_them() {
    let workspace = Workspace::new();
    let sources: [(&str, &[u8]); 4] = [
        ("Zoë's bot v1.2", b"\xef\xbb\xbfdef nextMove(a, b):\r\n    return 7\r\n"),
        ("latin", b"# coding: latin-1\ndef nextMove(a, b): return len('\xe9') + 6"),
        ("random", b"import random\ndef nextMove(a, b): return random.choice([7])"),
        ("os", b"import os\ndef nextMove(a, b): return len(os.sep) + 6"),
    ];
    for (name, source) in sources {
        let game = workspace
            .write(&format!("{name}.py"), source)
            .game(&format!("\"{name}.py\" resigns.py"));
        assert_eq!((text(&game["first"]), &game["moves"]), (name, &json!([7, 1])));
    }
}

#[test]
fn the_list_of_legal_moves_waits_for_gcd_one_unless_asked_for() {
    let workspace = Workspace::new();
    workspace.bot("bot.py", "print(played, remaining)\nreturn 1");
    for (flags, seen) in [
        ("", "[] []"),
        ("--opening 4,6", "[4, 6] []"),
        ("--opening 5,4", "[5, 4] [1, 2, 3, 6, 7, 11]"),
        ("--opening 5,4 --max-move 7", "[5, 4] [1, 2, 3, 6, 7]"),
        ("--max-move 4 --remaining always", "[] [1, 2, 3, 4]"),
        ("--opening 2 --max-move 8 --remaining always", "[2] [1, 3, 5, 7]"),
    ] {
        assert_eq!(output(&workspace.game(&format!("bot.py largest.py {flags}"))).trim(), seen);
    }
}

#[test]
fn both_lists_are_right_whatever_the_bot_did_to_them() {
    let workspace = Workspace::new();
    for flags in [
        "--max-move 60000 --opening 59999,60000",
        "--max-move 3000 --opening 2999,3000",
        "--max-move 40000 --opening 30000 --remaining always",
    ] {
        let game =
            workspace.game(&format!("checks_its_lists.py checks_its_lists.py --seed 1 {flags}"));
        assert_eq!(game["reason"], "named_one", "{}", game["bots"]);
    }
}

#[test]
fn a_long_list_of_moves_may_be_changed_or_kept_too() {
    let workspace = Workspace::new();
    let body = "assert len(played) == 30000 - len(remaining) and played[-1] == len(remaining) + 1 and played[0] == 30000\n\
        assert not kept or len(kept[0]) == 10100\n\
        if len(played) == 10100: kept.append(played)\n\
        if len(played) == 10200: played.reverse()\n\
        if len(played) == 10300: list.pop(played)\n\
        return remaining[-1] if len(played) < 10400 else 1";
    workspace
        .bot("bot.py", body)
        .write("bot.py", format!("kept = []\n{}", workspace.read("bot.py")));
    let game = workspace.game("bot.py largest.py --max-move 30000 --opening 30000,29999");
    assert_eq!(game["reason"], "named_one", "{}", game["bots"]);
}

#[test]
fn the_semigroup_library_is_always_there_and_a_bots_own_wins() {
    let workspace = Workspace::new();
    let game = workspace.game("checks_semigroups.py largest.py");
    assert_eq!(game["reason"], "named_one", "{}", game["bots"]);
    workspace
        .write("own/numericalSemigroupLite.py", "MOVE = 77")
        .bot("own/bot.py", "import numericalSemigroupLite as n\nreturn n.MOVE");
    for bot in ["own", "own/bot.py"] {
        assert_eq!(workspace.game(&format!("{bot} resigns.py"))["moves"][0], 77);
    }
}

const LISTS_ITS_FILES: &str = "import os\nprint(*sorted(os.path.join(d, f)[2:] for d, _, fs in os.walk('.') for f in fs))\nreturn 1";

#[test]
fn a_file_gets_the_neighbours_that_it_imports_and_no_others() {
    let workspace = Workspace::new();
    workspace
        .bot("bot.py", &format!("import helper\n{LISTS_ITS_FILES}"))
        .write("helper.py", "from tools import deep");
    workspace
        .write("tools/deep.py", "import last")
        .write("last.py", "")
        .write("unused.py", "")
        .write("book.txt", "");
    assert_eq!(
        output(&workspace.game("bot.py largest.py")),
        "bot.py helper.py last.py tools/deep.py\n"
    );
    assert_eq!(
        output(&workspace.game("bot.py largest.py --share book.txt")),
        "book.txt bot.py helper.py last.py tools/deep.py\n"
    );
}

#[test]
fn a_missing_neighbour_is_named_with_its_cure() {
    let workspace = Workspace::new();
    workspace.write("book.txt", "5").bot("bot.py", "return int(open('book.txt').read())");
    assert_lost(
        &workspace.game("bot.py largest.py"),
        "crash",
        "book.txt is in the same folder, but was left out",
    );
    workspace.write("thief.py", "from largest import nextMove");
    assert_lost(&workspace.game("thief.py largest.py"), "load_error", "largest.py is its rival");
    workspace
        .run("match thief.py resigns.py")
        .exits(0)
        .tells("thief imports largest.py, which is itself a bot");
}

#[test]
fn a_folder_gets_itself_less_hidden_files_outside_links_and_results() {
    let workspace = Workspace::new();
    workspace
        .bot("team/player.py", LISTS_ITS_FILES)
        .write("team/data/book", "")
        .write("team/.env", "")
        .write("secret", "");
    workspace.write("team/results/old", "");
    for (target, link) in
        [("../secret", "outside"), ("data/book", "inside"), (".", "loop"), ("gone", "dangling")]
    {
        symlink(target, workspace.path("team").join(link)).unwrap();
    }
    let game = workspace.game("team/ largest.py --out team/results");
    assert_eq!((text(&game["first"]), output(&game)), ("team", "data/book inside player.py\n"));
    workspace
        .bot("team/second.py", "return 7")
        .run("match team largest.py")
        .exits(2)
        .tells("player.py, second.py");
    assert_eq!(
        workspace.bot("team/myOwnBot.py", "return 8").game("team resigns.py")["moves"][0],
        8
    );
    assert_eq!(workspace.bot("team/bot.py", "return 9").game("team resigns.py")["moves"][0], 9);
}

#[test]
fn an_oversized_folder_is_refused_with_the_limit() {
    let workspace = Workspace::new();
    std::fs::File::create(workspace.bot("big/bot.py", "pass").path("big/data"))
        .unwrap()
        .set_len(1 << 36)
        .unwrap();
    workspace.run("match big largest.py").exits(2).tells("larger than the limit of 100M");
    workspace.bot("deep/bot.py", "pass").write(&format!("deep/{}x", "d/".repeat(17)), "");
    workspace.run("match deep largest.py").exits(2).tells("limit of 16 folders");
    (0..2001).for_each(|n| _ = workspace.write(&format!("many/{n}"), ""));
    workspace.run("match many largest.py").exits(2).tells("limit of 2,000 files");
}

#[test]
fn two_files_called_bot_get_different_names_and_their_own_hashes() {
    let workspace = Workspace::new();
    let game =
        workspace.write("a/bot.py", "abc").bot("b/bot.py", "return 1").game("a/bot.py b/bot.py");
    assert_eq!([&game["first"], &game["second"]], ["a/bot", "b/bot"]);
    assert_eq!(
        game["bots"][0]["sha256"],
        "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad"
    );
}

#[test]
fn a_seed_fixes_each_game_and_seat_apart() {
    let workspace = Workspace::new();
    let seen = |flags: &str| -> Vec<String> {
        let games =
            workspace.games(&format!("shows_its_randomness.py shows_its_randomness.py {flags}"));
        games.iter().map(|game| output(game).to_owned()).collect()
    };
    let first = seen("--games 3 --seed 7");
    assert_eq!(first, seen("--games 3 --seed 7"));
    assert!(first[0] != first[1] && first[0] != first[2] && first[0] != seen("--seed 8")[0]);
    let third = &workspace.games("largest.py resigns.py --games 3 --seed 7")[2];
    assert_eq!(seen(&format!("--seed {}", third["seed"]))[0], first[2]);
}

#[test]
fn keep_alive_keeps_the_instance_until_a_forfeit() {
    let workspace = Workspace::new();
    let seen = |flag: &str| -> Vec<String> {
        let games = workspace
            .games(&format!("counts_its_games.py largest.py --opening 4,5 --games 3 {flag}"));
        games
            .iter()
            .enumerate()
            .map(|(index, game)| text(&game["bots"][index % 2]["output"]).trim().to_owned())
            .collect()
    };
    let (moving_first, moving_second) =
        ("[4, 5] [1, 2, 3, 6, 7, 11]", "[4, 5, 11] [1, 2, 3, 6, 7]");
    assert_eq!(
        seen("--keep-alive"),
        [format!("1 {moving_first}"), format!("2 {moving_second}"), format!("1 {moving_first}")]
    );
    assert_eq!(seen("")[1], format!("1 {moving_second}"));
}

#[test]
fn a_list_that_only_garbage_holds_is_not_copied() {
    let workspace = Workspace::new();
    let body = "def pick(index): return remaining[index] if remaining[index] > 1 else pick(index + 1)\n\
        print(id(remaining))\nreturn pick(-1) if len(played) < 20 else 1";
    let game = workspace
        .bot("bot.py", body)
        .game("bot.py largest.py --max-move 20000 --opening 19999,20000");
    assert_eq!(output(&game).lines().collect::<std::collections::HashSet<_>>().len(), 1);
}

#[test]
fn a_bot_named_like_a_library_still_gets_its_own_neighbours_first() {
    let workspace = Workspace::new();
    workspace
        .write("statistics.py", "MOVE = 7")
        .bot("code.py", "import code, statistics\nreturn code.interact and statistics.MOVE");
    assert_eq!(workspace.game("code.py resigns.py")["moves"][0], 7);
}
