//! Freeing a group of pointers together.

use std::any::Any;
use std::cell::RefCell;
use std::collections::VecDeque;
use std::fmt;
use std::ptr::NonNull;

use super::Pointer;
use crate::{Plain, Result};

/// Holds handles until it is cleared or dropped, and then releases them, newest first.
///
/// It suits memory that backs the pointer fields of a struct. A member escapes through a `clone`, or leaves
/// the scope with [`take`](Pointer::take).
///
/// ```
/// use pontoon::{PointerScope, memory};
///
/// let scope = PointerScope::new();
/// let input = scope.allocate::<f32>(256)?;
/// let output = scope.allocate::<f32>(256)?;
/// output.put(input)?;
/// let result = output.clone();
/// drop(scope);
/// assert_eq!((memory::total_count(), result.len()), (1, Some(256)));
/// # Ok::<(), pontoon::Error>(())
/// ```
///
/// Its members can be of any type, so a scope can neither move to another thread nor be shared with one:
///
/// ```compile_fail,E0277
/// let _: &dyn Send = &pontoon::PointerScope::new();
/// ```
/// ```compile_fail,E0277
/// let _: &dyn Sync = &pontoon::PointerScope::new();
/// ```
#[derive(Default)]
pub struct PointerScope {
    /// Newest first, which is the order they are dropped in, even after one of them panics.
    members: RefCell<VecDeque<Member>>,
}

/// A boxed handle. It is kept raw because moving a `Box` would invalidate the reference that was lent.
struct Member(NonNull<dyn Any>);

impl Drop for Member {
    fn drop(&mut self) {
        // SAFETY: it is a leaked box. Members go only when the scope is owned or borrowed mutably, so the
        // reference that `attach` lent has ended.
        drop(unsafe { Box::from_raw(self.0.as_ptr()) });
    }
}

impl PointerScope {
    /// An empty scope.
    pub fn new() -> Self {
        Self::default()
    }

    /// Makes `pointer` a member, and lends it for as long as the scope is open.
    #[expect(clippy::mut_from_ref, reason = "each call lends a different member, as an arena does")]
    pub fn attach<T: 'static>(&self, pointer: Pointer<T>) -> &mut Pointer<T> {
        let mut member = NonNull::from(Box::leak(Box::new(pointer)));
        self.members.borrow_mut().push_front(Member(member));
        // SAFETY: the box lives as long as this borrow of the scope, which never looks inside it.
        unsafe { member.as_mut() }
    }

    /// Makes a member with [`Pointer::new`].
    pub fn allocate<T: Plain + Default>(&self, count: usize) -> Result<&mut Pointer<T>> {
        Ok(self.attach(Pointer::new(count)?))
    }

    /// Takes over the members of `inner`, so that they outlive it.
    pub fn absorb(&self, inner: Self) {
        let mut members = self.members.borrow_mut();
        inner.members.into_inner().into_iter().rev().for_each(|member| members.push_front(member));
    }

    /// Releases every member, and leaves the scope ready for more.
    pub fn clear(&mut self) {
        self.members.get_mut().clear();
    }
}

impl fmt::Debug for PointerScope {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("PointerScope").field("members", &self.members.borrow().len()).finish()
    }
}
