//! A small HTTP client. It is written by hand, so that it can also send what a library would not.

use std::io::{self, Read, Write};
use std::net::TcpStream;
use std::time::Duration;

use serde_json::Value;

pub const FORM_HEADER: &str = "Content-Type: multipart/form-data; boundary=edge\r\n";

#[derive(Debug)]
pub struct Answer {
    pub status: u16,
    pub head: String,
    pub body: Vec<u8>,
}

impl Answer {
    pub fn text(&self) -> String {
        String::from_utf8_lossy(&self.body).into_owned()
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        assert!((200..300).contains(&self.status), "{} {}", self.status, self.text());
        serde_json::from_slice(&self.body).unwrap()
    }

    #[track_caller]
    pub fn refuses(&self, status: u16, words: &str) {
        assert!(
            self.status == status && self.text().contains(words),
            "{} {}",
            self.status,
            self.text()
        );
    }
}

pub fn bearer(token: &str) -> String {
    if token.is_empty() { String::new() } else { format!("Authorization: Bearer {token}\r\n") }
}

pub fn form(name: &str, contents: &[u8]) -> Vec<u8> {
    let head = format!(
        "--edge\r\nContent-Disposition: form-data; name=\"file\"; filename=\"{name}\"\r\n\r\n"
    );
    [head.as_bytes(), contents, b"\r\n--edge--\r\n"].concat()
}

/// `line` is a method and a path. HTTP/1.0 keeps the answer free of chunks.
pub fn send(host: &str, line: &str, headers: &str, body: &[u8]) -> io::Result<Answer> {
    let mut stream = TcpStream::connect(host)?;
    stream.set_read_timeout(Some(Duration::from_secs(120)))?;
    let head = format!(
        "{line} HTTP/1.0\r\nHost: {host}\r\n{headers}Content-Length: {}\r\n\r\n",
        body.len()
    );
    stream.write_all(&[head.as_bytes(), body].concat())?;
    let mut all = Vec::new();
    stream.read_to_end(&mut all)?;
    let end =
        all.windows(4).position(|it| it == b"\r\n\r\n").ok_or(io::ErrorKind::UnexpectedEof)?;
    let head = String::from_utf8_lossy(&all[..end]).to_lowercase();
    Ok(Answer { status: head[9..12].parse().unwrap(), head, body: all.split_off(end + 4) })
}

pub fn upload(
    host: &str,
    token: &str,
    query: &str,
    name: &str,
    contents: &[u8],
) -> io::Result<Answer> {
    let (line, headers) = (format!("POST /api/submissions{query}"), bearer(token) + FORM_HEADER);
    send(host, &line, &headers, &form(name, contents))
}
