//! The brackets, commas and words of a program's text, without its comments.

use crate::format::shared::lines::span;

/// One piece of a program's text.
#[derive(Clone, Copy, PartialEq)]
pub enum Token<'a> {
    /// An opening bracket, with the bracket that will close it.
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

/// A place in a text, from which its tokens are read one by one.
#[derive(Clone, Copy)]
pub struct Tokens<'a> {
    pub current: Token<'a>,
    /// The text from the current token on.
    pub here: &'a [u8],
    /// Whether the current token is the first on its line.
    pub starts_a_line: bool,
    /// The text after the current token.
    after: &'a [u8],
}

impl<'a> Tokens<'a> {
    pub fn new(text: &'a [u8]) -> Self {
        let mut tokens = Self { current: Token::End, here: text, starts_a_line: true, after: text };
        tokens.advance();
        Self { starts_a_line: true, ..tokens }
    }

    /// Passes the current token, and returns it.
    pub fn advance(&mut self) -> Token<'a> {
        let follows_a_name =
            matches!(self.current, Token::Word([.., last]) if last.is_ascii_alphanumeric());
        let is_call = follows_a_name && self.after.starts_with(b"(");
        self.skip_blanks();
        let word_length = if self.here.is_empty() || is_call { 0 } else { self.word_length() };
        let next = match self.here.first() {
            None => Token::End,
            Some(b'(') if is_call => Token::Call,
            Some(_) if word_length > 0 => Token::Word(&self.here[..word_length]),
            Some(b'(') => Token::Open(b')'),
            Some(b'[') => Token::Open(b']'),
            Some(b'{') => Token::Open(b'}'),
            Some(b',') => Token::Comma,
            Some(b';') => Token::Semicolon,
            Some(&bracket) => Token::Close(bracket),
        };
        let length = match next {
            Token::End => 0,
            Token::Word(word) => word.len(),
            _ => 1,
        };
        self.after = &self.here[length..];
        std::mem::replace(&mut self.current, next)
    }

    /// Passes `token` if it is the current one.
    pub fn take(&mut self, token: Token) -> bool {
        if self.current != token {
            return false;
        }
        self.advance();
        true
    }

    fn skip_blanks(&mut self) {
        self.here = after_comments(self.after);
        let gap = &self.after[..self.after.len() - self.here.len()];
        self.starts_a_line = gap.iter().any(|byte| matches!(byte, b'\n' | b'\r'));
    }

    /// The length of the word that starts here, with any indices such as `[3]`. It is 0 if none
    /// does.
    fn word_length(&self) -> usize {
        // A comment may follow a number at once.
        let ends: &[u8] = if self.here[0].is_ascii_digit() { b"()[]{},;#/%" } else { b"()[]{},;" };
        let is_plain = |byte: u8| !byte.is_ascii_whitespace() && !ends.contains(&byte);
        let mut length = 0;
        loop {
            length += span(&self.here[length..], is_plain);
            let (word, rest) = self.here.split_at(length);
            let Some(inner) = rest.strip_prefix(b"[") else { return length };
            let is_indexed =
                word.last().is_some_and(|&last| last.is_ascii_alphanumeric() || last == b']');
            let index =
                span(inner, |byte| is_indexed && (byte.is_ascii_alphanumeric() || byte == b'_'));
            if inner.get(index) != Some(&b']') {
                return length;
            }
            length += index + 2;
        }
    }
}

/// What follows any blanks and comments.
pub fn after_comments(mut text: &[u8]) -> &[u8] {
    loop {
        text = text.trim_ascii_start();
        let end = match text {
            [b'#' | b'%', ..] | [b'/', b'/', ..] => memchr::memchr2(b'\n', b'\r', text),
            [b'/', b'*', inner @ ..] => memchr::memmem::find(inner, b"*/").map(|at| at + 4),
            _ => return text,
        };
        text = &text[end.unwrap_or(text.len())..];
    }
}
