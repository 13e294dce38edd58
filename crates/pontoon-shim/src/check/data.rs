//! Reading constants back from an object file, so that nothing has to be run to learn them.

use std::collections::{BTreeMap, HashMap};
use std::fmt;

use object::{Object, ObjectSection, ObjectSymbol, Relocation, RelocationTarget, SectionIndex, SectionKind};

/// The bytes of a constant.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Data {
    /// With zeroes in the place of each address.
    pub bytes: Vec<u8>,
    /// Where it holds an address.
    pub addresses: BTreeMap<usize, Address>,
}

/// What an address in a constant leads to.
#[derive(Clone, Debug, PartialEq)]
pub enum Address {
    /// Constant bytes, up to and with the first NUL.
    Text(Vec<u8>),
    /// A symbol that the file does not define.
    Symbol(String),
    /// Anything else.
    Other,
}

impl Data {
    /// Its bytes, or those of the string that it points at.
    pub fn for_rust(&self) -> &[u8] {
        self.text(0).unwrap_or(&self.bytes)
    }

    /// The string that the pointer at `offset` leads to.
    pub fn text(&self, offset: usize) -> Option<&[u8]> {
        if let Address::Text(text) = self.addresses.get(&offset)? { Some(text) } else { None }
    }
}

/// Equal constants, and only those, print alike.
impl fmt::Display for Data {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.bytes.iter().try_for_each(|byte| write!(f, "{byte:02x}"))?;
        self.addresses.iter().try_for_each(|(at, address)| match address {
            Address::Text(text) => write!(f, " {at}:\"{}\"", text.escape_ascii()),
            Address::Symbol(symbol) => write!(f, " {at}:{symbol}"),
            Address::Other => write!(f, " {at}:?"),
        })
    }
}

/// A section, and an offset in it.
type Place = (SectionIndex, u64);

/// An object file of constants.
pub struct Constants<'c> {
    file: object::File<'c>,
    /// The place and the size of each symbol that it defines.
    defined: HashMap<&'c str, (Place, u64)>,
}

impl<'c> Constants<'c> {
    /// Reads the file's tables.
    pub fn parse(bytes: &'c [u8]) -> object::Result<Self> {
        let file = object::File::parse(bytes)?;
        let defined = file
            .symbols()
            .filter_map(|it| Some((it.name().ok()?, ((it.section_index()?, it.address()), it.size()))))
            .collect();
        Ok(Self { file, defined })
    }

    /// `None` if the symbol is not there, or gets its value only when the program starts.
    ///
    /// An array cannot be copied, so its symbol holds its address, beside a `SYMBOL_size`.
    pub fn get(&self, symbol: &str) -> Option<Data> {
        let &(place, size) = self.defined.get(symbol)?;
        let own = self.read(place, size)?;
        let Some(&(size, _)) = self.defined.get(&*format!("{symbol}_size")) else { return Some(own) };
        let array = || {
            let size = u64::from_le_bytes(*self.constant_bytes(size)?.first_chunk()?);
            let (_, relocation) = self.file.section_by_index(place.0).ok()?.relocations().next()?;
            self.read(self.target(&relocation).ok()?, size)
        };
        Some(array().unwrap_or_default())
    }

    /// From a place to the end of its section.
    fn constant_bytes(&self, (section, start): Place) -> Option<&'c [u8]> {
        let section = self.file.section_by_index(section).ok()?;
        let is_constant = matches!(section.kind(), SectionKind::ReadOnlyData | SectionKind::ReadOnlyString)
            || section.name().ok()?.starts_with(".data.rel.ro");
        section.data().ok().filter(|_| is_constant)?.get(start as usize..)
    }

    fn read(&self, place: Place, size: u64) -> Option<Data> {
        let bytes = self.constant_bytes(place)?.get(..size as usize)?.to_vec();
        let relocations = self.file.section_by_index(place.0).ok()?.relocations();
        let inside = relocations.filter(|(at, _)| (place.1..place.1 + size).contains(at));
        let addresses = inside.map(|(at, relocation)| {
            let text = |target| {
                let bytes = self.constant_bytes(target)?;
                Some(Address::Text(bytes[..=bytes.iter().position(|&byte| byte == 0)?].to_vec()))
            };
            let address = self.target(&relocation).map(|target| text(target).unwrap_or(Address::Other));
            ((at - place.1) as usize, address.unwrap_or_else(|elsewhere| elsewhere))
        });
        Some(Data { bytes, addresses: addresses.collect() })
    }

    /// The place in this file that a relocation leads to.
    fn target(&self, relocation: &Relocation) -> Result<Place, Address> {
        let RelocationTarget::Symbol(index) = relocation.target() else { return Err(Address::Other) };
        let symbol = self.file.symbol_by_index(index).map_err(|_| Address::Other)?;
        match symbol.section_index() {
            Some(section) => Ok((section, symbol.address().wrapping_add_signed(relocation.addend()))),
            None => Err(symbol.name().map_or(Address::Other, |name| Address::Symbol(name.to_owned()))),
        }
    }
}
