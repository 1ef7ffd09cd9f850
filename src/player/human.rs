//! `@human`: a person at the terminal, who has no clock and may retype a slip.

use std::io;
use std::os::fd::AsFd;

use nix::errno::Errno;
use nix::poll::{PollFd, PollFlags, poll};

use super::read_move;
use crate::cancel::Cancel;
use crate::error::{Blame, Result};
use crate::referee::{Player, Reply, Turn};
use crate::text::listed;

pub struct Human<'a>(pub &'a Cancel);

impl Player for Human<'_> {
    fn choose(&mut self, &Turn { board, .. }: &Turn) -> Result<Reply> {
        if board.is_finite() {
            anstream::eprintln!("Legal: {}", listed(&board.legal_moves().collect::<Vec<_>>()));
        }
        loop {
            anstream::eprint!("Your move (1 resigns): ");
            match read_move(&read_line(self.0)?, board) {
                Ok(number) => return Ok(Reply::untimed(number)),
                Err(slip) => anstream::eprintln!("{slip}"),
            }
        }
    }
}

/// Byte by byte, because the standard library's reader would sit through Ctrl-C.
fn read_line(cancel: &Cancel) -> Result<String> {
    const LONGEST: usize = 200;
    let stdin = io::stdin();
    let mut line = Vec::new();
    loop {
        cancel.check()?;
        if matches!(
            poll(&mut [PollFd::new(stdin.as_fd(), PollFlags::POLLIN)], 100u8),
            Ok(0) | Err(Errno::EINTR)
        ) {
            continue;
        }
        let mut byte = [0];
        match nix::unistd::read(&stdin, &mut byte)
            .or_input(|| "cannot read @human's move".into())?
        {
            0 if line.is_empty() => {
                refuse!("the input ended before @human had moved, so the game has no result");
            }
            count if count == 0 || byte == *b"\n" => {
                return Ok(String::from_utf8_lossy(&line).into_owned());
            }
            _ if line.len() < LONGEST => line.extend(byte),
            _ => {}
        }
    }
}
