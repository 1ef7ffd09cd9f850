//! Who wins each shape at each anchor. Only what a question needs is ever worked out.

use std::collections::HashMap;

use super::shape::{LEAST_ANCHOR, Move, Shape};

/// The limit on recursion. A line of play can pass through every anchor, but the stack cannot.
const DEEPEST: usize = 400;
const STEPS_BETWEEN_PAUSES: u64 = 1 << 14;
/// What making a shape and looking it up costs, where following a known move costs 1.
const STEPS_A_LOOKUP: u64 = 12;
const BYTES_A_SHAPE: usize = 2 * size_of::<Entry>() + 3 * size_of::<(Shape, Id)>();

/// A shape's place in the table.
pub type Id = u32;

/// A shape at an anchor: one finite position.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Node {
    pub id: Id,
    pub anchor: u32,
}

pub enum Unwind {
    OutOfTime,
    OutOfMemory,
    /// This position must be worked out first.
    TooDeep(Node),
}

struct Entry {
    shape: Shape,
    /// The bare shape with the same even numbers.
    bare: Id,
    /// For each 64 anchors: which are known, and which of those are P.
    values: Vec<[u64; 2]>,
    /// The list of moves is kept from the second time that the shape is searched.
    menu: Option<Menu>,
    /// A bare shape is N at every anchor below this one, and P at this one if `has_lost`.
    frontier: u32,
    has_lost: bool,
}

/// The moves that could win, at any anchor from `from` up, and the shapes that they leave.
struct Menu {
    from: u32,
    moves: Vec<(Move, Id)>,
    /// The index of the move that won last.
    favourite: usize,
}

#[derive(Default)]
pub struct Table {
    ids: HashMap<Shape, Id>,
    entries: Vec<Entry>,
    pub bytes: usize,
}

/// Why a position is N. The first two hold at every higher anchor too.
#[derive(Clone, Copy)]
pub enum Win {
    Ender,
    /// This odd move wins.
    FarBelow(u32),
    By(Move),
}

pub struct Search<'a> {
    pub table: &'a mut Table,
    pub steps: u64,
    next_pause: u64,
    most_bytes: usize,
    /// It is called often with the steps so far, and stops the search by answering false.
    may_go_on: &'a dyn Fn(u64) -> bool,
    depth: usize,
}

impl Table {
    fn entry(&self, id: Id) -> &Entry {
        &self.entries[id as usize]
    }

    pub fn shape(&self, id: Id) -> Shape {
        self.entry(id).shape
    }

    pub fn bare(&self, id: Id) -> Id {
        self.entry(id).bare
    }

    pub fn has_met(&self, shape: Shape) -> bool {
        self.ids.contains_key(&shape)
    }

    pub fn id(&mut self, shape: Shape) -> Id {
        if let Some(&id) = self.ids.get(&shape) {
            return id;
        }
        let bare = (shape.odds != shape.evens).then(|| self.id(Shape::bare(shape.evens)));
        let id = self.entries.len() as Id;
        self.entries.push(Entry {
            shape,
            bare: bare.unwrap_or(id),
            values: Vec::new(),
            menu: None,
            frontier: LEAST_ANCHOR,
            has_lost: false,
        });
        self.ids.insert(shape, id);
        self.bytes += BYTES_A_SHAPE;
        id
    }

    /// Whether it is P, if that is known.
    pub fn known(&self, Node { id, anchor }: Node) -> Option<bool> {
        let [known, lost] = self.entry(id).values.get(anchor as usize / 128)?;
        let bit = 1 << (anchor / 2 % 64);
        (known & bit != 0).then_some(lost & bit != 0)
    }

    fn record(&mut self, Node { id, anchor }: Node, is_lost: bool) {
        let (values, word) = (&mut self.entries[id as usize].values, anchor as usize / 128);
        if values.len() <= word {
            let before = values.capacity();
            values.resize(word + 1, [0; 2]);
            self.bytes += (values.capacity() - before) * size_of::<[u64; 2]>();
        }
        values[word][0] |= 1 << (anchor / 2 % 64);
        values[word][1] |= u64::from(is_lost) << (anchor / 2 % 64);
    }

    /// The known P-positions with an anchor from `from` up.
    pub fn losses(&self, from: u32) -> impl Iterator<Item = Node> {
        (0..).zip(&self.entries).flat_map(move |(id, entry)| {
            let words = (0..).zip(&entry.values).skip(from as usize / 128);
            let anchors =
                words.filter(|(_, [_, lost])| *lost != 0).flat_map(|(word, &[_, lost])| {
                    (0..64)
                        .filter(move |bit| lost >> bit & 1 == 1)
                        .map(move |bit| 128 * word + 2 * bit + 1)
                });
            anchors.filter(move |&anchor| anchor >= from).map(move |anchor| Node { id, anchor })
        })
    }
}

impl<'a> Search<'a> {
    pub fn new(
        table: &'a mut Table,
        most_bytes: usize,
        may_go_on: &'a dyn Fn(u64) -> bool,
    ) -> Self {
        Search { table, steps: 0, next_pause: 0, most_bytes, may_go_on, depth: 0 }
    }

    /// `bytes` is what the caller holds beside the table.
    pub fn pause(&mut self, bytes: usize) -> Result<(), Unwind> {
        if self.steps < self.next_pause {
            return Ok(());
        }
        self.next_pause = self.steps + STEPS_BETWEEN_PAUSES;
        if self.table.bytes + bytes > self.most_bytes {
            return Err(Unwind::OutOfMemory);
        }
        if (self.may_go_on)(self.steps) { Ok(()) } else { Err(Unwind::OutOfTime) }
    }

    /// Runs a question from the top, working out first whatever lies too deep for it.
    pub fn ask<T>(
        &mut self,
        question: impl Fn(&mut Self) -> Result<T, Unwind>,
    ) -> Result<T, Unwind> {
        let mut pending = Vec::new();
        loop {
            self.depth = 0;
            let unwound = match pending.last() {
                Some(&node) => self.is_lost(node).map(|_| pending.pop()).err(),
                None => match question(self) {
                    Ok(answer) => return Ok(answer),
                    Err(unwind) => Some(unwind),
                },
            };
            match unwound {
                Some(Unwind::TooDeep(node)) => pending.push(node),
                Some(unwind) => return Err(unwind),
                None => {}
            }
        }
    }

    /// From here up, no position that a move leaves has an anchor low enough to be unlike the rest.
    pub fn least_start(&self, id: Id) -> u32 {
        LEAST_ANCHOR + 4 * self.table.shape(id).reach()
    }

    fn settle(&mut self, shape: Shape, anchor: u32) -> Node {
        self.steps += STEPS_A_LOOKUP;
        Node { id: self.table.id(shape.settled(anchor)), anchor }
    }

    pub fn child(&mut self, node: Node, made: Move) -> Node {
        self.settle(self.table.shape(node.id).after(made), made.anchor_after(node.anchor))
    }

    /// The least anchor at which a bare shape is P, if that is below `end`.
    #[inline]
    pub fn first_loss(&mut self, bare: Id, end: u32) -> Result<Option<u32>, Unwind> {
        loop {
            let Entry { shape, frontier, has_lost, .. } = *self.table.entry(bare);
            if frontier >= end || has_lost {
                return Ok((frontier < end).then_some(frontier));
            }
            let node = self.settle(shape, frontier);
            let is_lost = self.is_lost(node)?;
            let entry = &mut self.table.entries[bare as usize];
            (entry.has_lost, entry.frontier) = (is_lost, frontier + if is_lost { 0 } else { 2 });
        }
    }

    #[inline]
    pub fn is_lost(&mut self, node: Node) -> Result<bool, Unwind> {
        self.steps += 1;
        match self.table.known(node) {
            Some(is_lost) => Ok(is_lost),
            None => self.work_out(node),
        }
    }

    fn work_out(&mut self, node: Node) -> Result<bool, Unwind> {
        if self.depth == DEEPEST {
            return Err(Unwind::TooDeep(node));
        }
        self.depth += 1;
        let win = self.win(node)?;
        self.depth -= 1;
        self.table.record(node, win.is_none());
        Ok(win.is_none())
    }

    /// Gives `None` for a P-position.
    pub fn win(&mut self, node: Node) -> Result<Option<Win>, Unwind> {
        self.pause(0)?;
        let Entry { shape, bare, .. } = *self.table.entry(node.id);
        let far_below = node.anchor.saturating_sub(2 * shape.reach());
        if shape.is_ender(node.anchor) {
            return Ok(Some(Win::Ender));
        }
        if let Some(number) = self.first_loss(bare, far_below)? {
            return Ok(Some(Win::FarBelow(number)));
        }
        Ok(self.winning_move(node)?.map(Win::By))
    }

    /// Leaves out the moves to shapes that are N for good. Most even moves are such.
    fn menu(&mut self, Node { id, anchor }: Node) -> Result<Menu, Unwind> {
        let (shape, bare) = (self.table.shape(id), self.table.bare(id));
        let mut menu = Menu { from: self.least_start(bare), moves: Vec::new(), favourite: 0 };
        for made in shape.moves(anchor) {
            self.steps += STEPS_A_LOOKUP;
            let child = shape.after(made);
            if child.is_ender(made.anchor_after(menu.from)) {
                continue;
            }
            let bare = self.table.id(Shape::bare(child.evens));
            match self.first_loss(bare, made.anchor_after(anchor) - 2 * child.reach())? {
                Some(win) if matches!(made, Move::Even(_)) => {
                    menu.from = menu.from.max(win + 2 * child.reach() + 2)
                }
                _ => menu.moves.push((made, self.table.id(child))),
            }
        }
        Ok(menu)
    }

    /// Among those that are not far below. One that is known to win comes first, so that as few
    /// shapes as possible are drawn in.
    pub fn winning_move(&mut self, node: Node) -> Result<Option<Move>, Unwind> {
        let Node { id, anchor } = node;
        let entry = self.table.entry(id);
        let shape = entry.shape;
        if entry.menu.is_none() && !entry.values.is_empty() && anchor >= self.least_start(id) {
            let menu = self.menu(node)?;
            self.table.bytes += size_of::<(Move, Id)>() * menu.moves.capacity();
            self.table.entries[id as usize].menu.get_or_insert(menu);
        }
        let Some(menu) = self.table.entry(id).menu.as_ref().filter(|menu| anchor >= menu.from)
        else {
            for made in shape.moves(anchor) {
                let child = self.child(node, made);
                if self.is_lost(child)? {
                    return Ok(Some(made));
                }
            }
            return Ok(None);
        };
        let leads_to = |&(made, id): &(Move, Id)| Node { id, anchor: made.anchor_after(anchor) };
        let is_known_win = |choice: &(Move, Id)| self.table.known(leads_to(choice)) == Some(true);
        if let Some(&(made, _)) = menu.moves.get(menu.favourite).filter(|it| is_known_win(it)) {
            return Ok(Some(made));
        }
        let (count, known) = (menu.moves.len(), menu.moves.iter().position(is_known_win));
        self.steps += known.unwrap_or(count) as u64;
        for place in known.unwrap_or(0)..count {
            // A deeper search adds to the table, so the menu is found again each time.
            let menu = self.table.entries[id as usize].menu.as_mut().expect("it is never dropped");
            let choice = menu.moves[place];
            menu.favourite = place;
            if self.is_lost(leads_to(&choice))? {
                return Ok(Some(choice.0));
            }
        }
        Ok(None)
    }
}
