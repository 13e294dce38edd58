//! What a generated function reads its arguments from: the words of one step, and the objects of earlier ones.

use std::any::Any;
use std::ffi::{CStr, CString};
use std::str::{FromStr, SplitWhitespace};

/// `None` if the call is refused, and otherwise the object that it has made.
pub type Outcome = Option<Option<Box<dyn Any>>>;

/// A reference to any type, which may be unsized.
pub struct Erased([usize; 2]);

impl Erased {
    pub fn of<T: ?Sized>(target: *const T) -> Self {
        let mut erased = Self([0; 2]);
        // SAFETY: a pointer has at most two words.
        unsafe { erased.0.as_mut_ptr().cast::<*const T>().write(target) };
        erased
    }
}

/// Leads from the address of an object to what it dereferences to.
pub type View = fn(*mut ()) -> Erased;

/// The planner keeps to Rust's rules of borrowing, so `'static` here stands for "long enough".
pub struct Arguments<'a> {
    pub words: SplitWhitespace<'a>,
    pub objects: &'a mut [Option<Box<dyn Any>>],
    pub views: &'a [View],
    /// What the step's references to numbers and text point at. It is freed after the step.
    pub temporaries: Vec<Box<dyn Any>>,
}

impl Arguments<'_> {
    pub fn number<T: FromStr>(&mut self) -> T {
        self.words.next().and_then(|word| word.trim_start_matches('v').parse().ok()).expect("a number")
    }

    pub fn case(&mut self) -> usize {
        self.number()
    }

    pub fn list<T>(&mut self, mut element: impl FnMut(&mut Self) -> T) -> Vec<T> {
        (0..self.case()).map(|_| element(self)).collect()
    }

    pub fn text(&mut self) -> &'static str {
        let text = String::from_utf8(self.list(Self::number)).expect("text");
        self.hold(text)
    }

    pub fn c_text(&mut self) -> &'static CStr {
        let text = CString::new(self.text()).expect("text has no NUL");
        self.hold(text)
    }

    pub fn hold<T: 'static>(&mut self, value: T) -> &'static mut T {
        self.temporaries.push(Box::new(value));
        let held: *mut T =
            self.temporaries.last_mut().and_then(|it| it.downcast_mut()).expect("it was just added");
        // SAFETY: the box stays until the step ends, and for ever if the call may use it after that.
        unsafe { &mut *held }
    }

    pub fn leak_temporaries(&mut self) {
        std::mem::forget(std::mem::take(&mut self.temporaries));
    }

    pub fn moved<T: 'static>(&mut self) -> T {
        *self.objects[self.case()].take().and_then(|it| it.downcast().ok()).expect("an object of this type")
    }

    fn address<T: ?Sized>(&mut self) -> *mut T {
        let object: *mut dyn Any = &mut **self.objects[self.case()].as_mut().expect("an object");
        // SAFETY: the planner has named the view that leads from this object's type to `T`.
        unsafe { self.views[self.case()](object.cast()).0.as_ptr().cast::<*mut T>().read() }
    }

    pub fn lent<T: ?Sized>(&mut self) -> &'static T {
        // SAFETY: the object outlives the uses of this reference, and nothing borrows it mutably meanwhile.
        unsafe { &*self.address() }
    }

    pub fn lent_mut<T: ?Sized>(&mut self) -> &'static mut T {
        // SAFETY: the same, and nothing else borrows it at all.
        unsafe { &mut *self.address() }
    }
}

pub fn made<T: 'static>(object: T) -> Outcome {
    Some(Some(Box::new(object)))
}

/// Touches every byte that a result refers to.
pub fn read(data: &dyn std::fmt::Debug) -> Outcome {
    std::hint::black_box(format!("{data:?}"));
    Some(None)
}
