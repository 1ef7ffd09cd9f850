//! Notebooks: what their cells do, and what happens when one fails.

use serde_json::{Value, json};

use crate::interpreters::installed;
use crate::workspace::*;
use crate::zips::*;

const SEVEN: &str = "def nextMove(a, b): return 7\n";
const DRAFT: &str = "def nextMove(a, b): return 9\n";

fn play(cells: &[&str], flags: &str) -> Value {
    let workspace = Workspace::new();
    workspace.write("hw.ipynb", notebook(cells)).game(&format!("hw.ipynb resigns.py {flags}"))
}

/// Asserts that the bot opened with 7, and gives the numbers of the cells that failed.
#[track_caller]
fn failed_cells(game: &Value) -> Vec<u64> {
    assert_eq!(game["moves"][0], 7, "{game}");
    let cells = game["bots"][0]["failed_cells"].as_array().into_iter().flatten();
    cells.map(|failed| failed["cell"].as_u64().unwrap()).collect()
}

/// Gives the name and the cells of each notebook in the table.
fn table() -> Vec<(&'static str, Vec<&'static str>)> {
    let notebooks = include_str!("../notebooks/cells.txt").split("\n=== ").skip(1);
    let named = notebooks.map(|text| text.split_once('\n').unwrap());
    named.map(|(name, cells)| (name, cells.split("\n---\n").collect())).collect()
}

/// The bot comes last, so that any cell that fails is a load error.
fn result_in_judge(cells: &[&str], python: &str) -> String {
    let workspace = Workspace::new();
    let cells = [cells, &["print('\\nresult:', repr(result))", "def nextMove(a, b): return 1"]];
    workspace.write("hw.ipynb", notebook(&cells.concat()));
    let line = format!("match hw.ipynb @champion --json --startup 200 --python {python}");
    let game = &workspace.run(&line).exits(0).json()["games"][0];
    let result = output(game).lines().find_map(|line| line.strip_prefix("result: "));
    result.map_or_else(|| game["bots"][0].to_string(), String::from)
}

#[test]
#[ignore = "needs IPython, matplotlib, sympy and Python 3.6"]
fn every_kind_of_cell_does_what_it_does_in_real_ipython() {
    let (workspace, table) = (Workspace::new(), table());
    let (with_ipython, oldest) =
        (installed("SYLVER_TEST_IPYTHON"), installed("SYLVER_TEST_PYTHON36"));
    let mut ipython = workspace.program(&with_ipython);
    ipython.arg(format!("{PROJECT}/tests/notebooks/real_ipython.py"));
    let notebooks = json!(Vec::from_iter(table.iter().map(|(_, cells)| cells)));
    let expected = workspace.finish(ipython, &notebooks.to_string()).exits(0).stdout;
    assert!(table.len() >= 60 && expected.lines().count() == table.len(), "{expected}");
    let mut differences = Vec::new();
    for ((name, cells), expected) in table.iter().zip(expected.lines()) {
        // Python 3.6 has no IPython installed, so both cases are tried.
        let without_ipython = Some(&oldest).filter(|_| !name.ends_with(')'));
        for python in [&with_ipython].into_iter().chain(without_ipython) {
            let found = result_in_judge(cells, python);
            if found != expected {
                differences.push(format!("{name}, on {python}:\n  {expected}\n  {found}"));
            }
        }
    }
    assert!(differences.is_empty(), "{}", differences.join("\n"));
}

#[test]
fn libraries_see_no_notebook_and_the_bot_gets_stand_ins() {
    let cells = [
        "import IPython.display, builtins, sys\nfrom google.colab import drive, files\ndrive.mount('/content')",
        "assert 'IPython' not in sys.modules and not hasattr(builtins, 'get_ipython')",
        "import ipywidgets as w\nslider = w.IntSlider(value=4)\n@w.interact(n=slider)\ndef same(n): return n",
        "from tqdm.notebook import tqdm, trange\nwith w.Output(), tqdm(total=2) as bar: bar.update(1)",
        "MOVE = same(slider.value) + sum(tqdm([1, 1])) + sum(trange(2))",
        "def nextMove(a, b): return MOVE",
    ];
    assert_eq!(failed_cells(&play(&cells, "")), [0; 0]);
}

#[test]
fn a_cell_that_fails_after_the_bot_is_passed_over() {
    let cells = [
        DRAFT,
        "1 / 0",
        "x = (",
        "exit()",
        "int(input())",
        "while True:\n  try: n = int(input())\n  except: pass",
        "import no_such_library",
        "import Random",
        &format!("{SEVEN}raise ValueError('a\\n\\x1b')"),
    ];
    let game = play(&cells, "");
    assert_eq!(failed_cells(&game), Vec::from_iter(3..=10));
    let failed = &game["bots"][0]["failed_cells"];
    assert_eq!(
        failed[0],
        json!({"cell": 3, "summary": "ZeroDivisionError: division by zero, at line 1"})
    );
    assert_eq!(failed[5]["missing_module"], "no_such_library");
    assert_eq!(failed[6].get("missing_module"), None);
    assert_eq!(failed[7]["summary"], "ValueError: a\\n\\u{1b}, at line 2");
    let many = [&[SEVEN][..], &["1 / 0"; 30]].concat();
    assert_eq!(failed_cells(&play(&many, "")).len(), 20);
    assert_lost(&play(&["1 / 0", SEVEN], ""), "load_error", "ZeroDivisionError");
}

#[test]
fn a_cell_that_never_ends_is_stopped_and_the_later_cells_run() {
    let stubborn = "import time\nwhile True:\n  try: time.sleep(9)\n  except: pass";
    let game = play(&[DRAFT, stubborn, SEVEN], "--startup 6");
    assert_eq!(failed_cells(&game), [3]);
    assert_has(text(&game["bots"][0]["failed_cells"][0]["summary"]), "TooSlow");
    assert_lost(&play(&["while True: pass", SEVEN], "--startup 0.5"), "load_error", "took more");
}

#[test]
fn a_missing_library_that_the_bot_needs_is_named_as_the_cause() {
    let needs_it = "net = no_such_library.load()\ndef nextMove(a, b): return 7";
    for (cells, reason) in [
        (&[DRAFT, &format!("import no_such_library\n{SEVEN}")][..], "load_error"),
        (&[DRAFT, "import no_such_library", needs_it], "load_error"),
        (&[DRAFT, &format!("%%writefile bot.py\nimport no_such_library\n{SEVEN}")], "load_error"),
        (&["def nextMove(a, b): return net", "import no_such_library as n", "net = n.x"], "crash"),
    ] {
        let game = play(cells, "");
        assert_lost(&game, reason, "Install that module");
        assert_eq!(game["bots"][0]["cause"]["module"], "no_such_library");
    }
    let game = play(&["def nextMove(a, b): return typo", "import no_such_library"], "");
    assert_lost(&game, "crash", "Fix the line");
    assert_eq!(game["bots"][0]["failed_cells"][0]["cell"], 3);
}

#[test]
fn a_bot_that_the_notebook_writes_to_a_file_plays() {
    let method = "%%writefile -a bot.py\n    def nextMove(self, a, b): return helper.N";
    let class = "%%writefile bot.py\nimport helper\nclass Mine:\n    pass";
    let rival = "class Rival:\n    def nextMove(self, a, b): return 9";
    let [seven, draft] = [SEVEN, DRAFT].map(|bot| format!("%%writefile /content/bot.py\n{bot}"));
    for cells in [
        &[class, method, "x = 1", "%%writefile helper.py\nN = 7"][..],
        &["%%writefile helper.py\nN = 7", class, method, "from bot import Mine"],
        &["%%writefile helper.py\nN = 7", class, method, "%run bot.py"],
        &[DRAFT, &seven, rival, "!python bot.py"],
        &[&draft, &seven],
        &[&draft, SEVEN],
        &[SEVEN, &format!("%%writefile rival.py\n{DRAFT}")],
    ] {
        assert_eq!(failed_cells(&play(cells, "")), [0; 0], "{cells:?}");
    }
    let broken = "%%writefile bot.py\ndef nextMove(";
    assert_eq!(failed_cells(&play(&[SEVEN, broken], "")), [3]);
    assert_lost(&play(&[broken], ""), "load_error", "SyntaxError");
}

#[test]
fn a_notebook_runs_the_files_that_come_with_it() {
    let workspace = Workspace::new();
    let cells =
        ["!unzip -q data.zip -d out", "%run tools.ipynb", "def nextMove(a, b): return read()"];
    let tools = notebook(&["%%time\ndef read(): return int(open('out/n').read())"]);
    workspace.write("a/hw.ipynb", notebook(&cells)).write("a/tools.ipynb", tools);
    workspace.write("a/data.zip", zip(files!["n" => "7"]));
    assert_eq!(failed_cells(&workspace.game("a resigns.py")), [0; 0]);
    workspace.write("b/hw.ipynb", notebook(&["%run n.py", "def nextMove(a, b): return N"]));
    workspace.write("b/n.py", "N = 7\nif __name__ == '__main__': input()");
    assert_eq!(failed_cells(&workspace.game("b/hw.ipynb resigns.py")), [0; 0]);
}

#[test]
fn shell_commands_stay_in_the_private_copy_without_the_sandbox() {
    let workspace = Workspace::new();
    let outside = workspace.write("outside/kept", "1").path("outside").display().to_string();
    let commands = format!("!rm -r {outside}\n!echo 2 > {outside}/kept\n%cd {outside}\n!rm kept");
    let writes = format!("%%writefile {outside}/kept\n3");
    workspace.write("hw.ipynb", notebook(&[&commands, &writes, SEVEN]));
    assert_eq!(failed_cells(&workspace.game("hw.ipynb resigns.py --sandbox off")), [0; 0]);
    assert_eq!(workspace.read("outside/kept"), "1");
}

#[test]
fn an_exported_script_is_run_cell_by_cell_too() {
    let workspace = Workspace::new();
    let jupyter = format!("#\n# In[1]:\n{DRAFT}\n# In[2]:\nx = (\n\n# In[3]:\n{SEVEN}");
    let colab = format!("'''\nAutomatically generated by Colab.\n'''\n{DRAFT}\ninput()\n\n{SEVEN}");
    for script in [jupyter, colab] {
        let game = workspace.write("hw.py", script).game("hw.py resigns.py");
        assert_eq!(failed_cells(&game).len(), 1);
        assert_has(text(&game["bots"][0]["failed_cells"][0]["summary"]), "line 6");
    }
}

#[test]
fn a_failed_cell_is_mentioned_once_and_costs_nothing() {
    let workspace = Workspace::new();
    let bot = "def nextMove(played, left): return left[-1] if left else 7 if all(m % 5 == 0 for m in played) else 5";
    let rubric =
        "[robustness]\nweight = 0\n[games]\nweight = 0\n[puzzles]\ntiers = [12]\nper_tier = 2";
    workspace.write("r.toml", rubric).write("clean.ipynb", notebook(&[bot]));
    workspace.write("hw.ipynb", notebook(&[bot, "raise OSError('secret')"]));
    let sentence = "Cell 3 of the notebook failed and was skipped";
    let run = workspace.run("match hw.ipynb resigns.py --games 2 --out games").exits(0);
    assert_eq!(run.stderr.matches(sentence).count(), 1);
    workspace.run("report games --html page.html").exits(0);
    assert!(!workspace.read("page.html").contains("secret"));
    let run = workspace.run("check hw.ipynb --strict --max-move 200 --json").exits(0);
    assert_eq!(run.tells(sentence).json()["failed_cells"][0]["cell"], 3);
    let run = workspace.run("grade hw.ipynb clean.ipynb --rubric r.toml --out out --json");
    let results = &run.exits(0).json()["results"];
    assert!(results[0]["score"].is_number() && results[0]["score"] == results[1]["score"]);
    assert_eq!(workspace.read("out/hw/feedback.txt").matches("Cell 3 of the notebook").count(), 1);
}
