//! File names that are not ASCII, as Windows and macOS write them.

use encoding_rs::{BIG5, EUC_KR, Encoding, GBK, IBM866, SHIFT_JIS};

use crate::workspace::*;
use crate::zips::*;

fn bot(setup: &str) -> String {
    format!("import os\n{setup}\ndef nextMove(a, b): return int(N)\n")
}

fn zip_in(code_page: &'static Encoding, files: Files) -> Vec<u8> {
    let entries = files.into_iter();
    zip_of_raw_names(entries.map(|(name, bytes)| (code_page.encode(&name).0.into(), None, bytes)))
}

#[track_caller]
fn assert_plays(workspace: &Workspace, path: &str) {
    let game = workspace.game(&format!("{path} resigns.py"));
    assert_eq!(game["moves"][0], 7, "{game}");
}

#[test]
fn names_in_a_windows_code_page_are_the_ones_that_the_code_spells_out() {
    // 表, ソ, 功 and 許 end in the byte of a backslash. 目录 in GBK is also valid UTF-8.
    for (code_page, folder, module, data) in [
        (GBK, "目录", "策略", "开局"),
        (BIG5, "成功", "許可", "開局功"),
        (SHIFT_JIS, "予定表", "ソルバー", "表"),
        (EUC_KR, "자료", "전략", "정석"),
        (IBM866, "папка", "тактика", "книга"),
    ] {
        let setup = format!(
            "from {module} import n\nassert os.listdir('{folder}') == ['{data}1.txt']\nN = open(os.path.join('{folder}', f'{data}{{n}}.txt')).read()"
        );
        for separator in ["/", "\\"] {
            let workspace = Workspace::new();
            let files = files![
                [folder, "bot.py"].join(separator) => bot(&setup),
                [folder, &format!("{module}.py")].join(separator) => "n = 1",
                [folder, folder, &format!("{data}1.txt")].join(separator) => "7",
            ];
            assert_plays(workspace.write("hw.zip", zip_in(code_page, files)), "hw.zip");
        }
    }
}

#[test]
fn a_notebook_or_a_script_in_that_code_page_settles_the_names_too() {
    let (workspace, source) = (Workspace::new(), bot("N = open('开局.txt').read()"));
    let declared = GBK.encode(&format!("# coding: cp936\n{source}")).0.into_owned();
    for mut files in [files!["作业.ipynb" => notebook(&[&source])], files!["bot.py" => declared]]
    {
        files.extend(files!["开局.txt" => "7"]);
        assert_plays(workspace.write("hw.zip", zip_in(GBK, files)), "hw.zip");
    }
}

#[test]
fn names_that_the_code_never_spells_are_neither_lost_nor_merged() {
    let workspace = Workspace::new();
    let counts = bot("N = 4 + sum(name.endswith('.txt') for name in os.listdir('.'))");
    let files = files!["予定表.py" => counts, "表.txt" => "", "能.txt" => "", "ソフト.txt" => ""];
    assert_plays(workspace.write("a.zip", zip_in(SHIFT_JIS, files)), "a.zip");
    let files = files!["папка\\bot.py" => bot("from n import N"), "папка\\n.py" => "N = 7"];
    assert_plays(workspace.write("b.zip", zip_in(IBM866, files)), "b.zip");
    let long_name = format!("{}.docx", "实验报告".repeat(15));
    let files = files!["bot.py" => bot("N = 7"), long_name => ""];
    assert_plays(workspace.write("long.zip", zip_in(GBK, files)), "long.zip");
    // Shift JIS has these two codes for ≒.
    let names: [&[u8]; 4] = [b"bot.py", b"\x81\xe0.txt", b"\x87\x90.txt", b"c.txt"];
    let source = format!("{counts}# ≒");
    let entries = names.map(|name| (name.into(), None, source.clone().into()));
    assert_plays(workspace.write("c.zip", zip_of_raw_names(entries)), "c.zip");
}

#[test]
fn the_unicode_path_field_counts_if_its_checksum_is_right() {
    let workspace = Workspace::new();
    let entry = |name: &str, checksum_of: &str, in_field: &str, contents: &str| {
        let checksum = rawzip::crc32(checksum_of.as_bytes()).to_le_bytes();
        (name.into(), Some([&[1], &checksum[..], in_field.as_bytes()].concat()), contents.into())
    };
    let source = bot("N = int(open('ספר.txt').read()) + int(open('מהלך.txt').read())");
    let entries = [
        entry("bot.py", "old.py", "old.dat", &source),
        entry("?.txt", "?.txt", "ספר.txt", "3"),
        entry("?.txt", "?.txt", "../../מהלך.txt", "4"),
    ];
    assert_plays(workspace.write("hw.zip", zip_of_raw_names(entries)), "hw.zip");
}

#[test]
fn decomposed_names_from_macos_are_found_in_zips_and_folders() {
    let workspace = Workspace::new();
    let setup = "from stratégie import n\nfrom größe.ブック import m\nN = open(os.path.join('données', f'été{n + m}.txt')).read()";
    let files = files![
        "bot.py" => bot(setup),
        "strate\u{301}gie.py" => "from ide\u{e9} import n",
        "idee\u{301}.py" => "n = 1",
        "gro\u{308}ße/__init__.py" => "",
        "gro\u{308}ße/フ\u{3099}ック.py" => "m = 1",
        "donne\u{301}es/e\u{301}te\u{301}2.txt" => "7",
    ];
    files.iter().for_each(|(name, bytes)| _ = workspace.write(&format!("hw/{name}"), bytes));
    assert_plays(&workspace, "hw");
    assert_plays(workspace.write("hw.zip", zip(files)), "hw.zip");
    assert_plays(
        workspace.write("hw/one.py", bot("from stratégie import n\nN = 6 + n")),
        "hw/one.py",
    );
}

#[test]
fn students_names_in_utf8_stay_readable_beside_names_in_a_code_page() {
    let workspace = Workspace::new();
    let folder = |student: &str, id: u8| format!("{student}_{id}_assignsubmission_file_/");
    // In GBK the bytes of é are 茅.
    let source = bot("N = open('茅.txt').read() + open('开局.txt').read()");
    let entries = [
        [folder("José Núñez", 1).as_bytes(), b"bot.py"].concat(),
        [folder("王伟", 2).as_bytes(), b"bot.py"].concat(),
        [folder("王伟", 2).as_bytes(), &GBK.encode("开局.txt").0].concat(),
    ];
    workspace.write("c.zip", zip_of_raw_names(entries.map(|it| (it, None, source.clone().into()))));
    workspace.run("grade c.zip --list").exits(0).prints("José Núñez").prints("王伟");
}
