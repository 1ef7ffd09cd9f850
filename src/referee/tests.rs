use super::*;

/// Names these numbers in turn, each after this many milliseconds.
struct Scripted(std::vec::IntoIter<(i64, u64)>);

impl Player for Scripted {
    fn choose(&mut self, _: &Turn) -> Result<Reply> {
        let (number, milliseconds) = self.0.next().ok_or(judge_error!("asked once too often"))?;
        Ok(Reply { answer: Ok(number), charged: Duration::from_millis(milliseconds) })
    }
}

struct Unloadable;

impl Player for Unloadable {
    fn load(&mut self) -> Result<Option<Fault>> {
        Ok(Some(Fault::new(CauseKind::ClosedPipe, Stage::Loading)))
    }

    fn choose(&mut self, _: &Turn) -> Result<Reply> {
        unreachable!("a bot that did not load is never asked")
    }
}

fn script(moves: &[(i64, u64)]) -> Box<dyn Player> {
    Box::new(Scripted(Vec::from(moves).into_iter()))
}

fn game(opening: &str, rules: Rules) -> Game {
    let opening = Opening::parse(opening, rules.max_move).unwrap();
    Game { id: 1, seed: Seed::try_from(7).unwrap(), opening, rules, sandbox: Vec::new() }
}

fn play(opening: &str, alice: Box<dyn Player>, bob: Box<dyn Player>) -> Result<Record> {
    let game = game(opening, Rules { clock: 1.0, ..Rules::default() });
    let seat = |name, player| Contestant { name, identity: Identity::default(), player };
    let record = game.play([&mut seat("alice", alice), &mut seat("bob", bob)], &mut |_| Ok(()))?;
    assert_eq!(verify(&record), Ok(()));
    Ok(record)
}

fn verdict(record: &Record) -> (Option<&str>, Reason) {
    (record.winner.as_deref(), record.reason)
}

#[test]
fn whoever_is_left_with_one_loses_without_being_asked() {
    let record = play("4,5,11", script(&[(6, 1), (2, 3)]), script(&[(7, 2), (3, 4)])).unwrap();
    assert_eq!(verdict(&record), (Some("bob"), Reason::ForcedOne));
    assert_eq!((record.moves, record.times), (vec![6, 7, 2, 3], vec![0.001, 0.002, 0.003, 0.004]));
    assert_eq!(
        verdict(&play("2,3", script(&[]), script(&[])).unwrap()),
        (Some("bob"), Reason::ForcedOne)
    );
}

#[test]
fn it_can_be_driven_step_by_step_and_ignores_an_answer_that_it_did_not_ask_for() {
    let rules = Rules { time_arg: TimeArg::Used, ..Rules::default() };
    let bots = ["alice", "bob"].map(|name| (name.into(), Identity::default()));
    let mut referee = Referee::new(game("4", rules), bots).unwrap();
    for seat in Seat::BOTH {
        assert!(referee.reply(Reply::untimed(5)).is_none());
        assert!(matches!(referee.next(), Step::Load(asked) if asked == seat));
        referee.loaded(None);
    }
    let turns =
        [(Seat::First, false, 0.0, 5), (Seat::Second, true, 0.0, 11), (Seat::First, true, 2.0, 1)];
    for (seat, has_list, time, number) in turns {
        referee.loaded(Some(Fault::new(CauseKind::ClosedPipe, Stage::Loading)));
        let Step::Move(turn) = referee.next() else { panic!("{number} was not asked for") };
        assert_eq!(
            (turn.seat, turn.lists_legal_moves(), turn.time_argument()),
            (seat, has_list, time)
        );
        assert!(
            referee.reply(Reply { answer: Ok(number), charged: Duration::from_secs(2) }).is_some()
        );
    }
    assert!(referee.reply(Reply::untimed(2)).is_none());
    let Step::Over(record) = referee.next() else { panic!("the game is over") };
    assert_eq!((verify(&record), &record.moves[..]), (Ok(()), &[5, 11, 1][..]));
    assert!(record.detail.starts_with("alice named 1"), "{}", record.detail);
}

#[test]
fn a_named_one_is_among_the_moves() {
    let record = play("", script(&[(5, 0)]), script(&[(1, 0)])).unwrap();
    assert_eq!(
        (verdict(&record), &record.moves[..]),
        ((Some("alice"), Reason::NamedOne), &[5, 1][..])
    );
}

#[test]
fn an_illegal_move_comes_with_its_witness() {
    let record = play("", script(&[(4, 0), (13, 0)]), script(&[(5, 0)])).unwrap();
    assert_eq!(verdict(&record), (Some("bob"), Reason::IllegalMove));
    let Some(CauseKind::IllegalMove { why }) = record.cause(Seat::First).map(|cause| &cause.kind)
    else {
        panic!("{record:?}")
    };
    assert_eq!(why.to_string(), "13 = 2×4 + 5");
    for number in [0, -5, 1_000_001] {
        assert_eq!(
            play("", script(&[(number, 0)]), script(&[])).unwrap().reason,
            Reason::IllegalMove
        );
    }
}

#[test]
fn a_legal_move_after_the_flag_loses() {
    let record = play("", script(&[(4, 600), (11, 400)]), script(&[(5, 999)])).unwrap();
    assert_eq!(verdict(&record), (Some("bob"), Reason::Timeout));
    assert_eq!(
        record.forfeit,
        Some(Forfeit { returned: Some("11".into()), time: 0.4, loading: false })
    );
}

#[test]
fn nobody_wins_only_when_neither_loads() {
    assert_eq!(
        verdict(&play("", script(&[]), Box::new(Unloadable)).unwrap()),
        (Some("alice"), Reason::LoadError)
    );
    assert_eq!(
        verdict(&play("", Box::new(Unloadable), Box::new(Unloadable)).unwrap()),
        (None, Reason::LoadError)
    );
}

#[test]
fn the_judges_fault_is_no_verdict() {
    assert!(matches!(play("", script(&[]), script(&[])), Err(Error::Judge(_))));
}

#[test]
fn verify_names_each_kind_of_tampering() {
    let honest = play("", script(&[(4, 1), (13, 1)]), script(&[(5, 1)])).unwrap();
    type Tamper = fn(&mut Record);
    let cases: [(Tamper, &str); 15] = [
        (|r| r.bots[1].cause = r.bots[0].cause.clone(), "disagree on who forfeited"),
        (|r| r.reason = Reason::NotAnInteger, "disagree on who forfeited, and why"),
        (|r| r.reason = Reason::Crash, "returned a value"),
        (|r| r.bots.reverse(), "does not match the names of its two players"),
        (|r| r.winner = Some("alice".into()), "the winner is bob, not alice"),
        (|r| r.winner = None, "the winner is bob, not nobody"),
        (|r| r.moves[1] = 8, "move 2 is illegal: 8 = 2×4"),
        (|r| r.moves[1] = 7, "13 was legal"),
        (|r| r.times[1] = 1.5, "past its clock"),
        (|r| r.times[1] = -1.0, "negative"),
        (|r| r.times.clear(), "2 moves but 0 times"),
        (|r| r.reason = Reason::Timeout, "add up to only"),
        (|r| r.reason = Reason::ForcedOne, "the game was not over"),
        (|r| r.reason = Reason::LoadError, "whether both bots loaded"),
        (|r| r.opening = vec![2, 3], "after the game was over"),
    ];
    for (tamper, complaint) in cases {
        let mut record = honest.clone();
        tamper(&mut record);
        let found = verify(&record).unwrap_err();
        assert!(found.contains(complaint), "{found}");
    }
}
