//! A pickle as plain data. What it would call is only noted.

use std::collections::HashMap;
use std::io::{BufRead, Read};

use super::{Problem, cut_short};

/// The structure alone: the tensors' elements lie outside it.
const MOST_BYTES: u64 = 64 << 20;

/// The place of a node in its [`Pickle`].
pub type Id = usize;

#[derive(Debug)]
pub enum Node {
    None,
    Bool(bool),
    Int(i64),
    Float(f64),
    Text(String),
    /// A value with no form here, and its type.
    Other(&'static str),
    Tuple(Vec<Id>),
    List(Vec<Id>),
    /// Keys and values in turn.
    Dict(Vec<Id>),
    /// A class or a function, with its module.
    Global(String),
    /// A callable and its tuple of arguments.
    Call(Id, Id),
    /// What stands outside the pickle: a storage.
    Persistent(Id),
}

/// Nodes refer to each other by position, so no depth or cycle can overflow the stack here.
pub struct Pickle {
    pub nodes: Vec<Node>,
    pub root: Id,
    pub length: u64,
}

impl Pickle {
    /// Reads up to the end of one pickle.
    pub fn read(file: &mut impl BufRead) -> Result<Self, Problem> {
        let mut machine = Machine {
            input: file.take(MOST_BYTES),
            nodes: Vec::new(),
            stack: Vec::new(),
            marks: Vec::new(),
            memo: HashMap::new(),
        };
        let root = machine.run();
        match machine.input.limit() {
            0 => Err(format!("its pickle has more than {} MB", MOST_BYTES >> 20).into()),
            left => Ok(Self { nodes: machine.nodes, root: root?, length: MOST_BYTES - left }),
        }
    }

    /// Those of a tuple or a list.
    pub fn items(&self, id: Id) -> &[Id] {
        if let Node::Tuple(items) | Node::List(items) = &self.nodes[id] { items } else { &[] }
    }
}

struct Machine<R> {
    input: std::io::Take<R>,
    nodes: Vec<Node>,
    stack: Vec<Id>,
    marks: Vec<usize>,
    memo: HashMap<u64, Id>,
}

const DAMAGED: &str = "its pickle is damaged";

impl<R: BufRead> Machine<R> {
    fn run(&mut self) -> Result<Id, Problem> {
        loop {
            let code = self.unsigned(1)? as u8;
            if code == b'.' {
                return self.pop();
            }
            match self.make(code)? {
                Some(node) => {
                    self.stack.push(self.nodes.len());
                    self.nodes.push(node);
                }
                None => self.change(code)?,
            }
        }
    }

    /// For the instructions that give a new value.
    fn make(&mut self, code: u8) -> Result<Option<Node>, Problem> {
        Ok(Some(match code {
            b'N' => Node::None,
            0x88 | 0x89 => Node::Bool(code == 0x88),
            b'K' => Node::Int(self.unsigned(1)? as i64),
            b'M' => Node::Int(self.unsigned(2)? as i64),
            b'J' => Node::Int((self.unsigned(4)? as i32).into()),
            0x8a => long(&self.counted(1)?),
            0x8b => long(&self.counted(4)?),
            b'G' => Node::Float(f64::from_bits(self.unsigned(8)?.swap_bytes())),
            0x8c | b'U' => Node::Text(String::from_utf8(self.counted(1)?)?),
            b'X' | b'T' => Node::Text(String::from_utf8(self.counted(4)?)?),
            b'C' => self.counted(1).map(|_| Node::Other("bytes"))?,
            b'B' => self.counted(4).map(|_| Node::Other("bytes"))?,
            0x8e | 0x96 => self.counted(8).map(|_| Node::Other("bytes"))?,
            b')' => Node::Tuple(Vec::new()),
            0x85..=0x87 => Node::Tuple(self.last(usize::from(code - 0x84))?),
            b't' | 0x91 => Node::Tuple(self.marked()?),
            b']' | 0x8f => Node::List(Vec::new()),
            b'}' => Node::Dict(Vec::new()),
            b'c' => Node::Global(format!("{}.{}", self.line()?, self.line()?)),
            0x93 => match self.last(2)?.iter().map(|&id| &self.nodes[id]).collect::<Vec<_>>()[..] {
                [Node::Text(module), Node::Text(name)] if module.len() + name.len() < 1000 => {
                    Node::Global(format!("{module}.{name}"))
                }
                _ => return Err(DAMAGED.into()),
            },
            b'R' | 0x81 => self.last(2).map(|both| self.call(both[0], both[1]))?,
            0x92 => self.last(3).map(|all| Node::Call(all[0], all[1]))?,
            b'Q' => Node::Persistent(self.pop()?),
            _ => return Ok(None),
        }))
    }

    /// For the instructions that fill a value, or remember one.
    fn change(&mut self, code: u8) -> Result<(), Problem> {
        match code {
            0x80 => _ = self.unsigned(1)?,
            0x95 => _ = self.unsigned(8)?,
            b'(' => self.marks.push(self.stack.len()),
            b'q' | b'r' | 0x94 => {
                let key = if code == 0x94 {
                    self.memo.len() as u64
                } else {
                    self.unsigned(if code == b'q' { 1 } else { 4 })?
                };
                self.memo.insert(key, *self.stack.last().ok_or(DAMAGED)?);
            }
            b'h' | b'j' => {
                let key = self.unsigned(if code == b'h' { 1 } else { 4 })?;
                self.stack.push(*self.memo.get(&key).ok_or(DAMAGED)?);
            }
            // An object's attributes, such as the `_metadata` of a `state_dict`.
            b'b' | b'0' => _ = self.pop()?,
            b'1' => _ = self.marked()?,
            b'a' | b's' | b'e' | b'u' | 0x90 => {
                let added = match code {
                    b'a' => self.last(1)?,
                    b's' => self.last(2)?,
                    _ => self.marked()?,
                };
                match (&mut self.nodes[*self.stack.last().ok_or(DAMAGED)?], matches!(code, b's' | b'u')) {
                    (Node::Dict(items), true) if added.len() % 2 == 0 => items.extend(added),
                    (Node::List(items), false) => items.extend(added),
                    (Node::Call(..), _) => {}
                    _ => return Err(DAMAGED.into()),
                }
            }
            _ => {
                return Err(format!(
                    "{DAMAGED}, or has a protocol before 2: it has the instruction {code:#04x}"
                )
                .into());
            }
        }
        Ok(())
    }

    /// These dicts start empty, and later instructions fill them.
    fn call(&self, callable: Id, arguments: Id) -> Node {
        match (&self.nodes[callable], &self.nodes[arguments]) {
            (Node::Global(name), Node::Tuple(given))
                if name == "collections.OrderedDict" && given.is_empty() =>
            {
                Node::Dict(Vec::new())
            }
            (Node::Global(name), _) if name == "collections.defaultdict" => Node::Dict(Vec::new()),
            _ => Node::Call(callable, arguments),
        }
    }

    fn pop(&mut self) -> Result<Id, Problem> {
        Ok(self.stack.pop().ok_or(DAMAGED)?)
    }

    fn last(&mut self, count: usize) -> Result<Vec<Id>, Problem> {
        Ok(self.stack.split_off(self.stack.len().checked_sub(count).ok_or(DAMAGED)?))
    }

    fn marked(&mut self) -> Result<Vec<Id>, Problem> {
        let mark = self.marks.pop().filter(|&mark| mark <= self.stack.len()).ok_or(DAMAGED)?;
        Ok(self.stack.split_off(mark))
    }

    fn unsigned(&mut self, width: usize) -> Result<u64, Problem> {
        let mut bytes = [0; 8];
        self.input.read_exact(&mut bytes[..width]).map_err(cut_short)?;
        Ok(u64::from_le_bytes(bytes))
    }

    /// Bytes after their count. If they are cut short, the next instruction finds that.
    fn counted(&mut self, width: usize) -> Result<Vec<u8>, Problem> {
        let (count, mut bytes) = (self.unsigned(width)?, Vec::new());
        (&mut self.input).take(count).read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    fn line(&mut self) -> Result<String, Problem> {
        let mut line = String::new();
        (&mut self.input).take(1000).read_line(&mut line)?;
        Ok(line.strip_suffix('\n').ok_or(DAMAGED)?.to_owned())
    }
}

fn long(bytes: &[u8]) -> Node {
    if bytes.len() > 8 {
        return Node::Other("int of more than 64 bits");
    }
    let mut all = [if bytes.last().is_some_and(|&last| last > 127) { 255 } else { 0 }; 8];
    all[..bytes.len()].copy_from_slice(bytes);
    Node::Int(i64::from_le_bytes(all))
}
