//! Libraries that are loaded at first use, so that a program starts on a machine without them.

use std::ffi::{CStr, CString, OsStr, c_char, c_int, c_void};
use std::fmt;
use std::mem::ManuallyDrop;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::ptr::{self, NonNull};
use std::sync::atomic::{AtomicPtr, Ordering};
use std::sync::{Arc, OnceLock};

use libloading::os::unix::{Library as Handle, RTLD_LAZY, RTLD_LOCAL, RTLD_NOW};

use crate::error::Result;

// What libloading lacks of Linux's <dlfcn.h> and <link.h>.
const RTLD_NOLOAD: c_int = 4;
const RTLD_DI_LINKMAP: c_int = 2;

/// The first fields of `struct link_map`.
#[repr(C)]
struct LinkMap {
    base: usize,
    name: *const c_char,
}

unsafe extern "C" {
    fn dlinfo(handle: *mut c_void, request: c_int, info: *mut c_void) -> c_int;
    fn dlvsym(handle: *mut c_void, name: *const c_char, version: *const c_char) -> *mut c_void;
}

/// A shared library that is loaded at first use, and never unloaded.
///
/// The search takes the first of these that loads, trying each file name in each place:
///
/// 1. a copy that the process has already loaded;
/// 2. `lib` and `lib64` under the root that each environment variable names;
/// 3. the folders found at build time;
/// 4. the program's own folder;
/// 5. the system's loader, which reads `LD_LIBRARY_PATH`.
///
/// Its outcome is kept, a failure too.
#[derive(Debug)]
#[repr(C)]
pub struct Library {
    /// `pontoon bundle` finds this in a program's file, and reads the five slices after it.
    mark: [u8; 16],
    names: &'static [&'static str],
    variables: &'static [&'static str],
    folders: &'static [&'static str],
    needs: &'static [&'static Library],
    companions: &'static [&'static str],
    outcome: OnceLock<Result<Loaded, LoadError>>,
}

#[derive(Debug)]
struct Loaded {
    /// Never closed, since addresses from it are kept without a lifetime.
    handle: ManuallyDrop<Handle>,
    path: PathBuf,
}

impl Loaded {
    fn address(&self, name: &[u8]) -> Option<*mut c_void> {
        let name = name.strip_suffix(b"\0").unwrap_or(name);
        let Some(at) = name.iter().position(|&byte| byte == b'@') else {
            // SAFETY: the symbol is taken only as an address, which is what `dlsym` returns.
            return Some(unsafe { self.handle.get::<*mut c_void>(name) }.ok()?.into_raw());
        };
        let (name, version) = (CString::new(&name[..at]).ok()?, CString::new(&name[at + 1..]).ok()?);
        // SAFETY: the handle is never closed, its copy is given up at once, and both strings are terminated.
        Some(unsafe { dlvsym(ptr::read(&*self.handle).into_raw(), name.as_ptr(), version.as_ptr()) })
    }
}

impl Library {
    /// Describes a library by its file names in order of preference, the environment variables that
    /// may name its root, and folders that may hold it. Nothing is loaded yet.
    ///
    /// # Safety
    ///
    /// Loading runs a library's initialisers, and its finalisers run at exit. That must be sound, on
    /// any thread, for any library of these names that the search can find.
    pub const unsafe fn new(
        names: &'static [&'static str],
        variables: &'static [&'static str],
        folders: &'static [&'static str],
    ) -> Self {
        let mark = *b"pontoon:library1";
        Self { mark, names, variables, folders, needs: &[], companions: &[], outcome: OnceLock::new() }
    }

    /// Helps a library that has no search path of its own. It is loaded after those it `needs`, and then
    /// so is each file beside it whose name starts with one of `companions`.
    ///
    /// # Safety
    ///
    /// As for [`new`](Self::new), for the companions.
    #[doc(hidden)]
    pub const unsafe fn with_related(
        mut self,
        needs: &'static [&'static Library],
        companions: &'static [&'static str],
    ) -> Self {
        (self.needs, self.companions) = (needs, companions);
        self
    }

    /// Loads the library, unless that has been tried. The error lists every place searched.
    pub fn load(&self) -> Result<()> {
        self.loaded().map(|_| ())
    }

    /// The file in use. Loads the library if need be.
    pub fn path(&self) -> Result<&Path> {
        Ok(&self.loaded()?.path)
    }

    /// The address of a function or variable. Loads the library if need be.
    ///
    /// `name@VERSION` picks one version of it.
    pub fn symbol(&self, name: &str) -> Result<NonNull<c_void>> {
        self.find_symbol(name.as_bytes())
    }

    fn find_symbol(&self, name: &[u8]) -> Result<NonNull<c_void>> {
        let loaded = self.loaded()?;
        loaded.address(name).and_then(NonNull::new).ok_or_else(|| {
            let name = String::from_utf8_lossy(name).into_owned();
            LoadError(Arc::new(Missing::Symbol { name, library: loaded.path.clone() })).into()
        })
    }

    fn loaded(&self) -> Result<&Loaded> {
        // The search runs outside the cell's lock. Otherwise a library's initialiser, which holds the
        // loader's lock, could deadlock by calling in here. Racing threads only open the same file twice.
        let outcome = self.outcome.get().unwrap_or_else(|| {
            let outcome = self.search();
            self.outcome.get_or_init(|| outcome)
        });
        outcome.as_ref().map_err(|error| error.clone().into())
    }

    #[cold]
    fn search(&self) -> Result<Loaded, LoadError> {
        // If one is missing, the loader says so when this library is opened.
        self.needs.iter().for_each(|needed| _ = needed.load());
        let mut search = Search { library: self, places: Vec::new() };
        let loaded = (search.in_process())
            .or_else(|| self.variables.iter().find_map(|variable| search.under_variable(variable)))
            .or_else(|| self.folders.iter().find_map(|folder| search.in_folder(Path::new(folder))))
            .or_else(|| search.beside_program())
            .or_else(|| search.with_system_loader());
        loaded.inspect(|loaded| search.open_companions(&loaded.path)).ok_or_else(|| {
            let variable = self.variables.first().copied();
            LoadError(Arc::new(Missing::Library { names: self.names, variable, places: search.places }))
        })
    }
}

/// One search for a library, with a line for each place that it has passed over.
struct Search<'a> {
    library: &'a Library,
    places: Vec<String>,
}

impl Search<'_> {
    /// Two copies of a library would each have their own state, so one that is loaded always wins.
    fn in_process(&mut self) -> Option<Loaded> {
        let mut names = self.library.names.iter();
        let loaded = names.find_map(|name| self.open(Path::new(name), RTLD_LAZY | RTLD_NOLOAD).ok());
        loaded.or_else(|| self.pass("this process", "not already loaded"))
    }

    /// The library's own `dlopen` of a bare name then finds them loaded. It reports any that it lacks.
    fn open_companions(&self, library: &Path) {
        let companions = self.library.companions;
        let folder = library.parent().filter(|_| !companions.is_empty());
        for file in folder.and_then(|folder| folder.read_dir().ok()).into_iter().flatten().flatten() {
            if companions.iter().any(|start| file.file_name().as_bytes().starts_with(start.as_bytes())) {
                _ = self.open(&file.path(), RTLD_NOW);
            }
        }
    }

    fn under_variable(&mut self, variable: &str) -> Option<Loaded> {
        match std::env::var_os(variable).filter(|root| !root.is_empty()) {
            Some(root) => {
                ["lib", "lib64"].into_iter().find_map(|lib| self.in_folder(&Path::new(&root).join(lib)))
            }
            None => self.pass(variable, "not set"),
        }
    }

    fn beside_program(&mut self) -> Option<Loaded> {
        match std::env::current_exe() {
            Ok(program) => self.in_folder(program.parent()?),
            Err(error) => self.pass("the program's folder", error),
        }
    }

    fn in_folder(&mut self, folder: &Path) -> Option<Loaded> {
        self.library.names.iter().find_map(|name| {
            let file = folder.join(name);
            if let Ok(false) = file.try_exists() {
                return self.pass(file.display(), "no such file");
            }
            self.try_file(&file, file.display())
        })
    }

    fn with_system_loader(&mut self) -> Option<Loaded> {
        self.library.names.iter().find_map(|name| self.try_file(Path::new(name), "the system's loader"))
    }

    fn try_file(&mut self, file: &Path, place: impl fmt::Display) -> Option<Loaded> {
        // With RTLD_NOW an unresolved symbol is an error here, and not an abort in some later call.
        match self.open(file, RTLD_NOW) {
            Ok(loaded) => Some(loaded),
            Err(reason) => {
                let place = place.to_string();
                // The loader often starts its message with the path.
                let reason = reason.strip_prefix(&format!("{place}: ")).unwrap_or(&reason);
                self.pass(place, reason)
            }
        }
    }

    fn open(&self, file: &Path, flags: c_int) -> Result<Loaded, String> {
        if file.as_os_str().is_empty() {
            // To the loader, that would mean the program itself.
            return Err("the file name is empty".to_owned());
        }
        // SAFETY: the caller of `Library::new` vouched for the initialisers of what the search finds.
        let handle = unsafe { Handle::open(Some(file), flags | RTLD_LOCAL) };
        let raw = handle.map_err(|error| error.to_string())?.into_raw();
        // SAFETY: `raw` has just come from `into_raw`, so it is open and has no other owner.
        let (path, handle) = unsafe { (file_of(raw), Handle::from_raw(raw)) };
        Ok(Loaded { handle: ManuallyDrop::new(handle), path: path.unwrap_or_else(|| file.to_owned()) })
    }

    fn pass(&mut self, place: impl fmt::Display, reason: impl fmt::Display) -> Option<Loaded> {
        self.places.push(format!("{place}: {reason}"));
        None
    }
}

/// The file that the loader chose for a handle.
///
/// # Safety
///
/// `handle` must come from `dlopen` and be open.
unsafe fn file_of(handle: *mut c_void) -> Option<PathBuf> {
    let mut map: *const LinkMap = ptr::null();
    // SAFETY: for this request `dlinfo` stores one pointer, to the loader's record of the library. The
    // record and its NUL-terminated name live as long as the library is open.
    unsafe {
        if dlinfo(handle, RTLD_DI_LINKMAP, (&raw mut map).cast()) != 0
            || map.is_null()
            || (*map).name.is_null()
        {
            return None;
        }
        Some(OsStr::from_bytes(CStr::from_ptr((*map).name).to_bytes()).into())
    }
}

/// The address of one symbol, looked up once. Generated code has one in each function.
#[derive(Debug)]
pub struct Symbol {
    address: AtomicPtr<c_void>,
    library: &'static Library,
    name: &'static CStr,
}

impl Symbol {
    /// Names a symbol. Nothing is loaded yet.
    pub const fn new(library: &'static Library, name: &'static CStr) -> Self {
        Self { address: AtomicPtr::new(ptr::null_mut()), library, name }
    }

    /// The address. After the first success this is one load.
    #[inline(always)]
    pub fn address(&self) -> Result<NonNull<c_void>> {
        // Acquire, so that whoever sees the address also sees what the library's initialisers wrote.
        match NonNull::new(self.address.load(Ordering::Acquire)) {
            Some(address) => Ok(address),
            None => self.look_up(),
        }
    }

    #[cold]
    #[inline(never)]
    fn look_up(&self) -> Result<NonNull<c_void>> {
        let address = self.library.find_symbol(self.name.to_bytes())?;
        self.address.store(address.as_ptr(), Ordering::Release);
        Ok(address)
    }
}

/// A [`Library`] or one of its symbols is missing. The message names it and the places searched.
#[derive(Clone)]
pub struct LoadError(Arc<Missing>);

enum Missing {
    Library { names: &'static [&'static str], variable: Option<&'static str>, places: Vec<String> },
    Symbol { name: String, library: PathBuf },
}

impl fmt::Display for LoadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &*self.0 {
            Missing::Library { names, variable, places } => {
                writeln!(f, "cannot load {}. Searched:", names.join(" or "))?;
                places.iter().try_for_each(|place| writeln!(f, "  {place}"))?;
                f.write_str("Install it, or add its folder to LD_LIBRARY_PATH")?;
                match variable {
                    Some(variable) => write!(f, ", or set {variable} to the folder above its `lib`."),
                    None => f.write_str("."),
                }
            }
            Missing::Symbol { name, library } => write!(
                f,
                "{} has no symbol `{name}`. The library may be older than the headers that this program \
                 was built with.",
                library.display()
            ),
        }
    }
}

/// The message itself, so that `unwrap` and `?` in `main` print something readable.
impl fmt::Debug for LoadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for LoadError {}
