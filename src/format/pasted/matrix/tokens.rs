//! The brackets, commas and words of a program's text, without its comments.

use crate::cost;
use crate::format::meter::Meter;

#[derive(Clone, Copy, PartialEq)]
pub enum Token<'a> {
    /// With the bracket that will close it.
    Open(u8),
    Close(u8),
    /// A `(` right after a name.
    Call,
    Comma,
    Semicolon,
    /// A name with any indices, such as `board[3][3]`, or a value, or an operator.
    Word(&'a [u8]),
    End,
}

#[derive(Clone, Copy)]
pub struct Tokens<'a> {
    pub current: Token<'a>,
    /// The text from the current token on.
    pub here: &'a [u8],
    pub starts_a_line: bool,
    after: &'a [u8],
    meter: &'a Meter<'a>,
}

impl<'a> Tokens<'a> {
    pub fn new(text: &'a [u8], meter: &'a Meter) -> Self {
        let mut tokens =
            Self { current: Token::End, here: text, starts_a_line: true, after: text, meter };
        tokens.advance();
        Self { starts_a_line: true, ..tokens }
    }

    /// Passes the current token, and returns it. The text seems to end when the budget does.
    pub fn advance(&mut self) -> Token<'a> {
        let follows_a_name =
            matches!(self.current, Token::Word([.., last]) if last.is_ascii_alphanumeric());
        let is_call = follows_a_name && self.after.starts_with(b"(");
        self.skip_blanks();
        let (next, length) = match self.here.first() {
            _ if !self.meter.allows(cost::read::PASTED_TOKEN) => (Token::End, 0),
            None => (Token::End, 0),
            _ if is_call => (Token::Call, 1),
            _ if let length @ 1.. = self.word_length() => {
                (Token::Word(&self.here[..length]), length)
            }
            Some(b'(') => (Token::Open(b')'), 1),
            Some(b'[') => (Token::Open(b']'), 1),
            Some(b'{') => (Token::Open(b'}'), 1),
            Some(b',') => (Token::Comma, 1),
            Some(b';') => (Token::Semicolon, 1),
            Some(&bracket) => (Token::Close(bracket), 1),
        };
        self.after = &self.here[length..];
        std::mem::replace(&mut self.current, next)
    }

    /// Passes `token` if it is the current one.
    pub fn take(&mut self, token: Token) -> bool {
        self.current == token && self.advance() == token
    }

    fn skip_blanks(&mut self) {
        let (meter, is_break) = (self.meter, |byte| matches!(byte, b'\n' | b'\r'));
        (self.here, self.starts_a_line) = (self.after, false);
        while !meter.has_stopped() {
            let blanks = meter.span(self.here, |byte| {
                self.starts_a_line |= is_break(byte);
                byte.is_ascii_whitespace()
            });
            self.here = &self.here[blanks..];
            let comment = match self.here {
                [b'#', ..] | [b'/', b'/', ..] => meter.span(self.here, |byte| !is_break(byte)),
                [b'/', b'*', inner @ ..] => {
                    let mut last = 0;
                    let length = meter
                        .span(inner, |byte| [std::mem::replace(&mut last, byte), byte] != *b"*/");
                    self.here.len().min(length + 3)
                }
                _ => return,
            };
            meter.allows(cost::read::PASTED_TOKEN);
            self.here = &self.here[comment..];
        }
    }

    fn word_length(&self) -> usize {
        // A comment may follow a number at once.
        let ends: &[u8] = if self.here[0].is_ascii_digit() { b"()[]{},;#/" } else { b"()[]{},;" };
        let is_plain = |byte: u8| !byte.is_ascii_whitespace() && !ends.contains(&byte);
        let mut length = 0;
        loop {
            length += self.meter.span(&self.here[length..], is_plain);
            let (word, [b'[', inner @ ..]) = self.here.split_at(length) else { return length };
            let is_indexed =
                word.last().is_some_and(|&last| last.is_ascii_alphanumeric() || last == b']');
            let index = self
                .meter
                .span(inner, |byte| is_indexed && (byte.is_ascii_alphanumeric() || byte == b'_'));
            if inner.get(index) != Some(&b']') || !self.meter.allows(cost::read::PASTED_TOKEN) {
                return length;
            }
            length += index + 2;
        }
    }
}
