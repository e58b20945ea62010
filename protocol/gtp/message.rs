//! GTP's requests and responses.

use std::fmt::{self, Display};

use crate::protocol::split_word;

/// One command from a controller.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Request {
    /// The number that the response must repeat.
    pub id: Option<u32>,
    /// The command's name.
    pub name: String,
    /// Its arguments.
    pub arguments: Vec<String>,
}

impl Request {
    /// A request without an id.
    pub fn new(name: &str, arguments: &[&dyn Display]) -> Request {
        let arguments = arguments.iter().map(ToString::to_string).collect();
        Request { id: None, name: name.to_owned(), arguments }
    }

    /// Reads a line without its comment and control characters; none if nothing is left.
    pub fn parse(line: &str) -> Option<Request> {
        let before_comment = line.chars().take_while(|&character| character != '#');
        let clean: String = before_comment.filter(|&c| c == '\t' || !c.is_control()).collect();
        let mut words = clean.split_whitespace().map(str::to_owned).peekable();
        let id = words.peek()?.parse().ok();
        let name = words.nth(id.is_some().into()).unwrap_or_default();
        Some(Request { id, name, arguments: words.collect() })
    }
}

impl Display for Request {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(id) = self.id {
            write!(out, "{id} ")?;
        }
        out.write_str(&self.name)?;
        self.arguments.iter().try_for_each(|argument| write!(out, " {argument}"))
    }
}

/// An engine's answer to one request.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Response {
    /// The request's id.
    pub id: Option<u32>,
    /// The text of a success or of a failure, with no empty line inside it.
    pub result: Result<String, String>,
}

/// The response and the end of its last line. One more line end closes it.
impl Display for Response {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (sign, text) = match &self.result {
            Ok(text) => ('=', text),
            Err(text) => ('?', text),
        };
        let id = self.id.map(|id| id.to_string()).unwrap_or_default();
        writeln!(out, "{sign}{id} {text}")
    }
}

/// Puts responses together from an engine's lines.
#[derive(Debug, Default)]
pub struct ResponseReader(Option<Response>);

impl ResponseReader {
    /// Takes one line, and gives the response that it closes. Lines between responses are dropped.
    pub fn push(&mut self, line: &str) -> Option<Response> {
        let line = line.trim_end();
        match &mut self.0 {
            Some(_) if line.is_empty() => return self.0.take(),
            Some(Response { result: Ok(text) | Err(text), .. }) => text.extend(["\n", line]),
            None => {
                let rest = line.strip_prefix(['=', '?'])?;
                let id = rest.starts_with(|c: char| c.is_ascii_digit()).then(|| split_word(rest));
                let (id, text) =
                    id.map_or((None, rest.trim()), |(id, text)| (id.parse().ok(), text));
                let text = text.to_owned();
                self.0 = Some(Response {
                    id,
                    result: if line.starts_with('=') { Ok(text) } else { Err(text) },
                });
            }
        }
        None
    }

    /// The bytes held of a response that is not closed yet.
    pub fn pending_bytes(&self) -> usize {
        self.0.as_ref().map_or(0, |Response { result: Ok(text) | Err(text), .. }| text.len())
    }
}
