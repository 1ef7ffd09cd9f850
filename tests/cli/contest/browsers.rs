//! Whole visits in real browsers, and a real nginx that has the manual's configuration.

use std::net::{TcpListener, TcpStream};

use super::*;
use crate::interpreters::installed;
use crate::tournament::browse;

fn in_the_manual(language: &str) -> String {
    let page = std::fs::read_to_string(format!("{PROJECT}/docs/contests.md")).unwrap();
    page.split(&format!("```{language}\n")).nth(1).unwrap().split("```").next().unwrap().into()
}

/// Gives nginx, and the address at which it serves the contest with TLS.
fn behind_nginx(cup: &Cup) -> (Started, String) {
    let (workspace, port) =
        (cup.workspace, TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port());
    let certificate = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout privkey.pem -out fullchain.pem -subj /CN=localhost -addext subjectAltName=IP:127.0.0.1";
    assert!(
        workspace
            .program("openssl")
            .args(certificate.split(' '))
            .output()
            .unwrap()
            .status
            .success()
    );
    let site = in_the_manual("nginx")
        .replace("listen 443", &format!("listen 127.0.0.1:{port}"))
        .replace("/etc/letsencrypt/live/contest.example.org/", "")
        .replace("127.0.0.1:8458", &cup.host);
    let temporary = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"]
        .map(|it| format!("{it}_temp_path {it};"))
        .concat();
    let settings = format!(
        "daemon off; master_process off; pid nginx.pid; events {{}}\nhttp {{ access_log access.log; {temporary}\n{site} }}"
    );
    workspace.write("nginx.conf", settings);
    let mut nginx = workspace.program(installed("SYLVER_TEST_NGINX"));
    let nginx = Started(
        nginx
            .arg("-p")
            .arg(workspace.path(""))
            .args(["-c", "nginx.conf", "-e", "error.log"])
            .spawn()
            .unwrap(),
    );
    wait_for("nginx", || TcpStream::connect(("127.0.0.1", port)).ok());
    (nginx, format!("https://127.0.0.1:{port}/"))
}

#[test]
#[ignore = "needs nginx, curl, Chromium, and a Python with Playwright in SYLVER_TEST_PLAYWRIGHT"]
fn a_whole_contest_works_in_chromium_behind_nginx() {
    let workspace = Workspace::new();
    let cup = Cup::new(
        &workspace,
        "announcement = '<img src=x onerror=alert(1)> Prizes'\n[final]\ngames = 2\nrounds = 1",
    );
    let ((_nginx, address), organiser, token) =
        (behind_nginx(&cup), cup.organiser(), cup.invite("robot"));
    let curl = in_the_manual("bash").replace("https://contest.example.org/", &address);
    let submit = |code: String| {
        let mut shell = workspace.write("bot.py", code).program("sh");
        shell
            .args(["-c", &curl])
            .env("TOKEN", &token)
            .env("CURL_CA_BUNDLE", "fullchain.pem")
            .output()
            .unwrap()
    };
    // nginx takes only 1M unless it is told otherwise.
    assert!(submit(format!("{RESIGNS}#{}", "x".repeat(3 << 20))).status.success());
    for (code, complaint) in
        [("def nextMove(:".into(), "SyntaxError"), ("#".repeat(11 << 20), "at most 10M")]
    {
        let done = submit(code);
        assert_eq!(done.status.code(), Some(22));
        assert_has(&String::from_utf8_lossy(&done.stdout), complaint);
    }
    browse(&workspace, "contest_chromium.py", &[address, organiser.clone()]);
    let logs = ["access.log", "error.log", "log"].map(|name| workspace.read(name)).concat();
    assert!(
        logs.contains("GET /api/organiser") && !logs.contains(&token) && !logs.contains(&organiser)
    );
}

#[test]
#[ignore = "needs Firefox, and a Python with Selenium in SYLVER_TEST_PLAYWRIGHT"]
fn an_entrant_and_the_organiser_can_use_firefox() {
    let workspace = Workspace::new();
    let cup = Cup::new(&workspace, "");
    cup.enter("robot", LARGEST);
    browse(&workspace, "contest_firefox.py", &[format!("http://{}/", cup.host), cup.organiser()]);
}
